"""Frames, and perhaps a cascade after them, in a file whose name has .xml in its suffixes.

After the frames' arrays come one of a window's shape, the stages and the stumps: all empty if
there is no cascade.
"""

from pathlib import Path

import numpy as np

from antler.arrays import Array
from antler.formats import cascade, frames, naming

FILES = ...


def read(*files: Path) -> list[Array]:
    given = cascade.Cascade(0, 0, [], [])
    if ".xml" in (suffix.lower() for suffix in files[-1].suffixes[-2:]):
        with naming(files[-1]):
            if len(files) == 1:
                raise ValueError("a cascade comes after the frames: INPUT=FRAMES,CASCADE.xml")
            given, files = cascade.load(files[-1]), files[:-1]
    return [
        *frames.read(*files),
        np.zeros((given.height, given.width), np.uint8),
        *(np.array(table, "<i4", ndmin=2) for table in (given.stages, given.stumps)),
    ]
