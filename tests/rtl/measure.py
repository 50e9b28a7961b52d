"""Runs cases, and keeps their cycles in cycles.jsonl."""

import contextlib
import copy
import dataclasses
import hashlib
import io
import json
import resource
import tomllib
from collections.abc import Iterable
from pathlib import Path

from elftools.elf.elffile import ELFFile

from antler import files, job, soc
from antler.config import chip
from antler.job import request
from antler.job.hosted import Job
from antler.paths import ROOT
from rtl import errors
from rtl.cases import Case, validation_set

STORE = Path(__file__).with_name("cycles.jsonl")
TIME_LIMIT = 1800
OWN_RTL = {"rocket": ("rocket.v", "ram.cpp"), "vexriscv": ("design.py",)}


@dataclasses.dataclass(frozen=True)
class Run:
    cycles: dict[str, int]
    image: str  # a digest
    seconds: float  # of the host's CPU, in the emulators


@dataclasses.dataclass(frozen=True)
class Entry:
    hardware: str  # a digest
    rtl: Run
    model: Run


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:12]


def hardware_digest(board: str) -> str:
    """Of our own RTL, and of the pinned versions of the rest, which need not be installed."""
    project = tomllib.loads((ROOT / "qemu/pyproject.toml").read_text())["project"]
    pins = (pin.encode() for pin in project["optional-dependencies"][board])
    return _digest([*pins, *((soc.HERE / name).read_bytes() for name in OWN_RTL[board])])


def _image_digest(image: Path) -> str:
    with image.open("rb") as file:
        return _digest(segment.data() for segment in ELFFile(file).iter_segments("PT_LOAD"))


def _children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Machine(contextlib.ExitStack):
    """The RTL, or the model. It builds each image once."""

    def __init__(self, modelled: bool) -> None:
        super().__init__()
        self.suffix = "-model" if modelled else ""
        self.jobs: dict[tuple[str, str | None], tuple[Job, str]] = {}

    def _job(self, case: Case) -> tuple[Job, str]:
        given = case.options(case.board + self.suffix) | {"TIMEOUT": str(TIME_LIMIT)}
        with contextlib.chdir(ROOT):
            options = request.for_run(given)
            if (key := (case.board, case.source)) not in self.jobs:
                built = self.enter_context(job.built(options))
                self.jobs[key] = built, _image_digest(built.image)
        built, digest = self.jobs[key]
        varied = copy.copy(built)
        varied.options, varied.chip = options, chip.load(options.chip, options.set)
        return varied, digest

    def image(self, case: Case) -> str:
        return self._job(case)[1]

    def run(self, case: Case) -> Run:
        """An app has verified its output, and a program checked its own, or this fails."""
        (each, digest), output = self._job(case), io.BytesIO()
        began = _children_seconds()
        if status := each.run(output):
            raise RuntimeError(f"{case} ended with status {status}")
        seconds = round(_children_seconds() - began, 2)
        text = output.getvalue().decode()
        if case.source:
            lines = map(str.split, text.splitlines())
            return Run({name: int(cycles) for name, cycles in lines}, digest, seconds)
        return Run({case.program: json.loads(text)["cycles"]}, digest, seconds)


def load() -> dict[Case, Entry]:
    return {
        Case(**line["case"]): Entry(line["hardware"], Run(**line["rtl"]), Run(**line["model"]))
        for line in map(json.loads, STORE.read_text().splitlines())
    }


def stored(board: str) -> list[errors.Figure]:
    """The validation set's."""
    entries = load()
    rtl = {case: entries[case].rtl.cycles for case in validation_set(board)}
    return errors.figures(rtl, {case: entries[case].model.cycles for case in rtl})


def save(entries: dict[Case, Entry]) -> None:
    lines = (
        json.dumps({"case": dataclasses.asdict(case), **dataclasses.asdict(entry)}) + "\n"
        for case, entry in entries.items()
    )
    with files.replacing(STORE) as draft:
        draft.write_text("".join(lines))
