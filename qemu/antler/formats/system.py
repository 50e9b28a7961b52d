"""A linear system A x = b: the augmented matrix in one file, or A and b in two.

Each file is as `matrix` takes it. They become two arrays of doubles: A, and b as a column.
"""

from pathlib import Path
from typing import Unpack

import numpy as np

from antler.errors import Failure
from antler.formats import matrix, naming, note
from antler.formats.arrays import Array
from antler.formats.table import TABLE_OPTIONS, TableOptions

FILES = ...
OPTIONS = TABLE_OPTIONS


def _shape(values: Array) -> str:
    return "it has {} x {} numbers".format(*values.shape)


def _augmented(file: Path, values: Array) -> list[Array]:
    rows, columns = values.shape
    if columns != rows + 1:
        advice = "; if it is A alone, give INPUT=A,b" if columns == rows else ""
        raise ValueError(
            f"{_shape(values)}, and a system in one file has n x (n + 1), with b last{advice}"
        )
    note(file, "the last column is taken for b; INPUT_COLUMNS can give another order")
    return [np.ascontiguousarray(part) for part in np.hsplit(values, [rows])]


def _right_side(values: Array, n: int) -> Array:
    if values.shape not in ((n, 1), (1, n)):
        raise ValueError(f"{_shape(values)}, and b must be one column or row of {n}, to go with A")
    return values.reshape(n, 1)


def read(*files: Path, **options: Unpack[TableOptions]) -> list[Array]:
    if len(files) > 2:
        raise Failure(
            f"INPUT names {len(files)} files, and the app takes an augmented matrix, or A, then b"
        )
    (first,) = matrix.read(files[0], **options)
    if len(files) == 1:
        return _augmented(files[0], first)
    if len(first) != first.shape[1]:
        raise ValueError(f"{_shape(first)}, and A, the first of two files, must be square")
    with naming(files[1]):
        (second,) = matrix.read(files[1], **options)
        return [first, _right_side(second, len(first))]
