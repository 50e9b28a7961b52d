"""Runs an image by the board's own command, whose standard output is the UART."""

import contextlib
import os
import shutil
import signal

from antler.config import board
from antler.config.options import Options
from antler.errors import SOFTWARE, Failure
from antler.runners import gdb
from antler.runners.boot import Boot
from antler.runners.capabilities import Capabilities
from antler.runners.console import FIRMWARE, Console
from antler.runners.machine import follow, start

CAPABILITIES = Capabilities(boot_arguments=False, gdb_stub=True, serial_input=True)


def check_tools(options: Options) -> None:
    chosen = board.load(options.board)
    if not chosen.run:
        raise Failure(
            f"{chosen.folder / 'board.toml'} has no `run` to say how an image is run: "
            "add one, or use `make image` and load it yourself"
        )
    program = chosen.command(elf="", bin="", hex="", harts="")[0]
    if not shutil.which(program):
        raise Failure(f"{chosen.folder / 'board.toml'}: `run` needs {program}, which is not there")


def run(boot: Boot, console: Console) -> int:
    files = {kind: str(boot.image.with_suffix(f".{kind}")) for kind in ("elf", "bin", "hex")}
    command = board.load(boot.options.board).command(**files, harts=str(boot.harts))
    debugging, inherited = boot.debugging, []
    if debugging and debugging.listener is not None:
        if not any(os.path.basename(word).startswith("qemu-system-") for word in command):
            raise Failure("this board's `run` does not start QEMU: attach gdb by its own means")
        command, inherited = [*command, *gdb.stub(debugging.listener)], [debugging.listener]
    with (
        open(boot.options.stdin or os.devnull, "rb") as typed,
        start(command, boot.work, stdin=typed, pass_fds=inherited) as machine,
    ):

        def follow_to_the_end() -> int:
            try:
                return follow(machine, boot, console, lambda: _silence(console))
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(machine.pid, signal.SIGKILL)  # a script's children too

        status = (
            gdb.accompany(machine, debugging, follow_to_the_end)
            if debugging
            else follow_to_the_end()
        )
    if console.status is None:
        message = f"{command[0]} ended, with status {status}, before the run did"
        raise Failure(f"{message}\n{_silence(console)}".rstrip(), SOFTWARE)
    return status


def _silence(console: Console) -> str:
    if console.has_spoken:
        return ""
    heard = console.kept[FIRMWARE].decode(errors="replace")
    return f"{heard}the image has not begun to speak: check memory.ld's ORIGIN and hal_board_put()"
