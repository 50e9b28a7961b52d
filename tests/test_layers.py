"""The firmware's dependencies point one way. This reads the objects, as includes do not show it."""

import re
import subprocess

import pytest

from antler import build
from antler.config import options
from support import ROOT

# Each folder may use only those before it.
LAYERS = ["hal", "lib", "kernel", "memory", "sync", "ipc", "tasks", "debug", "threads", "libc"]
LAYERS += ["report", "openmp", "opencl", "linux", "init"]
OWN_IMAGES = "opencl", "linux"


def layer_of(source):
    return source.parts[1] if source.parts[0] == "runtime" else "hal"  # boot/ is part of the HAL


def hooks():
    """What hal/hal.h lets the HAL call in the runtime."""
    section = (ROOT / "hal/hal.h").read_text().partition("/* ---- Hooks")[2].partition("/* ----")[0]
    return set(re.findall(r"\b(ant__\w+)\(", section))


def symbols(board):
    """By layer: the global symbols that it defines, and those that it uses."""
    firmware = build.firmware(options.parse({"BOARD": board}), only=())
    if board == options.LINUX_BOARD:
        build.firmware(options.parse({"BOARD": board}), goal="linux")
        build.firmware(options.parse({"BOARD": board}), goal="opencl")
    built = (firmware.folder / "objects").read_text().split()
    defined, used = ({layer: set() for layer in LAYERS} for _ in range(2))
    objects = [name for name in built if re.match(r"build/[^/]+/(boot|hal|runtime)/", name)]
    objects = [name for name in objects if (ROOT / name).exists()]
    listing = subprocess.check_output(["nm", "-gPA", *objects], cwd=ROOT, text=True)
    for file, name, kind in (line.split()[:3] for line in listing.splitlines()):
        layer = layer_of((ROOT / file).relative_to(firmware.folder))
        (used if kind in "Uwv" else defined)[layer].add(name)
    return defined, used


@pytest.mark.parametrize("board", ["virt", "host"])
def test_no_folder_uses_a_later_one(board):
    defined, used = symbols(board)
    assert all(defined[layer] for layer in LAYERS if board != "host" or layer not in OWN_IMAGES)
    defined["opencl"] -= {"main"}
    used["hal"] -= hooks() | {"__wrap_main"}
    defined["linux"] -= {
        "ant__run_program",
        "ant__print_trace",
        "ant__main_stack_size",
    }  # it replaces
    upward = {
        (user, owner, name)
        for i, user in enumerate(LAYERS)
        for owner in LAYERS[i + 1 :]
        for name in (used[user] - defined[user]) & defined[owner]
    }
    assert not upward


def test_no_header_includes_a_later_folder():
    upward = [
        (source, folder)
        for source in ROOT.glob("runtime/**/*.[ch]")
        if (own := layer_of(source.relative_to(ROOT))) in LAYERS
        for folder in re.findall(r'#include "runtime/(\w+)/', source.read_text())
        if LAYERS.index(folder) > LAYERS.index(own)
    ]
    assert not upward
