"""A TSPLIB tour, from one column of towns. They count from 0 here, and from 1 in the file."""

from collections.abc import Sequence
from pathlib import Path

from antler.formats.arrays import Array


def write(file: Path, arrays: Sequence[Array]) -> None:
    towns = arrays[0].ravel() + 1
    head = ["NAME : tour", "TYPE : TOUR", f"DIMENSION : {len(towns)}", "TOUR_SECTION"]
    file.write_text("\n".join([*head, *map(str, towns), "-1", "EOF", ""]))
