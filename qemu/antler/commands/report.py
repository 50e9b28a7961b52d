"""`antler report`: from a captured UART log to a sweep's folder, and the output file."""

import collections
import contextlib
import dataclasses
import io
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from elftools.common.exceptions import ELFError

from antler import tools
from antler.commands import sweep
from antler.config import options, table, values
from antler.elf import backtrace
from antler.elf.loaded import Image
from antler.errors import Failure
from antler.files import temporary_folder
from antler.formats import text
from antler.job import link
from antler.runners.console import FAULT
from antler.runners.frames import BEGIN, Frame, FramedConsole, frames_in
from antler.sweep import store, views
from antler.sweep.run import Run, Settings
from antler.sweep.store import Record

FORMAT = 1  # of the frames
SHAPING = ("APP", "CLASS", "HARTS", "CLUSTERS", "IO_HARTS", "SCRATCH", "STACK")


@dataclasses.dataclass(frozen=True)
class ReportOptions:
    uart: tuple[Path, ...] = table.option(
        (), values.file_list(values.commas), "the captured logs, with commas", reads=list
    )
    out: Path = table.option(Path("results"), values.path, "the folder to write", fills=store.FILES)
    output: Path | None = table.option(None, values.path, "where the product goes", writes=True)
    image: Path = table.option(
        Path("image/antler.elf"), values.path, "names a fault's lines", reads=options.one_file
    )
    cross_compile: str = table.option(options.Options.cross_compile, str, "the toolchain's prefix")


class Session:
    """What one boot has left in the log."""

    def __init__(self, place: str) -> None:
        self.place = place
        self._output, self._errors = io.BytesIO(), io.BytesIO()
        self.console = FramedConsole(self._output, self._errors)
        self.damage: list[str] = []

    def take(self, frame: Frame, place: str) -> None:
        if (lost := frame.number - self.console.expected) > 0:
            self.damage.append(f"{place}: frames are lost or damaged before this line: {lost}")
            self._output.write(b"\n")  # so that what is left of two lines does not make one
        self.console.take(frame)

    @property
    def beginning(self) -> list[str]:
        """The frames' format, the image's digest, and then the options."""
        return [
            unquote(word, errors="backslashreplace")
            for word in self.console.kept[BEGIN].decode().split()
        ]

    def settings(self) -> Settings:
        """As a sweep has them. Of several words on one thing, the last counts."""
        asked: Settings = {}
        for name, _, value in (word.partition("=") for word in self.beginning[2:]):
            option = name[2:].replace("-", "_").upper()
            if not name.startswith("--"):
                asked[name] = value
            elif option in SHAPING:
                asked[option] = value
                with contextlib.suppress(ValueError):  # the board has refused it, then
                    asked[option] = options.FIELDS[option].parse(value)
        return {"APP": "program", "CLASS": "tiny"} | asked

    def reports(self) -> Iterator[Record]:
        for line in self._output.getvalue().splitlines():
            with contextlib.suppress(ValueError):
                match json.loads(line):
                    case {"schema": int(schema)} if schema > store.SCHEMA:
                        raise Failure(f"{self.place}: a newer Antler wrote this report")
                    case {"schema": int(), "app": str(), "harts": int()} as report:
                        yield dict(report)

    def error_text(self, image: Image | None) -> str:
        """What the firmware has said about its failure."""
        fault = self.console.kept[FAULT].decode(errors="replace")
        if fault and image and self.beginning[1:2] == [link.identity(image.elf)]:
            fault = backtrace.explain(fault, image)
        elif fault:
            why = (
                f"the log does not name {image.elf.path}" if image else "name the image with IMAGE="
            )
            lines = [line for line in fault.splitlines() if not line.startswith("    stack ")]
            fault = "\n".join([*lines, f"    (no source lines: {why})\n"])
        return self._errors.getvalue().decode(errors="replace") + fault


def _frames(log: Path) -> Iterator[tuple[Frame, str]]:
    """Each with its place."""
    try:
        for number, line in enumerate(text.byte_lines(log), 1):
            yield from ((frame, f"{log}:{number}") for frame in frames_in(line))
    except ValueError as error:
        raise Failure(f"{log}: {error}") from None


