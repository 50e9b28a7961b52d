"""A table as people save it. Its first lines show the delimiter, the decimal mark, the title and
header, and which columns hold numbers; the rest has to agree with them."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from antler.arrays import Array
from antler.formats import cells, market, note, rows
from antler.text import Block, LineError, shown

DELIMITERS = (";", "\t", "|", ",", cells.SPACES)  # the first wins a tie
MOST_COLUMNS = 65_536
SAMPLE_LINES = 200
SAMPLE_SIZE = 20_000  # characters
FEWEST_LINES = 8  # in the sample, however long they are

_WORD = re.compile(r"^[^\d.,+-]|[^\W\d]{2}")
_ID = re.compile(r"|(.*[ _.])?id|index|idx|row|no\.?|nr\.?|#|unnamed: 0", re.IGNORECASE)
_LABEL = re.compile(r"label|class|target|cluster|category|species|name", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|mean|average", re.IGNORECASE)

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
            if len(lines) == SAMPLE_LINES or (len(lines) > FEWEST_LINES and size > SAMPLE_SIZE):
                return lines, used
    return lines, used


def _delimiter(lines: list[str]) -> str:
    """The one that lays bare the most numbers, and then the fewest other cells."""

    def merit(delimiter: str) -> tuple[int, int]:
        found = [cell for line in lines for cell in cells.split(line, delimiter) if cell]
        numbers = sum(bool(cells.NUMBER.fullmatch(cell)) for cell in found)
        return numbers, numbers - len(found)

    return max((d for d in DELIMITERS if d == cells.SPACES or d in "".join(lines)), key=merit)


def _holds_numbers(column: Sequence[str]) -> bool:
    known = [cell for cell in column if cell and not cells.MISSING.fullmatch(cell)]
    return any(column) and 2 * sum(map(cells.is_numeric, known)) >= len(known)


def _is_value(cell: str) -> bool:
    """Or a slip for one, such as 1O."""
    if cell == "-":  # in a row of units
        return False
    return cells.is_numeric(cell) or bool(cells.MISSING.fullmatch(cell)) or not _WORD.search(cell)


def _numbered(count: int) -> list[str]:
    """What pandas calls columns that have no names."""
    return [str(n) for n in range(count)]


class Table:
    def __init__(self, file: Path, blocks: Iterator[Block]) -> None:
        self.file = file
        lines, self._used = _first_lines(blocks)
        self._rest = blocks
        if any(map(market.has_banner, self._used[:1])):
            raise ValueError("it is a Matrix Market file, and the app takes a table")
        self.delimiter = _delimiter([text[:1000] for _, text in lines])
        sample = [(line, cells.split(text, self.delimiter)) for line, text in lines]
        sample = [(line, row) for line, row in sample if any(row)]
        for line, row in sample:
            if len(row) > MOST_COLUMNS:
                raise LineError(line, f"it has {len(row)} columns; the most is {MOST_COLUMNS}")
        self._find_columns([row for _, row in sample])
        headings = self._headings(sample)
        self.sample = sample[len(headings) :]
        if not self.numeric or not self.sample:
            raise ValueError("it has no column of numbers")
        self.names = self._names(headings)

    def _find_columns(self, sample: list[list[str]]) -> None:
        lengths = Counter(len(row) for row in sample if any(map(cells.is_numeric, row)))
        if not lengths:
            where = f" in its first {len(sample)} lines" if len(sample) > FEWEST_LINES else ""
            raise ValueError(f"it holds no numbers{where}")
        length = max(lengths, key=lengths.__getitem__)
        regular = [row for row in sample if len(row) == length]
        self.width = max(map(cells.filled, regular))
        self.padded = length > self.width
        columns = list(zip(*(r for r in regular if any(map(cells.is_numeric, r))), strict=True))
        self.numeric = {c for c in range(self.width) if _holds_numbers(columns[c])}
        self.empty = {c for c in range(self.width) if not any(columns[c])}

    def _is_heading(self, row: list[str]) -> bool:
        """A row with a slip in it is not one: that has to be refused, and not passed over."""
        found = [c for i, c in enumerate(row) if c and (i in self.numeric or i >= self.width)]
        values = sum(map(_is_value, found))
        if cells.filled(row) == self.width:
            return 2 * values < len(found) or row == ["", *_numbered(self.width - 1)]
        if not any(map(cells.is_numeric, row)):
            return not found or values < len(found)
        return 2 * values <= len(found) and not cells.is_numeric(row[0])

    def _headings(self, sample: Sample) -> Sample:
        count = 0
        for index, (_, row) in enumerate(sample):
            if self._is_heading(row):
                count = index + 1
            elif 0 not in self.numeric or not row[0] or _is_value(row[0]):
                break  # and not at 'Year,2024', which is a heading if another follows
        return sample[:count]

    def _names(self, headings: Sample) -> list[str] | None:
        for line, row in headings:
            joined = self.delimiter.join(row[: cells.filled(row)])
            note(self.file, f"line {line} is taken for a heading: {shown(joined)}")
        line, first = self.sample[0]
        if not headings and self.width > 1 and first == _numbered(self.width):
            note(self.file, f"line {line} is read as data; if it numbers the columns, remove it")
        # The first of them: a row of units may follow.
        full = (row for _, row in headings if cells.filled(row) == self.width)
        return next((row for row in full if self._is_heading(row)), None)

    def title(self, column: int) -> str:
        name = f" ({shown(self.names[column])})" if self.names and self.names[column] else ""
        return f"column {column + 1}{name}"

    def leave_out(self, column: int, reason: str) -> None:
        note(self.file, f"{self.title(column)} is left out: {reason}")

    def data_columns(self) -> list[int]:
        """Those with numbers that the header does not call ids or labels. Tells of the others."""
        kept = []
        for column in range(self.width):
            name = self.names[column] if self.names and len(self.numeric) > 1 else None
            if column not in self.numeric:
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
            later = self.delimiter == ";" and re.search(r"\d,\d", self._used[-1].text)
            return "," if later else "."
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
        start = self.sample[0][0]
        used = [block.starting_at(max(start, block.line)) for block in self._used]
        for part in rows.parse(itertools.chain(used, self._rest), layout):
            yield part
        *_, (line, text) = part.block.lines()
        if any(map(_TOTAL.fullmatch, cells.split(text, self.delimiter))):
            raise LineError(line, "it seems to sum up the rows above it; remove it")

    def values(self, columns: list[int]) -> Array:
        return np.concatenate([part.values for part in self.parse(columns)])
