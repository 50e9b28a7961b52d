"""LU factors: L below the diagonal and U from it up, then each step's original row and column."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from antler.arrays import Array

SUFFIXES = (".npz", ".mtx", ".csv", ".txt")
EXACT = "%.17g"
LEGEND = "L (unit diagonal, below) and U; the last two columns are each pivot's row and column"


def write(file: Path, arrays: Sequence[Array]) -> None:
    factors, pivots = arrays
    n, suffix = len(factors), file.suffix.lower()
    with file.open("wb") as out:
        if suffix == ".npz":
            lower = np.tril(factors, -1)
            np.fill_diagonal(lower, 1)
            np.savez(out, L=lower, U=np.triu(factors), rows=pivots[:, 0], columns=pivots[:, 1])
        elif suffix == ".mtx":
            out.write(f"%%MatrixMarket matrix array real general\n% {LEGEND}\n".encode())
            out.write(f"{n} {n + 2}\n".encode())
            np.savetxt(out, np.hstack([factors, pivots]).T, EXACT, delimiter="\n")
        else:
            delimiter = "," if suffix == ".csv" else " "
            np.savetxt(out, np.hstack([factors, pivots]), EXACT, delimiter)
