"""Two dense matrices, each in a file as `matrix` takes it: two arrays of singles."""

from pathlib import Path

import numpy as np

from antler.arrays import Array
from antler.formats import matrix, naming

FILES = ("A", "B")


def _singles(file: Path) -> Array:
    with naming(file):
        (values,) = matrix.read(file)
        with np.errstate(over="ignore"):
            singles = values.astype(np.float32, order="C")
        for row, column in np.argwhere(np.isinf(singles))[:1]:
            raise ValueError(
                f"{values[row, column]:g}, in the matrix's row {row + 1} and column {column + 1}, "
                "is too large for single precision"
            )
        return singles


def read(a: Path, b: Path) -> list[Array]:
    return [_singles(a), _singles(b)]
