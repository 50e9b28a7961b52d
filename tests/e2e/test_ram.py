"""RAM as a device tree describes it: banks that adjoin, and reservations that nothing may use."""

import dataclasses
import io
import random
import subprocess

import pytest

from antler import job
from antler.config.options import Options
from support import ROOT, TIME_LIMIT, all_full

K, M, BASE = 1 << 10, 1 << 20, 0x8000_0000
ALL = [(0, 28 * M)]  # QEMU keeps the tree above this
TREE = """/dts-v1/;
{block}
/ {{
    #address-cells = <2>; #size-cells = <2>;
    chosen {{ }};
    {nodes}
    cpus {{
        #address-cells = <1>; #size-cells = <0>; timebase-frequency = <10000000>;
        cpu@0 {{ device_type = "cpu"; reg = <0>; }};
        cpu@1 {{ device_type = "cpu"; reg = <1>; }};
    }};
}};"""


def reg(*ranges, cells=2):
    """Each range is an offset into RAM and a size."""
    numbers = " ".join(f"{BASE + start:#x} {size:#x}" for start, size in ranges)
    return f"reg = /bits/ {32 * cells} <{numbers}>;"


def bank(*ranges, more=""):
    return f'memory@{BASE + ranges[0][0]:x} {{ device_type = "memory"; {reg(*ranges)} {more} }};'


def reserved_memory(*children, cells=2, ranges="ranges;"):
    nodes = "".join(f"part{i} {{ {child} }};" for i, child in enumerate(children))
    shape = f"#address-cells = <{cells}>; #size-cells = <{cells}>; {ranges}"
    return f"reserved-memory {{ {shape} {nodes} }};"


@pytest.fixture(scope="module", params=["virt", *all_full("virt32")])
def boot(request):
    """Returns the status and the output. `kept` are the ranges that must stay as they were."""
    qemu = "qemu-system-riscv" + ("32" if request.param == "virt32" else "64")
    source = ROOT / "tests/programs/reserved.c"
    machine = {"board": request.param, "qemu": qemu, "harts": 2, "timing": "native"}
    with job.built(Options(src=(source,), timeout=TIME_LIMIT, **machine)) as program:

        def execute(nodes, block=(), kept=()):
            entries = "".join(f"/memreserve/ {BASE + at:#x} {size:#x};" for at, size in block)
            tree = program.work / "tree.dtb"
            text = TREE.format(block=entries, nodes=nodes)
            subprocess.run(["dtc", "-q", "-o", tree], input=text, text=True, check=True)
            words, qemu_words = [], ["-dtb", str(tree)]
            for i, (start, size) in enumerate(kept):
                (fill := program.work / f"fill{i}").write_bytes(b"\xa5" * size)
                qemu_words += ["-device", f"loader,file={fill},addr={BASE + start},force-raw=on"]
                words += [str(BASE + start), str(BASE + start + size)]
            changes = {"ram": 32 * M, "qemu_arguments": qemu_words}
            output = io.BytesIO()
            status = program.execute(dataclasses.replace(program.boot(words, M), **changes), output)
            return status, output.getvalue()

        yield execute


def heap(boot, *tree, **more):
    """The DRAM heap's size, and the offset of its end."""
    status, output = boot(*tree, **more)
    assert status == 0
    size, end = map(int, output.split())
    return size, end - BASE


def test_reservations_are_kept_and_the_rest_is_used(boot):
    kept = [(1 * M, 4 * K), (2 * M + 3, 5), (9 * M, 3 * M), (20 * M, K), (20 * M + K + 8, K)]
    kept += [(28 * M - 100, 100)]
    nodes = reserved_memory(
        reg(kept[4], (10 * M, 2 * M), kept[1], cells=1) + "no-map;",
        reg((14 * M, 4 * M), cells=1) + 'status = "disabled";',
        reg(kept[3], (-M, M), (64 * M, M), cells=1) + "reusable;",
        "size = <0x400000>;",
        cells=1,
    )
    block = [(28 * M - 100, 2 * M), (9 * M, 2 * M), kept[0], (9 * M + 1, 1), (5 * M, 0)]
    whole, _ = heap(boot, bank(*ALL))
    size, end = heap(boot, nodes + bank(*ALL), block=block, kept=kept)
    # main's stack takes a quarter of the longest run: 2 MiB where it was 7.
    assert size - whole == pytest.approx(7 * M - 2 * M - 3 * M, abs=32 * K)
    assert 28 * M - K < end <= 28 * M - 100


def test_reservations_are_translated_by_ranges(boot):
    ranges = f"ranges = /bits/ 64 <{BASE} {BASE + 16 * M} {M}>;"
    heap(boot, bank(*ALL) + reserved_memory(reg((K, K)), ranges=ranges), kept=[(16 * M + K, K)])


def test_as_many_reservations_as_the_limit(boot):
    block = [(12 * M + i * 64 * K, 1 + i) for i in range(128)]
    random.Random(1).shuffle(block)
    heap(boot, bank(*ALL), block=block, kept=block)


def test_adjacent_banks_are_joined(boot):
    nodes = bank((20 * M, 8 * M), (64 * K, 4 * M - 64 * K)) + bank((12 * M, 8 * M))
    nodes += bank((0, 64 * K), (4 * M, 9 * M)) + bank((28 * M, M), more='status = "disabled";')
    assert heap(boot, nodes) == heap(boot, bank(*ALL))


def test_a_bank_beyond_a_gap_is_left_alone(boot):
    nodes = bank((17 * M, 8 * M), (0, 16 * M))
    assert heap(boot, nodes, kept=[(16 * M, M)])[1] <= 16 * M


@pytest.mark.parametrize(
    ("nodes", "block", "words"),
    [
        ("", [(16 * K, 1)], "reserves 0x80004000 to 0x80004001, but the image lies at 0x80000000"),
        (reserved_memory(reg((-M, 8 * M))), [], "but the image lies at"),
        (reserved_memory(reg((9 * M, M), cells=1)), [], "does not match its #address-cells"),
        ("", [(8 * M + 2 * i, 1) for i in range(129)], "more than 128"),
        ("", [(i * M, 1) for i in range(1, 28)], "leave at most 1024 KiB in one piece"),
    ],
    ids=["block over image", "node over image", "cells", "too many", "no room for the scratch"],
)
def test_a_refusal_names_its_cause(boot, nodes, block, words, capfd):
    assert boot(bank(*ALL) + nodes, block=block)[0] == 2
    assert words in capfd.readouterr().err
