"""A grey image: one array of bytes."""

import codecs
import io
import math
import re
import struct
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from antler import host
from antler.formats import note, text
from antler.formats.arrays import Array
from antler.formats.levels import Frame, Levels, to_grey

OPTIONS = ("levels",)
SUFFIXES = (".png", ".pgm", ".ppm", ".jpg", ".jpeg")
BYTES_PER_PIXEL = 6  # while decoding 8-bit samples, at most
PHOTOMETRIC = 262  # a TIFF's tag, which is 0 if 0 is white
UNREADABLE_TIFF = "its header is damaged, or its samples are of a rare type, such as 64-bit floats"
NOT_AN_IMAGE = "it is not a PGM, PNG, JPEG, TIFF or GIF image, or its header is damaged"

Image.MAX_IMAGE_PIXELS = None  # this machine's memory is the limit

_FORMATS = ("PPM", "PNG", "JPEG", "TIFF", "GIF")
_FIELD = rb"(?:\s|#[^\r\n]*[\r\n])+(\d{1,10})"
_NETPBM = re.compile(rb"(?:\xef\xbb\xbf)?P([2356])%b(?:#[^\r\n]*)?\s" % (_FIELD * 3))
_VIDEO = re.compile(rb".{8}AVI |.{4}ftyp(?!hei|avif|mif1)|\x1aE\xdf\xa3", re.DOTALL)
_TEXT_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_TIFF = (b"II", b"MM")
_STARTS = (b"P", b"\x89PNG", b"\xff\xd8", b"GIF8", *_TIFF, *_TEXT_MARKS)
_DAMAGE = (
    OSError,
    SyntaxError,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    struct.error,
    Warning,
)
_OTHER_BYTE_ORDER = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}


def _binary_netpbm(raw: bytes, header: re.Match[bytes]) -> Frame:
    """Pillow would take the rest of a CRLF for a pixel, and is slow at most depths."""
    kind, width, height, maxval = map(int, header.groups())
    if not (width and height and 0 < maxval < 1 << 16):
        raise ValueError("its header needs a width, a height, and a white from 1 to 65535")
    shape = (height, width, 3) if kind == 6 else (height, width)
    sample = np.dtype(">u2" if maxval > 255 else "u1")
    size = math.prod(shape) * sample.itemsize
    pixels = memoryview(raw)[header.end() :]
    if len(pixels) < size:
        raise ValueError(f"the image is cut off: it has {len(pixels)} of {size} bytes of pixels")
    if header[0].endswith(b"\r") and pixels[0] == ord("\n") and len(pixels) > size:
        pixels = pixels[1:]
    if bytes(pixels[size:]).strip():
        raise ValueError(f"it has {len(pixels) - size} bytes more than a {width} x {height} image")
    samples = np.frombuffer(pixels[:size], sample).reshape(shape)
    if samples.max() > maxval:
        raise ValueError(f"a pixel is {samples.max()}, and the header allows up to {maxval}")
    return Frame(samples, maxval if maxval < 65535 else None)


def _raw_mode(image: ImageFile.ImageFile) -> str:
    """How Pillow is about to unpack the page."""
    arguments = image.tile[0].args if image.tile else ""
    return str(arguments[0] if isinstance(arguments, tuple) else arguments)


def _set_raw_mode(image: ImageFile.ImageFile, mode: str) -> None:
    image.tile = [
        tile._replace(args=(mode, *tile.args[1:]) if isinstance(tile.args, tuple) else mode)
        for tile in image.tile
    ]


def _low_bytes(image: ImageFile.ImageFile) -> Array:
    """Of 16-bit colour, Pillow keeps the high bytes. In the other byte order, it keeps the low."""
    mode = _raw_mode(image)
    is_grey = mode.startswith("LA")  # which has no other order; its low byte lands in green
    _set_raw_mode(image, "RGBA" if is_grey else mode[:-1] + _OTHER_BYTE_ORDER[mode[-1]])
    return np.asarray(ImageOps.exif_transpose(image))[..., [1, 1, 1] if is_grey else [0, 1, 2]]


