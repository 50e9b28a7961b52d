"""Runs an image on the RTL of the VexRiscv SoC."""

import re
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from antler import soc
from antler.config import board
from antler.config.options import Options
from antler.errors import Failure
from antler.runners.boot import Boot
from antler.runners.capabilities import Capabilities
from antler.runners.console import ESCAPE, PROGRESS, Console
from antler.runners.machine import follow, start
from antler.soc import memory, simulator

COUNTS = struct.Struct("<QQ")  # in the file `bus`; see bench.cpp


CAPABILITIES = Capabilities(rtl=True, serial_input=True)


def check_tools(options: Options) -> None:
    simulator.check_tools("vexriscv", soc.PACKAGES)


def bus_use(work: Path) -> Iterator[tuple[str, float]]:
    """For each app, the share of cycles with a busy bus, between its `running` and `checking`."""
    counts = (work / "bus").read_bytes()
    phases = rb"(?:%s)?([\w-]+): (running|checking)\n" % (ESCAPE + PROGRESS)
    start = 0
    for phase in re.finditer(phases, (work / "uart").read_bytes()):
        if phase[2] == b"running":
            start = phase.end() - 1
        elif start:
            began, ended = (
                COUNTS.unpack_from(counts, at * COUNTS.size) for at in (start, phase.start())
            )
            yield phase[1].decode(), (ended[1] - began[1]) / (ended[0] - began[0])


def progress(boot: Boot, console: Console) -> Callable[[], str]:
    """For follow(): how far a bench that is about to start has come."""
    cycles = boot.work / "cycles"
    cycles.write_text("0")
    console.phase = console.phase or "running"
    return lambda: f", {int(cycles.read_text() or 0):,} cycles on the RTL"


def launch(
    work: Path,
    image: Path,
    cores: int,
    harts: int,
    ram: int,
    arguments: str = "",
    typed: bytes = b"",
    clustered: bool = False,
) -> subprocess.Popen[bytes]:
    """What the SoC sends goes to the file `uart`."""
    entry = memory.write(work / soc.RAM_FILE, image, ram, arguments)
    bench = simulator.vexriscv(cores, clustered)
    (work / "typed").write_bytes(typed)
    with (work / "typed").open("rb") as keys:
        return start([bench, str(entry), str(harts), str(ram)], work, cwd=work, stdin=keys)


def run(boot: Boot, console: Console) -> int:
    if boot.debugging:
        raise Failure("these cores have no debug port: use gdb on BOARD=virt32")
    options = boot.options
    clustered = board.load(options.board).clustered
    cores = soc.cores_for(8 if clustered else options.harts)
    running = cores if clustered else boot.harts  # the firmware picks its harts from each cluster
    arguments = boot.arguments(extra=[f"--harts={boot.harts}"] * clustered)
    typed = options.stdin.read_bytes() if options.stdin else b""
    with launch(
        boot.work, boot.image, cores, running, boot.ram, arguments, typed, clustered
    ) as bench:
        try:
            status = follow(bench, boot, console, str, progress(boot, console))
        finally:
            bench.kill()
    if not status and not boot.options.runs_a_program:
        for app, share in bus_use(boot.work):
            print(
                f"antler: {app}: the shared bus was busy in {share:.0%} of the cycles",
                file=sys.stderr,
            )
    return status
