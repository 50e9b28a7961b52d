"""A directed graph, from Rodinia's format or Matrix Market: a sparse pattern, then the source."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from antler.formats import market, note, rows, sparse
from antler.formats.arrays import Array
from antler.formats.text import Block, LineError, shown


class _Sections:
    """A file whose lines come in runs of known lengths."""

    def __init__(self, blocks: Iterator[Block]) -> None:
        self.blocks = map(rows.without_comments, blocks)
        self.rest = Block(1, "")
        self.line = 1  # the last that was taken

    def _take(self, count: int) -> Iterator[Block]:
        """So many lines that are not blank, or all that are left."""
        while count:
            block = self.rest
            if taken := [line for line, _ in itertools.islice(block.lines(), count)]:
                count -= len(taken)
                self.line = taken[-1]
                self.rest = block.starting_at(self.line + 1)
                yield Block(block.line, block.text.removesuffix(self.rest.text))
            elif following := next(self.blocks, None):
                self.rest = following
            else:
                return

    def word(self) -> str | None:
        return next((block.text.strip() for block in self._take(1)), None)

    def number(self, what: str, low: int, high: int) -> int:
        word = self.word()
        if word is None:
            raise LineError(self.line, f"the file is cut off here, before {what}")
        if not (word.isdecimal() and len(word) < 20 and low <= int(word) <= high):
            raise LineError(self.line, f"{shown(word)} should be {what}, from {low} to {high}")
        return int(word)

    def pairs(self, count: int, what: str, columns: list[int]) -> Iterator[rows.Rows]:
        """The line before them has announced their count."""
        line, found = self.line, 0
        for part in rows.parse(self._take(count), rows.Layout(2, columns)):
            found += len(part.values)
            yield part
        if found < count:
            cause = f"it announces {count} {what}, but the file is cut off after {found}"
            raise LineError(line, cause)


def _rodinia(file: _Sections) -> tuple[list[Array], int]:
    nodes = file.number("the number of nodes", 1, sparse.MAX_ROWS)
    parts = [
        (part.whole(0, 0, sparse.MAX_ENTRIES), part.whole(1, 0, sparse.MAX_ENTRIES), part.lines())
        for part in file.pairs(nodes, "nodes", [0, 1])
    ]
    firsts, lengths, lines = (np.concatenate(p).astype(np.int64) for p in zip(*parts, strict=True))
    source = file.number("the source", 0, nodes - 1)
    count = file.number("the number of arcs", 0, sparse.MAX_ENTRIES)
    count_line = file.line
    arcs = [part.whole(0, 0, nodes - 1, "a node") for part in file.pairs(count, "arcs", [0])]
    announced = f"the {count} arcs that line {count_line} announces"
    if file.word() is not None:
        raise LineError(file.line, f"there are more than {announced}")
    if (beyond := firsts + lengths > count).any():
        raise LineError(lines[beyond.argmax()], f"this node's arcs go beyond {announced}")

    # Nodes may have their arcs in any order, and share them.
    sparse.check_size(count_line, nodes, total := int(lengths.sum()))
    places = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths) + np.arange(total)
    targets = np.concatenate([np.empty(0, np.uint32), *arcs])[places]
    return sparse.pattern(lengths, targets, nodes), source


def _market(file: Path, blocks: Iterator[Block]) -> tuple[list[Array], int]:
    head = market.header(blocks, pattern_only=True)
    if head.rows != head.columns:
        raise LineError(head.line, f"a graph's matrix is square, not {head.rows} x {head.columns}")
    *pattern, values = sparse.compressed(head)
    if not np.isfinite(values).all():
        note(file, "an infinite or NaN entry is an arc; for no arc, write 0")
    return pattern, 0


def read(file: Path) -> list[Array]:
    is_market, blocks = market.recognise(file)
    arrays, source = _market(file, blocks) if is_market else _rodinia(_Sections(blocks))
    return [*arrays, np.array([[source]], np.uint32)]
