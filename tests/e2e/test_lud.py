"""Blocked LU against NumPy."""

import numpy as np
import pytest

from support import on_every_chip, random_doubles, refusal, report, shared


def eliminated(a):
    a = a.copy()
    for k in range(len(a)):
        a[k + 1 :, k] /= a[k, k]
        a[k + 1 :, k + 1 :] -= np.outer(a[k + 1 :, k], a[k, k + 1 :])
    return a


def factorised(folder, a, **options):
    """The result and the factors, once they have been multiplied out."""
    result = report(app="lud", output=folder / "f.npz", **options)["result"]
    f = np.load(folder / "f.npz")
    np.testing.assert_allclose(f["L"] @ f["U"], a[f["rows"]][:, f["columns"]], rtol=0, atol=1e-12)
    assert result["log_abs_det"] == pytest.approx(np.linalg.slogdet(a)[1], rel=1e-9, abs=1e-8)
    return result, np.tril(f["L"], -1) + f["U"]


@pytest.mark.parametrize(
    ("n", "machine"),
    [
        pytest.param(1, {"harts": 3, "clusters": 3}, marks=pytest.mark.full),
        (101, {"harts": 7, "clusters": 4, "isolate": 1}),
        (97, {"harts": 2, "scratch": "40K"}),  # in many pieces
        pytest.param(33, {"harts": 21, "io_harts": 4}, marks=pytest.mark.full),
        pytest.param(300, {"harts": 8, "scratch": "256K", "isolate": 1}, marks=pytest.mark.full),
        pytest.param(150, {"harts": 9, "clusters": 6, "timing": "native"}, marks=pytest.mark.full),
    ],
)
def test_sizes_and_machines(tmp_path, n, machine):
    a = random_doubles(n * n).reshape(n, n) - 0.5 + n * np.eye(n)
    result, factors = factorised(tmp_path, a, args=f"n={n}", **machine)
    np.testing.assert_allclose(factors, eliminated(a), rtol=1e-12, atol=1e-14)
    assert result["residual"] < 1e-14


def test_rodinias_file(tmp_path):
    file = shared("data/suites/lud_64.dat")
    a = np.loadtxt(file, skiprows=1)
    result, _ = factorised(tmp_path, a, harts=4, input=file)
    assert result["residual"] < 1e-13


@pytest.mark.full
def test_the_residual_shows_a_small_pivot(tmp_path):
    (tmp_path / "a").write_text("2\n1e-20 1\n1 1\n")
    assert report(app="lud", harts=1, input=tmp_path / "a")["result"]["residual"] > 0.1


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1 2\n2 4", "the pivot in row 2 is 0"),
        pytest.param("1e-200 1e200\n1 1", "overflow in row 2", marks=pytest.mark.full),
    ],
)
def test_refusals(tmp_path, rows, cause):
    (tmp_path / "a").write_text(f"2\n{rows}\n")
    assert cause in refusal(app="lud", harts=4, clusters=2, input=tmp_path / "a")


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("lud")
    print("lud", cycles)
    assert cycles[1] / cycles[64] >= 24
