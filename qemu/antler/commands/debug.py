"""`antler debug`: a run under gdb."""

import dataclasses
import re
import shlex
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from antler import host, job, tools
from antler.config import options, table, values
from antler.errors import Failure
from antler.job import request
from antler.job.hosted import Job
from antler.paths import ROOT
from antler.runners.boot import Debugging

LOOPBACK = "127.0.0.1"


@dataclasses.dataclass(frozen=True)
class DebugOptions:
    gdb: str = table.option("gdb-multiarch", str, "the debugger")
    gdbflags: tuple[str, ...] = table.option((), values.words, "its flags")


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise Failure(f"PORT={port}: {error.strerror}") from None


def run_with(built: Job, debugging: Debugging) -> int:
    return built.run(sys.stdout.buffer, lambda boot: dataclasses.replace(boot, debugging=debugging))


def gdb_arguments(built: Job, listener: socket.socket | None) -> list[str]:
    commands = [f"directory {ROOT}", f"python import sys; sys.path.append({str(ROOT / 'qemu')!r})"]
    commands += ["python import antler.gdb_commands, antler.gdb_variables"]
    if built.linux_program:
        from antler.elf import image, linux  # pyelftools is slow to load

        bias = linux.load_bias(image.Elf(built.linux_program).file)
        quoted = re.sub(r"\W", r"\\\g<0>", str(built.linux_program))
        commands += [f"with confirm off -- add-symbol-file {quoted} -o {bias:#x}"]
        commands += ["set trust-readonly-sections on"]  # a hart in the kernel cannot read them
    if listener:
        commands += [
            "set remotetimeout 60",
            f"target remote {LOOPBACK}:{listener.getsockname()[1]}",
        ]
    return [str(built.image), *(word for command in commands for word in ("-ex", command))]


def main(arguments: Sequence[str]) -> int:
    given = options.read_run("debug", arguments, DebugOptions)
    chosen, own = request.for_run(given), table.parse(DebugOptions, given)
    gdb = tools.find(own.gdb, "GDB", "make setup debug")

    with job.built(chosen) as built, listen(0) as listener:
        remote = listener if built.runner.CAPABILITIES.gdb_stub else None

        def start(program: Sequence[str], folder: Path | None) -> subprocess.Popen[bytes]:
            command = [gdb, "-q", *gdb_arguments(built, remote)]
            if program:
                command += ["-ex", f"set args {shlex.join(program[1:])}"]
                command += ["-ex", f"set cwd {folder or Path.cwd()}"]
            command += ["-ex", f"ant start {'main' if chosen.runs_a_program else 'app'}"]
            command += own.gdbflags
            signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is now gdb's
            return subprocess.Popen(command, preexec_fn=lambda: host.prepare_child(None))

        return run_with(built, Debugging(remote.fileno() if remote else None, start))
