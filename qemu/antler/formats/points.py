"""Points, one a line: an array of doubles, with a column for each dimension."""

from pathlib import Path

import numpy as np

from antler import text
from antler.arrays import Array
from antler.formats import note
from antler.formats.table import Table

FEWEST_TO_JUDGE = 3


def _counts_rows(values: Array) -> bool:
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_whole(values: Array) -> bool:
    return bool((values == np.floor(values)).all())


def read(file: Path) -> list[Array]:
    table = Table(file, text.blocks(file))
    columns = table.data_columns()
    points = table.values(columns)
    if table.names:
        note(file, "the coordinates are " + ", ".join(text.shown(table.names[c]) for c in columns))
    if len(columns) == 1 or len(points) < FEWEST_TO_JUDGE:
        return [points]
    if not table.names and _counts_rows(points[:, 0]):
        table.leave_out(columns.pop(0), "it counts the rows; to keep it, add a header")
        points = np.ascontiguousarray(points[:, 1:])
    for end, name in ((0, "id"), (-1, "label")):
        values = points[:, end]
        stands_out = not table.names and _is_whole(values) and not _is_whole(points)
        if stands_out or (len(columns) > 1 and _counts_rows(values)):
            note(
                file,
                f"{table.title(columns[end])} is read as a coordinate; "
                f"to leave it out, call it '{name}' in a header",
            )
    return [points]
