"""Frames, and perhaps a cascade after them, in a file whose name has .xml in its suffixes.

After the frames' arrays come one of a window's shape, the stages and the stumps: all empty if
there is no cascade.
"""

from pathlib import Path

import numpy as np

from antler.formats import cascade, frames, naming, text
from antler.formats.arrays import Array
from antler.formats.levels import Levels

FILES = ...
OPTIONS = frames.OPTIONS


def read(*files: Path, levels: Levels | None = None) -> list[Array]:
    given = cascade.Cascade(0, 0, [], [])
    if ".xml" in (suffix.lower() for suffix in files[-1].suffixes[-2:]):
        with naming(files[-1]):
            if len(files) == 1:
                raise ValueError("a cascade comes after the frames: INPUT=FRAMES,CASCADE.xml")
            given = cascade.parse(block.text for block in text.blocks(files[-1]))
            files = files[:-1]
    return [
        *frames.read(*files, levels=levels),
        np.zeros((given.height, given.width), np.uint8),
        *(np.array(table, "<i4", ndmin=2) for table in (given.stages, given.stumps)),
    ]
