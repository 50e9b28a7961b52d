"""Aligned FASTA, from a column of letters and gaps for each sequence, and perhaps their names."""

from collections.abc import Sequence
from pathlib import Path

from antler.formats import fasta
from antler.formats.arrays import Array

WIDTH = 60


def write(file: Path, arrays: Sequence[Array]) -> None:
    names = fasta.unpack_names(arrays[1]) if len(arrays) > 1 else ["first", "second"]
    with file.open("w", encoding="utf-8") as out:
        for name, column in zip(names, arrays[0].T, strict=True):
            letters = column.tobytes().decode()
            out.write(f">{name}\n")
            out.writelines(letters[i : i + WIDTH] + "\n" for i in range(0, len(letters), WIDTH))
