"""Gaussian elimination against NumPy."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.linalg
from numpy.typing import ArrayLike

from antler.formats.arrays import Array
from support import all_full, on_every_chip, random_doubles, refusal, report, run, shared

RANDOM = np.random.default_rng(1)


def saved(folder: Path, a: ArrayLike, b: ArrayLike) -> Path:
    np.savetxt(folder / "system.csv", np.column_stack([a, b]), "%.17g", ",")
    return folder / "system.csv"


def solved(folder: Path, **options: object) -> Array:
    result = report(app="gaussian", output=folder / "x.csv", **{"harts": 2} | options)["result"]
    x = np.loadtxt(folder / "x.csv", ndmin=1)
    assert result["x_norm"] == pytest.approx(np.linalg.norm(x), rel=1e-12)
    return x


@pytest.mark.parametrize(
    ("n", "machine"),
    [
        (101, {"harts": 7, "clusters": 3, "isolate": 1}),
        *(
            pytest.param(*case, marks=pytest.mark.full)
            for case in (
                (1, {"harts": 3, "clusters": 3}),
                (16, {"harts": 37, "clusters": 1}),
                (33, {"harts": 21, "io_harts": 4}),
                (97, {"scratch": "48K"}),  # in short chunks, and with one panel
                (200, {"scratch": "16K"}),  # in DRAM
                (300, {"harts": 12, "clusters": 4, "check": "race,memory"}),
                (150, {"harts": 9, "clusters": 6, "timing": "native"}),
                (150, {"harts": 9, "clusters": 4, "shuffle": 3}),
            )
        ),
    ],
)
def test_sizes_and_machines(tmp_path: Path, n: int, machine: dict) -> None:
    numbers = 2 * random_doubles((n + 1) * n).reshape(n + 1, n) - 1
    wanted = np.linalg.solve(numbers[:n], numbers[n])
    np.testing.assert_allclose(solved(tmp_path, args=f"n={n}", **machine), wanted, atol=1e-10)


def test_a_spreadsheets_system_with_zeros_on_the_diagonal(tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text("Currents\nx;y;z;b\n0;2;1;7\n\n1;0;0,5;2,5\n3;1;0;5\n")
    np.testing.assert_allclose(solved(tmp_path, input=tmp_path / "a.csv"), [1, 2, 3], rtol=1e-14)


@pytest.mark.full
@pytest.mark.parametrize("name", ["west0067", "LFAT5"])
def test_matrix_market_and_a_second_file(tmp_path: Path, name: str) -> None:
    file = shared(f"data/suites/{name}.mtx")
    a = scipy.io.mmread(file).toarray()
    scipy.io.mmwrite(tmp_path / "b.mtx", b := np.arange(1.0, len(a) + 1).reshape(-1, 1))
    x = solved(tmp_path, input=f"{file},{tmp_path}/b.mtx", harts=4, clusters=2)
    np.testing.assert_allclose(x, np.linalg.solve(a, b).ravel(), rtol=1e-9)


@pytest.mark.full
@pytest.mark.parametrize(("row_digits", "column_digits"), [(250, 0), (0, 100), (100, 30)])
def test_units_do_not_matter(tmp_path: Path, row_digits: int, column_digits: int) -> None:
    random = np.random.default_rng(row_digits)
    a, x = random.normal(size=(40, 40)), random.uniform(1, 2, 40)
    rows, columns = (10 ** random.uniform(-d, d, 40) for d in (row_digits, column_digits))
    file = saved(tmp_path, rows[:, None] * a * columns, rows * (a @ x))
    np.testing.assert_allclose(solved(tmp_path, input=file) * columns, x, rtol=1e-9)


@pytest.mark.full
def test_the_condition_is_the_norm_of_the_scaled_inverse(tmp_path: Path) -> None:
    a = scipy.linalg.hilbert(9)
    got = report(app="gaussian", harts=1, input=saved(tmp_path, a, a.sum(axis=1)))["result"]
    a /= a.max(axis=1, keepdims=True)
    assert 0.1 < got["condition"] / np.linalg.norm(np.linalg.inv(a / a.max(axis=0)), 2) < 10
    assert got["x_sum"] == pytest.approx(9, rel=1e-4)


REFUSED = {
    "rounded": (np.arange(1, 10).reshape(3, 3) / 10, 1, "singular to working precision"),
    "exact": ([[1, 2], [2, 4]], 1, "column 2 has no pivot"),
    "zeros": ([[0]], 0, "column 1 has no pivot"),
    "rank 69": (RANDOM.normal(size=(70, 69)) @ RANDOM.normal(size=(69, 70)), 0, "singular"),
    "hilbert": (scipy.linalg.hilbert(13), 1, "singular to working precision"),
    "overflow": ([[1e-200, 0], [0, 1]], 1e200, "the solution overflows"),
}


@pytest.mark.parametrize("name", ["rounded", *all_full(*list(REFUSED)[1:])])
def test_refusals(tmp_path: Path, name: str) -> None:
    a, b, cause = REFUSED[name]
    files = {"input": saved(tmp_path, a, np.full(len(a), b)), "output": tmp_path / "x.csv"}
    assert cause in refusal(app="gaussian", harts=4, clusters=2, **files)
    assert not files["output"].exists()


@pytest.mark.full
def test_a_solution_that_growth_has_ruined_does_not_verify(tmp_path: Path) -> None:
    """Wilkinson's matrix doubles its last column at each step."""
    a = np.eye(50) - np.tri(50, k=-1)
    a[:, -1] = 1
    done = run(app="gaussian", harts=1, input=saved(tmp_path, a, random_doubles(50)))
    assert done.returncode == 1 and "the output is wrong" in done.stderr


@pytest.mark.full
def test_speed() -> None:
    cycles = on_every_chip("gaussian")
    print("gaussian", cycles)
    assert cycles[1] / cycles[64] >= 40
