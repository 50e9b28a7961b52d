"""The Euler solver against NumPy on a mesh of SciPy's, and against what physics demands."""

import itertools

import numpy as np
import pytest
from scipy.spatial import Delaunay

from support import on_every_chip, random_floats, refusal, report

FAR = np.array([1.4, 1.68, 0, 0, 3.508])


def shaken_lattice(side):
    """Volumes, neighbours as the file has them, and normals. The floor is a wall."""
    points = np.array(list(itertools.product(range(side), repeat=3)), float)
    points += 0.3 * random_floats(points.size).reshape(points.shape)
    mesh = Delaunay(points)
    corners = points[mesh.simplices]
    p, q, r = (np.roll(corners, -n, axis=1) for n in (1, 2, 3))
    normals = np.cross(q - p, r - p) / 2
    heights = (normals * (p - corners)).sum(axis=2)
    normals *= np.sign(heights)[..., None]
    is_floor = (p + q + r)[..., 2] < 1
    neighbours = np.where(mesh.neighbors < 0, np.where(is_floor, 0, -1), mesh.neighbors + 1)
    return np.abs(heights[:, 0]) / 3, neighbours, normals


def described(u, normals):
    density, momentum, energy = u[..., :1], u[..., 1:4], u[..., 4:]
    speed = np.linalg.norm(momentum, axis=-1, keepdims=True) / density
    pressure = 0.4 * (energy - density * speed**2 / 2)
    across = (momentum * normals).sum(axis=-1, keepdims=True) / density
    pushed = np.concatenate([0 * across, pressure * normals, pressure * across], axis=-1)
    return u * across + pushed, pressure, speed + np.sqrt(1.4 * pressure / density)


def solved(neighbours, normals, steps):
    u = np.tile(FAR, (len(normals), 1))
    areas = np.linalg.norm(normals, axis=2, keepdims=True)
    for _ in range(steps):
        start = u
        per_volume = 1 / (described(u[:, None], normals)[2] * areas).sum(axis=1)
        for part in (1 / 3, 1 / 2, 1):
            other = np.where(neighbours[..., None] > 0, u[neighbours - 1], FAR)
            mine, pressure, signal = described(u[:, None], normals)
            theirs, _, their_signal = described(other, normals)
            flux = (mine + theirs) / 2 - 0.1 * areas * (signal + their_signal) * (
                other - u[:, None]
            )
            wall = np.pad(pressure * normals, ((0, 0), (0, 0), (1, 1)))
            u = start - part * per_volume * np.where(neighbours[..., None], flux, wall).sum(axis=1)
    return u


@pytest.mark.parametrize(
    "machine",
    [
        {"harts": 21, "io_harts": 2, "timing": "native"},
        {"harts": 3, "clusters": 2, "scratch": "32K", "stack": "4K"},
    ],
    ids=["resident", "streamed"],
)
def test_a_users_mesh(tmp_path, machine):
    volumes, neighbours, normals = shaken_lattice(5)
    faces = np.concatenate([neighbours[..., None], normals], axis=2).reshape(-1, 16)
    files = {"input": tmp_path / "box.domn", "output": tmp_path / "out.npy"}
    table = np.column_stack([volumes, faces])
    np.savetxt(files["input"], table, "%.9g", header=str(len(table)), comments="")
    report(app="cfd", args="steps=3", **files, **machine)
    wanted = solved(neighbours, normals, 3)
    assert np.abs(wanted - FAR).max() > 0.1
    assert np.load(files["output"])[:, :5] == pytest.approx(wanted, abs=1e-4)


def test_uniform_flow_stays_uniform(tmp_path):
    args = "nx=5 ny=3 nz=4 boundary=open steps=40"
    report(app="cfd", harts=2, args=args, output=tmp_path / "out.csv")
    error = np.abs(np.loadtxt(tmp_path / "out.csv", delimiter=",") - [*FAR, 1]).max()
    print(error)
    assert error < 1e-5


def test_a_closed_box_keeps_its_mass():
    args = "nx=3 ny=3 nz=8 boundary=closed start=blast dt=0.04 steps=40"
    got = report(app="cfd", harts=2, args=args)["result"]
    print(got)
    assert abs(got["mass_drift"]) < 1e-6
    assert got["max_density"] < 2.2  # it was 2.8: the gas has moved


def test_too_long_a_step_is_refused():
    machine = {"harts": 3, "io_harts": 1}  # so that the refusal is not the main hart's
    assert "step is too long" in refusal(app="cfd", class_="test", args="dt=99", **machine)


@pytest.mark.full
def test_a_long_run_stays_stable():
    got = report(app="cfd", harts=2, args="nx=8 ny=2 nz=6 steps=1000")["result"]
    print(got)
    assert 1 < got["min_density"] < 1.35 and 1.45 < got["max_density"] < 2.2


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("cfd")
    print(cycles)
    assert cycles[1] / cycles[64] >= 48
