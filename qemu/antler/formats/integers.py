"""Unsigned 32-bit integers, one a line: an array of one column."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from antler import text
from antler.arrays import Array
from antler.formats import cells
from antler.formats.rows import Rows
from antler.formats.table import Table

MOST = 2**32 - 1
AT_A_TIME = 1 << 16


def _whole(rows: Rows) -> Array:
    layout, block = rows.layout, rows.block
    if layout.mark in block.text and cells.AMBIGUOUS.search(block.text):  # is 1.000 one?
        found = [row[layout.columns[0]] for _, row in layout.split(block)]
        clear = np.array([not cells.AMBIGUOUS.fullmatch(cell) for cell in found])
        rows.require(clear, 0, "is ambiguous: write it without decimals or thousands separators")
    return rows.whole(0, 0, MOST)


def read(file: Path) -> list[Array]:
    table = Table(file, text.blocks(file))
    columns = table.data_columns()
    if len(columns) > 1:
        line = next(line for line, row in table.sample if len(row) >= table.width)
        raise text.LineError(
            line, f"it has {len(columns)} numbers; write one a line, without thousands separators"
        )
    return [np.concatenate([_whole(rows) for rows in table.parse(columns)]).reshape(-1, 1)]


def write(file: Path, arrays: Sequence[Array]) -> None:
    values = arrays[0].ravel()
    with file.open("w") as out:
        for start in range(0, len(values), AT_A_TIME):
            out.write("\n".join(map(str, values[start : start + AT_A_TIME].tolist())) + "\n")
