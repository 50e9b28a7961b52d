"""Gets the machines of HOSTS ready: sends each the user's files, and has it check its build."""

import contextlib
import dataclasses
import json
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from antler import tools
from antler.errors import Failure
from antler.host import HERE
from antler.paths import ROOT
from antler.sweep import worker
from antler.sweep.run import Run

SSH = ["ssh", "-oBatchMode=yes", "-oConnectTimeout=20", "-oServerAliveInterval=30"]
BIN = ROOT / "qemu" / "bin"
# For a host's shell: its own antler, or else the checkout at the same path as ours.
ANTLER = f'PATH="$PATH":{shlex.quote(str(BIN))} exec antler'
OVERHEAD = 512 << 20  # a run's host memory, beyond its DRAM
LEAVING_SECONDS = 5

Session = subprocess.Popen[bytes]


@dataclasses.dataclass(frozen=True)
class Host:
    login: str
    jobs: int | None = None


def parse(text: str) -> list[Host]:
    found = {}
    for word in text.split(","):
        match = re.fullmatch(r"(?:([1-9]\d{0,3})/)?(:|(?:\w[\w.-]*@)?\w[\w.-]*)", word.strip())
        if not match:
            raise ValueError(f"'{word}' is not [JOBS/][USER@]HOST, nor : for this machine")
        found[match[2]] = Host(match[2], int(match[1]) if match[1] else None)
    return list(found.values())


def _files(runs: Sequence[Run]) -> dict[str, Path]:
    """By the names of their copies."""
    tops = {top for each in runs for tops in each.paths().values() for top in tops}
    found = {}
    for top in tops:
        for file in top.rglob("*") if top.is_dir() else [top]:
            inner = file.relative_to(top)
            if file.is_file() and not any(part.startswith(".") for part in inner.parts):
                found[str(worker.copy_name(top) / inner)] = file
    return found


def _send(session: Session, runs: Sequence[Run], copies: str) -> None:
    assert session.stdin
    files = _files(runs)
    sizes = {name: file.stat().st_size for name, file in files.items()}
    builds = {json.dumps(each.digests): each for each in runs}.values()
    tickets = [worker.ticket(each, copies) for each in builds]
    request = {"protocol": worker.PROTOCOL, "copies": copies, "files": sizes, "tickets": tickets}
    with contextlib.suppress(BrokenPipeError):  # then no answer comes, which is reported
        session.stdin.write(json.dumps(request).encode() + b"\n")
        for name, file in files.items():
            with file.open("rb") as source:
                worker.copy(source, session.stdin, sizes[name])
        session.stdin.flush()


@contextlib.contextmanager
def _session(login: str) -> Iterator[Session]:
    """Stays open through the sweep. However that ends, the host sees it and removes the files."""
    session = subprocess.Popen(
        [tools.find(SSH[0]), *SSH[1:], "-T", login, f"{ANTLER} sweep host"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    try:
        yield session
    finally:
        assert session.stdin
        with contextlib.suppress(BrokenPipeError):
            session.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            session.wait(LEAVING_SECONDS)
        session.kill()


def not_ready(login: str) -> Failure:
    return Failure(
        f"HOSTS: {login} is not ready, so nothing was run. It needs ssh without a password, and "
        f"the same Antler, set up, on its PATH or in {ROOT}"
    )


def _capacity(login: str, session: Session) -> worker.Message:
    assert session.stdout
    if answer := next(worker.answers(session.stdout), None):
        return answer
    raise not_ready(login)


@contextlib.contextmanager
def ready(hosts: Sequence[Host], runs: Sequence[Run], copies: str) -> Iterator[list[Host]]:
    """Yields the hosts, each with its number of jobs."""
    largest = max(each.memory for each in runs) + OVERHEAD
    with contextlib.ExitStack() as stack:
        others = (each.login for each in hosts if each.login != HERE)
        sessions = {login: stack.enter_context(_session(login)) for login in others}
        for session in sessions.values():
            _send(session, runs, copies)
        sized = []
        for each in hosts:
            here = each.login == HERE
            room = worker.capacity() if here else _capacity(each.login, sessions[each.login])
            fitting = max(1, min(room["cpus"], room["memory"] // largest))
            sized.append(Host(each.login, each.jobs or fitting))
        yield sized
