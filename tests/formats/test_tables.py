"""Points and integers."""

import tracemalloc

import numpy as np
import pytest

from antler.formats import integers, points, rows, text
from support import shared

POINTS = [[1.5, -2], [30, 0.25], [5, 6]]


@pytest.fixture(params=["quickly", "carefully"])
def either_parser(request, monkeypatch):
    if request.param == "carefully":
        monkeypatch.setattr(rows, "_parse_block", lambda *_: None)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("1.5,-2\n30,.25\n5,6\n", ""),
        ("1.5, -2,\n30, .25,\n,,\n5, 6,\n", ""),
        ("  1.5 \t-2\n 3D1   .25\n+5 6e0\n", ""),
        ("```csv\n1.5,-2\n30,.25\n5,6\n```\n", ""),
        ("1,5;-2\n30;0,25\n5;6\n", ""),
        ("1,5\t-2\n30\t0,25\n5\t6\n", ""),
        ("1,5 -2\n30 0,25\n5 6\n", ""),
        ('"1,5","-2"\n"30","0,25"\n"5","6"\n', ""),
        ("# a\n1.5 -2 # b\n% c\n30 .25\n// d\n5 6\n", ""),
        ("1,500;-2\n30;0,250\n5;6\n", ""),
        ("1,500;-2\n30;,25\n5;6\n", ""),
        ("Survey of 2024\nMade,2024,\n\nx,y\nm,s\n1.5,-2\n30,.25\n5,6\n", "are 'x', 'y'"),
        ("x,y,z\n-,-,\n1.5,-2,a\n30,.25,b\n5,6,c\n", "line 2 is taken for a heading"),
        ("sep=;\nx;y\n1.5;-2\n30;.25\n5;6\n", "line 2 is taken for a heading"),
        ("1 1.5 -2\n2 30 .25\n3 5 6\n", "column 1 is left out: it counts the rows"),
        (",0,1\n0,1.5,-2\n1,30,.25\n2,5,6\n", "column 1 is left out"),
        ("x,ID,y\n1.5,9,-2\n30,4,.25\n5,7,6\n", "column 2 ('ID') is left out"),
        ("x,y,class\n1.5,-2,0\n30,.25,1\n5,6,0\n", "column 3 ('class') is left out"),
        ('"a, b",1.5,-2\nc d,30,.25\n7,5,6\n', "column 1 is left out: it holds text"),
        ('1.5 -2 "a b"\n30 .25 c\n5 6 d\n', "column 3 is left out: it holds text"),
        ('1.5,-2,"a\n30,.25,b\n5,6,c\n', "column 3 is left out: it holds text"),
        ("1.5,-2,\n30,.25,odd\n5,6,\n", "column 3 is left out: it holds text"),
        ("x,y,z\n1.5,-2,\n30,.25,\n5,6,\n", "column 3 ('z') is left out: it is empty"),
    ],
)
def test_points_as_people_save_them(read, capsys, either_parser, content, told):
    assert read("points", content).tolist() == POINTS
    said = capsys.readouterr().err
    assert told in said if told else not said


