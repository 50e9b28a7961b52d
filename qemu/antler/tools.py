"""Finds the programs that Antler needs, and names the cure if one is missing."""

import os
import re
import shutil
import subprocess

from antler.errors import Failure

PROBE_SECONDS = 30


def find(program: str, option: str | None = None, cure: str = "make setup") -> str:
    found = shutil.which(os.path.expanduser(program))
    if not found:
        other = f", or name another with {option}=" if option else ""
        raise Failure(f"{program} is not installed: run `{cure}`{other}")
    return os.path.abspath(found)


def toolchain(prefix: str) -> str:
    """The prefix, made absolute: the same whether PATH has /bin or /usr/bin first."""
    folder, name = os.path.split(find(prefix + "gcc", "CROSS_COMPILE"))
    if name == "antler-gcc":
        raise Failure(f"CROSS_COMPILE={prefix} is for your own Makefiles; Antler needs GCC itself")
    return os.path.join(os.path.realpath(folder), name.removesuffix("gcc"))


def plugin_interface(qemu: str) -> int:
    """A version of the plugin interface that this QEMU accepts."""
    # QEMU acts on its options in order, and one without plugins refuses the first.
    probe = subprocess.run(
        [qemu, "-plugin", "file=none", "-version"],
        capture_output=True,
        text=True,
        timeout=PROBE_SECONDS,
    )
    version = re.search(r"version (\d+)\.(\d+)", probe.stdout)
    if probe.returncode or not version:
        raise Failure(
            f"{qemu} has no TCG plugins, which the chip model needs: run with TIMING=native, "
            "or choose another with QEMU="
        )
    release = int(version[1]), int(version[2])
    return 1 if release < (9, 0) else 2 if release < (11, 1) else 7  # each the oldest that it takes
