"""A dense matrix, in Matrix Market or a table. It is read as one array of doubles."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from antler import host, text
from antler.arrays import Array
from antler.formats import market
from antler.formats.table import Table

SUFFIXES = (".mtx", ".csv", ".txt", ".npy")
COPIES = 3  # in a job: the input, the output, and one to work on
MIB = 1 << 20


def _dense(head: market.Header) -> Array:
    size = head.rows * head.columns * 8
    if COPIES * size > host.memory():
        raise text.LineError(
            head.line,
            f"a dense {head.rows} x {head.columns} matrix takes {size // MIB} MiB, and the job "
            f"{COPIES} times that; this machine has {host.memory() // MIB} MiB of memory",
        )
    entries = market.entries(head)
    matrix = np.zeros((head.rows, head.columns))
    matrix[entries.rows, entries.columns] = entries.values
    return matrix


def parse(file: Path, is_market: bool, blocks: Iterator[text.Block]) -> Array:
    if is_market:
        return _dense(market.header(blocks))
    table = Table(file, blocks)
    return table.values(table.data_columns())


def read(file: Path) -> list[Array]:
    return [parse(file, *market.recognise(file))]


def write(file: Path, arrays: Sequence[Array]) -> None:
    matrix, suffix = arrays[0], file.suffix.lower()
    exact = "%.9g" if matrix.dtype == np.float32 else "%.17g"
    with file.open("wb") as out:
        if suffix == ".npy":
            np.save(out, matrix)
        elif suffix == ".mtx":
            rows, columns = matrix.shape
            out.write(f"%%MatrixMarket matrix array real general\n{rows} {columns}\n".encode())
            np.savetxt(out, matrix.T, exact, delimiter="\n")
        else:
            np.savetxt(out, matrix, exact, "," if suffix == ".csv" else " ")
