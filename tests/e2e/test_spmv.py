"""The sparse product against SciPy."""

import numpy as np
import pytest
from scipy import io, sparse

from support import draws, on_every_chip, refusal, report, shared

BANNER = "%%MatrixMarket matrix coordinate real general\n"


def product(matrix):
    return matrix @ (1.0 + np.arange(matrix.shape[1]) % 7)


def result_of(matrix):
    y = product(matrix)
    sums = {"y_sum": y.sum(), "y_norm": np.linalg.norm(y)}
    return pytest.approx({"rows": matrix.shape[0], "cols": matrix.shape[1], **sums}, rel=1e-12)


def generated(n, density, seed):
    count = int(density * n * n + 0.5)
    starts = count * np.arange(n + 1) // n
    lengths = np.repeat(np.diff(starts), np.diff(starts))
    k = np.arange(count) - np.repeat(starts[:-1], np.diff(starts))
    first, end = n * k // lengths, n * (k + 1) // lengths
    places, values = draws(2 * count, seed).reshape(-1, 2).T
    columns = first + (places % (end - first).astype(np.uint64)).astype(int)
    return sparse.csr_array(((values >> np.uint64(11)) / 2**53, columns, starts), (n, n))


@pytest.mark.parametrize(
    ("rows", "density", "machine"),
    [
        (3, 0, {"harts": 7, "clusters": 3}),
        (301, 0.4, {"harts": 7, "clusters": 3, "scratch": "32K", "isolate": 1}),
        (5003, 0.0001, {"harts": 2, "scratch": "32K", "timing": "native"}),  # x stays in DRAM
        pytest.param(100, 1, {"harts": 512}, marks=pytest.mark.full),
        pytest.param(8192, 0.01, {"harts": 8, "scratch": "256K"}, marks=pytest.mark.full),
    ],
)
def test_sizes_and_machines(rows, density, machine):
    got = report(app="spmv", args=f"rows={rows} density={density} seed=3", **machine)
    assert got["result"] == result_of(generated(rows, density, 3))


@pytest.mark.parametrize(
    "name",
    [
        "lp_afiro",
        *(pytest.param(name, marks=pytest.mark.full) for name in ("LFAT5", "jagmesh7", "west0067")),
    ],
)
def test_published_matrices(tmp_path, name):
    file = shared(f"data/suites/{name}.mtx")
    got = report(app="spmv", harts=20, input=file, output=tmp_path / "y.txt")
    assert got["result"] == result_of(matrix := io.mmread(file))
    assert np.loadtxt(tmp_path / "y.txt") == pytest.approx(product(matrix), rel=1e-12, abs=1e-8)


def test_a_product_that_overflows_is_refused(tmp_path):
    (tmp_path / "a.mtx").write_text(BANNER + "2 2 1\n2 2 1e308\n")
    assert "row 2 of the product" in refusal(app="spmv", harts=1, input=tmp_path / "a.mtx")


@pytest.mark.full
def test_too_many_entries_are_refused():
    assert "the limit is" in refusal(app="spmv", args="rows=100000 density=1")


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("spmv", isolate=1)
    print(cycles)
    # 12 bytes an entry, through four ports of 8 bytes a cycle
    assert cycles[64] <= 1.15 * 8192**2 * 0.01 * 12 / 32
