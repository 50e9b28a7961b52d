"""One run of a sweep, and what tells it from any other."""

import dataclasses
import hashlib
import json
import os
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from antler import options
from antler.errors import Failure
from antler.job import Job
from antler.paths import CHIPS, ROOT

# These say how to carry out a run, and leave its report as it is.
MEANS = {"TIMEOUT", "QEMU", "CROSS_COMPILE", "SBI"}

Given = dict[str, str]  # options as typed, one value each
Settings = dict[str, Any]  # options in capitals, and the app's parameters


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _digest_files(files: Iterable[Path]) -> str:
    parts = b""
    for file in files:
        with file.open("rb") as stream:
            parts += hashlib.file_digest(stream, "sha256").digest()
    return digest(parts)


def parse(given: Given) -> options.Options:
    return options.parse(given | {"FORMAT": "json"})


def _values(chosen: options.Options) -> dict[str, Any]:
    return {name: getattr(chosen, field.name) for name, field in options.FIELDS.items()}


def paths(chosen: options.Options) -> dict[str, list[Path]]:
    """The user's files and folders that the run reads, by option."""
    found = {}
    for name, value in _values(chosen).items():
        members = value if isinstance(value, tuple) else (value,)
        if members and isinstance(members[0], Path):
            found[name] = list(members)
    if chosen.chip not in (preset.stem for preset in CHIPS.glob("*.toml")):
        found["CHIP"] = [options.path(chosen.chip)]
    for name, named in found.items():
        for each in named:
            if each.exists() and not (each.is_file() or each.is_dir()):
                raise Failure(f"{name}={each}: a sweep reads it many times, so it must be a file")
    return found


def digests(built: Job) -> dict[str, str]:
    """Of all that shapes a report, besides the options. They are the same on every machine."""
    # Debugging information names the checkout's folder, and the model is built for its host.
    stripped = built.work / "stripped.elf"
    strip = [built.toolchain + "objcopy", "--strip-all", str(built.image), str(stripped)]
    if subprocess.run(strip).returncode:
        raise Failure(f"cannot read the image {built.image}")
    unused = () if built.options.vector else ("vector.",)
    values = {key: value for key, value in built.chip.values.items() if not key.startswith(unused)}
    found = {
        "image": _digest_files([stripped]),
        "chip": digest(json.dumps(values, sort_keys=True).encode()),
    }
    if built.model:
        found["model"] = _digest_files(sorted((ROOT / "qemu" / "model").rglob("*.[ch]")))
    for name, members in paths(built.options).items():
        if name != "CHIP" and members[0].is_file():  # a folder's sources are in the image
            found[name.lower()] = _digest_files(members)
    return found


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return shlex.join(map(str, value))
    return os.fspath(value) if isinstance(value, Path) else value


def settings(given: Given) -> Settings:
    """What was asked for, in one spelling: SCRATCH=1M and SCRATCH=1024K give the same."""
    chosen = parse(given)
    found = {"APP": chosen.app, "CLASS": chosen.class_ or "tiny", "HARTS": chosen.harts}
    for name, value in _values(chosen).items():
        if name in given and name not in MEANS and name != "ARGS":
            found[name] = _plain(value)
    return found | dict(sorted(word.partition("=")[::2] for word in chosen.args))


@dataclasses.dataclass(frozen=True)
class Run:
    given: Given
    settings: Settings
    digests: dict[str, str]
    memory: int  # bytes of DRAM

    @property
    def id(self) -> str:
        defaults = _values(options.Options())
        changed = {k: v for k, v in self.settings.items() if v != defaults.get(k)}
        return digest(json.dumps([changed, self.digests], sort_keys=True).encode())
