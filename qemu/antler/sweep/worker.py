"""The far end of a sweep, on this machine or on a host.

    antler sweep run-one TICKET    does one run
    antler sweep host              keeps the user's files, until its standard input closes

Requests and answers are JSON. A ticket is in base 32, so no shell on the way sees the user's text.
A program's output comes before the answer, in messages that each have a piece of one file.
"""

import base64
import contextlib
import dataclasses
import io
import json
import os
import re
import shutil
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from antler import host, job
from antler.config.table import Given
from antler.errors import REFUSED, SOFTWARE, Failure
from antler.files import replacing, temporary_folder
from antler.job.hosted import Job
from antler.paths import BUILD, build_root
from antler.sweep import outputs, run, totals, workdir
from antler.sweep.run import Run

PROTOCOL = 2
ANSWER = b"antler-answer "  # a host's login scripts may print too
CHUNK = 1 << 20
MAX_ERROR = 4000  # characters
ERROR_LINES = 12
NOT_FOUND = re.compile(r"(?i)no such file|not found|(not|n't|to|error) open")
MISSING_FILE = "(a run has its own folder; FILES= names more files to copy there)"
UNMARKED = "it gave no report; on this board, only ant_region_begin() gives a program one"
CLOSING = re.compile(r"antler: \d+ .* on \d+ hart")
PROGRESS = re.compile(rb"^antler: .*, \d+ s(, [\d,]+ M cycles since boot)?\n", re.MULTILINE)

Message = dict[str, Any]


def copy_name(path: Path) -> Path:
    """Where a host keeps a file of the user's. Its name stays, for formats and reports use it."""
    whole = Path(os.path.abspath(path))
    return Path(run.digest(os.fsencode(whole)), whole.name)


def ticket(planned: Run, copies: str) -> str:
    """`copies` names the folder that hosts keep this sweep's files in."""
    paths = planned.paths()
    message = {
        "id": planned.id,
        "given": planned.given | ({run.WORKDIR: str(planned.archive)} if planned.archive else {}),
        "cwd": os.getcwd(),
        "digests": planned.digests,
        "copies": copies,
        "paths": {name: [str(copy_name(each)) for each in paths[name]] for name in paths},
    }
    return base64.b32encode(json.dumps(message).encode()).decode()


def answers(stream: IO[bytes]) -> Iterator[Message]:
    for line in stream:
        if ANSWER in line and line.endswith(b"\n"):
            yield json.loads(line.partition(ANSWER)[2])


def capacity() -> Message:
    return {"cpus": len(os.sched_getaffinity(0)), "memory": host.memory()}


def _answer(message: Message) -> None:
    print(ANSWER.decode() + json.dumps(message), flush=True)


def _read_ticket(text: str) -> Message:
    return dict(json.loads(base64.b32decode(text)))


def _confirm(built: Job, request: Message) -> None:
    for name, value in run.digests(built).items():
        if value != request["digests"].get(name):
            raise Failure(f"the {name} differs from the one that the sweep began with")


def _given(request: Message) -> Given:
    """On a host, it names the copies."""
    given, copies = dict(request["given"]), build_root() / BUILD / request["copies"]
    for name, paths in request["paths"].items() if copies.is_dir() else ():
        given[name] = ",".join(str(copies / each) for each in paths)
    return given


@contextlib.contextmanager
def _built(request: Message, **more: str) -> Iterator[Job]:
    with job.built(run.parse(_given(request) | more)) as built:
        _confirm(built, request)
        yield built


def _report_in(output: bytes) -> Message | None:
    """The last report; an app may print other things."""
    start = output.rfind(b'{"schema":')
    if start < 0:
        return None
    with contextlib.suppress(ValueError):
        match json.loads(output[start:].splitlines()[0]):
            case {"app": str(), "harts": int()} as report:
                return dict(report)
    return None


def _send(request: Message, name: str, stream: IO[bytes]) -> None:
    while True:
        data = stream.read(CHUNK)
        _answer({"id": request["id"], "file": name, "data": base64.b64encode(data).decode()})
        if len(data) < CHUNK:
            return


