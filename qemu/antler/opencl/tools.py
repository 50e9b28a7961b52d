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
COMPILER_FILES = "compiler", "builtins.bc"

# Each with its Debian package.
NEEDS = {
    Path("/usr/include/CL/cl_icd.h"): "ocl-icd-opencl-dev",
    clang.LLVM / "bin/clang": "clang-19",
    clang.LLVM / "include/llvm-c/Core.h": "llvm-19-dev",
    clang.LIBCLC: "libclc-19",
}


def missing() -> list[str]:
    return [package for file, package in NEEDS.items() if not file.exists()]


def _make(goal: str) -> Path:
    if absent := missing():
        raise Failure(f"OpenCL needs Debian's {', '.join(absent)}: run `make setup opencl`")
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
    return _make("icd") / LIBRARY


def compiler() -> Path:
    """The folder with COMPILER_FILES."""
    return _make("compiler")


def image(options: Options) -> Path:
    return build.firmware(options, goal="opencl").folder / "opencl/antler.elf"


def prepare_chip(options: Options) -> None:
    """Names what is missing, and builds the rest."""
    runners.load(options.board).check_tools(options)
    if options.timing != "native":
        build.model(tools.find(options.qemu))
    image(options)
