"""A gas, as a matrix with a row for each cell: density, momentum (x, y, z), energy, pressure."""

from collections.abc import Sequence
from pathlib import Path

from antler.formats import matrix
from antler.formats.arrays import Array

SUFFIXES = matrix.SUFFIXES
COLUMNS = 6  # the rest are the kernel's own


def write(file: Path, arrays: Sequence[Array]) -> None:
    matrix.write(file, [arrays[0][:, :COLUMNS]])
