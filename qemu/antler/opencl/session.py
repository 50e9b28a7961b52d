"""What `antler opencl` tells the devices of its host program, and what they leave for it.

Both go through a folder, which a variable in the program's environment names. Without that, the
ICD has been found through an installation, and offers one default chip.
"""

import contextlib
import dataclasses
import fcntl
import itertools
import json
import os
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from antler import paths
from antler.config import table
from antler.config.chip import Chip, load
from antler.config.options import Options
from antler.host import HERE

FOLDER_VARIABLE, DEVICES_VARIABLE = "ANTLER_OPENCL_SESSION", "ANTLER_OPENCL_DEVICES"
RESULTS = ("results.json", "timeline.jsonl")  # that a device leaves
SETTINGS, PROCESS = "settings.json", "process"


@dataclasses.dataclass(frozen=True)
class Settings:
    """All that a device needs to know. It may be on another machine, so the chip is in here."""

    given: table.Given = dataclasses.field(default_factory=dict)
    chip: dict[str, Any] | None = None
    logins: list[str] = dataclasses.field(default_factory=lambda: [HERE])  # by device
    version: str = dataclasses.field(default_factory=paths.version)
    device: int = 0
    serial: int = 0  # different for each device of each of the host program's processes

    def as_json(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    def options(self) -> Options:
        return table.parse(Options, self.given)

    def loaded_chip(self) -> Chip:
        return Chip(**self.chip) if self.chip else load(Options.chip)


def folder() -> Path | None:
    return Path(os.environ[FOLDER_VARIABLE]) if FOLDER_VARIABLE in os.environ else None


def settings() -> Settings:
    top = folder()
    return Settings(**json.loads((top / SETTINGS).read_text())) if top else Settings()


@contextlib.contextmanager
def joined(top: Path, chosen: Settings, device: int) -> Iterator[tuple[Settings, Path]]:
    """Yields a device's settings, and a folder for its results. It counts as running meanwhile."""
    for serial in itertools.count(device, len(chosen.logins)):
        with contextlib.suppress(FileExistsError):
            (top / str(serial)).mkdir()
            break
    with (top / str(serial) / PROCESS).open("w") as process:
        fcntl.flock(process, fcntl.LOCK_EX)
        print(os.getpid(), file=process, flush=True)
        yield dataclasses.replace(chosen, device=device, serial=serial), top / str(serial)


def result_folders(top: Path) -> list[Path]:
    return sorted((file.parent for file in top.glob(f"*/{PROCESS}")), key=lambda f: int(f.name))


def running_devices(top: Path) -> list[int]:
    """Their process ids."""
    running: list[int] = []
    for each in result_folders(top):
        with (each / PROCESS).open() as process:
            try:
                fcntl.flock(process, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                running += map(int, process.read().split())
    return running


def interrupt_devices(top: Path) -> None:
    for process in running_devices(top):
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGINT)
