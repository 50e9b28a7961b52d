"""Compiles a SoC and bench.cpp into a program, with Verilator."""

import importlib.resources
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from antler import soc, tools

FLAGS = (
    *("--cc", "--exe", "--build", "--top-module", "soc", "-o", "bench", "-O3"),
    *("-Wno-fatal", "-Wno-lint", "--x-assign", "0", "--x-initial", "0"),
    *("--no-timing", "-fno-table", f"-DBIT_CYCLES={soc.SIMULATED_BIT_CYCLES}"),
    *("-CFLAGS", f"-std=c++17 -DBIT_CYCLES={soc.SIMULATED_BIT_CYCLES}"),
    # As one file: Verilator's headers take longer to compile than most of its output.
    *("--output-split", "0", "-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"),
)
ROCKET_CONFIG = "generated-src/freechips.rocketchip.system.LitexFull4DConfig"
ROCKET_VERILOG = (f"{ROCKET_CONFIG}.v", f"{ROCKET_CONFIG}.behav_srams.v", "vsrc/plusarg_reader.v")


def check_tools(board: str, packages: Sequence[str]) -> object:
    """Returns what tells these tools from others."""
    cure = f"make setup BOARD={board}"
    tools.find("g++", cure=cure)
    verilator = Path(tools.find("verilator", cure=cure)).stat()
    return soc.versions(packages, cure), verilator.st_size, verilator.st_mtime


def compiled(
    name: str, recipe: object, own_files: Sequence[str], more: Callable[[Path], Sequence[str]]
) -> Path:
    """Built once, from this folder's files and `more` arguments, which `recipe` stands for."""
    own_files = [*own_files, "bench.cpp"]

    def make(work: Path) -> None:
        print(f"antler: building the simulator {name}, once; a minute or two", file=sys.stderr)
        for file in own_files:
            shutil.copy(soc.HERE / file, work)
        jobs = str(len(os.sched_getaffinity(0)))
        soc.run_tool(["verilator", *FLAGS, "-j", jobs, *own_files, *more(work)], work)
        (work / "kept").mkdir()
        (work / "obj_dir" / "bench").rename(work / "kept" / "bench")

    texts = [(soc.HERE / file).read_text() for file in own_files]
    return soc.made_once(name, (recipe, FLAGS, texts), make) / "bench"


def vexriscv(cores: int, clustered: bool = False) -> Path:
    def write(work: Path) -> Sequence[str]:
        from antler.soc import design

        return design.for_simulation(cores, clustered).write(work)

    texts = [(soc.HERE / file).read_text() for file in soc.DESIGN_FILES]
    recipe = check_tools("vexriscv", soc.PACKAGES), texts
    return compiled(f"vexriscv-{cores}" + "-clustered" * clustered, recipe, ["vexriscv.vlt"], write)


def rocket() -> Path:
    def verilog(_: Path) -> Sequence[str]:
        data = importlib.resources.files("pythondata_cpu_rocket") / "verilog"
        return ["-DSYNTHESIS", *(str(data / file) for file in ROCKET_VERILOG)]

    recipe = check_tools("rocket", soc.ROCKET_PACKAGES), ROCKET_VERILOG
    return compiled("rocket", recipe, ["rocket.vlt", "rocket.v", "ram.cpp"], verilog)
