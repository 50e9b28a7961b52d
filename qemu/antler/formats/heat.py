"""A chip's temperatures and powers, a file of each: two arrays of doubles, of one shape.

Rodinia's files have a number a line, and become arrays of one column.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import numpy as np

from antler.formats import headers, matrix, naming, note, text
from antler.formats.arrays import Array
from antler.formats.table import TABLE_OPTIONS, TO_KEEP, Table, TableOptions

OPTIONS = TABLE_OPTIONS
FILES = ("the temperatures", "the powers")
PICTURES = (".png", ".ppm", ".pgm", ".jpg", ".jpeg")
SUFFIXES = (".out", *matrix.SUFFIXES, *PICTURES)
LARGEST = 1e100  # so that nothing overflows


def _cells(file: Path, options: TableOptions) -> tuple[Array, int]:
    """They come with their last line."""
    with naming(file):
        table = Table(file, text.blocks(file), **options)
        parts = []
        for part in table.parse(columns := table.data_columns()):
            sizes = np.abs(part.values)
            column = int(sizes.max(axis=0).argmax())
            part.require(sizes[:, column] <= LARGEST, column, f"is not within {LARGEST:g} of 0")
            parts.append(part.values)
    cells = np.concatenate(parts)
    if len(columns) > 1 and not table.chosen and headers.counts(cells[:, 0]):
        if len(columns) == 2 and cells[0, 0] == 0:
            table.leave_out(columns[0], "it counts the cells" + TO_KEEP)
            cells = cells[:, 1:].copy()
        else:
            table.doubt(columns[0], columns, "it counts the rows")
    return cells, int(part.lines()[-1])


def read(temperatures: Path, powers: Path, **options: Unpack[TableOptions]) -> list[Array]:
    files = (temperatures, powers)
    grids, ends = zip(*(_cells(file, options) for file in files), strict=True)
    shorter = int(grids[1].size < grids[0].size)
    if grids[0].size != grids[1].size:
        with naming(files[shorter]):
            raise text.LineError(
                ends[shorter],
                f"it ends after {grids[shorter].size} numbers, and {files[1 - shorter]} has "
                f"{grids[1 - shorter].size}; is it cut off?",
            )
    tables = {grid.shape for grid in grids if grid.shape[1] > 1}
    if len(tables) > 1:
        shapes = (" x ".join(map(str, grid.shape)) for grid in grids)
        raise ValueError(f"it is a table of {next(shapes)}, and {powers} one of {next(shapes)}")
    if grids[0].mean() < grids[1].mean():
        note(temperatures, "it is read as the temperatures, though its numbers are the smaller")
    shape = tables.pop() if tables else (-1, 1)
    return [grid.reshape(shape) for grid in grids]


def _picture(file: Path, grid: Array) -> None:
    from PIL import Image, ImageOps  # only pictures need it

    grey = Image.fromarray(np.rint((grid - grid.min()) / (np.ptp(grid) or 1) * 255).astype("u1"))
    if file.suffix.lower() != ".pgm":
        grey = ImageOps.colorize(grey, black="navy", mid="red", white="yellow")
    grey.save(file)


def write(file: Path, arrays: Sequence[Array]) -> None:
    grid, suffix = arrays[0], file.suffix.lower()
    if suffix in PICTURES:
        _picture(file, grid)
    elif suffix == ".out":
        with file.open("w") as out:
            out.writelines(f"{i}\t{value!r}\n" for i, value in enumerate(grid.ravel().tolist()))
    else:
        matrix.write(file, arrays)
