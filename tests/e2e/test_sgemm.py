"""SGEMM against NumPy, in double precision."""

import json

import numpy as np
import pytest
import scipy.io

from antler.errors import Failure
from antler.formats import matrices, matrix
from support import TIME_LIMIT, on_every_chip, random_floats, refusal, report, run

full = pytest.mark.full


def result_for(m, n, k, alpha=1, beta=0.5):
    numbers = 2 * random_floats(m * k + n * k + m * n).astype(float) - 1
    a, b, c = np.split(numbers, [m * k, (m + n) * k])
    c = alpha * a.reshape(m, k) @ b.reshape(n, k).T + beta * c.reshape(m, n)
    norm = np.linalg.norm(c)
    return pytest.approx({"sum": c.sum(), "norm": norm}, abs=1e-5 * norm)


@pytest.mark.parametrize(
    ("m", "n", "k", "machine"),
    [
        pytest.param(1, 1, 1, {"harts": 20}, marks=full),
        (67, 45, 261, {"harts": 7, "clusters": 4, "scratch": "96K", "isolate": 1}),
        pytest.param(3, 700, 128, {"harts": 21, "io_harts": 4}, marks=full),
        pytest.param(601, 2, 129, {"harts": 3, "timing": "native"}, marks=full),
        pytest.param(299, 301, 7, {"harts": 8, "scratch": "256K"}, marks=full),
    ],
)
def test_sizes_and_machines(m, n, k, machine):
    got = report(app="sgemm", args=f"m={m} n={n} k={k} alpha=-1.5 beta=3", **machine)
    assert got["result"] == result_for(m, n, k, -1.5, 3)


def test_variants_and_vectors_agree_and_tiles_win():
    sizes = "m=42 n=64 k=200"
    strided, contiguous, tiled = (
        report(app="sgemm", harts=2, args=f"{sizes} variant={variant}")
        for variant in ("strided", "contiguous", "tiled")
    )
    vector = report(app="sgemm", harts=2, args=sizes, vector=256)
    assert strided["result"] == contiguous["result"] == tiled["result"] == vector["result"]
    assert tiled["result"] == result_for(42, 64, 200)
    assert strided["cycles"] > contiguous["cycles"] > 4.5 * tiled["cycles"]
    assert 42 * 64 * 200 / tiled["cycles"] >= 0.73
    assert vector["cycles"] <= 0.35 * tiled["cycles"]


def test_files(tmp_path):
    a, b = np.arange(15.0).reshape(5, 3) - 4, np.arange(6.0).reshape(2, 3) / 4
    np.savetxt(tmp_path / "a.csv", a, delimiter=",")
    scipy.io.mmwrite(tmp_path / "b.mtx", b)
    report(app="sgemm", harts=2, cwd=tmp_path, input="a.csv,b.mtx", output="c.mtx")
    assert np.array_equal(scipy.io.mmread(tmp_path / "c.mtx"), a @ b.T)


@pytest.mark.parametrize("suffix", matrix.SUFFIXES)
def test_outputs_keep_every_digit(tmp_path, suffix):
    c, file = random_floats(6).reshape(2, 3), tmp_path / f"c{suffix}"
    matrix.write(file, [c])
    back = np.load(file) if suffix == ".npy" else matrices.read(file, file)[0]
    assert np.array_equal(back, c)


def test_a_number_too_large_is_refused_with_its_file(tmp_path):
    (tmp_path / "a.txt").write_text("1 2\n3 4\n")
    (tmp_path / "b.txt").write_text("1 2\n1e39 4\n")
    with pytest.raises(Failure, match=r"b\.txt: 1e\+39, in the matrix's row 2 and column 1"):
        matrices.read(tmp_path / "a.txt", tmp_path / "b.txt")


@full
@pytest.mark.parametrize(
    ("b", "cause"), [("1 2 3\n", "as many columns"), ("1e30 1\n", "overflows single precision")]
)
def test_refused_files(tmp_path, b, cause):
    (tmp_path / "a.txt").write_text("1e30 2\n3 4\n")
    (tmp_path / "b.txt").write_text(b)
    assert cause in refusal(app="sgemm", harts=1, cwd=tmp_path, input="a.txt,b.txt")


@full
def test_a_spoilt_entry_shows_however_small_beside_its_row():
    done = run(app="sgemm", harts=3, args="m=3 n=500 k=2000", spoil=1, format="json")
    assert (done.returncode, json.loads(done.stdout)["verified"]) == (1, False)


@full
def test_speed():
    cycles = on_every_chip("sgemm")
    naive = report(app="sgemm", args="variant=contiguous")
    print(cycles, naive["cycles"])
    assert naive["result"] == result_for(512, 512, 512)
    assert cycles[1] / cycles[256] >= 230
    assert naive["cycles"] / cycles[64] >= 5


@full
@pytest.mark.parametrize(("unit", "peak"), [({}, 1), ({"vector": 256}, 4)])
def test_three_quarters_of_the_peak(unit, peak):
    got = report(app="sgemm", class_="default", timeout=5 * TIME_LIMIT, **unit)
    print(got["cycles"], got["result"])
    assert got["result"] == result_for(1024, 1056, 992)
    assert 2 * 1024 * 1056 * 992 / got["cycles"] >= 0.75 * 64 * peak
