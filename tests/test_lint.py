"""The linters, and the rules about what may use what."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from antler import build, options
from support import ROOT

FOLDERS = ["apps", "boot", "hal", "qemu", "runtime", "tests", "docs"]
ON_THE_HOST = ["qemu", "tests/host", "hal/boards/host", "runtime/glibc"]
ON_THE_TARGET = ["apps", "boot", "hal", "runtime", "tests/target", "tests/programs", "docs"]
LIBATOMIC = ROOT / "runtime/libc/compiler/atomic.c"  # it defines the names that others must not use
BIN = Path(sys.executable).parent


def files(folders, *patterns):
    found = [f for name in folders for pattern in patterns for f in (ROOT / name).rglob(pattern)]
    assert found
    return sorted(found)


def is_content(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr


def tidy(sources, board, *flags):
    flags += (*build.firmware(options.parse({"BOARD": board})).flags("compile"), "-std=gnu11")
    is_content("clang-tidy", "--quiet", *sources, "--", *flags, '-DHAL_BOARD_NAME=""')


def test_clang_format():
    is_content("clang-format", "--dry-run", "--Werror", *files(FOLDERS, "*.c", "*.h"))


@pytest.mark.parametrize("folder", ON_THE_HOST)
def test_clang_tidy_on_the_host(folder):
    tidy(files([folder], "*.c"), "host")


@pytest.mark.parametrize("folder", ON_THE_TARGET)
def test_clang_tidy_on_the_target(folder):
    sources = set(files([folder], "*.c")) - set(files(ON_THE_HOST, "*.c"))
    tidy(sorted(sources), "virt", "--target=riscv64-unknown-elf")


def test_ruff():
    is_content(BIN / "ruff", "check", "qemu", "tests")
    is_content(BIN / "ruff", "format", "--check", "qemu", "tests")


def test_mypy():
    is_content(
        BIN / "mypy",
        "--cache-dir",
        ROOT / ".cache" / "mypy",
        "antler",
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
        (["qemu/model"], r'include "(?!hal/device\.h)\w+/'),
    ],
)
def test_layers(folders, forbidden):
    sources = set(files(folders, "*.c", "*.h")) - {LIBATOMIC}
    assert not [f for f in sources if re.search(forbidden, f.read_text())]
