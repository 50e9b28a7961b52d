"""Bodies, one a line: an array of singles, with the columns of NAMES."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import numpy as np

from antler.formats import note, text
from antler.formats.arrays import Array
from antler.formats.table import TABLE_OPTIONS, Table, TableOptions

OPTIONS = TABLE_OPTIONS
SUFFIXES = (".csv", ".txt")
NAMES = ("mass", "x", "y", "z", "vx", "vy", "vz")
LARGEST = 1e9  # so that no force overflows

_UNIT = re.compile(r"[(\[].*")


def _plain(name: str) -> str:
    """'V_x (km/s)' is vx."""
    name = re.sub(r"[\W_]", "", _UNIT.sub("", name.lower()))
    return "mass" if name == "m" else name


def _named_columns(table: Table, names: list[str]) -> list[int]:
    plain = [_plain(name) for name in names[: table.width]]
    for name in NAMES:
        if plain.count(name) != 1:
            raise ValueError(
                f"its header has {plain.count(name) or 'no'} columns called '{name}'; "
                f"it must have one each of {', '.join(NAMES)}"
            )
    for column, name in enumerate(plain):
        if name not in NAMES:
            table.leave_out(column, "a body has no such number")
    return [plain.index(name) for name in NAMES]


def _unnamed_columns(table: Table) -> list[int]:
    columns = table.data_columns()
    if len(columns) != len(NAMES):
        cause = f"it has {len(columns)} numbers, and a body has {len(NAMES)}: {', '.join(NAMES)}"
        raise text.LineError(table.sample[0][0], f"{cause}; INPUT_COLUMNS chooses among more")
    note(table.file, f"the columns are taken for {', '.join(NAMES)}, in that order")
    return columns


def read(file: Path, **options: Unpack[TableOptions]) -> list[Array]:
    table = Table(file, text.blocks(file), **options)
    if table.names and not table.chosen and re.search(r"[^\W\d]", "".join(table.names)):
        columns = _named_columns(table, table.names)
    else:
        columns = _unnamed_columns(table)
    parts = []
    for rows in table.parse(columns):
        rows.require(rows.values[:, 0] >= 0, 0, "is a negative mass")
        for column, small in enumerate(np.abs(rows.values.T) <= LARGEST):
            rows.require(small, column, f"is beyond {LARGEST:g}: choose units in which G is 1")
        parts.append(rows.values)
    return [np.concatenate(parts).astype(np.float32, order="C")]


def write(file: Path, arrays: Sequence[Array]) -> None:
    delimiter = "," if file.suffix.lower() == ".csv" else " "
    with file.open("wb") as out:
        np.savetxt(out, arrays[0], "%.9g", delimiter, header=delimiter.join(NAMES), comments="")
