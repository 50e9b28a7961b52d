"""Fuzzes the device-tree reader with libFuzzer."""

import struct
import subprocess
from pathlib import Path

import pytest

from support import ROOT, TIME_LIMIT

HERE = Path(__file__).parent
READER = ROOT / "boot/fdt.c"
FLAGS = ["-std=gnu11", "-O1", "-g", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}"]
FLAGS += ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
FLAGS += ["-fno-sanitize-coverage=trace-cmp,stack-depth"]  # addresses differ from run to run
RUNS = 50_000


def with_strings_first(tree):
    """The same tree, laid out so that cutting it short cuts its nodes."""
    structure, strings = struct.unpack_from(">2I", tree, 8)
    names = tree[strings:] + bytes(-len(tree) % 4)
    offsets = struct.pack(">3I", strings + len(names), structure + len(names), structure)
    return tree[:4] + offsets + tree[16:structure] + names + tree[structure:strings]


def fuzz(reader, runs, folder):
    def call(*command):
        subprocess.run(command, cwd=folder, check=True, timeout=TIME_LIMIT)

    (folder / "corpus").mkdir()
    call("dtc", "-q", "-o", "corpus/gaps", HERE / "gaps.dts")
    turned = with_strings_first((folder / "corpus/gaps").read_bytes())
    (folder / "corpus/turned").write_bytes(turned)
    call("qemu-system-riscv64", "-nographic", "-smp", "2", "-machine", "virt,dumpdtb=virt.dtb")
    # QEMU pads its tree to a megabyte, and puts random bytes in it.
    call("fdtput", "-d", "virt.dtb", "/chosen", "rng-seed")
    call("dtc", "-q", "-O", "dtb", "-o", "corpus/virt", "virt.dtb")
    call("clang", *FLAGS, HERE / "fdt_fuzz.c", reader, "-o", "fuzz")
    return subprocess.run(
        ["./fuzz", "-seed=1", f"-runs={runs}", "-reload=0", "-timeout=60", "corpus"],
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=4 * TIME_LIMIT,
    )


@pytest.mark.parametrize("runs", [RUNS, pytest.param(60 * RUNS, marks=pytest.mark.full)])
def test_no_tree_harms_the_reader(runs, tmp_path):
    done = fuzz(READER, runs, tmp_path)
    assert done.returncode == 0, done.stderr[-4000:]
    assert f"Done {runs} runs" in done.stderr


def test_a_missing_bound_is_found(tmp_path):
    source, bound = READER.read_text(), "end < reader->tree.size && "
    assert bound in source
    (tmp_path / "fdt.c").write_text(source.replace(bound, ""))
    assert "heap-buffer-overflow" in fuzz(tmp_path / "fdt.c", RUNS, tmp_path).stderr
