"""The travelling salesman against published optima and against dynamic programming."""

import json
from functools import cache

import numpy as np
import pytest

from support import TIMINGS, draws, expected, refusal, report, run, shared

full = pytest.mark.full
BOUNDS = ("cheapest", "mst")


def random_distances(towns, seed=1):
    places = (draws(2 * towns, seed) >> np.uint64(54)).astype(int).reshape(towns, 2)
    return np.floor(np.linalg.norm(places[:, None] - places, axis=2) + 0.5).astype(int)


def solved(distances):
    """Of the shortest tours, the first that a search from the nearest town on would find."""
    roads = distances.tolist()

    @cache
    def way_on(town, unvisited):
        if not unvisited:
            return roads[town][0], [town]
        ways = []
        for to in sorted(unvisited, key=lambda to: (roads[town][to], to)):
            length, rest = way_on(to, unvisited - {to})
            ways.append((roads[town][to] + length, [town, *rest]))
        return min(ways, key=lambda way: way[0])

    length, tour = way_on(0, frozenset(range(1, len(roads))))
    return {"length": length, "tour": tour}


def saved(folder, distances):
    np.fill_diagonal(distances, 0)
    header = (
        f"TYPE: ATSP\nDIMENSION: {len(distances)}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION"
    )
    np.savetxt(folder / "in.atsp", distances, "%d", header=header, footer="EOF", comments="")
    return folder / "in.atsp"


@pytest.mark.parametrize("harts", [1, 5, 64, pytest.param(256, marks=full)])
@pytest.mark.parametrize(
    "class_", ["test", *(pytest.param(name, marks=full) for name in ("tiny", "small"))]
)
def test_published_answers(class_, harts):
    answer = expected("tsp", class_)
    assert report(app="tsp", class_=class_, harts=harts)["result"]["length"] == answer["length"]


@pytest.mark.parametrize(
    ("towns", "bound", "machine"),
    [
        (1, "mst", {"harts": 5}),
        (2, "cheapest", {"harts": 1}),
        (3, "mst", {"harts": 70}),
        (10, "cheapest", {"harts": 21, "io_harts": 4}),
        (11, "cheapest", {"harts": 8, "scratch": "24K"}),
        (13, "mst", {"harts": 7, "clusters": 3}),
        *((11, "cheapest", {"harts": 20, "clusters": 5, "timing": timing}) for timing in TIMINGS),
        pytest.param(12, "cheapest", {"harts": 512}, marks=full),
        *(
            pytest.param(15, bound, {"harts": 33, "timing": "native"}, marks=full)
            for bound in BOUNDS
        ),
    ],
)
def test_sizes_and_machines(towns, bound, machine):
    got = report(app="tsp", args=f"towns={towns} bound={bound} seed=3", **machine)
    assert got["result"] == solved(random_distances(towns, 3))


@pytest.mark.parametrize("bound", BOUNDS)
@pytest.mark.parametrize(
    ("towns", "least", "most"), [(12, 0, 1000), (14, 1, 4), (9, 2**31 - 3, 2**31 - 1)]
)
def test_one_way_roads_ties_and_long_roads(tmp_path, towns, least, most, bound):
    distances = np.random.default_rng(1).integers(least, most + 1, (towns, towns))
    file = saved(tmp_path, distances)
    got = report(app="tsp", harts=9, clusters=3, input=file, args=f"bound={bound}")
    assert got["result"] == solved(distances)


def test_most_towns_and_the_file_of_the_tour(tmp_path):
    """Only one ring of roads is short."""
    ring = [0, *np.random.default_rng(1).permutation(range(1, 32)).tolist()]
    distances = np.full((32, 32), 100)
    distances[ring, np.roll(ring, -1)] = 1
    got = report(app="tsp", harts=2, input=saved(tmp_path, distances), output=tmp_path / "tour")
    assert (got["params"]["bound"], got["result"]) == ("mst", {"length": 32, "tour": ring})
    written = (tmp_path / "tour").read_text().split("TOUR_SECTION")[1].split()
    assert written == [*(str(town + 1) for town in ring), "-1", "EOF"]


@pytest.mark.parametrize(
    ("name", "optimum"),
    [
        ("burma14.tsp", 3323),
        pytest.param("gr17.tsp", 2085, marks=full),
        pytest.param("br17.atsp", 39, marks=full),
        pytest.param("gr21.tsp", 2707, marks=full),
    ],
)
def test_tsplib(name, optimum):
    got = report(app="tsp", harts=16, input=shared(f"data/tsplib/{name}"))
    assert got["result"]["length"] == optimum


@pytest.mark.parametrize("towns", [1, 9])
def test_spoilt_output_fails(towns):
    done = run(app="tsp", harts=3, args=f"towns={towns}", spoil=1, format="json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["verified"] is False


@pytest.mark.parametrize(
    ("towns", "distance", "cause"),
    [(33, 1, "33 towns; the search takes 1 to 32"), (3, -1, "-1 is not")],
)
def test_refused_files(tmp_path, towns, distance, cause):
    file = saved(tmp_path, np.full((towns, towns), distance))
    assert cause in refusal(app="tsp", harts=2, input=file)


def test_too_little_scratch():
    assert "scratch" in refusal(app="tsp", harts=2, scratch="8K", args="towns=8")


def test_instructions():
    got = report(app="tsp", harts=16)
    assert got["instructions"] <= 85e6
    assert got["hart_cycles"]["compute"] >= 0.95 * 16 * got["cycles"]


@full
def test_speed_up():
    some, many = (report(app="tsp", class_="small", harts=harts) for harts in (16, 256))
    assert some["result"] == many["result"]
    assert some["cycles"] / many["cycles"] >= 14.3  # the order of steals moves it by 1%
