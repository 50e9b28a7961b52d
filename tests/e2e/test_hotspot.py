"""The temperature of a chip against NumPy."""

import numpy as np
import pytest
from PIL import Image

from support import on_every_chip, random_doubles, refusal, report, shared


def simulated(t, power, steps):
    w, h = 0.016 / t.shape[1], 0.016 / t.shape[0]
    thickness, k, s = 0.0005, 100, 1.75e6
    gain = 0.001 * (thickness * s / 2) / 3e6 / (s * thickness * w * h / 2)
    rx, ry, rz = w / (2 * k * thickness * h), h / (2 * k * thickness * w), thickness / (k * w * h)
    for _ in range(steps):
        p = np.pad(t, 1, "edge")
        across, down = p[1:-1, :-2] + p[1:-1, 2:], p[:-2, 1:-1] + p[2:, 1:-1]
        t = t + gain * (power + (across - 2 * t) / rx + (down - 2 * t) / ry + (80 - t) / rz)
    return t


def generated(rows, cols):
    heat, power = random_doubles(2 * rows * cols).reshape(rows, cols, 2).transpose(2, 0, 1)
    return 320 + 20 * heat, 3e6 * 0.016**2 / (rows * cols) * power


@pytest.mark.parametrize(
    ("rows", "cols", "steps", "more", "machine"),
    [
        (1, 3, 9, "", {"harts": 5, "clusters": 5}),
        (37, 45, 20, "ghost=3", {"harts": 9, "clusters": 6, "isolate": 1}),  # patches stay
        (61, 90, 11, "ghost=4", {"harts": 3, "clusters": 2, "scratch": "24K", "isolate": 1}),
        (13, 29, 4, "variant=naive", {"harts": 3}),
        # One patch stays, and the other is cut.
        pytest.param(
            60,
            60,
            13,
            "ghost=4",
            {"harts": 3, "clusters": 2, "scratch": "96K"},
            marks=pytest.mark.full,
        ),
        # Zones that reach beyond the next cluster.
        pytest.param(9, 11, 21, "", {"harts": 16, "clusters": 16}, marks=pytest.mark.full),
        pytest.param(1900, 3, 9, "ghost=1", {"harts": 21, "io_harts": 4}, marks=pytest.mark.full),
        pytest.param(256, 256, 17, "", {"harts": 8, "scratch": "256K"}, marks=pytest.mark.full),
        pytest.param(99, 77, 50, "ghost=2", {"timing": "native"}, marks=pytest.mark.full),
    ],
)
def test_sizes_and_machines(tmp_path, rows, cols, steps, more, machine):
    args = f"rows={rows} cols={cols} steps={steps} {more}"
    got = report(app="hotspot", args=args, output=tmp_path / "t.npy", **machine)
    wanted = simulated(*generated(rows, cols), steps)
    np.testing.assert_allclose(np.load(tmp_path / "t.npy"), wanted, rtol=1e-13)
    assert got["result"] == pytest.approx({"mean": wanted.mean(), "max": wanted.max()}, rel=1e-13)


def test_rodinias_files(tmp_path):
    files = [shared(f"data/suites/{name}_64") for name in ("temp", "power")]
    given = ",".join(map(str, files))
    report(app="hotspot", harts=4, input=given, output=tmp_path / "t.out")
    wanted = simulated(*(np.loadtxt(file).reshape(64, 64) for file in files), 32)
    np.testing.assert_allclose(np.loadtxt(tmp_path / "t.out")[:, 1], wanted.ravel(), rtol=1e-13)


def test_a_list_takes_its_shape_from_the_arguments(tmp_path):
    start, power = generated(3, 5)
    np.savetxt(tmp_path / "t", start.ravel())
    np.savetxt(tmp_path / "p", power.ravel())
    job = {"app": "hotspot", "harts": 2, "input": f"{tmp_path}/t,{tmp_path}/p"}
    assert "15 numbers, which do not fill a square" in refusal(**job)
    report(**job, args="cols=5", output=tmp_path / "t.png")
    picture = np.asarray(Image.open(tmp_path / "t.png"))
    hottest = np.unravel_index(simulated(start, power, 32).argmax(), (3, 5))
    assert picture.shape == (3, 5, 3) and list(picture[hottest]) == [255, 255, 0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"args": "rows=1386 cols=1386"}, "unstable"),
        pytest.param(
            {"args": "ghost=32", "harts": 1, "scratch": "32K"}, "scratch", marks=pytest.mark.full
        ),
    ],
)
def test_refusals(options, cause):
    assert cause in refusal(app="hotspot", **options)


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("hotspot")
    naive = report(app="hotspot", harts=64, args="variant=naive")["cycles"]
    print("hotspot", cycles, "naive", naive)
    assert cycles[1] / cycles[64] >= 48
    assert naive > 2 * cycles[64]
