"""`antler debug` and `antler gdbserver`: a run that waits for gdb."""

import dataclasses
import shlex
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from antler import host, job, options, tools
from antler.boot import Boot, Debugging
from antler.errors import SOFTWARE, Failure
from antler.paths import ROOT

LOOPBACK = "127.0.0.1"
HELPERS = ROOT / "qemu" / "antler" / "gdb_commands.py"
GRACE_SECONDS = 1  # for a machine that has told gdb of its end


def _read(arguments: Sequence[str], *extra: str) -> tuple[options.Options, list[str]]:
    given = options.read_run(arguments, extra)
    values = [given.pop(name, "") for name in extra]
    chosen = options.parse(given)
    options.check_for_run(chosen)
    return chosen, values


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise Failure(f"PORT={port}: {error.strerror}") from None


def _run(built: job.Job, debugging: Debugging) -> int:
    return built.run(sys.stdout.buffer, lambda boot: dataclasses.replace(boot, debugging=debugging))


def _commands(built: job.Job, listener: socket.socket | None) -> list[str]:
    commands = [f"directory {ROOT}", f"source {HELPERS}"]
    if listener:
        commands += [
            "set remotetimeout 60",
            f"target remote {LOOPBACK}:{listener.getsockname()[1]}",
        ]
    return [str(built.image), *(word for command in commands for word in ("-ex", command))]


def debug(arguments: Sequence[str]) -> int:
    chosen, (name, flags) = _read(arguments, "GDB", "GDBFLAGS")
    gdb = tools.find(name or "gdb-multiarch", "GDB", "make setup debug")
    extra = options.parse_value("GDBFLAGS", flags, options.words)

    with job.built(chosen) as built, _listen(0) as listener:
        remote = listener if built.board.runner == "qemu" else None

        def start(program: Sequence[str], folder: Path | None) -> subprocess.Popen[bytes]:
            command = [gdb, "-q", *_commands(built, remote)]
            if program:
                command += ["-ex", f"set args {shlex.join(program[1:])}"]
                command += ["-ex", f"set cwd {folder or Path.cwd()}"]
            command += ["-ex", f"ant start {'main' if chosen.runs_a_program else 'app'}", *extra]
            signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is now gdb's
            return subprocess.Popen(command, preexec_fn=lambda: host.prepare_child(None))

        return _run(built, Debugging(remote.fileno() if remote else None, start))


def serve(arguments: Sequence[str]) -> int:
    chosen, (port,) = _read(arguments, "PORT")
    number = options.parse_value("PORT", port or "0", options.whole(0, 65535))
    with job.built(chosen) as built, _listen(number) as listener:
        if built.board.runner != "qemu":
            raise Failure(f"BOARD={chosen.board} has no gdb stub: use `make debug`")

        def start(*_: object) -> None:
            command = shlex.join(["gdb-multiarch", *_commands(built, listener)])
            print(f"antler: the harts wait at reset for:\n{command}", file=sys.stderr, flush=True)

        return _run(built, Debugging(listener.fileno(), start))


def accompany(machine: subprocess.Popen[bytes], boot: Boot, follow: Callable[[], int]) -> int:
    """Follows the machine for as long as gdb is there. To quit gdb early is to fail."""
    assert boot.debugging
    gdb = boot.debugging.start((), None)
    if not gdb:
        return follow()
    abandoned = threading.Event()

    def end_with_gdb() -> None:
        gdb.wait()
        try:
            machine.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            abandoned.set()
            machine.kill()

    watcher = threading.Thread(target=end_with_gdb, daemon=True)
    watcher.start()
    try:
        status = follow()
    except Failure:
        if not abandoned.is_set():
            gdb.kill()
            raise
        raise Failure("gdb ended before the run did", SOFTWARE) from None
    watcher.join()
    return status