def _run_app(request: Message, reports: list[Message]) -> int:
    output = io.BytesIO()
    with _built(request) as built:
        status = built.run(output)
        _confirm(built, request)  # again, lest a file changed just before the run read it
    reports += filter(None, [_report_in(output.getvalue())])
    return status


def _run_program(request: Message, reports: list[Message]) -> int:
    with (
        temporary_folder() as work,
        (work / "output").open("w+b") as output,
        workdir.unpacked(Path(_given(request)[run.WORKDIR]), request["cwd"]) as folder,
        _built(request, REPORT=str(report := work / "report.json")) as built,
    ):
        try:
            status = built.run(output, lambda boot: dataclasses.replace(boot, cwd=folder.cwd))
        finally:
            if report.exists():
                reports += map(json.loads, report.read_bytes().splitlines())
            output.seek(0)
            _send(request, outputs.STDOUT, output)
            for name, file in folder.written():
                with file.open("rb") as stream:
                    _send(request, f"{outputs.WRITTEN}/{name}", stream)
        _confirm(built, request)
        if not built.runner.CAPABILITIES.boot_arguments:  # its regions report on the UART
            output.seek(0)
            reports += filter(None, map(_report_in, output))
            if not status and not reports:
                raise Failure(UNMARKED, SOFTWARE)
    return status


def _attempt(request: Message, reports: list[Message]) -> tuple[int, str]:
    """The status, and why Antler has ended the run, if it has."""
    try:
        return (_run_program if run.WORKDIR in request["given"] else _run_app)(request, reports), ""
    except (Failure, OSError) as error:
        print(f"antler: {error}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else REFUSED, str(error)


def _program_error(status: int, said: str) -> str:
    """The last of what it has said, for all of that is kept."""
    lines = [line for line in said.splitlines() if not CLOSING.match(line)]
    hint = [MISSING_FILE] * bool(NOT_FOUND.search(said))
    return "\n".join([f"exit status {status}", *lines[-ERROR_LINES:], *hint])


def run_one(text: str) -> int:
    """Succeeds if it could answer, even that the run failed."""
    host.end_with_parent(signal.SIGTERM)
    request = _read_ticket(text)
    reports: list[Message] = []
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with open(os.memfd_create("errors"), "w+b") as errors:  # the disk may be what has failed
        original = os.dup(2)
        os.dup2(errors.fileno(), 2)
        try:
            status, why = _attempt(request, reports)
        finally:
            sys.stderr.flush()
            os.dup2(original, 2)
        errors.seek(0)
        said = PROGRESS.sub(b"", errors.read())
    error = said.decode(errors="replace")
    if run.WORKDIR in request["given"]:
        _send(request, outputs.STDERR, io.BytesIO(said))
        error = why or (_program_error(status, error) if status else "")
    error = re.sub(r"(?m)^antler: ", "", error).strip()[-MAX_ERROR:] or "it gave no report"
    report = totals.of_run(reports)
    status = status or (0 if report else SOFTWARE)
    _answer({"id": request["id"], "report": report, "status": status, "error": error})
    return 0


def copy(source: IO[bytes], target: IO[bytes], size: int) -> None:
    while size:
        data = source.read(min(size, CHUNK))
        if not data:
            raise Failure("a file was cut short on its way to a host")
        target.write(data)
        size -= len(data)


def serve_as_host() -> int:
    """Reads a request and the files that it lists, and answers once the builds prove the same."""
    source = sys.stdin.buffer
    request = json.loads(source.readline())
    if request["protocol"] != PROTOCOL:
        raise Failure("this host has another version of Antler")
    copies = build_root() / BUILD / request["copies"]
    try:
        for name, size in request["files"].items():
            (copies / name).parent.mkdir(parents=True, exist_ok=True)
            with replacing(copies / name) as draft, draft.open("wb") as target:
                copy(source, target, size)
            (copies / name).chmod(0o700)  # on BOARD=host, a program is run as it is
        for text in request["tickets"]:
            with _built(_read_ticket(text)):
                pass
        _answer(capacity())
        source.read()
    finally:
        shutil.rmtree(copies, ignore_errors=True)
    return 0
