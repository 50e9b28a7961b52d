"""A table as people save it. Its first lines show the delimiter, the decimal mark, the title and
header, and which columns hold numbers; the rest has to agree with them."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict

import numpy as np

from antler.formats import cells, headers, market, note, rows
from antler.formats.arrays import Array
from antler.formats.text import Block, LineError, shown

DELIMITERS = (";", "\t", "|", ",", cells.SPACES)  # the first wins a tie
MAX_COLUMNS = 65_536
SAMPLE_LINES = 200
SAMPLE_SIZE = 20_000  # characters
MIN_LINES = 8  # in the sample, however long they are
TO_KEEP = "; to keep it, list it in INPUT_COLUMNS"

_ID = re.compile(r"|(.*[ _.])?id|index|idx|row|no\.?|nr\.?|#|unnamed: 0", re.IGNORECASE)
_LABEL = re.compile(r"label|class|target|cluster|category|species|name", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|mean|average", re.IGNORECASE)

Sample = list[tuple[int, list[str]]]


class TableOptions(TypedDict, total=False):
    header: int  # how many rows lie above the data
    columns: Sequence[str]  # such as "2", "4-6" and "9-", from 1


TABLE_OPTIONS = tuple(TableOptions.__annotations__)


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
            if len(lines) == SAMPLE_LINES or (len(lines) > MIN_LINES and size > SAMPLE_SIZE):
                return lines, used
    return lines, used


def _delimiter(lines: list[str]) -> str:
    """The one that yields the most numbers, and then the fewest other cells."""

    def score(delimiter: str) -> tuple[int, int]:
        found = [cell for line in lines for cell in cells.split(line, delimiter) if cell]
        numbers = sum(bool(cells.NUMBER.fullmatch(cell)) for cell in found)
        return numbers, numbers - len(found)

    return max((d for d in DELIMITERS if d == cells.SPACES or d in "".join(lines)), key=score)


def _holds_numbers(column: Sequence[str]) -> bool:
    known = [cell for cell in column if cell and not cells.MISSING.fullmatch(cell)]
    return any(column) and 2 * sum(map(cells.is_numeric, known)) >= len(known)


def _spans(columns: list[int]) -> str:
    """As INPUT_COLUMNS takes them."""
    runs = itertools.groupby(enumerate(columns), lambda pair: pair[1] - pair[0])
    numbers = ([column + 1 for _, column in run] for _, run in runs)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in numbers)


class Table:
    def __init__(
        self,
        file: Path,
        blocks: Iterator[Block],
        header: int | None = None,
        columns: Sequence[str] = (),
    ) -> None:
        self.file = file
        lines, self._used = _first_lines(blocks)
        self._rest = blocks
        if any(map(market.has_banner, self._used[:1])):
            raise ValueError("it is a Matrix Market file, and the app takes a table")
        self.delimiter = _delimiter([text[:1000] for _, text in lines])
        sample = [(line, cells.split(text, self.delimiter)) for line, text in lines]
        sample = [(line, row) for line, row in sample if any(row)]
        for line, row in sample:
            if len(row) > MAX_COLUMNS:
                raise LineError(line, f"it has {len(row)} columns; the limit is {MAX_COLUMNS}")
        self._find_columns([row for _, row in sample[header:]])
        count = self._count_headings(sample) if header is None else header
        if not self.numeric or count >= len(sample):
            raise ValueError("it has no column of numbers")
        for line, row in sample[:count]:
            self._note_heading(line, row)
        if header is None:
            count += self._has_numeric_header(sample, count, dict(lines))
        self._may_start_with_count = header is None and not count
        self.sample = sample[count:]
        self.names = self._names([row for _, row in sample[:count]])
        self.chosen = list(dict.fromkeys(c for span in columns for c in self._expand(span)))

    def _find_columns(self, sample: list[list[str]]) -> None:
        lengths = Counter(len(row) for row in sample if any(map(cells.is_numeric, row)))
        if not lengths:
            where = f" in its first {len(sample)} lines" if len(sample) > MIN_LINES else ""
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
        values = sum(map(headers.is_value, found))
        if cells.filled(row) == self.width:
            numbered = row == ["", *headers.numbered(self.width - 1)]
            return 2 * values < len(found) or numbered or headers.are_codes(found)
        if not any(map(cells.is_numeric, row)):
            return not found or values < len(found)
        return 2 * values <= len(found) and not cells.is_numeric(row[0])

    def _count_headings(self, sample: Sample) -> int:
        count = 0
        for index, (_, row) in enumerate(sample):
            if self._is_heading(row):
                count = index + 1
            elif 0 not in self.numeric or not row[0] or headers.is_value(row[0]):
                break  # and not at 'Year,2024', which is a heading if another follows
        return count

    def _note_heading(self, line: int, row: list[str], advice: str = "") -> None:
        joined = self.delimiter.join(row[: cells.filled(row)])
        note(self.file, f"line {line} is taken for a heading: {shown(joined)}{advice}")

    def _has_numeric_header(self, sample: Sample, above: int, lines: dict[int, str]) -> bool:
        """Whether the row below the `above` headings is one more. Tells the user of any doubt."""
        regular = [
            (n, row) for n, row in sample[above:] if cells.filled(row) <= self.width <= len(row)
        ]
        if not regular or regular[0] != sample[above]:
            return False
        line, first = regular[0]
        quoted = [any(f'"{r[c]}"' in lines[n] for c in self.numeric) for n, r in regular[:2]]
        verdict = headers.judge(
            [[row[c] for c in sorted(self.numeric)] for _, row in regular], quoted == [True, False]
        )
        is_named = any(cells.filled(row) == self.width for _, row in sample[:above])
        if verdict == "header" and not is_named:
            self._note_heading(line, first, f"; if it is data, give INPUT_HEADER={above}")
            return True
        if verdict == "header" or (verdict == "unsure" and not is_named):
            advice = f"if it is a header, give INPUT_HEADER={above + 1}"
            note(self.file, f"line {line} is read as data; {advice}")
        return False

    def _names(self, headings: list[list[str]]) -> list[str] | None:
        # The first in words, for a row of units may follow. Failing that, the last, in numbers.
        candidates = [*filter(self._is_heading, headings), *headings[-1:]]
        return next((row for row in candidates if cells.filled(row) == self.width), None)

    def _expand(self, span: str) -> range:
        first, dash, last = span.partition("-")
        end = int(last) if last else self.width if dash else int(first)
        if max(int(first), end) > self.width:
            raise ValueError(f"INPUT_COLUMNS has {span}, and the last column is {self.width}")
        for column in sorted(set(columns := range(int(first) - 1, end)) - self.numeric):
            raise ValueError(f"INPUT_COLUMNS has {self.title(column)}, which holds no numbers")
        return columns

    def title(self, column: int) -> str:
        name = f" ({shown(self.names[column])})" if self.names and self.names[column] else ""
        return f"column {column + 1}{name}"

    def leave_out(self, column: int, reason: str) -> None:
        note(self.file, f"{self.title(column)} is left out: {reason}")

    def doubt(self, column: int, columns: list[int], reason: str) -> None:
        """Tells how to leave out one of the columns that are read."""
        if not self.chosen:
            advice = (
                f"to leave it out, give INPUT_COLUMNS={_spans([c for c in columns if c != column])}"
            )
            note(self.file, f"{self.title(column)} is read as data, though {reason}; {advice}")

    def data_columns(self) -> list[int]:
        """The user's choice, or those with numbers that the header does not call ids or labels."""
        if self.chosen:
            return self.chosen
        kept = []
        for column in range(self.width):
            name = self.names[column] if self.names and len(self.numeric) > 1 else None
            if column not in self.numeric:
                self.leave_out(column, "it is empty" if column in self.empty else "it holds text")
            elif name is not None and _ID.fullmatch(name) and (name or not column):
                self.leave_out(column, "by its header, it holds ids" + TO_KEEP)
            elif name and _LABEL.fullmatch(name):
                self.leave_out(column, "by its header, it holds labels" + TO_KEEP)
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
        start, first = self.sample[0]
        used = [block.starting_at(max(start, block.line)) for block in self._used]
        count = 0
        for part in rows.parse(itertools.chain(used, self._rest), layout):
            count += len(part.values)
            yield part
        is_size = first in ([str(count - 1)], [str(count - 1), "2"])
        if is_size and self._may_start_with_count and count > headers.MIN_ROWS:
            advice = "if it counts the rows below, give INPUT_HEADER=1"
            note(self.file, f"line {start} is read as data; {advice}")
        *_, (line, text) = part.block.lines()
        if any(map(_TOTAL.fullmatch, cells.split(text, self.delimiter))):
            raise LineError(line, "it seems to sum up the rows above it; remove it")

    def values(self, columns: list[int]) -> Array:
        return np.concatenate([part.values for part in self.parse(columns)])
