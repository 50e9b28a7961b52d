"""Matrix Market files of real matrices, as lists of entries.

`header` reads no further than the sizes, so that a caller can refuse them before `entries`.
scipy.io.mmread is not used: it reads '1,5' and '1D3' as 1, and adds up repeated entries.
"""

import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from antler.errors import suggest
from antler.formats import rows
from antler.formats.arrays import Array
from antler.formats.text import Block, LineError, shown
from antler.formats.text import blocks as blocks_of

MAX_ROWS = 2**32 - 1
MIRROR = {"general": 0, "symmetric": 1, "hermitian": 1, "skew-symmetric": -1}

VALUE_CELLS = {"real": 1, "double": 1, "integer": 1, "pattern": 0, "complex": 2}  # by field


@dataclasses.dataclass(frozen=True)
class Header:
    rows: int
    columns: int
    count: int  # of the entries in the file
    sparse: bool
    value_cells: int
    pattern_only: bool  # the caller asks only where the entries are
    mirror: int  # a(j, i) = mirror x a(i, j), unless it is 0
    line: int  # that of the sizes
    body: Iterator[Block]


class Entries(NamedTuple):
    """In no order, and no place twice. Rows and columns count from 0."""

    rows: Array
    columns: Array
    values: Array


def recognise(file: Path) -> tuple[bool, Iterator[Block]]:
    """Whether the file is meant as Matrix Market, and all its blocks."""
    rest = blocks_of(file)
    first = next(rest, Block(1, ""))
    # Without its banner, a list of entries would pass for a table of three columns.
    meant = "%matrixmarket" in first.text.lower() or ".mtx" in map(str.lower, file.suffixes)
    return meant, itertools.chain([first], rest)


def has_banner(block: Block) -> bool:
    return block.text.lstrip().lstrip("% ").lower().startswith("matrixmarket")


def _banner(block: Block, pattern_only: bool) -> list[str]:
    fields = [field for field in VALUE_CELLS if pattern_only or field != "complex"]
    allowed = (("matrix",), ("coordinate", "array"), fields, MIRROR)
    line, text = next(block.lines(), (1, ""))
    words = text.lower().lstrip("% \t").split()[1:]
    if not has_banner(block) or len(words) != len(allowed):
        raise LineError(line, "it should be like '%%MatrixMarket matrix coordinate real general'")
    for word, choices in zip(words, allowed, strict=True):
        if word not in choices:
            raise LineError(line, f"{shown(word)} is not supported; {suggest(word, choices)}")
    if words[1:3] == ["array", "pattern"]:
        raise LineError(line, "an array cannot be a pattern")
    return words[1:]


def header(blocks: Iterator[Block], pattern_only: bool = False) -> Header:
    first = next(blocks, Block(1, ""))
    storage, field, symmetry = _banner(first, pattern_only)
    for block in itertools.chain([first], blocks):
        if found := next(rows.without_comments(block).lines(), None):
            break
    else:
        raise ValueError("the file is cut off before the matrix's sizes")
    line, text = found
    sparse, mirror = storage == "coordinate", MIRROR[symmetry]
    sizes = [int(word) if word.isdecimal() and len(word) < 20 else -1 for word in text.split()]
    if len(sizes) != 2 + sparse or min(sizes) < 0:
        wanted = "rows, columns and entries" if sparse else "rows and columns"
        raise LineError(line, f"{shown(text)} should be the numbers of {wanted}")
    height, width = sizes[:2]
    if not (0 < height <= MAX_ROWS and 0 < width <= MAX_ROWS):
        raise LineError(line, f"a matrix has from 1 to {MAX_ROWS} rows and columns")
    if mirror and height != width:
        raise LineError(line, f"a {symmetry} matrix cannot be {height} x {width}")
    stored = height * (height + mirror) // 2 if mirror else height * width
    body = itertools.chain([block.starting_at(line + 1)], blocks)
    count = sizes[2] if sparse else stored
    return Header(
        height, width, count, sparse, VALUE_CELLS[field], pattern_only, mirror, line, body
    )


def _parts(head: Header, layout: rows.Layout) -> Iterator[rows.Rows]:
    left = head.count
    for part in rows.parse(head.body, layout):
        if len(part.values) > left:
            cause = f"there are more than the {head.count} entries that line {head.line} announces"
            raise LineError(part.lines()[left], cause)
        left -= len(part.values)
        yield part
    if left:
        cause = f"it announces {head.count} entries, but the file is cut off after"
        raise LineError(head.line, f"{cause} {head.count - left}")


def _array(head: Header) -> Entries:
    width = head.value_cells
    layout = rows.Layout(width, list(range(width)), finite=not head.pattern_only)
    found = np.concatenate([np.empty((0, width)), *(part.values for part in _parts(head, layout))])
    values = found[:, 0] if width == 1 else np.abs(found).max(axis=1)
    i: Array
    j: Array
    if head.mirror:  # the lower triangle by columns is the upper one by rows
        j, i = np.triu_indices(head.rows, head.mirror < 0)
    else:
        j, i = np.indices((head.columns, head.rows), np.uint32).reshape(2, -1)
    return Entries(i.astype(np.uint32, copy=False), j.astype(np.uint32, copy=False), values)


def _refuse_repeats(head: Header, i: Array, j: Array, lines: Array) -> None:
    """Some programs add them up, and others keep the last."""
    high, low = (np.maximum(i, j), np.minimum(i, j)) if head.mirror else (i, j)
    places = high.astype(np.uint64) << np.uint64(32) | low
    ordered = np.sort(places)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeated):
        first, again = np.flatnonzero(places == repeated[0])[:2]
        place = f"row {i[again] + 1}, column {j[again] + 1}"
        raise LineError(lines[again], f"line {lines[first]} has already given {place}")


def _coordinates(head: Header) -> Entries:
    none = np.empty(0, np.uint32)
    parts: list[tuple[Array, ...]] = [(none, none, np.empty(0), none)]
    has_values = head.value_cells and not head.pattern_only
    for part in _parts(
        head, rows.Layout(2 + head.value_cells, [0, 1, 2] if has_values else [0, 1])
    ):
        i = part.whole(0, 1, head.rows, "a row") - 1
        j = part.whole(1, 1, head.columns, "a column") - 1
        values = part.values[:, 2].copy() if has_values else np.ones(len(i))
        if head.mirror < 0 and not head.pattern_only:
            part.require((i != j) | (values == 0), -1, "is on a skew-symmetric matrix's diagonal")
        parts.append((i, j, values, part.lines().astype(np.uint32)))
    i, j, values, lines = map(np.concatenate, zip(*parts, strict=True))
    parts.clear()
    _refuse_repeats(head, i, j, lines)
    return Entries(i, j, values)


def entries(head: Header) -> Entries:
    """Those that symmetry implies too."""
    i, j, values = found = _coordinates(head) if head.sparse else _array(head)
    if not head.mirror:
        return found
    off = i != j
    return Entries(
        np.append(i, j[off]), np.append(j, i[off]), np.append(values, head.mirror * values[off])
    )
