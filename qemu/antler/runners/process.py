"""Runs the host board's image, which is an ordinary program."""

import contextlib
import signal
import subprocess

from antler.boot import Boot
from antler.console import WHERE, Console
from antler.options import Options
from antler.runners import follow, start

ANSWER_SECONDS = 5


def check_tools(options: Options) -> None:
    pass


def _whereabouts(program: subprocess.Popen[bytes], boot: Boot) -> str:
    from antler import backtrace

    uart = boot.work / "uart"
    before = uart.stat().st_size
    program.send_signal(signal.SIGQUIT)
    with contextlib.suppress(subprocess.TimeoutExpired):
        program.wait(ANSWER_SECONDS)
    answers = uart.read_bytes()[before:].split(b"\x10" + WHERE)[1:]
    lines = (answer.partition(b"\n")[0].split() for answer in answers)
    calls = {int(hart): [int(word, 16) for word in words] for hart, *words in lines}
    return backtrace.whereabouts(calls, backtrace.Image(boot))


def run(boot: Boot, console: Console) -> int:
    command = [str(boot.image), str(boot.harts), str(boot.ram), boot.arguments(not boot.debugging)]
    if boot.debugging:
        debugger = boot.debugging.start(command, boot.cwd)
        return debugger.wait() if debugger else 0
    with start(command, boot.work, cwd=boot.cwd) as program:
        try:
            return follow(program, boot, console, lambda: _whereabouts(program, boot))
        finally:
            program.kill()
