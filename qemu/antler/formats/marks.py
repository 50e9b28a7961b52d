"""Marks on a picture: an array that is not 0 where they are, and then the grey picture."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from antler.formats import image
from antler.formats.arrays import Array

SUFFIXES = image.SUFFIXES
RED = (255, 0, 0)


def in_red(marks: Array, picture: Array) -> Array:
    marked = np.stack([picture] * 3, axis=-1)
    marked[marks != 0] = RED
    return marked


def write(file: Path, arrays: Sequence[Array]) -> None:
    marks, picture = arrays
    if file.suffix.lower() == ".pgm":  # grey only: white is kept for the marks
        marked = np.where(marks, np.uint8(255), np.minimum(picture, 254))
    else:
        marked = in_red(marks, picture)
    image.write(file, [marked])
