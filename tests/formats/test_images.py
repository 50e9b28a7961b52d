"""Images of any depth and colour become the same grey bytes."""

import io

import numpy as np
import pytest
from PIL import Image

GREY = np.array([[10, 13, 35], [0, 255, 32]], np.uint8)  # among them, line ends and a '#'
PLAIN = "P2\n# mine\n3 2\n255\n10 13 35\n0 255 32\n"


def saved(image, kind="PNG", **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def deep(brightest):
    samples = np.round(GREY / 255 * brightest).astype(">u2")
    return b"P5 3 2 %d\n" % brightest + samples.tobytes()


FILES = {
    "comments": b"P5\n# a\n3 # b\n2\n255\n" + GREY.tobytes(),
    "crlf": b"\xef\xbb\xbfP5\r\n3 2\r\n255\r\n" + GREY.tobytes() + b"\r\n",
    "cr": b"P5\r3 2\r255\r" + GREY.tobytes(),
    "10 bits": deep(1023),
    "16 bits": deep(65535),
    "ppm": b"P6 3 2 255\n" + GREY.repeat(3).tobytes(),
    "plain": PLAIN,
    "plain utf-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "png 16 bits": saved(Image.fromarray(GREY.astype(np.uint16) * 257)),
} | {mode: saved(Image.fromarray(GREY).convert(mode)) for mode in ("L", "LA", "P", "RGB", "RGBA")}


@pytest.mark.parametrize("name", FILES)
def test_the_same_grey(read, capsys, name):
    got = read("image", FILES[name])
    assert (got.dtype, got.tolist()) == (np.uint8, GREY.tolist())
    assert not capsys.readouterr().err


def test_colours_are_weighed(read):
    primaries = np.eye(3, dtype=np.uint8)[None] * 255
    for kind in ("PNG", "PPM"):
        assert read("image", saved(Image.fromarray(primaries), kind)).tolist() == [[76, 150, 29]]


def test_a_photograph_is_turned_upright(read):
    exif = Image.Exif()
    exif[0x112] = 6
    assert read("image", saved(Image.fromarray(GREY), "JPEG", exif=exif)).shape == (3, 2)


def test_transparency_is_told(read, capsys):
    assert read("image", saved(Image.new("LA", (1, 1), (7, 0)))).tolist() == [[7]]
    assert "transparency is ignored" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"1,2\n", "not a PGM, PNG or JPEG"),
        (b"P5 3 2 255\n12345", "5 of 6 bytes"),
        (b"P5 3 2 255\n1234567", "1 bytes more"),
        (b"P5 0 0 255\n", "needs a width"),
        (b"P5 1 1 15\n\x10", "a pixel is 16"),
        (b"Pf 1 1 -1\n1234", "floating-point"),
        (PLAIN[:-8], "cut off"),
        (FILES["RGB"][:50], "cut off"),
    ],
    ids=range(9),
)
def test_wrong_images(refusal, content, cause):
    assert cause in refusal("image", content)
