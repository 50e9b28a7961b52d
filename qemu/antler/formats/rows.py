"""Rows of numbers, once their layout is known.

NumPy parses a block at a time. Only a block that it refuses is gone through cell by cell, which
names the fault's line, or copes with a rare spelling.
"""

import dataclasses
import functools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from antler.formats import cells
from antler.formats.arrays import Array
from antler.formats.text import Block, LineError, shown
from antler.plurals import counted

# Not #N/A or #DIV/0!, which a spreadsheet writes for a value.
_COMMENT = re.compile(r"^ *(?:#(?!N/A|[A-Z/0]+[!?])|%|//|```).*|[ \t]# .*", re.MULTILINE)


def without_comments(block: Block) -> Block:
    if any(mark in block.text for mark in ("#", "%", "//", "```")):
        return Block(block.line, _COMMENT.sub("", block.text))
    return block


@dataclasses.dataclass(frozen=True)
class Layout:
    width: int
    columns: list[int]  # those to read
    delimiter: str = cells.SPACES
    mark: str = "."  # decimal
    padded: bool = False  # lines end in delimiters
    finite: bool = True  # NaN and infinity are refused

    def split(self, block: Block) -> Iterator[tuple[int, list[str]]]:
        rows = ((line, cells.split(text, self.delimiter)) for line, text in block.lines())
        return ((line, row) for line, row in rows if any(row))


@dataclasses.dataclass(frozen=True)
class Rows:
    values: Array  # doubles, in the layout's columns
    block: Block
    layout: Layout

    def lines(self) -> Array:
        """Each row's number in the file."""
        text = self.block.text
        if text.count("\n", 0, -1) + 1 == len(self.values):
            return self.block.line + np.arange(len(self.values))
        return np.array([line for line, _ in self.layout.split(self.block)])

    def require(self, good: Array, column: int, complaint: str) -> None:
        """Refuses the first row that is not good, quoting that column of the values."""
        if not good.all():
            line, row = list(self.layout.split(self.block))[good.argmin()]
            raise LineError(line, f"{shown(row[self.layout.columns[column]])} {complaint}")

    def whole(self, column: int, low: int, high: int, what: str = "a whole number") -> Array:
        values = self.values[:, column]
        good = (low <= values) & (values <= high) & (values == np.floor(values))
        self.require(good, column, f"is not {what} from {low} to {high}")
        return values.astype(np.uint32)


def _load(lines: list[str], layout: Layout) -> Array:
    delimiter = None if layout.delimiter == cells.SPACES else layout.delimiter
    load = functools.partial(np.loadtxt, lines, comments=None, delimiter=delimiter, quotechar='"')
    if layout.columns == list(range(layout.width)):
        return load(ndmin=2)
    # Reading a letter of each unwanted cell has NumPy count them all.
    wanted = set(layout.columns)
    fields = [(str(column), "f8" if column in wanted else "U1") for column in range(layout.width)]
    table: Array = load(fields, ndmin=1)
    return np.column_stack([table[str(column)] for column in layout.columns])


def _parse_block(text: str, layout: Layout) -> Array | None:
    if layout.mark == ",":
        if layout.delimiter == ",":
            return None
        text = text.replace(".", "?").replace(",", ".")
    lines = text.split("\n")
    if layout.padded:
        lines = [line.rstrip(layout.delimiter) for line in lines]
    lines = list(filter(str.strip, lines))
    # NumPy would let a quote that is not closed swallow the lines after it.
    if not lines or ('"' in text and any(line.count('"') % 2 for line in lines)):
        return None
    try:
        values = _load(lines, layout)
    except ValueError:
        return None
    in_range = not layout.finite or np.isfinite(values).all()
    return values if values.shape[1] == len(layout.columns) and in_range else None


def _parse_cells(block: Block, layout: Layout) -> Array:
    values = []
    for line, text in block.lines():
        row = cells.split(text, layout.delimiter)
        if not any(row):
            continue
        if len(row) < layout.width or any(row[layout.width :]):
            count = cells.filled(row)
            cause = f"it has {counted(count, 'column')}, not {layout.width}"
            if text.count('"') % 2:
                cause += "; a quote is not closed"
            elif cells.GROUPED.fullmatch(text.strip()):
                cause += "; numbers must have no thousands separators"
            elif count < layout.width and line == block.line + block.text.count("\n"):
                cause += "; is the file cut off?"
            raise LineError(line, cause)
        for column in layout.columns:
            where = f"in column {column + 1}, " * (layout.width > 1)
            values.append(cells.number_on(line, row[column], where, layout.mark, layout.finite))
    return np.array(values).reshape(-1, len(layout.columns))


def parse(blocks: Iterable[Block], layout: Layout) -> Iterator[Rows]:
    for block in map(without_comments, blocks):
        values = _parse_block(block.text, layout)
        if values is None:
            values = _parse_cells(block, layout)
        if len(values):
            yield Rows(values, block, layout)
