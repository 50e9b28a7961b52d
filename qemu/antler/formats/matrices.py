"""Two dense matrices, each in a file as `matrix` takes it: two arrays of singles."""

from pathlib import Path
from typing import Unpack

import numpy as np

from antler.formats import matrix, naming
from antler.formats.arrays import Array
from antler.formats.table import TABLE_OPTIONS, TableOptions

OPTIONS = TABLE_OPTIONS
FILES = ("A", "B")


def _singles(file: Path, options: TableOptions) -> Array:
    with naming(file):
        (values,) = matrix.read(file, **options)
        with np.errstate(over="ignore"):
            singles = values.astype(np.float32, order="C")
        for row, column in np.argwhere(np.isinf(singles))[:1]:
            raise ValueError(
                f"{values[row, column]:g}, in the matrix's row {row + 1} and column {column + 1}, "
                "is too large for single precision"
            )
        return singles


def read(a: Path, b: Path, **options: Unpack[TableOptions]) -> list[Array]:
    return [_singles(a, options), _singles(b, options)]
