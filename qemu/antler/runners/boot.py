"""One boot of an image: all that a runner needs to know."""

import dataclasses
import os
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote_from_bytes

from antler.config.options import Options
from antler.errors import Failure

ARGUMENTS_MAX = 16384  # HAL_ARGUMENTS_MAX

# The program's words always start here, so that how a run is reported moves nothing in the caches.
RUNTIME_WORDS_WIDTH = 256


@dataclasses.dataclass(frozen=True)
class Debugging:
    listener: int | None  # a socket for QEMU's stub; without one, `start` is to run the program
    start: Callable[[Sequence[str], Path | None], subprocess.Popen[bytes] | None]


@dataclasses.dataclass(frozen=True)
class Boot:
    options: Options
    image: Path
    toolchain: str
    work: Path
    harts: int
    ram: int
    runtime_arguments: Sequence[str] = ()
    program_arguments: Sequence[str] = ()
    model: Path | None = None
    model_arguments: Sequence[str] = ()
    cwd: Path | None = None  # where the program's files are
    timeout: float | None = None
    debugging: Debugging | None = None
    qemu_arguments: Sequence[str] = ()
    linux_program: Path | None = None  # that the image is to run
    modules: Sequence[Path] = ()  # code that has been loaded beside it: OpenCL's kernels
    ram_file: Path | None = None  # for RAM that the host shares
    ram_is_zero: bool = True  # on QEMU, but for the image

    def arguments(self, hosted: bool = True, extra: Sequence[str] = ()) -> str:
        """As runtime/init/arguments.h reads them."""
        runtime = joined([f"--hosted={int(hosted)}", *extra, *self.runtime_arguments])
        line = f"{runtime:{RUNTIME_WORDS_WIDTH}} {joined(['--', *self.program_arguments])}"
        if len(line) >= ARGUMENTS_MAX:
            raise Failure(f"ARGS is too long: with ENV, it has room for {ARGUMENTS_MAX} bytes")
        return line


def joined(words: Sequence[str]) -> str:
    return " ".join(quote_from_bytes(os.fsencode(word), "=,/:+") or "%00" for word in words)
