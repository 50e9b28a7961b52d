"""A neural network's weights: the hidden units', then the output unit's. Row 0 holds the biases."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from antler.formats.arrays import Array

SUFFIXES = (".npz",)


def write(file: Path, arrays: Sequence[Array]) -> None:
    with file.open("wb") as out:
        np.savez(out, hidden=arrays[0], output=arrays[1].ravel())
