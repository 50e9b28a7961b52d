"""Builds the C programs beside this file for the host, and runs them."""

import subprocess
from pathlib import Path

import pytest

from antler import chip
from support import ROOT, TIME_LIMIT, cases_in

HERE = Path(__file__).parent
IN_QEMU = ("plugin", "machine", "turns")
MODEL = [file for file in (ROOT / "qemu/model").glob("*.c") if file.stem not in IN_QEMU]
FLAGS = ["-std=gnu11", "-O1", "-g", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}"]
FLAGS += ["-fsanitize=undefined", "-fno-sanitize-recover"]


def passes(name, folder, *inputs):
    source = HERE / f"{name}.c"
    subprocess.run(["cc", *FLAGS, source, *inputs, "-o", folder / name], check=True)
    done = subprocess.run(
        [folder / name], cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [f"ok {case}" for case in cases_in(source)]


@pytest.mark.parametrize("name", ["core", "pipeline", "memory", "device", "vector"])
def test_model(name, tmp_path):
    settings = ",".join(f'"{setting}"' for setting in chip.load("default").model_arguments())
    passes(name, tmp_path, f"-DDEFAULT_CHIP={settings}", *MODEL)


def test_device_tree(tmp_path):
    subprocess.run(["dtc", "-q", "-o", tmp_path / "gaps.dtb", HERE / "gaps.dts"], check=True)
    passes("fdt", tmp_path, "-fsanitize=address", ROOT / "boot/fdt.c")


def test_the_small_printf_and_strtod(tmp_path):
    passes("small", tmp_path, "-lm")


def test_fma(tmp_path):
    passes("fused", tmp_path, "-lm")
