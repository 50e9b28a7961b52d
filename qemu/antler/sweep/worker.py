"""The far end of a sweep, on this machine or on a host.

    antler sweep run-one TICKET    does one run
    antler sweep host              keeps the user's files, until its standard input closes

Requests and answers are JSON. A ticket is in base 32, so no shell on the way sees the user's text.
"""

import base64
import contextlib
import io
import json
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from antler import host, job
from antler.errors import SOFTWARE, Failure
from antler.files import replacing
from antler.paths import BUILD, workshop
from antler.sweep import run
from antler.sweep.run import Run

PROTOCOL = 1
ANSWER = b"antler-answer "  # a host's login scripts may print too
CHUNK = 1 << 20
MOST_ERROR = 4000  # characters
PROGRESS = re.compile(r"^antler: .*, \d+ s(, [\d,]+ M cycles since boot)?\n", re.MULTILINE)

Message = dict[str, Any]


def copy_name(path: Path) -> Path:
    """Where a host keeps a file of the user's. Its name stays, for formats and reports use it."""
    whole = Path(os.path.abspath(path))
    return Path(run.digest(os.fsencode(whole)), whole.name)


def ticket(planned: Run, copies: str) -> str:
    """`copies` names the folder that hosts keep this sweep's files in."""
    paths = run.paths(run.parse(planned.given))
    message = {
        "id": planned.id,
        "given": planned.given,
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


def _confirm(built: job.Job, request: Message) -> None:
    for name, value in run.digests(built).items():
        if value != request["digests"].get(name):
            raise Failure(f"the {name} differs from the one that the sweep began with")


@contextlib.contextmanager
def _built(request: Message) -> Iterator[job.Job]:
    given, copies = dict(request["given"]), workshop() / BUILD / request["copies"]
    for name, paths in request["paths"].items() if copies.is_dir() else ():
        given[name] = ",".join(str(copies / each) for each in paths)
    with job.built(run.parse(given)) as built:
        _confirm(built, request)
        yield built


def _report_in(output: bytes) -> Message | None:
    """The last report; an app may print other things."""
    start = output.rfind(b'{"schema":')
    try:
        return dict(json.loads(output[start:].splitlines()[0])) if start >= 0 else None
    except ValueError:
        return None


def _attempt(request: Message) -> tuple[Message | None, int]:
    output = io.BytesIO()
    try:
        with _built(request) as built:
            status = built.run(output)
            _confirm(built, request)  # again, lest a file changed just before the run read it
    except (Failure, OSError) as error:
        print(error, file=sys.stderr)
        return None, error.status if isinstance(error, Failure) else 1
    report = _report_in(output.getvalue())
    return report, status or (0 if report else SOFTWARE)


def run_one(text: str) -> int:
    """Succeeds if it could answer, even that the run failed."""
    host.end_with_parent(signal.SIGTERM)
    request = _read_ticket(text)
    with tempfile.TemporaryFile() as errors:
        original = os.dup(2)
        os.dup2(errors.fileno(), 2)
        try:
            report, status = _attempt(request)
        finally:
            sys.stderr.flush()
            os.dup2(original, 2)
        errors.seek(0)
        said = PROGRESS.sub("", errors.read().decode(errors="replace"))
    error = re.sub(r"(?m)^antler: ", "", said).strip()[-MOST_ERROR:] or "it gave no report"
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
    copies = workshop() / BUILD / request["copies"]
    try:
        for name, size in request["files"].items():
            (copies / name).parent.mkdir(parents=True, exist_ok=True)
            with replacing(copies / name) as draft, draft.open("wb") as target:
                copy(source, target, size)
        for text in request["tickets"]:
            with _built(_read_ticket(text)):
                pass
        _answer(capacity())
        source.read()
    finally:
        shutil.rmtree(copies, ignore_errors=True)
    return 0
