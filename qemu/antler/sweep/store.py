"""A sweep's folder. docs/sweeps.md gives the format, which every later release must read."""

import contextlib
import csv
import fcntl
import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from antler import files
from antler.errors import Failure
from antler.sweep.run import Run, is_program

FORMAT = 1
SCHEMA = 1  # of the firmware's report
RESULTS, EARLIER = "results.jsonl", "earlier.jsonl"
CSV, PAGE, PICTURE = "results.csv", "report.html", "speedup.png"
DRAFT = ".antler-draft"  # under the lock one name does for all, so a killed sweep's does not stay

# A PNG at 130 dots an inch that does not name its software.
PICTURE_START = re.compile(rb"(?s)\x89PNG.{29}\0\0\0\x09pHYs(\0\0\x13\xfe){2}.{9}IDAT")
PAGE_SHAPE = re.compile(rb"(?s)<!DOCTYPE html>.{0,200}<title>Antler sweep</title>.*</html>\s*")
LINE_START = b'{"schema":'

Record = dict[str, Any]  # a run's report, whatever its fields, and "sweep"


def record(run: Run, report: Record | None, status: int, error: str = "") -> Record:
    asked = {n.lower(): run.settings[n] for n in ("APP", "CLASS", "HARTS") if n in run.settings}
    asked |= {} if is_program(run.settings) else {"verified": False}
    about = {"format": FORMAT, "id": run.id, "settings": run.settings, "digests": run.digests}
    about |= {"status": status} | ({"error": error} if status else {})
    return (report or {"schema": SCHEMA, **asked}) | {"sweep": about}


def is_finished(entry: Record) -> bool:
    """Whether it got as far as a verdict. A time limit or a lost host may not strike twice."""
    return ("result" in entry and not entry.get("partial")) or not entry["sweep"]["status"]


def _parse(line: bytes, place: str) -> Record:
    match json.loads(line):
        case {"sweep": {"format": int(version)}} if version > FORMAT:
            newer = f"format {version}, and this one reads up to {FORMAT}"
        case {"schema": int(version)} if version > SCHEMA:
            newer = f"schema {version}, and this one reads up to {SCHEMA}"
        case {
            "app": str(),
            "sweep": {"format": 1, "id": str(), "status": int(), "digests": {}, "settings": {}},
        } as entry:
            return dict(entry)
        case _:
            raise ValueError
    raise Failure(f"{place}: a newer Antler wrote this, in {newer}")


def read(file: Path) -> list[Record]:
    """Leaves out a last line that was cut short."""
    entries = []
    lines = file.read_bytes().split(b"\n")
    for number, line in enumerate(lines, 1):
        try:
            entries += [_parse(line, f"{file}:{number}")] if line.strip() else []
        except (ValueError, RecursionError) as error:
            starts_well = LINE_START.startswith(line[: len(LINE_START)].rstrip(b"\0"))
            torn = isinstance(error, json.JSONDecodeError | UnicodeError) and starts_well
            if number < len(lines) or not torn:
                raise Failure(f"{file}:{number}: this line is not a run of a sweep") from None
    return entries


def _are_fields(columns: list[str], folder: Path) -> bool:
    """Rather than columns that the user has added."""
    stored = (folder / name for name in (RESULTS, EARLIER))
    text = "".join(file.read_text("utf-8") for file in stored if columns and file.exists())
    return all(f'"{name.partition(".")[0]}":' in text for name in columns)


def _is_table(file: Path) -> bool:
    """A field that the first run lacks comes after the sweep's own columns."""
    lines = file.read_text("utf-8").splitlines()
    with contextlib.suppress(csv.Error):
        heading, *rows = csv.reader(lines)
        last = list(itertools.takewhile(lambda name: not name.startswith("sweep."), heading[::-1]))
        is_ours = "sweep.format" in heading and _are_fields(last, file.parent)
        return is_ours and all(len(row) == len(heading) for row in rows)
    return False


# How to tell each file from one of the user's, in a folder of this release or any earlier one.
FILES: dict[str, files.Recognizer] = {
    RESULTS: lambda file: read(file) is not None,
    EARLIER: lambda file: read(file) is not None,
    CSV: _is_table,
    PAGE: lambda file: PAGE_SHAPE.fullmatch(file.read_bytes()),
    PICTURE: lambda file: PICTURE_START.match(file.read_bytes()),
}


def _lines(entries: Iterable[Record]) -> bytes:
    return "".join(json.dumps(entry) + "\n" for entry in entries).encode()


def _write(file: Path, mode: str, data: bytes) -> None:
    with file.open(mode) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def _stored(self, name: str) -> dict[str, Record]:
        file = self.path / name
        return {entry["sweep"]["id"]: entry for entry in read(file)} if file.exists() else {}

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Whoever writes holds this. The kernel lets go of it, however we end."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = (self.path / ".lock").open("a")
        except OSError as error:
            raise Failure(f"OUT={self.path}: {error.strerror}") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Failure(f"OUT={self.path}: another sweep is running there") from None
            yield

    def replace(self, name: str, data: bytes) -> None:
        file, draft = self.path / name, self.path / DRAFT
        files.check_ours("OUT", file, FILES[name])  # again, for a sweep may take days
        try:
            with files.writing(file):
                _write(draft, "wb", data)
                draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)

    def _known(self) -> dict[str, Record]:
        stored = self._stored(EARLIER) | self._stored(RESULTS)
        return {key: entry for key, entry in stored.items() if is_finished(entry)}

    def finished(self, runs: list[Run]) -> dict[str, Record]:
        """The records that there are for these runs, by id, with settings as now spelt."""
        known = self._known()
        return {
            run.id: known[run.id] | {"sweep": known[run.id]["sweep"] | {"settings": run.settings}}
            for run in runs
            if run.id in known
        }

    def begin(self, done: dict[str, Record]) -> None:
        """Leaves only those records in RESULTS, and any other finished run in EARLIER."""
        earlier = self._stored(EARLIER)
        others = {key: entry for key, entry in self._known().items() if key not in done}
        if others.keys() - earlier.keys():  # first, so that no run is ever in neither file
            self.replace(EARLIER, _lines((earlier | others).values()))
        for name in (CSV, PAGE, PICTURE):
            files.check_ours("OUT", self.path / name, FILES[name])
            (self.path / name).unlink(missing_ok=True)
        self.save(done.values())

    def append(self, entry: Record) -> None:
        with files.writing(self.path / RESULTS):
            _write(self.path / RESULTS, "ab", _lines([entry]))

    def save(self, entries: Iterable[Record]) -> None:
        self.replace(RESULTS, _lines(entries))
