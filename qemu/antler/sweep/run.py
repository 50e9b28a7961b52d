"""One run of a sweep, and what tells it from any other."""

import dataclasses
import hashlib
import json
import os
import shlex
import subprocess
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from antler.config import options, table
from antler.config.table import Given, InSweep
from antler.config.values import path
from antler.errors import Failure
from antler.job import request
from antler.job.hosted import Job
from antler.paths import CHIPS, ROOT

Settings = dict[str, Any]  # options in capitals, the chip's keys, and the app's parameters
WORKDIR = "WORKDIR"  # among a worker's options, the archive of a program's working folder


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def digest_files(files: Iterable[Path]) -> str:
    parts = b""
    for file in files:
        with file.open("rb") as stream:
            parts += hashlib.file_digest(stream, "sha256").digest()
    return digest(parts)


def parse(given: Given) -> options.Options:
    return request.parse(given | {"FORMAT": "json"})


def paths(chosen: options.Options) -> dict[str, list[Path]]:
    """The user's files and folders that the run reads, by option."""
    found = {}
    for name, value in table.values_of(chosen).items():
        members = value if isinstance(value, tuple) else (value,)
        if members and isinstance(members[0], Path) and not options.FIELDS[name].writes:
            found[name] = list(members)
    if chosen.chip not in (preset.stem for preset in CHIPS.glob("*.toml")):
        found["CHIP"] = [path(chosen.chip)]
    for name, named in found.items():
        for each in named:
            if each.exists() and not (each.is_file() or each.is_dir()):
                raise Failure(f"{name}={each}: a sweep reads it many times, so it must be a file")
    return found


def digests(built: Job) -> dict[str, str]:
    """Of all that shapes a report, besides the options. They are the same on every machine."""
    # Debugging information names the checkout's folder, and the model is built for its host.
    stripped = built.work / "stripped.elf"
    strip = [built.toolchain + "objcopy", "--strip-all", str(built.base_image), str(stripped)]
    if subprocess.run(strip).returncode:
        raise Failure(f"cannot read the image {built.base_image}")
    unused = () if built.options.vector else ("vector.",)
    values = {key: value for key, value in built.chip.values.items() if not key.startswith(unused)}
    found = {
        "image": digest_files([stripped]),
        "chip": digest(json.dumps(values, sort_keys=True).encode()),
    }
    if built.linux_program:
        found["program"] = digest_files([built.linux_program])
    if built.model:
        found["model"] = digest_files(sorted((ROOT / "qemu" / "model").rglob("*.[ch]")))
    for name, members in paths(built.options).items():
        # The chip's values stand for its file, and the image for a program and a folder's sources.
        if name not in ("CHIP", "SRC", "PROGRAM") and members[0].is_file():
            found[name.lower()] = digest_files(members)
    return found


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        value = shlex.join(map(str, value))
    if isinstance(value, str | Path):  # JSON cannot hold bytes that are not UTF-8
        return os.fsencode(value).decode(errors="backslashreplace")
    return value


def is_program(asked: Collection[str]) -> bool:
    return "SRC" in asked or "PROGRAM" in asked


def settings(given: Given) -> Settings:
    """What was asked for, in one spelling: SCRATCH=1M and SCRATCH=1024K give the same."""
    chosen = parse(given)
    found: Settings = {"APP": chosen.app, "CLASS": chosen.class_ or "tiny", "HARTS": chosen.harts}
    split = {"SET": chosen.set, "ARGS": sorted(chosen.args)}  # into a setting for each word
    if chosen.runs_a_program:
        name = chosen.program.name if chosen.program else chosen.src[0].stem
        found = {"APP": _plain(name), "HARTS": chosen.harts}
        del split["ARGS"]
    for name, value in table.values_of(chosen).items():
        if name in given.keys() - split and options.FIELDS[name].sweep != InSweep.UNRECORDED:
            found[name] = _plain(value)
    return found | dict(_plain(w).partition("=")[::2] for words in split.values() for w in words)


@dataclasses.dataclass(frozen=True)
class Run:
    given: Given
    settings: Settings
    digests: dict[str, str]
    memory: int  # bytes of DRAM
    archive: Path | None = None  # of a program's working folder
    sources: Mapping[Path, bytes] = dataclasses.field(default_factory=dict)  # SRC, and its headers
    as_typed: Mapping[str, str] = dataclasses.field(default_factory=dict)  # for a report's fields

    def paths(self) -> dict[str, list[Path]]:
        """All that a host needs a copy of."""
        return paths(parse(self.given)) | ({WORKDIR: [self.archive]} if self.archive else {})

    @property
    def id(self) -> str:
        defaults = table.values_of(options.Options())
        changed = {k: v for k, v in self.settings.items() if v != defaults.get(k)}
        return digest(json.dumps([changed, self.digests], sort_keys=True).encode())
