"""A grey image: one array of bytes."""

import codecs
import io
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from antler import host
from antler.arrays import Array

SUFFIXES = (".png", ".pgm", ".ppm", ".jpg", ".jpeg")
BYTES_A_PIXEL = 6  # while decoding, at most

Image.MAX_IMAGE_PIXELS = None  # this machine's memory is the limit

_GAP = rb"(?:\s|#[^\r\n]*[\r\n])+"
_BINARY_HEADER = re.compile(rb"P([56])%b(\d+)%b(\d+)%b(\d+)\s" % (_GAP, _GAP, _GAP))


def _mend_netpbm(raw: bytes) -> bytes:
    """One byte of white space ends a binary header. Pillow would take the rest of a CRLF, and all
    else that a text editor adds, for pixels."""
    raw = raw.removeprefix(codecs.BOM_UTF8)
    header = _BINARY_HEADER.match(raw)
    if not header:
        return raw
    kind, width, height, brightest = map(int, header.groups())
    size = width * height * (3 if kind == 6 else 1) * (2 if brightest > 255 else 1)
    pixels = raw[header.end() :]
    if len(pixels) < size:
        raise ValueError(f"the image is cut off: it has {len(pixels)} of {size} bytes of pixels")
    if header[0].endswith(b"\r") and pixels.startswith(b"\n") and len(pixels) > size:
        pixels = pixels[1:]
    if pixels[size:].strip():
        raise ValueError(f"it has {len(pixels) - size} bytes more than a {width} x {height} image")
    return header[0] + pixels[:size]


def _grey(image: Image.Image) -> Array:
    if image.mode == "F":
        raise ValueError("its pixels are floating-point numbers")
    if image.mode.startswith("I"):  # 16 bits, which Pillow's own conversion would clip
        return ((np.asarray(image).astype(np.uint32) + 128) // 257).astype(np.uint8)
    if image.mode == "P":
        image = image.convert("RGBA")
    return np.asarray(image.convert("L"))


def read(file: Path) -> list[Array]:
    raw = file.read_bytes()
    if not raw:
        raise ValueError("the file is empty")
    try:
        with Image.open(io.BytesIO(_mend_netpbm(raw)), formats=("PPM", "PNG", "JPEG")) as image:
            if image.width * image.height * BYTES_A_PIXEL > host.memory():
                raise MemoryError
            ImageOps.exif_transpose(image, in_place=True)
            return [_grey(image)]
    except UnidentifiedImageError:
        raise ValueError("it is not a PGM, PNG or JPEG image, or its header is damaged") from None
    except (OSError, SyntaxError) as error:
        raise ValueError(f"the image is cut off or damaged ({error})") from None


def write(file: Path, arrays: Sequence[Array]) -> None:
    Image.fromarray(arrays[0]).save(file)