def _page(file: Path, image: Image.Image, low_bytes: Array | None) -> Frame:
    # Pillow inverts such a TIFF itself only up to 8 bits.
    is_inverted = image.mode == "I;16" and getattr(image, "tag_v2", {}).get(PHOTOMETRIC) == 0
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        samples = np.asarray(image)
        if not (finite := np.isfinite(samples)).all():
            y, x = np.argwhere(~finite)[0]
            raise FloatingPointError(f"the pixel at x = {x}, y = {y} is {samples[y, x]}")
        return Frame(~samples if is_inverted else samples, None)
    if image.has_transparency_data:
        image = image.convert("RGBA")
        if np.asarray(image.getchannel("A")).min() < 255:
            note(file, "its transparency is ignored")
    if low_bytes is None:
        return Frame(np.asarray(image.convert("L")), 255)
    high_bytes = np.asarray(image)[..., :3].astype(np.uint16)
    return Frame(high_bytes << 8 | low_bytes, None, truncate=True)


def _pages(file: Path, raw: bytes, only_first: bool) -> list[Frame]:
    image, again = (Image.open(io.BytesIO(raw), formats=_FORMATS) for _ in range(2))
    count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)  # a JPEG with a preview
    if only_first and count > 1:
        note(file, f"only the first of its {count} frames is read")
        count = 1
    if count * image.width * image.height * BYTES_PER_PIXEL > host.memory():
        raise MemoryError
    frames = []
    for page in range(count):
        image.seek(page)
        low_bytes = None
        if re.fullmatch(r"(RGB.?|LA);16[BLN]", mode := _raw_mode(image)):
            again.seek(page)
            low_bytes = _low_bytes(again)
        elif mode.endswith(("BS", "BF")) and image.tile[0].codec_name == "libtiff":
            _set_raw_mode(image, mode.replace("B", "N"))  # libtiff has swapped the bytes already
        frames.append(_page(file, image, low_bytes))
    return frames


def load(file: Path, only_first: bool = False) -> list[Frame]:
    with file.open("rb") as source:
        if _VIDEO.match(start := source.peek(12)):
            raise ValueError("it is a video; save its frames as images, or as an animated PNG")
        if not start.startswith(_STARTS):
            raise ValueError(NOT_AN_IMAGE if start else "the file is empty")
        raw = source.read()
    if (header := _NETPBM.match(raw)) and header[1] in b"56":
        return [_binary_netpbm(raw, header)]
    if raw.startswith(_TEXT_MARKS):  # a plain PGM, from a text editor
        raw = "".join(block.text for block in text.blocks(file)).encode()
    if raw.startswith(b"GIF8") and not raw.endswith(b"\0;"):  # Pillow would drop the lost frames
        raise ValueError("it is cut off: it lacks a GIF's last bytes")
    # Pillow only warns of an animation's lost pages, and warns too of a photograph's odd EXIF.
    has_pages = raw.startswith(_TIFF) or (b"acTL" in raw[:4096] and not only_first)
    try:
        with warnings.catch_warnings(action="error" if has_pages else "ignore"):
            frames = _pages(file, raw, only_first)
    except UnidentifiedImageError:
        raise ValueError(UNREADABLE_TIFF if raw.startswith(_TIFF) else NOT_AN_IMAGE) from None
    except FloatingPointError as error:
        raise ValueError(f"{error}, and must be finite") from None
    except _DAMAGE as error:
        raise ValueError(f"the image is cut off or damaged ({error})") from None
    if (header := _NETPBM.match(raw)) and (maxval := int(header[4])) not in (255, 65535):
        ((samples, white, _),) = frames  # Pillow has stretched them to 8 or 16 bits
        return [Frame(samples * (maxval / (white or 65535)), maxval)]
    return frames


def read(file: Path, levels: Levels | None = None) -> list[Array]:
    return to_grey(file, load(file, only_first=True), levels)


def write(file: Path, arrays: Sequence[Array]) -> None:
    Image.fromarray(arrays[0]).save(file)
