"""antler-cc and antler-c++: GCC, with a board's flags and Antler's libraries."""

import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from antler import build, options
from antler.errors import Failure

OURS = ("--board=", "--cross-compile=", "--sanitize=", "--csr=")
STOPS_EARLY = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r"}


def _links(words: Sequence[str]) -> bool:
    """Without any input, as in `antler-cc -v`, GCC would take our libraries for one."""
    has_input = any(word == "-" or word[:1] != "-" or word[:2] == "-l" for word in words)
    return has_input and not STOPS_EARLY & set(words)


def _command(driver: str, arguments: Sequence[str]) -> list[str]:
    ours = [word for word in arguments if word.startswith(OURS)]
    words = [word for word in arguments if not word.startswith(OURS)]
    if "-shared" in words:
        raise Failure("-shared: a program is one static image; make an archive with `ar`")
    chosen = options.parse(options.read_words(ours, options.FIELDS))
    firmware = build.firmware(chosen, only=(), goal="nolibc" if "-nolibc" in words else "")
    return firmware.command(words, _links(words), driver)


def main() -> NoReturn:
    """After `antler cc` come the driver's name, and its arguments."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and GCC would inherit that
    try:
        command = _command(sys.argv[2], sys.argv[3:])
        os.execv(command[0], command)
    except (Failure, OSError) as error:
        sys.exit(f"antler-cc: {error}")
