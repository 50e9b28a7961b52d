"""Starts a command, and turns a failure into a message and a status."""

import contextlib
import importlib
import signal
import sys
from collections.abc import Sequence
from types import FrameType
from typing import NoReturn

from antler import paths, streams
from antler.commands import COMMANDS, INTERNAL
from antler.errors import REFUSED, Failure, cause, suggest
from antler.host import ENDINGS


def _leave(number: int, _: FrameType | None) -> NoReturn:
    sys.exit(128 + number)  # by an exception, so that QEMU and temporary files go too


def _handle_endings(handler: "signal._HANDLER") -> None:
    for number in ENDINGS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)


def _dispatch(arguments: Sequence[str]) -> int:
    name = "help" if not arguments or arguments[0] in ("-h", "--help") else arguments[0]
    if name == "--version":
        print(f"antler {paths.version()}")
        return 0
    if name != "cc":  # which becomes GCC
        streams.prepare()
        if name not in (*COMMANDS, *INTERNAL):
            raise Failure(f"unknown command {name}; {suggest(name, COMMANDS)}")
    command = importlib.import_module(f"antler.commands.{name}")
    _handle_endings(_leave)
    try:
        return int(command.main(arguments[1:]))
    finally:
        _handle_endings(signal.SIG_DFL)


def main() -> NoReturn:
    # Until a command starts, there is nothing to clean up. qemu/bin/antler has held Ctrl-C back.
    _handle_endings(signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    try:
        sys.exit(_dispatch(sys.argv[1:]))
    except BrokenPipeError:
        sys.exit(128 + signal.SIGPIPE)
    except Failure as failure:
        message, status = str(failure), failure.status
    except MemoryError:
        message, status = "out of memory; free some, or raise `ulimit -v`", REFUSED
    except OSError as error:
        message, status = f"{error.filename}: " * bool(error.filename) + cause(error), REFUSED
    if message:
        with contextlib.suppress(Failure, OSError):
            print(f"antler: {message}", file=sys.stderr)
    sys.exit(status)
