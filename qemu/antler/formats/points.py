"""Points, one a line: an array of doubles, with a column for each dimension."""

from pathlib import Path
from typing import Unpack

import numpy as np

from antler.formats import headers, note, text
from antler.formats.arrays import Array
from antler.formats.table import TABLE_OPTIONS, TO_KEEP, Table, TableOptions

OPTIONS = TABLE_OPTIONS


def read(file: Path, **options: Unpack[TableOptions]) -> list[Array]:
    table = Table(file, text.blocks(file), **options)
    columns = table.data_columns()
    points = table.values(columns)
    if table.names:
        note(file, "the coordinates are " + ", ".join(text.shown(table.names[c]) for c in columns))
    if table.chosen or len(columns) == 1 or len(points) < headers.MIN_ROWS:
        return [points]
    if not table.names and points[0, 0] in (0, 1) and headers.counts(points[:, 0]):
        table.leave_out(columns.pop(0), "it counts the rows" + TO_KEEP)
        points = np.ascontiguousarray(points[:, 1:])
    is_whole = (points == np.floor(points)).all(axis=0)
    for end in (0, -1) if len(columns) > 1 else ():
        if headers.counts(points[:, end]):
            table.doubt(columns[end], columns, "it counts the rows")
        elif not table.names and is_whole[end] and not is_whole.all():
            table.doubt(columns[end], columns, "its whole numbers may be ids or labels")
    return [points]
