"""Online k-median on planted clusters."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from support import on_every_chip, random_floats, refusal, report


def clustered(folder, points, args, **machine):
    files = {"input": folder / "points.csv", "output": folder / "labels.txt"}
    np.savetxt(files["input"], points, delimiter=",")
    got = report(app="streamcluster", args=args, **files, **machine)["result"]
    labels = np.loadtxt(files["output"], int, ndmin=1)
    distances = cdist(points, points[got["centres"]])
    assert np.array_equal(labels, distances.argmin(axis=1))
    assert got["cost"] == pytest.approx(distances.min(axis=1).sum())
    return got, labels


@pytest.mark.parametrize(
    ("chunk", "machine"),
    [
        (20, {"harts": 3, "clusters": 2, "isolate": 1}),  # in three rounds
        (500, {"harts": 1, "scratch": "20K", "stack": "4K"}),  # streamed, with costs in DRAM
    ],
)
def test_it_finds_unequal_clusters_that_come_in_order(tmp_path, chunk, machine):
    planted = np.repeat(np.arange(5), [150, 3, 60, 20, 67])
    noise = random_floats(300 * 11).reshape(-1, 11).astype(float)
    points = 30 * np.eye(11)[planted] + noise
    got, labels = clustered(tmp_path, points, f"kmin=5 kmax=8 chunk={chunk}", **machine)
    assert got["k"] == 5 == len(set(zip(labels, planted, strict=True)))
    medoids = sum(cdist(*[points[planted == n]] * 2).sum(axis=0).min() for n in range(5))
    assert got["cost"] < 1.25 * medoids


def test_k_is_met_without_clusters_and_on_any_machine():
    args = "points=61 dims=3 planted=1 kmin=6 kmax=6 chunk=30"
    one, many = (
        report(app="streamcluster", args=args, **machine)["result"]
        for machine in (
            {"harts": 1},
            {"harts": 9, "clusters": 3, "io_harts": 2, "timing": "native"},
        )
    )
    assert one == many and one["k"] == 6


def test_too_few_different_points(tmp_path):
    got, _ = clustered(tmp_path, np.array([[0.5, 2.5], [7.5, 1.5]] * 4), "", harts=2)
    assert (got["k"], got["cost"]) == (2, 0)


@pytest.mark.parametrize(
    ("args", "cause"), [("kmin=30", "more than kmax"), ("chunk=39", "twice kmax")]
)
def test_refusals(args, cause):
    assert cause in refusal(app="streamcluster", args=args)


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("streamcluster")
    print(cycles)
    assert cycles[1] / cycles[64] >= 24
