"""Grey frames of one size: their rows in one array, and then an empty row for each frame."""

from pathlib import Path

import numpy as np

from antler.formats import image, naming
from antler.formats.arrays import Array
from antler.formats.levels import Frame, Levels, to_grey

FILES = ...
OPTIONS = image.OPTIONS


def read(*files: Path, levels: Levels | None = None) -> list[Array]:
    frames: list[Frame] = []
    for file in files:
        with naming(file):
            for frame in image.load(file):
                frames.append(frame)
                size, first = ("{1} x {0}".format(*f.samples.shape) for f in (frame, frames[0]))
                if size != first:
                    raise ValueError(f"it has a frame of {size}, and the first is {first}")
    return [np.concatenate(to_grey(files[0], frames, levels)), np.empty((len(frames), 0), np.uint8)]
