"""Starts an emulator, a simulator or a loader, and follows its UART until it ends."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from antler import files, host
from antler.errors import REFUSED, SOFTWARE, TIMED_OUT, Failure
from antler.runners.boot import Boot
from antler.runners.console import Console

POLL_SECONDS = 0.05
PROGRESS_SECONDS = 5


def start(command: Sequence[str | Path], work: Path, **how: Any) -> subprocess.Popen[bytes]:
    """Starts a machine whose standard output is its UART."""
    with (work / "uart").open("wb") as uart:
        return subprocess.Popen(
            command,
            stdout=uart,
            start_new_session=True,  # Ctrl-C is ours to handle
            preexec_fn=lambda: host.prepare_child(None),
            **how,
        )


def follow(
    machine: subprocess.Popen[bytes],
    boot: Boot,
    console: Console,
    locate_harts: Callable[[], str],
    progress: Callable[[], str] = str,
    began: float | None = None,
) -> int:
    """Feeds the console from the file `uart` until the machine ends, and returns its status.

    `began` is when the run did, if that was on another machine.
    """
    began = shown = began or time.monotonic()
    ending = os.pidfd_open(machine.pid)
    with (boot.work / "uart").open("rb", buffering=0) as uart, os.fdopen(ending):

        def take_output() -> None:
            console.feed(uart.readall())
            if not os.statvfs(boot.work).f_bavail:  # the UART's bytes are being lost
                files.check_space(boot.work)

        while machine.poll() is None and console.status is None:
            take_output()
            now = time.monotonic()
            if boot.timeout and now - began > boot.timeout:
                doing = f" ({console.phase})" if console.phase else ""
                message = f"stopped after TIMEOUT={boot.timeout:g} seconds{doing}\n{locate_harts()}"
                raise Failure(message.rstrip(), TIMED_OUT)
            due = now - shown >= max(PROGRESS_SECONDS, (now - began) / 10)
            if console.phase and due and not boot.debugging:
                shown = now
                print(f"antler: {console.phase}, {now - began:.0f} s{progress()}", file=sys.stderr)
            select.select([ending], [], [], POLL_SECONDS)
        take_output()
    if console.status is not None:
        return console.status
    if (number := -machine.returncode) > 0:
        message = f"the machine was ended by signal {number}: {signal.strsignal(number)}"
        raise Failure(message, REFUSED if number in (signal.SIGXFSZ, signal.SIGXCPU) else SOFTWARE)
    return machine.returncode
