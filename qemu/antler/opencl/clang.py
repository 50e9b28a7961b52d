"""How Clang is run on OpenCL C. qemu/opencl/compiler/target.c says why the target is nvptx64."""

import re
import shlex
from pathlib import Path

LLVM = Path("/usr/lib/llvm-19")  # which Debian 12 and 13 both have
LIBCLC = Path("/usr/lib/clc/nvptx64--.bc")

# qemu/opencl/icd/device.c has the same list.
EXTENSIONS = (
    *("byte_addressable_store", "fp64", "int64_base_atomics", "int64_extended_atomics"),
    *(
        f"{space}_int32_{set_}_atomics"
        for space in ("global", "local")
        for set_ in ("base", "extended")
    ),
)
FLAGS = (
    *("-x", "cl", "-cl-std=CL1.2", "--target=nvptx64--", "-c", "-emit-llvm", "-O2"),
    *("-Xclang", "-disable-llvm-passes", "-fno-delete-null-pointer-checks"),
    *("-Xclang", "-cl-ext=-all" + "".join(f",+cl_khr_{name}" for name in EXTENSIONS)),
)
PROGRAM_FLAGS = (
    *("-U__NVPTX__", "-U__PTX__", "-D__OPENCL_VERSION__=120", "-D__ANTLER__", "-DFP_FAST_FMAF"),
    *("-DFP_FAST_FMA", "-cl-kernel-arg-info", "-fno-strict-aliasing", "-fno-color-diagnostics"),
    *("-gline-tables-only", "-gdwarf-4", "-fdebug-compilation-dir=."),
)

MATH = r"-cl-(no-signed-zeros|unsafe-math-optimizations|finite-math-only|fast-relaxed-math)"
PASSED_ON = re.compile(
    rf"-[DI].+|-w|-Werror|{MATH}|-cl-(single-precision-constant|mad-enable|std=CL1\.[012])", re.S
)
# They allow what the chip has no use for, or ask for what every build does.
WITHOUT_EFFECT = re.compile(
    r"-g|-O[0-3]|-cl-(opt-disable|denorms-are-zero|kernel-arg-info|strict-aliasing"
    r"|fp32-correctly-rounded-divide-sqrt)"
)
OF_LINKING = re.compile(rf"-create-library|-enable-link-options|-cl-denorms-are-zero|{MATH}")


def _words(options: str) -> list[str]:
    """Double quotes hold a path together. Single ones belong to C."""
    reader = shlex.shlex(options, posix=True)
    reader.whitespace_split, reader.commenters, reader.quotes = True, "", '"'
    return list(reader)


def compiling(options: str) -> list[str]:
    """Clang's flags for those options. Raises ValueError if one is not OpenCL 1.2's."""
    words, flags = iter(_words(options)), []
    for word in words:
        word += next(words, "") if word in ("-D", "-I") else ""
        if PASSED_ON.fullmatch(word):
            flags.append(word)
        elif not WITHOUT_EFFECT.fullmatch(word):
            raise ValueError(f"{word} is not an option of OpenCL 1.2")
    return flags


def makes_library(options: str) -> bool:
    """By the options of a link. Raises ValueError likewise."""
    words = _words(options)
    for word in words:
        if not OF_LINKING.fullmatch(word):
            raise ValueError(f"{word} is not a linker option of OpenCL 1.2")
    if "-enable-link-options" in words and "-create-library" not in words:
        raise ValueError("-enable-link-options goes with -create-library")
    return "-create-library" in words
