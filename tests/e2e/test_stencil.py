"""The Jacobi stencil against SciPy, in double precision."""

import numpy as np
import pytest
from scipy import ndimage

from antler.formats import volume
from support import on_every_chip, random_floats, refusal, report, run

full = pytest.mark.full


def relaxed(grid, steps, alpha=0.4, beta=0.1):
    weights = beta * ndimage.generate_binary_structure(3, 1)
    weights[1, 1, 1] = alpha
    grid, inside = grid.astype(float), (slice(1, -1),) * 3
    for _ in range(steps):
        grid[inside] = ndimage.correlate(grid, weights)[inside]
    return grid


def result_for(width, height, depth, steps):
    grid = random_floats(width * height * depth).reshape(depth, height, width)
    return pytest.approx({"sum": relaxed(grid, steps).sum()}, rel=3e-7)


@pytest.mark.parametrize(
    ("width", "height", "depth", "machine"),
    [
        pytest.param(3, 3, 3, {"harts": 20}, marks=full),
        (301, 23, 14, {"harts": 7, "clusters": 4, "scratch": "96K", "isolate": 1}),
        pytest.param(1, 1, 1, {"harts": 5}, marks=full),
        pytest.param(1, 9, 9, {"harts": 5}, marks=full),
        pytest.param(9, 2, 9, {"harts": 5}, marks=full),
        pytest.param(5, 4, 70, {"harts": 21, "io_harts": 4}, marks=full),
        pytest.param(40, 41, 9, {"harts": 6, "clusters": 6, "timing": "native"}, marks=full),
        pytest.param(480, 100, 5, {"harts": 8, "scratch": "256K"}, marks=full),
    ],
)
def test_sizes_and_machines(width, height, depth, machine):
    sizes = f"width={width} height={height} depth={depth} steps=3"
    got = report(app="stencil", args=sizes, **machine)
    assert got["result"] == result_for(width, height, depth, 3)


def test_variants_and_vectors_agree_and_tiles_win():
    sizes = "width=60 height=60 depth=15 steps=2"
    outer = report(app="stencil", harts=16, args=f"{sizes} variant=outer")
    tiled, vector = (
        report(app="stencil", harts=16, args=sizes, **unit) for unit in ({}, {"vector": 256})
    )
    assert vector["cycles"] <= 0.6 * tiled["cycles"]
    assert outer["result"] == tiled["result"] == vector["result"] == result_for(60, 60, 15, 2)
    assert outer["cycles"] >= 1.7 * tiled["cycles"]


def test_files(tmp_path):
    grid = np.asfortranarray(np.arange(210).reshape(5, 6, 7) ** 2 % 31).astype(">i2")
    np.save(tmp_path / "in.npy", grid)
    files = {"cwd": tmp_path, "input": "in.npy", "output": "out.npy"}
    report(app="stencil", harts=2, args="steps=3 alpha=0.25 beta=0.125", **files)
    assert np.array_equal(np.load(tmp_path / "out.npy"), relaxed(grid, 3, 0.25, 0.125))


@pytest.mark.parametrize(
    ("grid", "kept", "cause"),
    [
        (np.ones((2, 2)), None, r"shape is \(2, 2\)"),
        (np.ones((2, 2, 2), complex), None, "complex128"),
        (np.ones((2, 2, 2), object), None, "not a whole .npy file"),
        (np.array([[[0, np.nan]]]), None, r"cell \(0, 0, 1\) is nan"),
        (np.array([[[0], [1e300]]]), None, r"cell \(0, 1, 0\) is 1e\+300"),
        *((np.ones((2, 2, 2)), kept, "not a whole .npy file") for kept in (0, 9, 40, -1)),
    ],
)
def test_refused_files(tmp_path, grid, kept, cause):
    file = tmp_path / "grid.npy"
    np.save(file, grid)
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(ValueError, match=cause):
        volume.read(file)


@full
def test_an_unstable_scheme_is_refused():
    assert "unstable" in refusal(app="stencil", harts=1, args="beta=0.11")


@full
def test_rows_too_long_for_scratch_go_to_dram():
    done = run(app="stencil", harts=1, args="width=40000 height=3 depth=3")
    assert done.returncode == 0 and "is in DRAM, which is slower" in done.stderr


@full
def test_speed():
    cycles = on_every_chip("stencil")
    naive = report(app="stencil", args="variant=outer")
    print(cycles, naive["cycles"])
    assert naive["result"] == result_for(128, 128, 64, 8)
    assert cycles[1] / cycles[64] >= 55 and cycles[1] / cycles[256] >= 135
    assert naive["cycles"] / cycles[64] >= 10
