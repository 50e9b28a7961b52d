"""A table as people save it. Its first lines show the delimiter, the decimal mark, the title and
header, and which columns hold numbers; the rest has to agree with them."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from antler.arrays import Array
from antler.formats import cells, note, rows
from antler.text import Block, LineError, shown

DELIMITERS = (";", "\t", "|", ",", cells.SPACES)  # the first wins a tie
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 20_000

_WORD = re.compile(r"^[^\d.,+-]|[^\W\d]{2}")
_ID = re.compile(r"|(.*[ _.])?id|index|idx|row|no\.?|nr\.?|#|unnamed: 0", re.IGNORECASE)
_LABEL = re.compile(r"label|class|target|cluster|category|species|name", re.IGNORECASE)

Sample = list[tuple[int, list[str]]]


def _first_lines(blocks: Iterator[Block]) -> tuple[list[tuple[int, str]], list[Block]]:
    """Some lines, and the blocks that they came from."""
    lines: list[tuple[int, str]] = []
    used = []
    size = 0
    for block in blocks:
        used.append(block)
        for line in rows.without_comments(block).lines():
            lines.append(line)
            size += len(line[1])
            if len(lines) == SAMPLE_LINES or (len(lines) > 8 and size > SAMPLE_CHARACTERS):
                return lines, used
    return lines, used


def _delimiter(lines: list[str]) -> str:
    """The one that lays bare the most numbers, and then the fewest other cells."""

    def merit(delimiter: str) -> tuple[int, int]:
        found = [cell for line in lines for cell in cells.split(line, delimiter) if cell]
        numbers = sum(bool(cells.NUMBER.fullmatch(cell)) for cell in found)
        return numbers, numbers - len(found)

    return max((d for d in DELIMITERS if d == cells.SPACES or d in "".join(lines)), key=merit)


def _holds_numbers(column: list[str]) -> bool:
    known = [cell for cell in column if cell and not cells.MISSING.fullmatch(cell)]
    return any(column) and 2 * sum(map(cells.is_numeric, known)) >= len(known)


def _is_heading(row: list[str], numeric: list[int], width: int) -> bool:
    """A row with a slip in it is not one: that has to be refused, and not passed over."""
    found = [c for i, c in enumerate(row) if c and (i in numeric or i >= width)]
    values = sum(
        cells.is_numeric(c) or bool(cells.MISSING.fullmatch(c)) or not _WORD.search(c)
        for c in found
    )
    if cells.filled(row) == width:
        if not row[0] and 0 in numeric and found == [str(n) for n in range(width - 1)]:
            return True  # as pandas writes columns that have no names
        return 2 * values < len(found)
    return not any(map(cells.is_numeric, row)) or (2 * values <= len(found) and not _starts(row))


def _starts(row: list[str]) -> bool:
    return cells.is_numeric(row[0])


class Table:
    def __init__(self, file: Path, blocks: Iterator[Block]) -> None:
        self.file = file
        lines, used = _first_lines(blocks)
        self.delimiter = _delimiter([text[:1000] for _, text in lines])
        sample = [(line, cells.split(text, self.delimiter)) for line, text in lines]
        sample = [(line, row) for line, row in sample if any(row)]
        body = [row for _, row in sample if any(map(cells.is_numeric, row))]
        if not body:
            raise ValueError("it holds no numbers" + (", at least near its start" * bool(lines)))
        widths = Counter(map(cells.filled, body))
        self.width = max(widths, key=widths.__getitem__)
        body = [row for row in body if cells.filled(row) == self.width]
        self.padded = len(body[0]) > self.width
        self.numeric = [c for c in range(self.width) if _holds_numbers([row[c] for row in body])]
        self.empty = [c for c in range(self.width) if not any(row[c] for row in body)]
        headings = list(
            itertools.takewhile(lambda x: _is_heading(x[1], self.numeric, self.width), sample)
        )
        self.sample = sample[len(headings) :]
        if not self.numeric or not self.sample:
            raise ValueError("it has no column of numbers")
        self.line = self.sample[0][0]
        self.names = self._names(headings)
        used = [block.starting_at(max(self.line, block.line)) for block in used]
        self.blocks = itertools.chain(used, blocks)

    def _names(self, headings: Sample) -> list[str] | None:
        names = None
        for line, row in headings:
            if cells.filled(row) == self.width:
                names = row
            joined = self.delimiter.join(row[: cells.filled(row)])
            note(self.file, f"line {line} is taken for a heading: {shown(joined)}")
        return names

    def title(self, column: int) -> str:
        name = f" ({shown(self.names[column])})" if self.names and self.names[column] else ""
        return f"column {column + 1}{name}"

    def leave_out(self, column: int, reason: str) -> None:
        note(self.file, f"{self.title(column)} is left out: {reason}")

    def data_columns(self) -> list[int]:
        """Those with numbers that the header does not call ids or labels. Tells of the others."""
        kept, numeric = [], set(self.numeric)
        for column in range(self.width):
            name = self.names[column] if self.names and len(numeric) > 1 else None
            if column not in numeric:
                self.leave_out(column, "it is empty" if column in self.empty else "it holds text")
            elif name is not None and _ID.fullmatch(name) and (name or not column):
                self.leave_out(column, "by its header, it holds ids")
            elif name and _LABEL.fullmatch(name):
                self.leave_out(column, "by its header, it holds labels")
            else:
                kept.append(column)
        if not kept:
            raise ValueError("it has no column of numbers but ids and labels")
        return kept

    def _decimal_mark(self, columns: list[int]) -> str:
        found = [(n, row[c]) for n, row in self.sample for c in columns if c < len(row)]
        marked = [(n, c) for n, c in found if cells.NUMBER.fullmatch(c) and re.search("[.,]", c)]
        for _, cell in marked:
            if not cells.AMBIGUOUS.fullmatch(cell):
                return "," if "," in cell else "."
        if not marked:
            return "."
        line, cell = marked[0]
        if self.delimiter == ";":
            note(self.file, f"line {line}: {shown(cell)} is read as a decimal, not as thousands")
            return "," if "," in cell else "."
        if "," in cell:
            raise LineError(
                line, f"{shown(cell)} is ambiguous: write decimals with '.', and no separators"
            )
        return "."

    def parse(self, columns: list[int]) -> Iterator[rows.Rows]:
        mark = self._decimal_mark(columns)
        layout = rows.Layout(self.width, columns, self.delimiter, mark, self.padded)
        return rows.parse(self.blocks, layout)

    def values(self, columns: list[int]) -> Array:
        return np.concatenate([part.values for part in self.parse(columns)])
