"""Grey frames of one size: their rows in one array, and then an empty row for each frame."""

import struct
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from antler import host
from antler.arrays import Array
from antler.formats import image, naming

FILES = ...
ANIMATIONS = ("GIF", "TIFF", "PNG")
_STARTS = (b"GIF8", b"II*\0", b"MM\0*")
_DAMAGE = (OSError, SyntaxError, EOFError, IndexError, TypeError, KeyError, struct.error, Warning)


def _pages(file: Path) -> Iterator[Array]:
    try:
        with warnings.catch_warnings(action="error"), Image.open(file, formats=ANIMATIONS) as pages:
            count = getattr(pages, "n_frames", 1)
            if count * pages.width * pages.height * image.BYTES_A_PIXEL > host.memory():
                raise MemoryError
            for page in range(count):
                pages.seek(page)
                if pages.mode == "F":
                    raise ValueError("its pixels are floating-point numbers")
                yield image.grey(file, pages)
    except UnidentifiedImageError:
        raise ValueError("its header is cut off or damaged") from None
    except _DAMAGE as error:
        raise ValueError(f"it is cut off or damaged ({error})") from None


def _frames_in(file: Path) -> list[Array]:
    if not file.is_file():  # a pipe can be read only once
        return image.read(file)
    with file.open("rb") as source:
        start = source.read(4096)
        source.seek(-min(len(start), 2), 2)
        end = source.read()
    if start[8:12] == b"AVI " or start[4:8] == b"ftyp" or start.startswith(b"\x1aE\xdf\xa3"):
        raise ValueError("it is a video; save its frames as images, or as an animated PNG")
    if start.startswith(b"GIF8") and end != b"\0;":  # Pillow would drop the lost frames in silence
        raise ValueError("it is cut off: it lacks a GIF's last bytes")
    if start.startswith(_STARTS) or (start.startswith(b"\x89PNG") and b"acTL" in start):
        return list(_pages(file))
    return image.read(file)


def read(*files: Path) -> list[Array]:
    frames: list[Array] = []
    for file in files:
        with naming(file):
            for frame in _frames_in(file):
                if frames and frame.shape != frames[0].shape:
                    sizes = ("{1} x {0}".format(*each.shape) for each in (frame, frames[0]))
                    raise ValueError("it has a frame of {}, and the first is {}".format(*sizes))
                frames.append(frame)
    return [np.concatenate(frames), np.empty((len(frames), 0), np.uint8)]
