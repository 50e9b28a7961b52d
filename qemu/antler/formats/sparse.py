"""A sparse matrix from Matrix Market, by compressed rows: the pattern, then the values.

apps/helpers/sparse.h is the other end.
"""

from pathlib import Path

import numpy as np

from antler import host
from antler.formats import market, text
from antler.formats.arrays import Array

MAX_ROWS = 1 << 28
MAX_ENTRIES = 2**31 - 1
ROW_BYTES, ENTRY_BYTES = 24, 64  # about what reading takes


def check_size(line: int, rows: int, entries: int) -> None:
    """Before anything of that size is allocated. `rows` stands for columns too."""
    if rows > MAX_ROWS or entries > MAX_ENTRIES:
        limits = f"{MAX_ROWS} rows, columns or nodes, and {MAX_ENTRIES} entries or arcs"
        raise text.LineError(line, f"that is too large: the limits are {limits}")
    if (size := rows * ROW_BYTES + entries * ENTRY_BYTES) > host.memory():
        cause = f"that takes {size >> 20} MiB, and this machine has {host.memory() >> 20} MiB"
        raise text.LineError(line, cause)


def pattern(lengths: Array, indices: Array, columns: int) -> list[Array]:
    """Where each row starts, each entry's column, and an empty array of the matrix's width."""
    starts = np.append(0, np.cumsum(lengths))
    lists = [array.astype(np.uint32, copy=False).reshape(-1, 1) for array in (starts, indices)]
    return [*lists, np.empty((0, columns), np.uint8)]


def compressed(head: market.Header) -> list[Array]:
    """A zero is an entry only where the file lists it by its place."""
    check_size(head.line, max(head.rows, head.columns), head.count * (2 if head.mirror else 1))
    i, j, values = market.entries(head)
    order = np.lexsort((j, i))
    if not head.sparse:
        order = order[values[order] != 0]
    lengths = np.bincount(i[order], minlength=head.rows)
    return [*pattern(lengths, j[order], head.columns), values[order].reshape(-1, 1)]


def read(file: Path) -> list[Array]:
    return compressed(market.header(text.blocks(file)))
