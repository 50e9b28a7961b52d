"""Images of any depth and colour become the same grey bytes."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from antler.formats import frames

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


def colour_png(samples, channels):
    """Pillow writes no 16-bit colour."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    pixels = np.stack([samples] * channels, -1).astype(">u2")
    if channels != 3:
        pixels[..., -1] = 65535
    kind = {2: 4, 3: 2, 4: 6}[channels]
    header = b"IHDR" + struct.pack(">2I5B", *samples.shape[::-1], 16, kind, 0, 0, 0)
    data = b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (header, data, b"IEND")))


CONTAINERS = {
    "png": lambda s: saved(Image.fromarray(s.astype(np.uint16))),
    "png with alpha": lambda s: colour_png(s, 2),
    "png rgb": lambda s: colour_png(s, 3),
    "png rgba": lambda s: colour_png(s, 4),
    "pgm": lambda s: b"P5 3 2 65535\n" + s.astype(">u2").tobytes(),
    "ppm": lambda s: b"P6 3 2 65535\n" + s.repeat(3).astype(">u2").tobytes(),
    "plain pgm": lambda s: "P2 3 2 65535\n" + " ".join(map(str, s.ravel())),
    "tiff": lambda s: saved(Image.fromarray(s.astype(">u2")), "TIFF"),
    "tiff 32 bits": lambda s: saved(Image.fromarray(s.astype(np.int32)), "TIFF"),
    "tiff floats": lambda s: saved(Image.fromarray(s.astype(np.float32)), "TIFF"),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_fewer_bits_than_the_file_has(read, capsys, container):
    for white in (255, 1020, 1023, 4080, 4095, 16320, 16383):
        content = CONTAINERS[container](np.rint(GREY / 255 * white).astype(int))
        assert read("image", content).tolist() == GREY.tolist()
        assert f"INPUT_LEVELS=0:{white} " in capsys.readouterr().err
    assert read("image", CONTAINERS[container](GREY.astype(int) * 257)).tolist() == GREY.tolist()


@pytest.mark.parametrize("container", CONTAINERS)
def test_levels_are_the_users_to_choose(read, capsys, container):
    content = CONTAINERS[container](GREY.astype(int) + 30000)
    assert np.ptp(read("image", content)) <= 1
    assert "give INPUT_LEVELS=30000:30255" in capsys.readouterr().err
    assert read("image", content, levels=(30000, 30255)).tolist() == GREY.tolist()
    assert read("image", content, levels=(30035, 30020)).tolist() == [[255, 255, 0], [255, 0, 51]]
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("samples", "kind", "levels"),
    [
        (GREY / np.float32(255), "TIFF", "0:1"),
        (GREY / np.float32(255), "PPM", "0:1"),
        (GREY / np.float32(64) + 1, "TIFF", "1:4.984375"),
        (GREY.astype(np.int32) * 4 - 1000, "TIFF", "-1000:20"),
        (GREY.astype(np.int32) * 1000, "TIFF", "0:255000"),
    ],
)
def test_floats_and_signed_samples(read, capsys, samples, kind, levels):
    assert read("image", saved(Image.fromarray(samples), kind)).tolist() == GREY.tolist()
    assert f"INPUT_LEVELS={levels} " in capsys.readouterr().err


@pytest.mark.parametrize("content", [b"P5 2 1 4095\n\0\0\1\x91", "P2 2 1 4095\n0 401\n"])
def test_a_stated_white_is_believed(read, content):
    assert read("image", content).tolist() == [[0, 25]]
    assert read("image", content, levels=(0, 401)).tolist() == [[0, 255]]


def tiff(samples, photometric):
    """Deflated, in the samples' byte order."""
    order, data = samples.dtype.str[0], zlib.compress(samples.tobytes())
    tags = {256: 3, 257: 2, 258: 8 * samples.itemsize, 259: 8, 262: photometric, 273: 110}
    tags |= {279: len(data), 339: " uif".index(samples.dtype.kind)}
    head = {"<": b"II", ">": b"MM"}[order] + struct.pack(order + "HIH", 42, 8, len(tags))
    entries = (struct.pack(order + "HHIHH", tag, 3, 1, value, 0) for tag, value in tags.items())
    return head + b"".join(entries) + bytes(4) + data


@pytest.mark.parametrize(
    "content",
    [
        tiff((GREY.astype(int) * 16).astype(">i2"), 1),
        tiff((GREY / 255).astype(">f4"), 1),
        tiff((255 - GREY).astype("<u2") * 257, 0),
    ],
    ids=["big-endian signed", "big-endian floats", "0 is white"],
)
def test_tiffs_that_pillow_misreads(read, content):
    assert read("image", content).tolist() == GREY.tolist()


def test_a_dark_frame_stays_dark(tmp_path, read, capsys):
    video = np.stack([GREY // 8, GREY])
    dark, bright = map(Image.fromarray, video.astype(np.uint16) * 16)
    dark.save(tmp_path / "both.tif", save_all=True, append_images=[bright])
    dark.save(tmp_path / "0.png")
    bright.save(tmp_path / "1.png")
    for names in (["both.tif"], ["0.png", "1.png"]):
        pixels, _ = frames.read(*(tmp_path / name for name in names))
        assert np.array_equal(pixels, np.concatenate(video))
    assert read("image", (tmp_path / "both.tif").read_bytes()).shape == GREY.shape
    assert "only the first of its 2 frames" in capsys.readouterr().err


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
        (b"1,2\n", "not a PGM, PNG, JPEG"),
        (b"P5 3 2 255\n12345", "5 of 6 bytes"),
        (b"P5 3 2 255\n1234567", "1 bytes more"),
        (b"P5 0 0 255\n", "needs a width"),
        (b"P5 1 1 15\n\x10", "a pixel is 16"),
        (saved(Image.new("F", (1, 1), np.nan), "TIFF"), "x = 0, y = 0 is nan"),
        (PLAIN[:-8], "cut off"),
        (FILES["RGB"][:50], "cut off"),
    ],
    ids=range(9),
)
def test_wrong_images(refusal, content, cause):
    assert cause in refusal("image", content)
