"""Speckle-reducing diffusion against NumPy."""

import zlib

import numpy as np
import pytest
from PIL import Image

from support import on_every_chip, random_image, report, shared


def diffused(image, steps):
    j = np.exp(image / 255)
    for _ in range(steps):
        q0 = j.var() / j.mean() ** 2
        p = np.pad(j, 1, "edge")
        d = np.array([p[:-2, 1:-1], p[2:, 1:-1], p[1:-1, :-2], p[1:-1, 2:]]) - j
        g, laplacian = (d**2).sum(axis=0) / j**2, d.sum(axis=0) / j
        q = (g / 2 - laplacian**2 / 16) / (1 + laplacian / 4) ** 2
        with np.errstate(divide="ignore"):
            c = np.clip(1 / (1 + (q - q0) / (q0 * (1 + q0))), 0, 1)
        beyond = np.pad(c, 1, "edge")
        j = j + 0.5 / 4 * (c * d[0] + beyond[2:, 1:-1] * d[1] + c * d[2] + beyond[1:-1, 2:] * d[3])
    return j


def grey(j):
    return np.rint(255 * np.log(j)).astype(np.uint8)


def result_of(j):
    reals = {"mean": j.mean(), "variance": j.var()}
    close = {name: pytest.approx(value, rel=1e-9) for name, value in reals.items()}
    return close | {"crc32": f"{zlib.crc32(grey(j)):08x}"}


@pytest.mark.parametrize(
    ("width", "height", "steps", "machine"),
    [
        pytest.param(1, 3, 2, {"harts": 5, "clusters": 5}, marks=pytest.mark.full),
        (75, 41, 3, {"harts": 7, "clusters": 3, "isolate": 1}),
        (257, 13, 2, {"harts": 2, "scratch": "24K"}),  # in panels
        pytest.param(130, 1, 1, {"harts": 21, "io_harts": 4}, marks=pytest.mark.full),
        pytest.param(40, 30, 300, {"harts": 3, "timing": "native"}, marks=pytest.mark.full),
    ],
)
def test_sizes_and_machines(width, height, steps, machine):
    got = report(app="srad", args=f"width={width} height={height} steps={steps}", **machine)
    assert got["result"] == result_of(diffused(random_image(width, height), steps))


def through_files(folder, image):
    Image.fromarray(image).save(folder / "in.png")
    report(app="srad", harts=3, input=folder / "in.png", output=folder / "out.pgm")
    return np.asarray(Image.open(folder / "out.pgm"))


def test_a_flat_image_stays(tmp_path):
    image = np.full((7, 9), 255, np.uint8)
    assert np.array_equal(through_files(tmp_path, image), image)


def test_every_grey(tmp_path):
    image = np.arange(256, dtype=np.uint8).repeat(3).reshape(16, 48)
    assert np.array_equal(through_files(tmp_path, image), grey(diffused(image, 4)))


@pytest.mark.full
def test_photograph():
    file = shared("data/images/text.pgm")
    wanted = diffused(np.asarray(Image.open(file)), 4)
    got = report(app="srad", harts=8, scratch="256K", isolate=1, input=file)
    assert got["result"] == result_of(wanted)


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("srad", rel=1e-9)
    print("srad", cycles)
    assert cycles[1] / cycles[64] >= 48
