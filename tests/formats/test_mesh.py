"""Rodinia's meshes."""

import numpy as np
import pytest

FIRST = "0.5\n2 1 0 0\n0 0 1 0\n-1 0 0 1\n-7 -1 -1 -1\n"
SECOND = "0.25\n1 -1 0 0\n0 0 -1 0\n0 0 0 -1\n0 1 1 1\n"
MESH = "2\n" + FIRST + SECOND


@pytest.mark.parametrize(
    "content",
    [MESH, MESH.replace("\n", " "), "# two\r\n\r\n" + MESH.replace("0.25", "2.5D-1")],
    ids=["lines", "one line", "fortran"],
)
def test_forms(read, content):
    words = read("mesh", content)
    assert words.view(np.int32)[:, 1::4].tolist() == [[1, -1, -2, -2], [0, -1, -1, -1]]
    assert words.view(np.float32)[:, [0, 2, 16]].tolist() == [[0.5, 1, -1], [0.25, -1, 1]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("2.5\n" + FIRST, "line 1: 2.5 should be the number of cells"),
        (MESH[:-4], "line 11: the file is cut off here, in cell 2"),
        (MESH + "1\n", "line 12: there are more than the 2 cells"),
        (MESH.replace("\n1 -1", "\n3 -1"), "line 8: 3 should be a neighbour"),
        (MESH.replace("0.25", "0"), "line 7: 0 should be a volume"),
        (MESH.replace("0.25", "nan"), "line 7: 'nan' is not a finite number"),
        (MESH.replace("0.25", "1e39"), "line 7: 1e+39 should be within"),
    ],
)
def test_refusals(refusal, content, cause):
    assert cause in refusal("mesh", content)
