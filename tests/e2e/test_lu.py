"""LU against published answers, against NumPy bit for bit, and against LAPACK."""

import json
import zlib

import numpy as np
import pytest
from scipy.io import mmread
from scipy.linalg import hadamard, lapack

from support import draws, expected, refusal, report, run, shared

full = pytest.mark.full


def random_matrix(n, seed=1):
    return ((draws(n * n, seed) >> np.uint64(11)) * 2.0**-52 - 1).reshape(n, n)


def eliminate(matrix):
    """The factors and the pivots. What remains keeps its first order, so argmax breaks ties."""
    work = np.array(matrix, dtype=float)
    rows, columns = list(range(len(work))), list(range(len(work)))
    pivots = []
    while rows:
        i, j = divmod(abs(work[np.ix_(rows, columns)]).argmax(), len(rows))
        row, column = rows.pop(i), columns.pop(j)
        pivots.append((row, column))
        if work[row, column]:
            work[rows, column] /= work[row, column]
            work[np.ix_(rows, columns)] -= np.outer(work[rows, column], work[row, columns])
    pivots = np.array(pivots, dtype="<u4")
    return work[np.ix_(*pivots.T)], pivots


def saved(folder, matrix):
    np.savetxt(folder / "in.csv", matrix, "%.17g", ",")
    return folder / "in.csv"


def factorise(folder, matrix, **options):
    """The result of a run whose output has to be NumPy's."""
    result = report(app="lu", output=folder / "out.npz", **options)["result"]
    factors, pivots = eliminate(matrix)
    got = np.load(folder / "out.npz")
    assert (np.column_stack([got["rows"], got["columns"]]) == pivots).all()
    assert (np.tril(got["L"], -1) + got["U"] == factors).all()
    assert result["crc32"] == f"{zlib.crc32(pivots):08x}"
    assert result["residual"] < 1e-15
    return result


def assert_determinant(result, sign, log_abs_det):
    assert "singular" not in result
    assert result["sign"] == sign
    assert result["log_abs_det"] == pytest.approx(log_abs_det, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize(
    ("class_", "machine"),
    [
        pytest.param("tiny", {"harts": 64, "timing": "native"}, marks=full),
        ("test", {"harts": 4, "scratch": "64K"}),
        pytest.param("test", {"harts": 512}, marks=full),
        pytest.param("tiny", {"harts": 8, "scratch": "256K"}, marks=full),
        *(
            pytest.param(class_, {"harts": harts}, marks=full)
            for class_ in ("test", "tiny", "small")
            for harts in (1, 5, 64, 256)
        ),
    ],
    ids=str,
)
def test_published_answers(class_, machine):
    answer = expected("lu", class_)
    result = report(app="lu", class_=class_, **machine)["result"]
    assert result["crc32"] == answer["crc32"]
    assert_determinant(result, answer["sign"], answer["log_abs_det"])


@pytest.mark.parametrize(
    ("n", "variant", "machine"),
    [
        (1, "resident", {"harts": 5}),
        (7, "resident", {"harts": 21, "clusters": 11, "io_harts": 4}),
        (75, "stream", {"harts": 7, "clusters": 3}),
        (91, "resident", {"harts": 5, "clusters": 2, "scratch": "32K"}),
        (101, "resident", {"harts": 7, "clusters": 3, "scratch": "24K", "timing": "native"}),
    ],
    ids=str,
)
def test_odd_sizes_and_machines(tmp_path, n, variant, machine):
    matrix = random_matrix(n, seed=n)
    result = factorise(tmp_path, matrix, args=f"n={n} seed={n} variant={variant}", **machine)
    assert_determinant(result, *np.linalg.slogdet(matrix))


@pytest.mark.parametrize(
    "machine", [pytest.param({"harts": 1}, marks=full), {"harts": 11, "clusters": 3}], ids=str
)
def test_ties(tmp_path, machine):
    matrix = np.kron(hadamard(8), np.round(random_matrix(5, seed=4)))
    result = factorise(tmp_path, matrix, input=saved(tmp_path, matrix), **machine)
    assert_determinant(result, *np.linalg.slogdet(matrix))


SINGULAR = {
    "exactly": np.outer([1, 2, 4, 0], [3, 0, 1, 1]),
    "but for rounding": random_matrix(30)[:, :19] @ random_matrix(30, seed=2)[:19],
    # The last pivot is no difference itself, but a multiple of an earlier one's error.
    "sparse": [[0.9, 0.2, 0.1, 0], [0.1, 0.7, 0.2, 0], [1, 0.9, 0.3, 0], [0, 0, 0.02, 0.01]],
}


@pytest.mark.parametrize("name", SINGULAR)
def test_singular(tmp_path, name):
    matrix = SINGULAR[name]
    result = factorise(tmp_path, matrix, input=saved(tmp_path, matrix), harts=4, clusters=2)
    assert (result["singular"], result["sign"]) == (1, 0)
    assert result["rank"] == np.linalg.matrix_rank(matrix)
    assert "log_abs_det" not in result


BANDED = np.tril(np.triu(random_matrix(6), -1), 2)


@pytest.mark.parametrize(
    ("rows", "columns"),
    [([307] * 6, [0] * 6), ([-300] * 6, [0] * 6), ([50, 0, -50, 40, 0, 0], [0, -70, 0, 70, 0, 9])],
)
def test_extreme_magnitudes(tmp_path, rows, columns):
    sign, log_abs_det = np.linalg.slogdet(BANDED)
    matrix = BANDED * np.outer(10.0 ** np.array(rows), 10.0 ** np.array(columns))
    result = factorise(tmp_path, matrix, input=saved(tmp_path, matrix), harts=2)
    assert_determinant(result, sign, log_abs_det + sum(rows + columns) * np.log(10))


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[1e308, 1e308], [-1e308, 1e308]], "overflow at step 2"),
        pytest.param([[3e-320, 1e-320], [1e-320, 2e-320]], "underflow", marks=full),
        ([[1, 1e-200], [1e-200, 0]], "underflow"),  # of a product
        ([[1e200, 1e200], [1e-200, 2e-200]], "underflow"),  # of a multiplier
        (random_matrix(3)[:2], "must be square, but has 2 rows and 3 columns"),
    ],
)
def test_refused_matrices(tmp_path, matrix, cause):
    output = tmp_path / "out.npz"
    assert cause in refusal(app="lu", harts=2, input=saved(tmp_path, matrix), output=output)
    assert not output.exists()


