"""Values on a grid in space: its rows along x, then its origin and its numbers of points."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from antler.formats.arrays import Array
from antler.formats.pqr import SPACING

SUFFIXES = (".dx", ".npy")


def _opendx(file: Path, grid: Array, origin: Array) -> None:
    counts = " ".join(map(str, grid.shape))
    with file.open("w") as out:
        out.write(f"object 1 class gridpositions counts {counts}\n")
        np.savetxt(out, [origin], "origin %.15g %.15g %.15g")
        np.savetxt(out, SPACING * np.eye(3), "delta %g %g %g")
        out.write(f"object 2 class gridconnections counts {counts}\n")
        out.write(f"object 3 class array type double rank 0 items {grid.size} data follows\n")
        triples, rest = np.split(grid.ravel(), [grid.size // 3 * 3])
        np.savetxt(out, triples.reshape(-1, 3), "%.10e")
        if rest.size:
            np.savetxt(out, [rest], "%.10e")
        out.write('attribute "dep" string "positions"\n')
        out.write('object "potential" class field\n')
        for number, part in enumerate(("positions", "connections", "data"), 1):
            out.write(f'component "{part}" value {number}\n')


def write(file: Path, arrays: Sequence[Array]) -> None:
    rows, (origin, points) = arrays
    grid = rows.reshape(points[::-1].astype(int)).T
    if file.suffix.lower() == ".dx":
        _opendx(file, grid, origin)
    else:
        with file.open("wb") as out:
            np.save(out, grid)
