"""The histogram against NumPy."""

import zlib

import numpy as np
import pytest

from support import draws, on_every_chip, refusal, report


def result_of(values, bins):
    counts = np.bincount(values, minlength=bins).astype("<u4")
    return {"crc32": f"{zlib.crc32(counts):08x}"}


def generated(count, bins, seed=1):
    return (draws(count, seed) >> np.uint64(32)).astype(np.int64) * bins >> 32


@pytest.mark.parametrize(
    ("count", "bins", "variant", "machine"),
    [
        (3, 1, "privatised", {"harts": 7, "clusters": 3}),
        # The tables hold a window of the bins, and clusters of 3 and 2 harts must agree on it.
        (5001, 9999, "privatised", {"harts": 7, "clusters": 3, "scratch": "32K", "isolate": 1}),
        (999, 77, "critical", {"harts": 5, "timing": "native"}),
        pytest.param(9999, 300, "privatised", {"harts": 512}, marks=pytest.mark.full),
        pytest.param(
            9999, 2**20, "privatised", {"harts": 21, "io_harts": 4}, marks=pytest.mark.full
        ),
    ],
)
def test_sizes_and_machines(count, bins, variant, machine):
    args = f"values={count} bins={bins} variant={variant} seed=3"
    got = report(app="histogram", args=args, **machine)
    assert got["result"] == result_of(generated(count, bins, 3), bins)


def test_files(tmp_path):
    files = {"input": tmp_path / "in.txt", "output": tmp_path / "out.txt"}
    files["input"].write_text("3\n0\n4\n3\n")
    report(app="histogram", harts=2, args="bins=5", **files)
    assert files["output"].read_text().split() == ["1", "0", "0", "2", "1"]
    assert "value number 3 " in refusal(app="histogram", harts=2, args="bins=4", **files)


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("histogram", isolate=1)
    naive = report(app="histogram", args="variant=critical")
    print(cycles, naive["cycles"])
    assert naive["result"] == result_of(generated(2**20, 256), 256)
    assert cycles[1] / cycles[64] >= 45
    assert naive["cycles"] / cycles[64] >= 50
