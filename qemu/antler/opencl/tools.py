"""Builds the ICD, the compiler of kernels, and the devices' image."""

import shlex
from pathlib import Path

from antler import build, runners, tools
from antler.config.options import Options
from antler.errors import Failure
from antler.opencl import clang
from antler.paths import BUILD, ROOT

OUT = BUILD / "opencl"
CACHE = BUILD / "opencl-kernels"
LIBRARY = "libantler-opencl.so"
CURE = "run `make setup opencl`"

# Each with its Debian package.
FOR_THE_ICD = {Path("/usr/include/CL/cl_icd.h"): "opencl-c-headers"}
FOR_THE_COMPILER = {
    clang.LLVM / "bin/clang": "clang-19",
    clang.LLVM / "include/llvm-c/Core.h": "llvm-19-dev",
    clang.LIBCLC: "libclc-19",
}


def missing(needs: dict[Path, str]) -> list[str]:
    return [package for file, package in needs.items() if not file.exists()]


def _make(goal: str, needs: dict[Path, str]) -> Path:
    if absent := missing(needs):
        raise Failure(f"OpenCL needs Debian's {', '.join(absent)}: {CURE}")
    if build.came_built(OUT):
        return ROOT / OUT
    tools.find("cc")
    flags = shlex.join(clang.FLAGS)
    return build.make(
        "qemu/opencl/opencl.mk",
        OUT,
        f"OpenCL's {goal}",
        GOAL=goal,
        LLVM=clang.LLVM,
        CLANG_FLAGS=flags,
    )


def icd() -> Path:
    return _make("icd", FOR_THE_ICD) / LIBRARY


def compiler() -> Path:
    """The folder with `compiler` and builtins.bc."""
    return _make("compiler", FOR_THE_COMPILER)


def image(options: Options) -> Path:
    return build.firmware(options, goal="opencl").folder / "opencl/antler.elf"


def prepare_chip(options: Options) -> None:
    """Names what is missing, and builds the rest."""
    runners.load(options.board).check_tools(options)
    if options.timing != "native":
        build.model(tools.find(options.qemu))
    image(options)