def _sessions(log: Path) -> list[Session]:
    sessions: list[Session] = []
    last = None
    for frame, place in _frames(log):
        if frame == last and frame.channel != BEGIN:  # a terminal has repeated a line
            continue
        last = frame
        console = sessions[-1].console if sessions else None
        if not console or console.status is not None or frame.number < console.expected:
            sessions.append(Session(place))
        sessions[-1].take(frame, place)
    if not sessions:
        raise Failure(f"{log}: it holds no frame from an Antler image: is the baud rate right?")
    return sessions


def _outcomes(session: Session, error_text: str) -> Iterator[tuple[Record | None, int, str]]:
    """A report, a status and an error for each run; and one for a boot that ended otherwise."""
    wrong = False
    for report in session.reports():
        failed = report.get("verified") is False
        wrong |= failed
        yield report, int(failed), "the output is wrong"
    if session.console.status and not (wrong and session.console.status == 1):
        yield None, session.console.status, error_text.removeprefix("antler: ").strip()


def _records(session: Session, error_text: str, seen: collections.Counter[str]) -> Iterator[Record]:
    for report, status, error in _outcomes(session, error_text):
        settings = session.settings() | (
            {"APP": report["app"], "HARTS": report["harts"]} if report else {}
        )
        run = Run({}, settings, {"image": session.beginning[1]}, 0)
        seen[run.id] += 1
        if seen[run.id] > 1:  # real cycles may differ, so keep each
            run = dataclasses.replace(run, settings=settings | {"REPEAT": seen[run.id]})
        yield store.record(run, report, status, error)


def _problems(session: Session) -> list[str]:
    if not session.beginning:
        return [f"{session.place}: this boot has no frame with its options, so it is left out"]
    if session.beginning[0] != str(FORMAT):
        raise Failure(f"{session.place}: a newer Antler wrote these frames")
    cut = [f"{session.place}: the log has no end for the boot that begins here"]
    return session.damage + cut * (session.console.status is None)


def _write_output(sessions: list[Session], file: Path) -> None:
    senders = [session for session in sessions if session.console.has_output]
    if not senders:
        raise Failure(
            f"{file} is not written: the log has no output; make the image with OUTPUT=", 1
        )
    if _problems(senders[-1]):  # an earlier boot's may be of other parameters
        raise Failure(f"{file} is not written: the log is damaged where the output is", 1)
    with temporary_folder() as work:
        senders[-1].console.write_output(work, file)


def _image(own: ReportOptions, is_named: bool) -> Image | None:
    if not is_named and not own.image.exists():
        return None
    try:
        image = Image(own.image, tools.toolchain(own.cross_compile))
        link.identity(image.elf)
    except (OSError, ELFError, LookupError, ValueError):
        raise Failure(
            f"IMAGE={own.image}: it is not an ELF file that `make image` has made"
        ) from None
    return image


def main(arguments: Sequence[str]) -> int:
    given = table.read("report", arguments, ReportOptions, bare=["UART"])
    own = table.parse(ReportOptions, given)
    if not own.uart:
        raise Failure("name the captured log, as in UART=board.log")
    table.check_files(own)
    folder, image = store.Folder(own.out), _image(own, "IMAGE" in given)

    sessions = [session for log in own.uart for session in _sessions(log)]
    entries: list[Record] = []
    seen: collections.Counter[str] = collections.Counter()
    for session in sessions:
        sys.stderr.writelines(f"antler: {problem}\n" for problem in _problems(session))
        sys.stderr.write(error_text := session.error_text(image))
        if session.beginning:
            entries += _records(session, error_text, seen)
    if not entries:
        advice = "" if any(map(_problems, sessions)) else ": was the image made with FORMAT=json?"
        raise Failure(f"UART={given['UART']}: it holds no whole report{advice}")

    with folder.locked():
        folder.begin({})
        sweep.publish(folder, entries)
    print(views.as_text(views.summary(entries)))
    print(f"antler: wrote {folder.path / store.PAGE}", file=sys.stderr)
    if own.output:
        _write_output(sessions, own.output)
    return int(any(map(views.has_failed, entries)) or any(map(_problems, sessions)))
