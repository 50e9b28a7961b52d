"""The hardware of BOARD=vexriscv and BOARD=rocket: designs, simulators, and a bitstream."""

import fcntl
import importlib.metadata
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from antler import build
from antler.errors import Failure
from antler.paths import CACHE, build_root

HERE = Path(__file__).parent
PACKAGES = ("litex", "migen", "pythondata-cpu-vexriscv")
DESIGN_FILES = ("__init__.py", "design.py", "devices.py", "cluster.py")
ROCKET_PACKAGES = ("pythondata-cpu-rocket",)

RAM_BASE = 0x8000_0000
CACHED_RAM_BASE = 0x4000_0000  # the same RAM, through the data caches
CLOCK_HZ = 25_000_000  # the ULX3S's oscillator
SIMULATED_RAM = 32 << 20
SIMULATED_BIT_CYCLES = 4  # of the serial line
BLOCK_RAM = 256 << 10
RAM_FILE = "soc_ram.init"  # the Verilog reads it from the current folder: a word a line, in hex


def cores_for(harts: int) -> int:
    return 4 if harts <= 4 else 8


def versions(packages: Sequence[str], cure: str) -> list[str]:
    try:
        return [importlib.metadata.version(name) for name in packages]
    except importlib.metadata.PackageNotFoundError as error:
        raise Failure(f"{error.name} is not installed: run `{cure}`") from None


def run_tool(command: Sequence[str], folder: Path) -> None:
    """These tools are talkative, so only a failure is shown."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=build.environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        sys.stderr.buffer.writelines(done.stdout.splitlines(keepends=True)[-30:])
        raise Failure(f"{Path(command[0]).name} failed on the SoC")


def made_once(name: str, recipe: object, make: Callable[[Path], None]) -> Path:
    """The folder `kept` that `make` leaves in its own, if `recipe` has not been made before."""
    folder = build_root() / CACHE / "soc" / f"{name}-{zlib.crc32(repr(recipe).encode()):08x}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                for abandoned in folder.parent.glob(f"{name}.draft-*"):  # by a killed build
                    shutil.rmtree(abandoned, ignore_errors=True)
                with tempfile.TemporaryDirectory("", f"{name}.draft-", folder.parent) as work:
                    make(Path(work))
                    (Path(work) / "kept").rename(folder)
    return folder
