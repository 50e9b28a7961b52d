"""Rodinia's square matrix, n and then the rows, or any other `matrix`: one array of doubles."""

import itertools
import re
from pathlib import Path
from typing import Unpack

import numpy as np

from antler.formats import market, matrix, rows, text
from antler.formats.arrays import Array
from antler.formats.table import TABLE_OPTIONS, Table, TableOptions

OPTIONS = TABLE_OPTIONS
_ORDER = re.compile(r'\s*"?\+?(\d{1,9})"?[\s,;|]*')


def _rows(table: Table, n: int, order_line: int) -> Array:
    columns = table.data_columns()
    if len(columns) != n:
        raise text.LineError(
            table.sample[0][0],
            f"it has {len(columns)} numbers, and line {order_line} gives n = {n}",
        )
    parts = []
    left = n
    for part in table.parse(columns):
        if len(part.values) > left:
            raise text.LineError(part.lines()[left], f"it comes after all {n} rows")
        parts.append(part.values)
        left -= len(part.values)
    if left:
        raise text.LineError(
            part.lines()[-1], f"the file ends after {n - left} of {n} rows; is it cut off?"
        )
    return np.concatenate(parts)


def read(file: Path, **options: Unpack[TableOptions]) -> list[Array]:
    is_market, rest = market.recognise(file)
    first = next(rest)
    lines = rows.without_comments(first).lines()
    line, start = next(lines, (1, ""))
    if is_market or not (order := _ORDER.fullmatch(start)):
        return [matrix.parse(file, is_market, itertools.chain([first], rest), options)]
    if not next(lines, None) and len(first.text) < text.BLOCK:
        raise text.LineError(line, f"no rows follow n = {order[1]}; is the file cut off?")
    blocks = itertools.chain([first.starting_at(line + 1)], rest)
    return [_rows(Table(file, blocks, **options), int(order[1]), line)]
