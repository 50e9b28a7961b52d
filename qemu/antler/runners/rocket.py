"""Runs an image on Rocket's RTL, and what is not timed on QEMU. Both map the file `ram`.

hal/boards/rocket/migrate.h is the other end.
"""

import subprocess
import time
from pathlib import Path

from antler import soc, tools
from antler.config import chip
from antler.config.options import Options
from antler.elf.image import Elf
from antler.errors import Failure
from antler.runners import qemu, verilator
from antler.runners.boot import Boot
from antler.runners.capabilities import Capabilities
from antler.runners.console import Console
from antler.runners.machine import follow, start
from antler.soc import simulator

CAPABILITIES = Capabilities()

MIB = 1 << 20
# At each reset QEMU writes a device tree near the end of its RAM, so a resumed machine has more.
ROOM_FOR_TREE = 32 * MIB


def _latency(options: Options) -> int:
    """Of the RAM. It is all that CHIP and SET can change of the RTL."""
    wanted, preset = chip.load(options.chip, options.set).values, chip.load("rocket").values
    if other := [key for key in preset if key != "dram.latency" and wanted[key] != preset[key]]:
        raise Failure(
            f"on the RTL, only dram.latency may differ from CHIP=rocket, but {other[0]} does; "
            "BOARD=rocket-model takes any chip"
        )
    if not wanted["dram.latency"]:
        raise Failure("on the RTL, dram.latency must be 1 or more")
    return int(wanted["dram.latency"])


def check_tools(options: Options) -> None:
    _latency(options)
    qemu.check_tools(options)
    simulator.check_tools("rocket", soc.ROCKET_PACKAGES)


def _qemu(boot: Boot, resume: int) -> list[str | Path]:
    """With one thread and -icount, so that the RTL always meets the same RAM."""
    size = f"{-(-boot.ram // MIB) + bool(resume) * ROOM_FOR_TREE // MIB}M"
    command: list[str | Path] = [tools.find(boot.options.qemu), "-nodefaults", "-display", "none"]
    command += ["-machine", "virt,memory-backend=ram", "-smp", str(boot.harts), "-m", size]
    ram = qemu.escaped(boot.work / "ram")
    command += ["-object", f"memory-backend-file,id=ram,size={size},mem-path={ram},share=on"]
    command += ["-accel", "tcg,thread=single", "-icount", "shift=0,sleep=off", "-bios", "none"]
    command += ["-chardev", f"file,id=uart,append=on,path={qemu.escaped(boot.work / 'uart')}"]
    command += ["-serial", "chardev:uart", "-semihosting-config", "enable=on,target=native"]
    if not resume:
        arguments = boot.arguments(extra=["--ram-is-zero=1"])
        return [*command, "-kernel", boot.image, "-append", arguments]
    for hart in range(boot.harts):
        command += ["-device", f"loader,addr={resume:#x},cpu-num={hart}"]
    return command


def _rtl(boot: Boot, resume: int) -> list[str | Path]:
    latency = f"+latency={_latency(boot.options)}"
    return [simulator.rocket(), str(resume), str(boot.harts), str(boot.ram), latency]


def _is_migrating(boot: Boot, image: Elf) -> bool:
    with (boot.work / "ram").open("rb") as ram:
        ram.seek(image["hal_rocket_migrating"] - soc.RAM_BASE)
        return any(ram.read(image.word_size))


def _needs_rtl(boot: Boot) -> bool:
    """The harness answers questions without timing anything."""
    return boot.options.runs_a_program or not {"--plan", "--list"} & set(boot.program_arguments)


def _starts_on_rtl(boot: Boot) -> bool:
    """A program is timed from its start, and selftest checks the harts as they go online."""
    tests_itself = "selftest" in (boot.options.app or "").split(",")
    return boot.options.runs_a_program or (tests_itself and _needs_rtl(boot))


def run(boot: Boot, console: Console) -> int:
    if boot.debugging:
        raise Failure("these cores' debug port is not connected: use gdb on BOARD=rocket-model")
    image = Elf(boot.image)
    with (boot.work / "ram").open("wb") as ram:
        ram.truncate(-(-boot.ram // MIB) * MIB + ROOM_FOR_TREE)
    if _needs_rtl(boot):
        simulator.rocket()  # so that TIMEOUT does not count its build
    began, resume, on_rtl = time.monotonic(), 0, False
    while True:
        command = _rtl(boot, resume) if on_rtl else _qemu(boot, resume)
        cwd, progress = (
            (boot.work, verilator.progress(boot, console)) if on_rtl else (boot.cwd, str)
        )
        with start(command, boot.work, cwd=cwd, stdin=subprocess.DEVNULL) as machine:
            try:
                status = follow(machine, boot, console, str, progress, began)
            finally:
                machine.kill()
        if status or console.status is not None or not _is_migrating(boot, image):
            return status
        on_rtl = not on_rtl if resume else _starts_on_rtl(boot)
        resume = image["hal_rocket_resume"]
