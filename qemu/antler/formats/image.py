"""A grey image: one array of bytes."""

import codecs
import io
import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from antler import host, text
from antler.arrays import Array
from antler.formats import note

SUFFIXES = (".png", ".pgm", ".ppm", ".jpg", ".jpeg")
BYTES_A_PIXEL = 6  # while decoding, at most
NOT_AN_IMAGE = "it is not a PGM, PNG or JPEG image, or its header is damaged"

Image.MAX_IMAGE_PIXELS = None  # this machine's memory is the limit

_FIELD = rb"(?:\s|#[^\r\n]*[\r\n])+(\d{1,10})"
_BINARY_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?P([56])%b(?:#[^\r\n]*)?\s" % (_FIELD * 3))
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_STARTS = (b"P", b"\x89PNG", b"\xff\xd8", codecs.BOM_UTF8, *_UTF_16)


def _to_bytes(samples: Array, brightest: int) -> Array:
    if samples.max() > brightest:
        raise ValueError(f"a pixel is {samples.max()}, and the header allows up to {brightest}")
    if brightest == 255:
        return samples
    scale = (np.arange(brightest + 1) * 255 + brightest // 2) // brightest
    return np.asarray(scale.astype(np.uint8)[samples])


def _binary_netpbm(raw: bytes, header: re.Match[bytes]) -> Array:
    """Pillow would take the rest of a CRLF for a pixel, and is slow at most depths."""
    kind, width, height, brightest = map(int, header.groups())
    if not (width and height and 0 < brightest < 1 << 16):
        raise ValueError("its header needs a width, a height, and a white from 1 to 65535")
    shape = (height, width, 3) if kind == 6 else (height, width)
    sample = np.dtype(">u2" if brightest > 255 else "u1")
    size = math.prod(shape) * sample.itemsize
    pixels = memoryview(raw)[header.end() :]
    if len(pixels) < size:
        raise ValueError(f"the image is cut off: it has {len(pixels)} of {size} bytes of pixels")
    if header[0].endswith(b"\r") and pixels[0] == ord("\n") and len(pixels) > size:
        pixels = pixels[1:]
    if bytes(pixels[size:]).strip():
        raise ValueError(f"it has {len(pixels) - size} bytes more than a {width} x {height} image")
    image = _to_bytes(np.frombuffer(pixels[:size], sample).reshape(shape), brightest)
    return np.asarray(Image.fromarray(image).convert("L")) if kind == 6 else image


def grey(file: Path, image: Image.Image) -> Array:
    if image.mode.startswith("I"):  # 16 bits, which Pillow's own conversion would clip
        return _to_bytes(np.asarray(image), 65535)
    if image.has_transparency_data:
        image = image.convert("RGBA")
        if np.asarray(image.getchannel("A")).min() < 255:
            note(file, "its transparency is ignored")
    return np.asarray(image.convert("L"))


def read(file: Path) -> list[Array]:
    with file.open("rb") as source:
        if not source.peek(4).startswith(_STARTS):
            raise ValueError(NOT_AN_IMAGE if source.peek(1) else "the file is empty")
        raw = source.read()
    if raw.startswith((b"Pf", b"PF")):
        raise ValueError("its pixels are floating-point numbers")
    if header := _BINARY_HEADER.match(raw):
        return [_binary_netpbm(raw, header)]
    if raw.startswith((codecs.BOM_UTF8, *_UTF_16)):  # a plain PGM, from a text editor
        raw = "".join(block.text for block in text.blocks(file)).encode()
    try:
        with Image.open(io.BytesIO(raw), formats=("PPM", "PNG", "JPEG")) as image:
            if image.width * image.height * BYTES_A_PIXEL > host.memory():
                raise MemoryError
            ImageOps.exif_transpose(image, in_place=True)
            return [grey(file, image)]
    except UnidentifiedImageError:
        raise ValueError(NOT_AN_IMAGE) from None
    except (OSError, SyntaxError, ValueError) as error:
        raise ValueError(f"the image is cut off or damaged ({error})") from None


def write(file: Path, arrays: Sequence[Array]) -> None:
    Image.fromarray(arrays[0]).save(file)
