"""A grid in three dimensions, in NumPy's .npy.

It is an array of singles with the rows of all planes, and an empty one with a row for each plane.
"""

from collections.abc import Sequence
from pathlib import Path
from tokenize import TokenError

import numpy as np

from antler.formats.arrays import Array

SUFFIXES = (".npy",)
LARGEST = 1e30  # so that no sum overflows


def read(file: Path) -> list[Array]:
    try:
        grid: Array = np.lib.format.open_memmap(file, "r")
    except (ValueError, OverflowError, SyntaxError, TokenError) as error:
        raise ValueError(f"it is not a whole .npy file, as numpy.save writes: {error}") from None
    if grid.ndim != 3 or not grid.size:
        raise ValueError(f"its shape is {grid.shape}, and must be (depth, height, width), none 0")
    if grid.dtype.kind not in "biuf":
        raise ValueError(f"it holds {grid.dtype}, and must hold real numbers")
    with np.errstate(over="ignore"):
        cells = grid.astype(np.float32, order="C")
    good = np.abs(cells) <= np.float32(LARGEST)
    if not good.all():
        place = tuple(map(int, np.unravel_index(good.argmin(), grid.shape)))
        raise ValueError(f"cell {place} is {grid[place]}, and must be within {LARGEST:g} of 0")
    return [cells.reshape(-1, grid.shape[2]), np.empty((len(grid), 0), np.uint8)]


def write(file: Path, arrays: Sequence[Array]) -> None:
    cells, planes = arrays
    with file.open("wb") as out:
        np.save(out, cells.reshape(len(planes), -1, cells.shape[1]))
