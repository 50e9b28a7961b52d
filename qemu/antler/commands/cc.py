"""antler-gcc and antler-g++: GCC, with a board's flags and Antler's libraries. And binutils."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import NoReturn

from antler import build, tools
from antler.build import program
from antler.config import table
from antler.config.options import Options
from antler.errors import Failure
from antler.job import request

OURS = ("--board=", "--cross-compile=", "--sanitize=", "--csr=")
STOPS_EARLY = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r"}
DRIVERS = ("gcc", "g++", "cpp")
FOR_THE_ASSEMBLER = ("-march=", "-mabi=", "-misa-spec=")


def _links(words: Sequence[str]) -> bool:
    """Without any input, as in `antler-cc -v`, GCC would take our libraries for one."""
    has_input = any(word == "-" or word[:1] != "-" or word[:2] == "-l" for word in words)
    return has_input and not STOPS_EARLY & set(words)


def _command(tool: str, arguments: Sequence[str]) -> list[str]:
    ours = [word for word in arguments if word.startswith(OURS)]
    words = [word for word in arguments if not word.startswith(OURS)]
    if "-shared" in words:
        raise Failure("-shared: a program is one static image; make an archive with `ar`")
    chosen = request.parse(table.read("cc", ours, Options))
    if tool not in (*DRIVERS, "as"):
        return [tools.find(tools.toolchain(chosen.cross_compile) + tool), *words]
    firmware = build.firmware(chosen, only=(), goal="nolibc" if "-nolibc" in words else "")
    if tool == "as":
        target = (flag for flag in firmware.flags("compile") if flag.startswith(FOR_THE_ASSEMBLER))
        return [firmware.toolchain + tool, *target, *words]
    return program.command(firmware, words, tool != "cpp" and _links(words), tool)


def main(arguments: Sequence[str]) -> NoReturn:
    """After `antler cc` come the tool's name, and its arguments."""
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and GCC would too
        signal.signal(number, signal.SIG_DFL)
    try:
        command = _command(arguments[0], arguments[1:])
        if not program.needs_finishing(command):
            os.execv(command[0], command)
        if not (status := subprocess.run(command, close_fds=False).returncode):
            program.finish(command)
        sys.exit(status)
    except (Failure, OSError) as error:
        sys.exit(f"antler-cc: {error}")
