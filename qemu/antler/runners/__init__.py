"""The ways to run an image. A board's `runner` names one of the modules here."""

import importlib
import os
import select
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, cast

from antler import host
from antler.boot import Boot
from antler.console import Console
from antler.errors import SOFTWARE, TIMED_OUT, Failure
from antler.options import Options

POLL_SECONDS = 0.05
PROGRESS_SECONDS = 5


class Runner(Protocol):
    def check_tools(self, options: Options) -> None:
        """Names what is missing, before anything is built."""

    def run(self, boot: Boot, console: Console) -> int:
        """Returns the firmware's exit status."""


def load(name: str) -> Runner:
    try:
        return cast(Runner, importlib.import_module(f"{__name__}.{name}"))
    except ModuleNotFoundError:
        raise Failure(f"the board asks for an unknown runner, {name}") from None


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
    whereabouts: Callable[[], str],
    progress: Callable[[], str] = str,
) -> int:
    """Feeds the console from the file `uart` until the machine ends, and returns its status."""
    began = shown = time.monotonic()
    ending = os.pidfd_open(machine.pid)
    with (boot.work / "uart").open("rb", buffering=0) as uart, os.fdopen(ending):
        while machine.poll() is None and console.status is None:
            console.feed(uart.readall())
            now = time.monotonic()
            if boot.timeout and now - began > boot.timeout:
                doing = f" ({console.phase})" if console.phase else ""
                message = f"stopped after TIMEOUT={boot.timeout:g} seconds{doing}\n{whereabouts()}"
                raise Failure(message.rstrip(), TIMED_OUT)
            due = now - shown >= max(PROGRESS_SECONDS, (now - began) / 10)
            if console.phase and due and not boot.debugging:
                shown = now
                print(f"antler: {console.phase}, {now - began:.0f} s{progress()}", file=sys.stderr)
            select.select([ending], [], [], POLL_SECONDS)
        console.feed(uart.readall())
    if console.status is not None:
        return console.status
    if machine.returncode < 0:
        raise Failure(f"the machine was ended by signal {-machine.returncode}", SOFTWARE)
    return machine.returncode
