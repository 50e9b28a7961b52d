"""A dense matrix, in Matrix Market or a table. It is read as one array of doubles."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Unpack

import numpy as np

from antler import host
from antler.formats import headers, market, note, text
from antler.formats.arrays import Array
from antler.formats.table import TABLE_OPTIONS, Table, TableOptions

OPTIONS = TABLE_OPTIONS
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


def parse(
    file: Path, is_market: bool, blocks: Iterator[text.Block], options: TableOptions
) -> Array:
    if is_market:
        if options:
            note(file, "INPUT_HEADER and INPUT_COLUMNS do not apply to Matrix Market")
        return _dense(market.header(blocks))
    table = Table(file, blocks, **options)
    matrix = table.values(columns := table.data_columns())
    if len(columns) not in (1, len(matrix)) and headers.counts(matrix[:, 0]):
        table.doubt(columns[0], columns, "it counts the rows")
    return matrix


def read(file: Path, **options: Unpack[TableOptions]) -> list[Array]:
    return [parse(file, *market.recognise(file), options)]


def write(file: Path, arrays: Sequence[Array], comment: str = "") -> None:
    """Only Matrix Market has the comment."""
    matrix, suffix = arrays[0], file.suffix.lower()
    exact = "%.9g" if matrix.dtype == np.float32 else "%.17g"
    with file.open("wb") as out:
        if suffix == ".npy":
            np.save(out, matrix)
        elif suffix == ".mtx":
            rows, columns = matrix.shape
            lines = ["%%MatrixMarket matrix array real general", comment, f"{rows} {columns}"]
            out.write("".join(f"{line}\n" for line in lines if line).encode())
            np.savetxt(out, matrix.T, exact, delimiter="\n")
        else:
            np.savetxt(out, matrix, exact, "," if suffix == ".csv" else " ")
