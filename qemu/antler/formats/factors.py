"""LU factors: L below the diagonal and U from it up, then each step's original row and column."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from antler.formats import matrix
from antler.formats.arrays import Array

SUFFIXES = (".npz", ".mtx", ".csv", ".txt")
LEGEND = "% L (unit diagonal, below) and U; the last two columns are each pivot's row and column"


def write(file: Path, arrays: Sequence[Array]) -> None:
    factors, pivots = arrays
    if file.suffix.lower() != ".npz":
        matrix.write(file, [np.hstack([factors, pivots])], LEGEND)
        return
    lower = np.tril(factors, -1)
    np.fill_diagonal(lower, 1)
    with file.open("wb") as out:
        np.savez(out, L=lower, U=np.triu(factors), rows=pivots[:, 0], columns=pivots[:, 1])
