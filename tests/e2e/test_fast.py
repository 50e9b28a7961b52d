"""FAST against published answers and against NumPy."""

import zlib

import numpy as np
import pytest
from PIL import Image

from support import TIMINGS, expected, random_image, report, shared

RING = [(0, -3), (1, -3), (2, -2), (3, -1), (3, 0), (3, 1), (2, 2), (1, 3)]
RING += [(-x, -y) for x, y in RING]


def corners_of(image, threshold=20, arc=12):
    height, width = image.shape
    marks = np.zeros_like(image)
    if min(height, width) > 6:
        ring = [image[3 + y : height - 3 + y, 3 + x : width - 3 + x] for x, y in RING]
        steps = np.array(ring * 2, dtype=int) - image[3:-3, 3:-3]
        for beyond in (steps > threshold, steps < -threshold):
            for start in range(16):
                marks[3:-3, 3:-3][beyond[start : start + arc].all(axis=0)] = 255
    return marks


def result_of(marks):
    return {"corners": np.count_nonzero(marks), "crc32": f"{zlib.crc32(marks):08x}"}


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("harts", [1, 3, 16, 64, 256, 512])
@pytest.mark.parametrize("class_", ["test", pytest.param("tiny", marks=pytest.mark.full)])
def test_published_answers(class_, harts, timing):
    answer = expected("fast", class_)
    assert report(app="fast", class_=class_, harts=harts, timing=timing)["result"] == answer


@pytest.mark.parametrize(
    ("width", "height", "seed", "machine"),
    [
        (1, 1, 1, {"harts": 5}),
        (6, 50, 2, {"harts": 2}),
        (7, 7, 3, {"harts": 64}),
        (333, 9, 4, {"harts": 70}),
        (61, 203, 2**63 - 1, {"harts": 7, "clusters": 3}),
        (3001, 67, 6, {"harts": 8, "scratch": "24K"}),
        (129, 130, 7, {"harts": 21, "io_harts": 4}),
    ],
)
def test_odd_sizes_and_seeds(width, height, seed, machine):
    got = report(app="fast", args=f"width={width} height={height} seed={seed}", **machine)
    assert got["result"] == result_of(corners_of(random_image(width, height, seed)))


@pytest.mark.parametrize(
    ("threshold", "arc"), [(0, 12), (1, 9), (127, 10), (128, 11), (40, 13), (254, 9), (5, 16)]
)
def test_thresholds_and_arcs(tmp_path, threshold, arc):
    edges = np.array([0, 1, 126, 127, 128, 129, 254, 255], dtype=np.uint8)
    image = np.vstack([random_image(150, 100), edges[random_image(150, 100) % 8]])
    Image.fromarray(image).save(tmp_path / "in.png")
    args = f"threshold={threshold} arc={arc}"
    got = report(app="fast", harts=4, input=tmp_path / "in.png", args=args)
    assert got["result"] == result_of(corners_of(image, threshold, arc))


@pytest.mark.parametrize(("name", "corners"), [("camera.pgm", 2873), ("text.pgm", 806)])
def test_photographs(name, corners):
    assert report(app="fast", input=shared(f"data/images/{name}"))["result"]["corners"] == corners


def test_output_marks_the_corners(tmp_path):
    report(app="fast", class_="test", harts=2, output=tmp_path / "out.png")
    image = random_image(64, 64)
    wanted = np.where(corners_of(image)[..., None], (255, 0, 0), image[..., None])
    assert (np.asarray(Image.open(tmp_path / "out.png")) == wanted).all()


def test_speed():
    one, some, many = (report(app="fast", harts=harts) for harts in (1, 64, 256))
    assert one["result"] == some["result"] == many["result"]
    assert one["cycles"] / some["cycles"] >= 60
    assert one["cycles"] / many["cycles"] >= 220
    assert many["instructions"] / 2048**2 <= 40


def test_cycles_grow_with_the_size():
    low, high = (report(app="fast", harts=4, args=f"width=256 height={h}") for h in (128, 512))
    assert 3.5 < high["cycles"] / low["cycles"] < 4.1
