"""Boots an image on QEMU, and follows its console until it ends."""

import contextlib
import dataclasses
import os
import select
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote_from_bytes

from antler import host
from antler.console import Console
from antler.errors import SOFTWARE, TIMED_OUT, Failure

ARGUMENTS_MAX = 16384  # hal/boards/virt/hal_board.h
POLL_SECONDS = 0.05
PROGRESS_SECONDS = 5


@dataclasses.dataclass(frozen=True)
class Boot:
    qemu: str
    image: Path
    harts: int
    ram: int
    runtime_arguments: Sequence[str] = ()
    program_arguments: Sequence[str] = ()
    model: Path | None = None
    model_arguments: Sequence[str] = ()
    cwd: Path | None = None  # where the program's files are
    timeout: float | None = None
    qemu_arguments: Sequence[str] = ()


def _escaped(value: object) -> str:
    return str(value).replace(",", ",,")


def _boot_arguments(boot: Boot) -> str:
    words = ["--hosted=1", *boot.runtime_arguments, "--", *boot.program_arguments]
    line = " ".join(quote_from_bytes(os.fsencode(word), "=,/:+") or "%00" for word in words)
    if len(line) >= ARGUMENTS_MAX:
        raise Failure(f"ARGS is too long: the boot arguments have room for {ARGUMENTS_MAX} bytes")
    return line


def command_line(boot: Boot, work: Path) -> list[str]:
    megabytes = -(-boot.ram >> 20)
    command = [boot.qemu, "-nodefaults", "-display", "none", "-smp", str(boot.harts)]
    command += ["-machine", "virt,memory-backend=ram", "-m", f"{megabytes}M"]
    command += ["-object", f"memory-backend-ram,id=ram,size={megabytes}M,reserve=off"]
    # Flushing translated code would wait for harts that the model holds, so leave it ample room.
    command += ["-accel", "tcg,thread=multi,tb-size=2047"]
    # A file is never full, as a pipe may be: the UART takes the same cycles whatever the host does.
    command += ["-chardev", f"file,id=uart,append=on,path={_escaped(work / 'uart')}"]
    command += ["-serial", "chardev:uart", "-semihosting-config", "enable=on,target=native"]
    command += ["-bios", "none", "-kernel", str(boot.image), "-append", _boot_arguments(boot)]
    if boot.model:
        settings = [f"file={boot.model}", f"log={work / 'model.log'}", *boot.model_arguments]
        command += ["-plugin", ",".join(map(_escaped, settings))]
    return [*command, *boot.qemu_arguments]


def model_log(work: Path, kind: str) -> list[int]:
    """The numbers on that kind of line; qemu/model/plugin.c describes them."""
    lines = (work / "model.log").read_text().split("\n")[:-1]
    return [int(line.split()[1]) for line in lines if line.startswith(kind)]


def _show_progress(console: Console, work: Path, elapsed: float) -> None:
    clocks = model_log(work, "clock")
    modelled = f", {clocks[-1] / 1e6:,.0f} M cycles since boot" if clocks else ""
    print(f"antler: {console.phase}, {elapsed:.0f} s{modelled}", file=sys.stderr, flush=True)


def _follow(qemu: subprocess.Popen[bytes], boot: Boot, work: Path, console: Console) -> None:
    start = shown = time.monotonic()
    with (work / "uart").open("rb", buffering=0) as uart:
        while True:
            ended = qemu.poll() is not None
            console.feed(uart.readall())
            if ended:
                return
            now = time.monotonic()
            if boot.timeout and now - start > boot.timeout:
                doing = f" ({console.phase})" if console.phase else ""
                raise Failure(f"stopped after TIMEOUT={boot.timeout:g} seconds{doing}", TIMED_OUT)
            if console.phase and now - shown >= max(PROGRESS_SECONDS, (now - start) / 10):
                shown = now
                _show_progress(console, work, now - start)
            # QEMU prints nothing on its standard output, which so closes when it ends.
            assert qemu.stdout
            if select.select([qemu.stdout], [], [], POLL_SECONDS)[0] and not qemu.stdout.read(4096):
                qemu.wait()


def run(boot: Boot, work: Path, console: Console) -> int:
    """Returns the firmware's exit status."""
    (work / "uart").write_bytes(b"")
    (work / "model.log").write_bytes(b"")
    with host.least_used_cpu() if boot.model else contextlib.nullcontext() as cpu:
        qemu = subprocess.Popen(
            command_line(boot, work),
            bufsize=0,
            cwd=boot.cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is ours to handle
            preexec_fn=lambda: host.prepare_child(cpu),
        )
        with qemu:
            try:
                _follow(qemu, boot, work, console)
            finally:
                qemu.kill()
    if qemu.returncode < 0:
        raise Failure(f"QEMU was ended by signal {-qemu.returncode}", SOFTWARE)
    return qemu.returncode