@pytest.mark.parametrize(
    ("content", "first", "told"),
    [
        ("x,y\n1,.5\n2,.5\n3,.5\n", [1, 0.5], "INPUT_COLUMNS=2"),
        ("10,.5\n25,.5\n31,.5\n", [10, 0.5], "INPUT_COLUMNS=2"),
        (".5,0\n.5,1\n.5,1\n", [0.5, 0], "INPUT_COLUMNS=1"),
        ("0,1\n.5,.5\n", [0, 1], "line 1 is read as data"),
        ("1,234;5\n6;7\n", [1.234, 5], "not as thousands"),
    ],
)
def test_doubts_are_told(read, capsys, content, first, told):
    assert read("points", content)[0].tolist() == first
    assert told in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1,2\n\n3\n4,5\n", "line 3: it has 1 column, not 2"),
        ("1,2\n3,4,5\n6,7\n", "line 2: it has 3 columns, not 2"),
        ("1,2,a\n3,4,5,b\n6,7,c\n", "line 2: it has 4 columns, not 3"),
        ("a,1\nb,2,3\nc,4,5\n", "line 1: it has 2 columns, not 3"),
        ("1,2\n3,4\n5", "is the file cut off?"),
        ("x,y\n1,2\n3,NaN\n", "line 3: in column 2, 'NaN' is not a finite number"),
        ("-,2\n3,4\n5,6\n", "line 1: in column 1, '-'"),
        ("nan,nan\n1,2\n", "line 1: in column 1, 'nan'"),
        ("1,nan\n2,nan\n", "line 1: in column 2, 'nan'"),
        ("1,2\n#N/A,3\n4,5\n", "line 2: in column 1, '#N/A'"),
        ("1,2\n3,\n4,5\n", "line 2: in column 2, the value is missing"),
        ("1,oops\n3,4\n5,6\n", "line 1: in column 2, 'oops' is not a number"),
        ("1,5%\n3,4%\n", "line 1: in column 2, '5%' is not a number"),
        ("1,1e999\n", "too large"),
        ("1,5;2\n3.000;4\n", "line 2: in column 1, '3.000' is ambiguous"),
        ("1,500\t2\n3\t4\n", "line 1: '1,500' is ambiguous"),
        ('"1,234.5",2\n3,4\n', "without thousands separators"),
        ("a,1,2\nb,3,4\nTotal,4,6\n", "line 3: it seems to sum up"),
        ("x,y\n", "no numbers"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n", "Matrix Market"),
        pytest.param("1 " * 70_000, "line 1: it has 70000 columns", id="wide"),
        ("id,label\n1,2\n", "ids and labels"),
    ],
)
def test_wrong_points(refusal, content, cause):
    assert cause in refusal("points", content)


def test_a_first_decimal_comma_far_down(read):
    assert read("points", "7;8\n" * 500 + "1,5;2\n")[-1].tolist() == [1.5, 2]


def test_public_points():
    iris, colours = shared("data/suites/iris.csv"), shared("data/suites/color100.txt")
    wanted = np.loadtxt(iris, delimiter=",", skiprows=1, usecols=range(4))
    assert np.array_equal(points.read(iris)[0], wanted)
    assert np.array_equal(points.read(colours)[0], np.loadtxt(colours)[:, 1:])


@pytest.mark.parametrize(
    "content",
    [
        "0\n4294967295\n17\n",
        'Keys\n# a comment\n"0"\n +4294967295 \n017',
        "0.0\n4.294967295e9\n17.00\n",
        "id;key\n1;0\n2;4294967295\n3;17\n",
        "0,\n4294967295,\n17\n",
    ],
)
def test_integers(read, either_parser, content):
    keys = read("integers", content)
    assert (keys.dtype, keys.tolist()) == (np.uint32, [[0], [2**32 - 1], [17]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1\n\n# a\n4294967296\n", "line 4: '4294967296' is not a whole number from 0 to"),
        ("-1\n", "line 1: '-1' is not a whole number"),
        ("1\n2.5\n", "line 2: '2.5' is not a whole number"),
        ("1O\n2\n3\n", "line 1: '1O' is not a number"),
        ("999\n1.000\n", "line 2: '1.000' is ambiguous"),
        ("998\n999\n1,000\n", "thousands separators"),
        ("1,000\n2,000\n3,000\n", "thousands separators"),
        ("1 2 3\n", "line 1: it has 3 numbers; write one a line"),
    ],
)
def test_wrong_integers(refusal, content, cause):
    assert cause in refusal("integers", content)


def test_a_fault_far_down(refusal):
    for fault in ("x", "-5", "1 2"):
        assert refusal("integers", "key\n" + "123456\n\n" * 50_000 + fault).startswith(
            "line 100002:"
        )


def test_a_large_file_needs_neither_the_slow_path_nor_much_memory(tmp_path, monkeypatch):
    keys = np.random.default_rng(1).integers(2**32, size=(1 << 18, 1), dtype=np.uint32)
    integers.write(tmp_path / "keys", [keys])
    monkeypatch.delattr(rows, "_parse_cells")
    monkeypatch.setattr(text, "SAMPLE_BYTES", 1 << 16)
    integers.read(tmp_path / "keys")  # imports are not counted
    tracemalloc.start()
    (got,) = integers.read(tmp_path / "keys")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(got, keys)
    assert peak < 2 * keys.nbytes + (4 << 20)
