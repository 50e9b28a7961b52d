"""The files of Rodinia's hotspot and lud."""

import numpy as np
import pytest

from antler.errors import Failure
from antler.formats import heat


@pytest.fixture
def grids(tmp_path):
    def reading(temperatures, powers):
        (tmp_path / "t").write_text(temperatures)
        (tmp_path / "p").write_text(powers)
        return [grid.tolist() for grid in heat.read(tmp_path / "t", tmp_path / "p")]

    return reading


def test_a_table_gives_a_list_its_shape(grids):
    got = grids("7,8,9\r\n6,5,4\r\n", "0\n1\n2\n\n0.5\n0\n0\n")
    assert got == [[[7, 8, 9], [6, 5, 4]], [[0, 1, 2], [0.5, 0, 0]]]


def test_an_output_can_be_the_next_input(grids, tmp_path):
    cells = 300 + np.arange(4).reshape(2, 2) / 7
    heat.write(tmp_path / "t.out", [cells])
    assert grids((tmp_path / "t.out").read_text(), "1\n" * 4)[0] == cells.reshape(4, 1).tolist()


@pytest.mark.parametrize(
    ("temperatures", "powers", "cause"),
    [
        ("7\n8\n9\n", "1\n\n2\n", "/p: line 3: it ends after 2 numbers"),
        ("7\n8\n", "1\n2\n3\n", "/t: line 2: it ends after 2 numbers"),
        ("7\n8\n9\n", "1\n2\n3x\n", "/p: line 3: '3x' is not a number"),
        ("7\nnan\n9\n", "1\n2\n3\n", "/t: line 2: 'nan' is not a finite number"),
        ("7 8\n9 -1e300\n", "1 2\n3 4\n", "/t: line 2: '-1e300' is not within"),
        ("7 8 9\n7 8 9\n", "1 2\n1 2\n1 2\n", "a table of 2 x 3"),
    ],
)
def test_wrong_grids(grids, temperatures, powers, cause):
    with pytest.raises((Failure, ValueError), match=cause):
        grids(temperatures, powers)


@pytest.mark.parametrize(
    "content",
    [
        "2\n1 2 \n3 4 \n",
        "\ufeff# a matrix\r\n\r\n2,\r\n1,2\r\n3,4",
        "1 2\n3 4\n",
        "%%MatrixMarket matrix array real general\n2 2\n1\n3\n2\n4\n",
    ],
)
def test_a_square_matrix(read, content):
    assert read("square", content).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("2\n", "line 1: no rows follow"),
        ("3\n1 2\n3 4\n", "line 2: it has 2 numbers, and line 1 gives n = 3"),
        ("3\n1 2 3\n4 5 6\n", "line 3: the file ends after 2 of 3 rows"),
        ("3\n1 2 3\n4 5 6\n7 8", "line 4: it has 2 columns, not 3"),
        ("2\n1 2\n3 4\n\n5 6\n", "line 5: it comes after all 2 rows"),
        ("2\n1 2\n3 4x\n", "line 3: in column 2, '4x' is not a number"),
    ],
)
def test_a_wrong_square_matrix(refusal, content, cause):
    assert cause in refusal("square", content)
