"""Matrices and their factors, against SciPy."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from antler.formats import factors, matrix
from support import shared

A = np.random.default_rng(1).normal(size=(5, 5)) * np.tri(5, k=1)
SPARSE = "%%MatrixMarket matrix coordinate real general\n"
SYMMETRIC = SPARSE.replace("general", "symmetric")


@pytest.mark.parametrize("storage", [np.array, scipy.sparse.coo_array])
@pytest.mark.parametrize(
    ("symmetry", "a"),
    [
        ("general", A[:3]),
        ("general", (A * 9).astype(int)),
        ("general", A * 0),
        ("symmetric", A + A.T),
        ("skew-symmetric", A - A.T),
    ],
)
def test_what_scipy_writes(tmp_path, storage, symmetry, a):
    scipy.io.mmwrite(tmp_path / "a.mtx", storage(a), symmetry=symmetry, precision=17)
    (got,) = matrix.read(tmp_path / "a.mtx")
    assert got.dtype == np.float64
    assert np.array_equal(got, a)


@pytest.mark.parametrize("name", ["west0067", "lp_afiro", "LFAT5", "jagmesh7"])
def test_public_matrices(name):
    file = shared(f"data/suites/{name}.mtx")
    assert np.array_equal(matrix.read(file)[0], scipy.io.mmread(file).toarray())


@pytest.mark.parametrize(
    "content",
    [
        "%%matrixmarket MATRIX coordinate pattern symmetric\n2 2 2\n1 1\n% a\n1 2\n",
        SPARSE + "2\t2\t3\n1 1 1D0\n2 1 1\n1 2 1\n",
        "1,1\n1,0\n",
        ";a;b\na;1,0;1\nb;1;0\n",
    ],
)
def test_spellings(read, content):
    assert read("matrix", content).tolist() == [[1, 1], [1, 0]]


def test_a_first_column_that_counts_is_kept(read):
    assert read("matrix", "1 5 6\n2 7 8\n3 9 9\n").shape == (3, 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("2 2 1\n1 1 5\n", "line 1: it should be like '%%MatrixMarket"),
        (SPARSE.replace("real", "complex"), "line 1: 'complex' is not supported"),
        (SPARSE + "% a\n", "cut off before"),
        (SPARSE + "2 2\n", "line 2: '2 2' should be the numbers of rows, columns and entries"),
        (SPARSE + "0 0 0\n", "line 2: a matrix has from 1"),
        (SPARSE + "9000000 9000000 1\nnot read\n", "line 2: a dense 9000000 x 9000000 matrix"),
        (SPARSE + "2 2 2\n1 1 5\n", "line 2: it announces 2 entries, but the file is cut off"),
        (SPARSE + "2 2 1\n1 1 5\n\n2 2 5\n", "line 5: there are more than the 1 entries"),
        (SPARSE + "2 2 1\n0 1 5\n", "line 3: '0' is not a row from 1 to 2"),
        (SPARSE + "3 2 1\n1 3 5\n", "line 3: '3' is not a column from 1 to 2"),
        (SPARSE + "2 2 1\n1 1 nan\n", "line 3: in column 3, 'nan'"),
        (SPARSE + "2 2 1\n1 1\n", "line 3: it has 2 columns, not 3"),
        (SPARSE + "2 2 3\n1 2 5\n2 1 5\n1 2 5\n", "line 5: line 3 has already given row 1, col"),
        (SYMMETRIC + "2 2 2\n1 2 5\n2 1 5\n", "line 4: line 3 has already given"),
        (SYMMETRIC + "2 3 0\n", "line 2: a symmetric matrix cannot be 2 x 3"),
        (SPARSE.replace("general", "skew-symmetric") + "2 2 1\n1 1 5\n", "line 3: '5' is on"),
    ],
)
def test_wrong_matrices(refusal, content, cause):
    assert cause in refusal("matrix", content, "a.mtx")


@pytest.mark.parametrize("n", [1, 5])
@pytest.mark.parametrize("suffix", [*factors.SUFFIXES, ".NPZ"])
def test_factors_open_again(tmp_path, suffix, n):
    file, packed = tmp_path / f"out{suffix}", A[:n, :n] + 1
    pivots = np.column_stack([np.arange(n)[::-1], np.roll(np.arange(n), 1)]).astype(np.uint32)
    factors.write(file, [packed, pivots])
    if suffix.lower() == ".npz":
        with np.load(file) as got:
            assert np.array_equal(got["L"], np.tril(packed, -1) + np.eye(n))
            assert np.array_equal(got["U"], np.triu(packed))
            assert np.array_equal([got["rows"], got["columns"]], pivots.T)
        return
    delimiter = "," if suffix == ".csv" else None
    got = scipy.io.mmread(file) if suffix == ".mtx" else np.loadtxt(file, delimiter=delimiter)
    assert np.array_equal(np.atleast_2d(got), np.hstack([packed, pivots]))
