"""TSPLIB problems and tours."""

import numpy as np
import pytest

from antler.formats import tour, tsplib
from support import shared


def explicit(form, weights, towns=4):
    head = f"DIMENSION: {towns}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {form}\n"
    return f"{head}EDGE_WEIGHT_SECTION\n{weights}\nEOF\n"


def measured(kind, places):
    return f"TYPE : TSP\nDIMENSION : 2\nEDGE_WEIGHT_TYPE : {kind}\nNODE_COORD_SECTION\n{places}\n"


@pytest.mark.parametrize(
    ("form", "weights"),
    [
        ("FULL_MATRIX", "9 1 2 3\n1 -1 4 5 2\n4 1e30 6 3 5 6 9"),
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_explicit_weights(read, form, weights):
    got = read("tsplib", explicit(form, weights))
    assert got.dtype == np.int32
    assert got.tolist() == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


def test_asymmetric_and_single(read):
    got = read("tsplib", "TYPE: ATSP\n" + explicit("FULL_MATRIX", "9 1 2 9", 2))
    assert got.tolist() == [[0, 1], [2, 0]]
    assert read("tsplib", explicit("UPPER_ROW", "", 1)).tolist() == [[0]]


@pytest.mark.parametrize(
    ("kind", "place", "distance"),
    [
        ("EUC_2D", "1.5 2", 3),
        ("EUC_2D", "1 1", 1),
        ("CEIL_2D", "1 1", 2),
        ("EUC_3D", "2 3 -6", 7),
        ("MAN_2D", "1.3 -2.3", 4),
        ("MAN_3D", "1 2 3", 6),
        ("MAX_2D", "1 -2.5", 3),
        ("MAX_3D", "1 2 5.4", 5),
        ("ATT", "10 0", 4),
        ("ATT", "30 10", 10),
        ("GEO", "0 -1.30", 167),  # a degree and a half of the equator
    ],
)
def test_distances(read, kind, place, distance):
    origin = " 0" * len(place.split())
    got = read("tsplib", measured(kind, f"2 {place}\n1{origin}"))
    assert got.tolist() == [[0, distance], [distance, 0]]


def length(distances, towns):
    return distances[towns, np.roll(towns, -1)].sum()


@pytest.mark.parametrize(("name", "optimum"), [("att48", 10628), ("eil51", 426), ("bayg29", 1610)])
def test_published_tours(name, optimum):
    words = shared(f"data/tsplib/{name}.opt.tour").read_text().split()
    towns = np.array(words[words.index("TOUR_SECTION") + 1 : words.index("-1")], int) - 1
    assert length(tsplib.read(shared(f"data/tsplib/{name}.tsp"))[0], towns) == optimum


def test_a_geographical_optimum():
    towns = np.array([0, 1, 13, 2, 3, 4, 5, 11, 6, 12, 7, 10, 8, 9])
    assert length(tsplib.read(shared("data/tsplib/burma14.tsp"))[0], towns) == 3323


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1,2\n", "line 1: '1,2' is neither"),
        ("TYPE: TOUR\n", "line 1: TYPE 'TOUR' is not supported"),
        ("NAME: a\n", "it has no DIMENSION"),
        ("DIMENSON: 4\n", "did you mean DIMENSION?"),
        ("DIMENSION: 85900\n", "line 1: DIMENSION is '85900', and must be from 1 to"),
        ("DIMENSION: 4\nDIMENSION: 5\n", "line 2: line 1 has already given"),
        ("FIXED_EDGES_SECTION\n", "line 1: 'FIXED_EDGES_SECTION' is not supported"),
        (explicit("UPPER_ROW", "1 2 3\n4"), "line 6: the section is cut off after 4 of 6"),
        (explicit("UPPER_ROW", "1 2 3 4 5 6\n7"), "line 6: DIMENSION allows for only 6"),
        (explicit("UPPER_ROW", "1 2 3\n4 5.5 6"), "line 6: 5.5 is not a whole number"),
        (explicit("UPPER_ROW", "1 2 3 4 5 2147483648"), "line 5: 2147483648 is not"),
        (explicit("UPPER_ROW", "1 2 3\nNaN 5 6"), "line 6: 'NaN' is not a finite number"),
        (measured("XRAY1", ""), "line 3: EDGE_WEIGHT_TYPE 'XRAY1' is not supported"),
        (measured("GEO", "1 0 0"), "cut off after 1 of 2 towns"),
        (measured("GEO", "1 0 0\n2 0"), "line 6: GEO takes"),
        (measured("GEO", "0 0 0\n1 0 0"), "line 5: towns are numbered from 1 to 2"),
        (measured("GEO", "1 0 0\n1 0 0"), "line 6: line 5 has already given town 1"),
        (measured("EUC_2D", "1 0 0\n2 1e300 0"), "line 6: towns 1 and 2 are more than"),
    ],
)
def test_wrong_problems(refusal, content, cause):
    assert cause in refusal("tsplib", content)


def test_tour(tmp_path):
    tour.write(tmp_path / "t", [np.array([[0], [2], [1]], np.int32)])
    wanted = "TYPE : TOUR\nDIMENSION : 3\nTOUR_SECTION\n1\n3\n2\n-1\nEOF\n"
    assert (tmp_path / "t").read_text().endswith(wanted)


@pytest.mark.parametrize("diagonal", ["inf", "NaN", "-", "1e999", "\u221e"])
def test_the_diagonal_may_hold_anything(read, diagonal):
    head = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    content = f"{head}EDGE_WEIGHT_SECTION\n{diagonal} 3\n4 {diagonal}\n"
    assert read("tsplib", content).tolist() == [[0, 3], [4, 0]]
