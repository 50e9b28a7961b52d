"""k-means against published answers, NumPy and scikit-learn."""

import json
import math
import zlib

import numpy as np
import pytest

from support import TIMINGS, draws, expected, refusal, report, run, shared

full = pytest.mark.full


def random_points(count, dims, seed=1):
    return (draws(count * dims, seed) >> np.uint64(48)).astype(float).reshape(count, dims)


def lloyd(points, k):
    centres, labels, passes = points[:k].copy(), None, 0
    while passes < 500:
        passes += 1
        distances = sum((x[:, None] - c) ** 2 for x, c in zip(points.T, centres.T, strict=True))
        before, labels = labels, distances.argmin(axis=1)
        if np.array_equal(before, labels):
            break
        for label in set(labels):
            centres[label] = [math.fsum(x) / len(x) for x in points[labels == label].T]
    crc32 = f"{zlib.crc32(labels.astype('<u4')):08x}"
    return {"passes": passes, "inertia": distances.min(axis=1).sum(), "crc32": crc32}


def close_to(result):
    return result | {"inertia": pytest.approx(result["inertia"], rel=1e-9, abs=0)}


def saved(folder, points):
    header = ",".join(f"x{d}" for d in range(points.shape[1]))
    np.savetxt(folder / "points.csv", points, "%.17g", ",", header=header, comments="")
    return folder / "points.csv"


@pytest.mark.parametrize("harts", [1, 5, 64, pytest.param(256, marks=full)])
@pytest.mark.parametrize(
    "class_", ["test", *(pytest.param(name, marks=full) for name in ("tiny", "small"))]
)
def test_published_answers(class_, harts):
    answer = expected("km", class_)
    assert report(app="km", class_=class_, harts=harts)["result"] == close_to(answer)


@pytest.mark.parametrize(
    ("count", "k", "dims", "machine"),
    [
        (1, 1, 1, {"harts": 5}),
        (7, 7, 3, {"harts": 70}),
        (203, 1, 2, {"harts": 7, "clusters": 3}),
        (301, 131, 5, {"harts": 21, "io_harts": 4}),
        # Points, centres and sums all have to be streamed, in clusters with unequal room.
        (333, 101, 19, {"harts": 5, "clusters": 2, "scratch": "24K"}),
        *((200, 9, 16, {"harts": 20, "timing": timing}) for timing in TIMINGS),
        pytest.param(600, 13, 4, {"harts": 512}, marks=full),
        pytest.param(4096, 256, 16, {"harts": 8, "scratch": "256K"}, marks=full),
    ],
)
def test_sizes_and_machines(count, k, dims, machine):
    got = report(app="km", args=f"points={count} k={k} dims={dims} seed=3", **machine)
    assert got["result"] == close_to(lloyd(random_points(count, dims, 3), k))


NORMAL = np.random.default_rng(1).normal(size=(150, 3))
AWKWARD = {
    "ties and empty centres": np.random.default_rng(1).integers(-1, 2, (150, 2)) / 10,
    "far from the origin": NORMAL + 1e9,
    "squares that underflow": NORMAL * 1e-161,
    "outliers": np.vstack([[[1e100, 0, 0], [-1e30, 5e-324, 0]], NORMAL]),
    "zeros": NORMAL * 0,
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_points(tmp_path, kind):
    points = AWKWARD[kind]
    got = report(app="km", harts=5, clusters=2, input=saved(tmp_path, points), args="k=7")
    assert got["result"] == close_to(lloyd(points, 7))


def test_sums_do_not_depend_on_the_harts(tmp_path):
    """So far from the origin, a centre's last bit shows in the inertia."""
    points = NORMAL + 1e13
    options = {"app": "km", "input": saved(tmp_path, points), "args": "k=3"}
    one, many = (report(harts=n, clusters=n, **options)["result"] for n in (1, 7))
    assert one == many == close_to(lloyd(points, 3))


def test_stops_after_500_passes(tmp_path):
    """The centres start at one end of a line, and creep along it."""
    points = np.arange(2000.0).reshape(-1, 1) + 0.5
    got = report(app="km", harts=2, timing="native", input=saved(tmp_path, points), args="k=40")
    assert got["result"] == close_to(lloyd(points, 40))
    assert got["result"]["passes"] == 500


def test_iris_has_the_labels_of_scikit_learn(tmp_path):
    file = shared("data/suites/iris.csv")
    from sklearn.cluster import KMeans

    points = np.loadtxt(file, delimiter=",", skiprows=1, usecols=range(4))
    wanted = KMeans(3, init=points[:3], n_init=1, tol=0).fit(points)
    got = report(app="km", harts=20, input=file, output=tmp_path / "labels.txt", args="k=3")
    assert np.array_equal(np.loadtxt(tmp_path / "labels.txt"), wanted.labels_)
    assert got["result"]["inertia"] == pytest.approx(wanted.inertia_, rel=1e-9)


@pytest.mark.parametrize("args", ["k=1", "k=4"])
def test_spoilt_output_fails(args):
    done = run(app="km", class_="test", harts=3, args=args, spoil=1, format="json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["verified"] is False


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"args": "points=5 k=6"}, "more than the number of points"),
        ({"args": "points=67108864 dims=4096"}, "memory"),
    ],
)
def test_refusals(options, cause):
    assert cause in refusal(app="km", **options)


def test_a_point_larger_than_the_free_scratch_goes_to_dram():
    done = run(app="km", args="points=9 k=2 dims=4096", harts=2, scratch="32K")
    assert done.returncode == 0 and "is in DRAM, which is slower" in done.stderr


@pytest.mark.parametrize(
    ("value", "args", "cause"),
    [
        (0.5, "", "k must be given"),
        (0.5, "k=4", "more than the number of points, 3"),
        (-1e101, "k=2", "the limit is 1e+100"),
    ],
)
def test_refused_files(tmp_path, value, args, cause):
    file = saved(tmp_path, np.array([[1.5], [value], [2.5]]))
    assert cause in refusal(app="km", harts=2, input=file, args=args)


def test_instructions_for_each_coordinate():
    got = report(app="km", harts=4, args="points=512 k=256")
    assert got["instructions"] / (got["result"]["passes"] * 512 * 256 * 16) <= 2.7


@full
def test_speed():
    some, many = (report(app="km", harts=harts) for harts in (16, 256))
    assert some["result"] == many["result"]
    assert some["instructions"] <= 620e6
    assert some["cycles"] / many["cycles"] >= 14
