"""Standard input, output and error, which may be closed, full or cut off."""

import io
import os
import sys
from typing import Any

from antler.errors import Failure, cause
from antler.files import STREAMS


class _Stream(io.FileIO):
    """Fails once, by name. From then on it drops what it gets, so that the command can end."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if isinstance(error, BrokenPipeError):
                raise
            raise Failure(f"cannot write to {STREAMS[self.fileno()]}: {cause(error)}") from None


def _text(number: int, errors: str) -> io.TextIOWrapper:
    stream = io.BufferedWriter(_Stream(number, "w", closefd=False))
    return io.TextIOWrapper(stream, sys.getfilesystemencoding(), errors, line_buffering=True)


def prepare() -> None:
    # Or the next file to be opened would take a closed stream's number.
    while (number := os.open(os.devnull, os.O_RDWR)) < len(STREAMS):
        os.set_inheritable(number, True)
    os.close(number)
    sys.stderr = _text(2, "backslashreplace")
    if sys.stdout is None:
        raise Failure("standard output is closed; to discard it, send it to /dev/null")
    sys.stdout = _text(1, "surrogateescape")  # a path is printed as it is
