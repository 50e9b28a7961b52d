"""The linters, and the rules about what may use what."""

import itertools
import re
import subprocess
import sys
from pathlib import Path

import pytest

from antler import build
from antler.config import options
from antler.opencl import clang
from support import ROOT

FOLDERS = ["apps", "boot", "hal", "qemu", "runtime", "tests", "docs"]
ON_THE_HOST = [
    "qemu/model",
    "qemu/opencl",
    "tests/host",
    "tests/linux",
    "tests/opencl",
    "hal/boards/host",
    "runtime/libc/host",
]
ON_OTHER_BOARDS = {
    "vexriscv": ["hal/boards/vexriscv", "hal/riscv/locked.c"],
    "vexriscv-cluster": ["hal/boards/vexriscv-cluster"],
    "vexriscv-model": ["hal/boards/vexriscv-model"],
    "rocket": ["hal/boards/rocket"],
    "litex-rocket": ["hal/boards/litex-rocket"],
    "litex-smp": ["hal/boards/litex-smp"],
    "template": ["hal/boards/template"],
    str(ROOT / "tests/boards/broken"): ["tests/boards/broken"],
}
SHARDS = 8  # so that the cores share the work
LIBATOMIC = ROOT / "runtime/libc/compiler/atomic.c"  # it defines the names that others must not use
BIN = Path(sys.executable).parent


def files(places, *patterns):
    """Those in the folders, and the files themselves."""
    places = [ROOT / name for name in places]
    found = [f for place in places for pattern in patterns for f in place.rglob(pattern)]
    found += filter(Path.is_file, places)
    assert found
    return sorted(found)


def is_content(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr


def tidy(sources, board):
    firmware = build.firmware(options.parse({"BOARD": board}), goal="headers")
    flags = []
    for flag in firmware.flags("compile"):
        if width := re.match(r"-march=rv(\d+)", flag):
            flags.append(f"--target=riscv{width[1]}-unknown-elf")
        if not flag.startswith(("-specs=", "-misa-spec=", "-fno-inline-atomics")):  # GCC's alone
            flags.append(flag + "1" * flag.endswith("="))  # what a csr.json would give
    flags += [
        "-iquote",
        "qemu/model",
        "-iquote",
        "qemu/opencl",
        "-isystem",
        f"{clang.LLVM}/include",
    ]
    flags += ["-std=gnu11", '-DHAL_BOARD_NAME=""', "-Xclang", "-analyzer-config"]
    flags += ["-Xclang", "max-nodes=20000"]  # the default takes three times as long
    is_content("clang-tidy", "--quiet", *sources, "--", *flags)


def test_clang_format():
    is_content(
        "clang-format", "--dry-run", "--Werror", *files(FOLDERS, "*.c", "*.h", "*.cpp", "*.cl")
    )


@pytest.mark.parametrize("folder", ON_THE_HOST)
def test_clang_tidy_on_the_host(folder):
    tidy(files([folder], "*.c"), "host")


@pytest.mark.parametrize(
    "board",
    [  # litex-rocket needs a newlib of its own, which takes a minute to build
        pytest.param(
            board, id=Path(board).name, marks=[pytest.mark.full] * (board == "litex-rocket")
        )
        for board in ON_OTHER_BOARDS
    ],
)
def test_clang_tidy_on_other_boards(board):
    tidy(files(ON_OTHER_BOARDS[board], "*.c"), board)


@pytest.mark.parametrize("shard", range(SHARDS))
def test_clang_tidy_on_all_the_rest(shard):
    elsewhere = files([*ON_THE_HOST, *itertools.chain(*ON_OTHER_BOARDS.values())], "*.c")
    tidy(sorted(set(files(FOLDERS, "*.c")) - set(elsewhere))[shard::SHARDS], "virt")


def test_ruff():
    is_content(BIN / "ruff", "check", "qemu", "tests", "docs")
    is_content(BIN / "ruff", "format", "--check", "qemu", "tests", "docs")


def test_mypy():
    is_content(
        BIN / "mypy",
        "--cache-dir",
        ROOT / ".cache" / "mypy",
        "antler",
        ROOT / "docs/examples/opencl",
        cwd=ROOT / "qemu",
    )


def test_shellcheck():
    is_content("shellcheck", *files(FOLDERS, "*.sh"), ".ci/run", *files(["qemu/bin"], "*"))


@pytest.mark.parametrize(
    ("folders", "forbidden"),
    [
        (["apps"], r'include [<"](hal|boot|runtime)/|\bhal_[a-z]'),
        (["apps", "runtime"], r"__atomic_|__sync_|stdatomic|\bcsr[rwsc]|#\s*if.*(BOARD|__riscv)"),
        (["boot", "hal"], r'include [<"](runtime|apps|antler)'),
        (["qemu/model"], r'include "(hal/(?!(device|events)\.h)|boot/|runtime/|apps/)'),
    ],
)
def test_layers(folders, forbidden):
    sources = set(files(folders, "*.c", "*.h")) - {LIBATOMIC}
    assert not [f for f in sources if re.search(forbidden, f.read_text())]
