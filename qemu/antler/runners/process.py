"""Runs the host board's image, which is an ordinary program."""

import contextlib
import signal
import subprocess

from antler import host
from antler.config.chip_rules import Values
from antler.config.options import Options
from antler.errors import Failure
from antler.runners.boot import Boot
from antler.runners.capabilities import Capabilities
from antler.runners.console import WHERE, Console
from antler.runners.machine import follow, start

ANSWER_SECONDS = 2
LIBRARIES = 256 << 20  # address space, apart from RAM and the threads' stacks


def _ram_within(harts: int, address_space: int, chip: Values) -> int:
    return address_space - LIBRARIES - harts * host.thread_stack()


CAPABILITIES = Capabilities(host_process=True, ram_within=_ram_within)


def check_tools(options: Options) -> None:
    pass


def _locate_harts(program: subprocess.Popen[bytes], boot: Boot) -> str:
    from antler.elf import backtrace
    from antler.elf.loaded import Image

    uart = boot.work / "uart"
    before = uart.stat().st_size
    program.send_signal(signal.SIGQUIT)
    with contextlib.suppress(subprocess.TimeoutExpired):
        program.wait(ANSWER_SECONDS)
    answers = uart.read_bytes()[before:].split(b"\x10" + WHERE)[1:]
    lines = (answer.partition(b"\n")[0].split() for answer in answers)
    calls = {int(hart): [int(word, 16) for word in words] for hart, *words in lines}
    return backtrace.describe_harts(calls, Image(boot.image, boot.toolchain))


def run(boot: Boot, console: Console) -> int:
    command = [str(boot.image), str(boot.harts), str(boot.ram), boot.arguments(not boot.debugging)]
    file = boot.options.stdin
    if boot.debugging and file:
        raise Failure("STDIN does not go with a debugger on this board")
    if boot.debugging:
        debugger = boot.debugging.start(command, boot.cwd)
        return debugger.wait() if debugger else 0
    with (
        file.open("rb") if file else contextlib.nullcontext() as stdin,
        start(command, boot.work, cwd=boot.cwd, stdin=stdin) as program,
    ):
        try:
            return follow(program, boot, console, lambda: _locate_harts(program, boot))
        finally:
            program.kill()
