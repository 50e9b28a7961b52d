"""Rodinia's mesh: the number of cells, then each one's volume and four of (neighbour, normal).

Lines may break anywhere. The array has a row of words for each cell, laid out as
apps/rodinia/cfd/cfd.h has it.
"""

import contextlib
from pathlib import Path

import numpy as np

from antler.formats import cells, rows, text
from antler.formats.arrays import Array
from antler.formats.text import LineError

MAX_CELLS = 1 << 24
WORDS = 17
NEIGHBOURS = slice(1, None, 4)
WALL, FAR = -1, -2
LARGEST, SMALLEST = 1e15, 1e-30  # so that single precision has room


def _numbers(block: text.Block) -> tuple[Array, Array]:
    """They, and the line of each."""
    counts = [len(line.split()) for line in block.text.split("\n")]
    lines = np.repeat(np.arange(len(counts), dtype=np.uint32) + block.line, counts)
    words = block.text.split()
    with contextlib.suppress(ValueError):
        values = np.array(words, float)
        if np.isfinite(values).all() and "_" not in block.text:
            return values, lines
    return np.array(list(map(cells.number_on, lines.tolist(), words))), lines


def _require(good: Array, values: Array, lines: Array, what: str) -> None:
    if not good.all():
        first = good.argmin()
        raise LineError(lines.flat[first], f"{values.flat[first]:.10g} should be {what}")


def _is_whole(values: Array, low: float, high: float) -> Array:
    return np.asarray((values == np.floor(values)) & (low <= values) & (values <= high))


def read(file: Path) -> list[Array]:
    parts = [_numbers(rows.without_comments(block)) for block in text.blocks(file)]
    values, lines = (np.concatenate(part) for part in zip(*parts, strict=True))
    if not len(values):
        raise ValueError("the file has no numbers")
    is_count = _is_whole(values[:1], 1, MAX_CELLS)
    _require(is_count, values, lines, f"the number of cells, from 1 to {MAX_CELLS}")
    count = int(values[0])
    size = 1 + count * WORDS
    announced = f"the {count} cells that line {lines[0]} announces"
    if len(values) < size:
        cell = (len(values) - 1) // WORDS + 1
        raise LineError(lines[-1], f"the file is cut off here, in cell {cell} of {announced}")
    if len(values) > size:
        raise LineError(lines[size], f"there are more than {announced}")

    values, lines = values[1:].reshape(count, WORDS), lines[1:].reshape(count, WORDS)
    neighbours = values[:, NEIGHBOURS]
    is_neighbour = _is_whole(neighbours, -LARGEST, count)
    _require(is_neighbour, neighbours, lines[:, NEIGHBOURS], f"a neighbour, up to {count}")
    _require(values[:, 0] >= SMALLEST, values[:, 0], lines[:, 0], f"a volume, from {SMALLEST:g}")
    _require(np.abs(values) <= LARGEST, values, lines, f"within {LARGEST:g} of 0")
    words = values.astype(np.float32).view(np.int32)
    words[:, NEIGHBOURS] = np.where(neighbours < 0, FAR, neighbours + WALL)
    return [words.view(np.uint32)]
