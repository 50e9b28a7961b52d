"""Compiles the SoC into a program, with Verilator."""

import os
import shutil
import sys
from pathlib import Path

from antler import soc, tools

CURE = "make setup BOARD=vexriscv"
OWN_FILES = ("cores.vlt", "bench.cpp")


def check_tools() -> object:
    """Returns what tells these tools from others."""
    tools.find("g++", cure=CURE)
    verilator = Path(tools.find("verilator", cure=CURE)).stat()
    return soc.versions(soc.PACKAGES, CURE), verilator.st_size, verilator.st_mtime


def program(cores: int) -> Path:
    def make(work: Path) -> None:
        from antler.soc import design

        print(f"antler: building the simulator of {cores} cores, once", file=sys.stderr)
        for name in OWN_FILES:
            shutil.copy(soc.HERE / name, work)
        command = ["verilator", "--cc", "--exe", "--build", "--top-module", "soc", "-o", "bench"]
        command += ["-j", str(len(os.sched_getaffinity(0))), "-Wno-fatal", "-Wno-lint", "-O3"]
        command += ["--x-assign", "0", "--x-initial", "0", "--no-timing", "-fno-table"]
        command += ["-CFLAGS", f"-std=c++17 -DBIT_CYCLES={soc.SIMULATED_BIT_CYCLES}"]
        # As one file: Verilator's headers take longer to compile than most of its output.
        command += ["--output-split", "0"]
        command += ["-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"]
        soc.run_tool([*command, *OWN_FILES, *design.for_simulation(cores).write(work)], work)
        (work / "kept").mkdir()
        (work / "obj_dir" / "bench").rename(work / "kept" / "bench")

    sources = ["__init__.py", "design.py", "simulator.py", *OWN_FILES]
    recipe = check_tools(), [(soc.HERE / name).read_text() for name in sources]
    return soc.made_once(f"simulator-{cores}", recipe, make) / "bench"
