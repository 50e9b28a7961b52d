"""From an image's samples, of any depth, to 8-bit grey."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from antler.formats import note
from antler.formats.arrays import Array

DEPTHS = (8, 10, 12, 14, 16)
MIN_CONTRAST = 16  # in grey levels; the user is told of less
PIXELS_JUDGED = 1 << 16  # for the contrast

Levels = tuple[float, float]  # the samples that are black and white


class Frame(NamedTuple):
    samples: Array  # grey, or with a third axis for red, green and blue
    white: int | None  # None if the file gives only a type, of which the data may use a part
    truncate: bool = False  # if all 16 bits are used, keep the high byte, as Pillow does


def _detect(file: Path, frames: list[Array]) -> Levels:
    """One pair for all frames, so that a video does not flicker."""
    low, high = min(f.min().item() for f in frames), max(f.max().item() for f in frames)
    is_float = any(frame.dtype.kind == "f" for frame in frames)
    if is_float and low >= 0 and high <= 1:
        black, white = 0, 1
    elif low < 0 or high > 65535 or (is_float and high < MIN_CONTRAST):
        black, white = low, high if high > low else low + max(abs(low), 1)
    else:
        bits = next(bits for bits in DEPTHS if high < 1 << bits)
        black, white = 0, (1 << bits) - 1
        if not is_float and (bits == 16 or high == 0):
            return black, white
        step = 1 << (bits - 8)
        if not any((frame % step).any() for frame in frames):  # 8-bit data, shifted left
            white = 255 * step
    levels = f"INPUT_LEVELS={black:.10g}:{white:.10g} (black:white)"
    advice = "give that option to choose otherwise"
    note(file, f"its samples span {low:g} to {high:g}, so it is read with {levels}; {advice}")
    return black, white


def _scale(samples: Array, black: float, white: float) -> Array:
    def scaled(values: Array) -> Array:
        with np.errstate(over="ignore"):
            grey = (values.astype(float) - black) * 255 / (white - black)
        return np.asarray((grey.clip(0, 255) + 0.5).astype(np.uint8))

    if samples.dtype.kind == "u" and samples.itemsize <= 2:  # a table takes less memory
        samples = scaled(np.arange(1 << 8 * samples.itemsize))[samples]
    else:
        samples = scaled(samples)
    return np.asarray(Image.fromarray(samples).convert("L")) if samples.ndim == 3 else samples


def _note_low_contrast(file: Path, samples: Array, black: float, white: float) -> None:
    """Such as a thermal image, or 12-bit data with a few pixels stuck at 65535."""
    some = samples.ravel()[:: samples.size // PIXELS_JUDGED | 1]
    low, high = np.percentile(some, [1, 99], method="nearest").tolist()
    if 0 < (high - low) * 255 / (white - black) < MIN_CONTRAST:
        advice = f"to stretch it, give INPUT_LEVELS={low:.10g}:{high:.10g}"
        note(file, f"it is nearly flat, with black at {black:g} and white at {white:g}; {advice}")


def to_grey(file: Path, frames: list[Frame], levels: Levels | None) -> list[Array]:
    if levels:
        return [_scale(frame.samples, *levels) for frame in frames]
    unstated = [frame.samples for frame in frames if not frame.white]
    detected = _detect(file, unstated) if unstated else (0, 255)
    greys: list[Array] = []
    for samples, white, truncate in frames:
        pair = (0, white) if white else detected
        if not greys:
            _note_low_contrast(file, samples, *pair)
        if truncate and pair == (0, 65535):
            samples, pair = samples >> 8, (0, 255)
        greys.append(_scale(samples, *pair))
    return greys