def test_too_little_scratch():
    assert "raise SCRATCH" in refusal(app="lu", harts=2, scratch="16K", args="n=300")


@pytest.mark.parametrize(
    "name", ["west0067", *(pytest.param(x, marks=full) for x in ("LFAT5", "jagmesh7"))]
)
def test_public_matrices(tmp_path, name):
    file = shared(f"data/suites/{name}.mtx")
    matrix = mmread(file).toarray()
    result = factorise(tmp_path, matrix, input=file, harts=6, clusters=2)
    assert_determinant(result, *np.linalg.slogdet(matrix))


@full
def test_pivots_are_those_of_lapack(tmp_path):
    report(app="lu", harts=3, args="n=50", output=tmp_path / "out.npz")
    got = np.load(tmp_path / "out.npz")
    factors = lapack.dgetc2(random_matrix(50))[0]
    np.testing.assert_allclose(np.tril(got["L"], -1) + got["U"], factors, rtol=0, atol=1e-12)


def test_a_spoilt_output_fails_the_check():
    done = run(app="lu", harts=2, args="n=100", spoil=1, format="json")
    assert (done.returncode, json.loads(done.stdout)["verified"]) == (1, False)


def test_scratch_saves_traffic():
    def traffic(**options):
        return report(app="lu", harts=2, **options)["dma_bytes"]

    streamed = 16 * 128**3 / 3
    assert traffic(args="n=128 variant=stream") > streamed
    # Under half of the matrix fits at first, but more does as the rows get shorter.
    assert traffic(args="n=128", scratch="128K") < streamed / 2


def test_speed_on_one_cluster():
    assert report(app="lu", harts=16, args="n=256")["instructions"] / (256**3 / 3) <= 9


@full
def test_speed_up():
    few, many = (report(app="lu", harts=harts) for harts in (16, 256))
    assert few["instructions"] <= 380e6
    assert few["cycles"] / many["cycles"] >= 8.5


@full
def test_streaming_stops_scaling():
    some, many = (report(app="lu", harts=harts, args="variant=stream") for harts in (64, 256))
    assert some["cycles"] / many["cycles"] < 1.2
    assert many["hart_cycles"]["communication"] > sum(many["hart_cycles"].values()) / 2
