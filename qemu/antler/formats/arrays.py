"""Files of plain arrays, in which input and output cross to the firmware and back.

apps/harness/arrays.c is the other end.
"""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MAGIC = b"ANTARRAY"
MAX_ARRAYS = 8
HEADER = struct.Struct(f"<8sQ{3 * MAX_ARRAYS}Q")
TYPES = [np.dtype(name) for name in ("u1", "<i4", "<u4", "<f4", "<f8")]  # ant_type_t, from 1


def write(file: Path, arrays: Sequence[Array]) -> None:
    """Each array has two dimensions."""
    shapes = [n for array in arrays for n in (TYPES.index(array.dtype) + 1, *array.shape)]
    with file.open("wb") as out:
        out.write(HEADER.pack(MAGIC, len(arrays), *shapes, *[0] * (3 * MAX_ARRAYS - len(shapes))))
        for array in arrays:
            array.tofile(out)


def read(file: Path) -> list[Array]:
    with file.open("rb") as source:
        _, count, *shapes = HEADER.unpack(source.read(HEADER.size))
        return [
            np.fromfile(source, TYPES[kind - 1], rows * columns).reshape(rows, columns)
            for kind, rows, columns in (shapes[3 * i : 3 * i + 3] for i in range(count))
        ]
