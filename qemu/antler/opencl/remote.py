"""A device on another machine. ssh starts it there, and carries its messages."""

import contextlib
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO, cast

from antler import host, tools
from antler.errors import Failure
from antler.opencl import protocol
from antler.opencl.protocol import Kind
from antler.opencl.session import RESULTS, Settings
from antler.sweep import hosts

GREETING = b"antler opencl device\n"  # a login script may print before it


def _start(
    login: str, mode: str, settings: Settings, stdin: int | None = None
) -> subprocess.Popen[bytes]:
    command = f"{hosts.ANTLER} opencl_device {mode} {shlex.quote(settings.as_json())}"
    return subprocess.Popen(
        [tools.find(hosts.SSH[0]), *hosts.SSH[1:], "-T", login, command],
        stdin=stdin,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: host.end_with_parent(signal.SIGTERM),
    )


def _has_greeted(session: subprocess.Popen[bytes]) -> bool:
    assert session.stdout
    return any(line.endswith(GREETING) for line in session.stdout)


def prepare(settings: Settings) -> None:
    """Has each other machine build what its devices need."""
    logins = dict.fromkeys(login for login in settings.logins if login != host.HERE)
    with contextlib.ExitStack() as stack:
        sessions = {}
        for login in logins:
            sessions[login] = stack.enter_context(
                _start(login, "prepare", settings, stdin=subprocess.DEVNULL)
            )
            stack.callback(sessions[login].kill)
        for login, session in sessions.items():
            if not _has_greeted(session):
                raise hosts.not_ready(login)


def _copy(source: BinaryIO, target: BinaryIO, size: int) -> bool:
    """Returns whether all of it came. The ICD may have gone, and the results are yet to come."""
    while size and (piece := source.read(min(size, protocol.PIECE))):
        size -= len(piece)
        with contextlib.suppress(BrokenPipeError):
            target.write(piece)
    with contextlib.suppress(BrokenPipeError):
        target.flush()
    return not size


def relay(settings: Settings, results: Path) -> None:
    """The ICD's messages go straight to ssh. Of the device's, its results stay here."""
    login = settings.logins[settings.device]
    with _start(login, "serve", settings) as session, contextlib.ExitStack() as stack:
        stack.callback(session.terminate)
        replies = cast(BinaryIO, session.stdout)
        if not _has_greeted(session):
            raise Failure(f"device {settings.device}: {login} does not answer")
        for message in protocol.messages(replies):
            if message.kind == Kind.RESULT:
                with (results / "draft").open("wb") as draft:
                    if _copy(replies, draft, message.size):
                        (results / "draft").rename(results / RESULTS[message.first])
            else:
                sys.stdout.buffer.write(protocol.HEADER.pack(*message))
                _copy(replies, sys.stdout.buffer, message.size)


def send_results(results: Path) -> None:
    for index, file in enumerate(results / name for name in RESULTS):
        if file.exists():
            sys.stdout.buffer.write(
                protocol.HEADER.pack(Kind.RESULT, index, 0, file.stat().st_size)
            )
            with file.open("rb") as stream:
                _copy(stream, sys.stdout.buffer, file.stat().st_size)
