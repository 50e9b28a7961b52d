"""The Gaussian filter against published answers and against SciPy."""

import json
import zlib

import numpy as np
import pytest
from PIL import Image
from scipy import signal

from support import TIMINGS, expected, random_image, refusal, report, run, shared


def filtered(image, mask=7):
    dy, dx = np.indices((mask, mask)) - mask // 2
    weights = np.floor(255 * np.exp(-8 * (dx**2 + dy**2) / mask**2) + 0.5).astype(int)
    padded = np.pad(image.astype(int), mask // 2, mode="edge")
    sums = signal.correlate2d(padded, weights, mode="valid")
    return ((sums + weights.sum() // 2) // weights.sum()).astype(np.uint8)


def result_of(image):
    return {"sum": image.sum(), "crc32": f"{zlib.crc32(image):08x}"}


@pytest.mark.parametrize("harts", [1, 5, 64, 256])
@pytest.mark.parametrize(
    "class_", ["test", *(pytest.param(name, marks=pytest.mark.full) for name in ("tiny", "small"))]
)
def test_published_answers(class_, harts):
    answer = expected("gf", class_)
    assert report(app="gf", class_=class_, harts=harts)["result"] == answer


@pytest.mark.parametrize(
    ("width", "height", "mask", "machine"),
    [
        (1, 1, 7, {"harts": 5}),
        (2, 50, 3, {"harts": 2}),
        (9, 2, 15, {"harts": 70}),
        (333, 9, 5, {"harts": 33}),
        (50, 41, 1, {"harts": 1}),
        (61, 203, 9, {"harts": 7, "clusters": 3}),
        (129, 130, 13, {"harts": 21, "io_harts": 4}),
        (70, 30, 17, {"harts": 3}),
        (75, 20, 63, {"harts": 4, "scratch": "64K"}),
        # The last panel is narrower than the halo of the one before it.
        (1025, 40, 11, {"harts": 8, "scratch": "24K"}),
        (3001, 67, 7, {"harts": 8, "scratch": "24K"}),
        *((200, 150, 7, {"harts": 20, "timing": timing}) for timing in TIMINGS),
        pytest.param(100, 90, 7, {"harts": 512}, marks=pytest.mark.full),
        pytest.param(2048, 2048, 7, {"harts": 8, "scratch": "256K"}, marks=pytest.mark.full),
    ],
)
def test_sizes_masks_and_machines(width, height, mask, machine):
    got = report(app="gf", args=f"width={width} height={height} mask={mask} seed=3", **machine)
    assert got["result"] == result_of(filtered(random_image(width, height, 3), mask))


@pytest.mark.parametrize("mask", [7, 63])
def test_files_with_the_least_and_the_greatest_sums(tmp_path, mask):
    image = np.repeat(np.array([[255, 0]], dtype=np.uint8), 70, axis=1).repeat(5, axis=0)
    Image.fromarray(image).save(tmp_path / "in.png")
    files = {"input": tmp_path / "in.png", "output": tmp_path / "out.pgm"}
    report(app="gf", harts=4, args=f"mask={mask}", **files)
    assert np.array_equal(Image.open(files["output"]), filtered(image, mask))


def test_photograph():
    file = shared("data/images/text.pgm")
    wanted = filtered(np.asarray(Image.open(file)))
    assert report(app="gf", harts=16, input=file)["result"] == result_of(wanted)


@pytest.mark.parametrize("sides", ["width=1 height=1", "width=777 height=555"])
def test_spoilt_output_fails(sides):
    done = run(app="gf", harts=3, args=sides, spoil=1, format="json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["verified"] is False


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"args": "mask=8"}, "odd"),
        ({"args": "mask=65"}, "1 to 63"),
        ({"args": "width=1048576 height=1048576"}, "memory"),
        ({"args": "mask=63", "class_": "test", "harts": 8, "scratch": "16K"}, "scratch"),
    ],
)
def test_refusals(options, cause):
    assert cause in refusal(app="gf", **options)


def test_speed():
    some, many = (report(app="gf", harts=harts) for harts in (16, 256))
    assert some["result"] == many["result"]
    assert some["instructions"] <= 200e6
    assert some["cycles"] / many["cycles"] >= 15
