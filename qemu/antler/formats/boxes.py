"""Boxes on frames: rows of frame, x, y, width and height, and then what frames.py reads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from antler.formats import marks
from antler.formats.arrays import Array

ANIMATIONS = (".apng", ".tif", ".tiff")
SUFFIXES = (*marks.SUFFIXES, *ANIMATIONS, ".csv")


def _write_table(file: Path, boxes: Array) -> None:
    frame = boxes[:, 0]
    place = np.arange(len(boxes)) - np.searchsorted(frame, frame)
    header = "frame,box,x,y,width,height"
    np.savetxt(file, np.insert(boxes, 1, place, axis=1), "%d", ",", header=header, comments="")


def _outlines(boxes: Array, shape: tuple[int, ...]) -> Array:
    lines = np.zeros(shape, bool)
    for frame, x, y, width, height in boxes.tolist():
        rows, columns = slice(max(y, 0), max(y + height, 0)), slice(max(x, 0), max(x + width, 0))
        if (inside := lines[frame, rows, columns]).size:
            inside[[0, -1], :] = inside[:, [0, -1]] = True
    return lines


def write(file: Path, arrays: Sequence[Array]) -> None:
    boxes, pixels, frames = arrays
    if file.suffix.lower() == ".csv":
        _write_table(file, boxes)
        return
    video = pixels.reshape(len(frames), -1, pixels.shape[1])
    lines = _outlines(boxes, video.shape)
    if file.suffix.lower() in ANIMATIONS:
        first, *rest = map(Image.fromarray, marks.in_red(lines, video))
        first.save(file, save_all=True, append_images=rest, duration=100)
    else:
        marks.write(file, [lines.reshape(pixels.shape), pixels])
