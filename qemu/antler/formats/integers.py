"""Unsigned 32-bit integers, one a line: an array of one column."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import numpy as np

from antler.formats import cells, text
from antler.formats.arrays import Array
from antler.formats.rows import Rows
from antler.formats.table import TABLE_OPTIONS, Table, TableOptions

OPTIONS = TABLE_OPTIONS
MAX_VALUE = 2**32 - 1
CHUNK = 1 << 16


def _whole(rows: Rows) -> Array:
    layout, block = rows.layout, rows.block
    if layout.mark in block.text and cells.AMBIGUOUS.search(block.text):  # is 1.000 one?
        found = [row[layout.columns[0]] for _, row in layout.split(block)]
        clear = np.array([not cells.AMBIGUOUS.fullmatch(cell) for cell in found])
        rows.require(clear, 0, "is ambiguous: write it without decimals or thousands separators")
    return rows.whole(0, 0, MAX_VALUE)


def read(file: Path, **options: Unpack[TableOptions]) -> list[Array]:
    table = Table(file, text.blocks(file), **options)
    columns = table.data_columns()
    if len(columns) > 1:
        line = next(line for line, row in table.sample if len(row) >= table.width)
        advice = "write one a line, without thousands separators, or give INPUT_COLUMNS"
        raise text.LineError(line, f"it has {len(columns)} numbers; {advice}")
    return [np.concatenate([_whole(rows) for rows in table.parse(columns)]).reshape(-1, 1)]


def write(file: Path, arrays: Sequence[Array]) -> None:
    values = arrays[0].ravel()
    with file.open("w") as out:
        for start in range(0, len(values), CHUNK):
            out.write("\n".join(map(str, values[start : start + CHUNK].tolist())) + "\n")
