"""Headers and indices that are written in digits, and the options that settle them."""

import numpy as np
import pytest

from antler.formats import heat, matrices

DATA = np.random.default_rng(1).integers(11, 90, (9, 3)) + 0.5


def table(values, label=""):
    """`label` starts each row, and may hold its number as {}."""
    rows = (",".join(f"{value:g}" for value in row) for row in values)
    return "".join(f"{label.format(n)}{row}\n" for n, row in enumerate(rows))


@pytest.mark.parametrize("kind", ["points", "matrix"])
@pytest.mark.parametrize(
    ("header", "values", "label"),
    [
        ("2020,2021,2022", DATA[:3], ""),
        ("2020,2021,2022", DATA[:2] // 1 * 100, ""),
        ("2020.0,2021.0", DATA[:, :2], ""),
        ("2020,2000,1950", DATA, ""),
        ("Sales\n\n2020,2021,2022", DATA, ""),
        ("country,2020,2021,2022", DATA, "Peru,"),
        ("id,2020,2021,2022", DATA, "{},"),
        (",2020,2021,2022", DATA, "{},"),
        (",1,2,3", DATA[:3], "{},"),
        ("0,1,2", DATA, ""),
        ("1,2,3", DATA, ""),
        ("400.5,450.5,500.5", DATA, ""),
        ('"1","2","3"', DATA[:2] // 1, ""),
        ("2020-01,2020-02,2020-03", DATA, ""),
        ("2020Q1,2020Q2,2020Q3", DATA, ""),
    ],
)
def test_a_header_of_numbers(read, capsys, kind, header, values, label):
    assert read(kind, f"{header}\n{table(values, label)}").tolist() == values.tolist()
    assert "is taken for a heading" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("kind", "first", "values"),
    [
        ("points", [1, 2, 3], DATA[:4]),
        ("points", [1007, 1001, 1004], DATA),
        ("points", [20, 40, 60], DATA // 1),
        ("points", [2020, 2021, 2022], DATA // 1 + [1900, 2000, 2150]),
        ("points", [9, 2], DATA[:, :2] // 4),
        ("matrix", [1, 2, 3, 4, 5, 6, 7, 8, 9], np.tile(DATA[:8], 3)),
        ("integers", [2024], DATA[:, :1] // 1),
        ("points", [2020], DATA[:, :1] * 50),
        ("integers", [9], DATA[:, :1] // 4),
    ],
)
def test_a_doubtful_row_stays_until_the_user_says(read, capsys, kind, first, values):
    content = table([first, *values])
    assert read(kind, content).tolist() == [first, *values.tolist()]
    assert "INPUT_HEADER=1" in capsys.readouterr().err
    assert read(kind, content, header=1).tolist() == values.tolist()
    assert "INPUT_HEADER" not in capsys.readouterr().err


@pytest.mark.parametrize(
    "values",
    [DATA, DATA // 1, DATA // 1 + 1900, np.arange(1, 31).reshape(10, 3), [[0, 0, 0], *DATA]],
)
def test_plain_data_is_read_in_silence(read, capsys, values):
    assert np.array_equal(read("matrix", table(values)), values)
    assert not capsys.readouterr().err


def test_the_header_is_the_users_to_choose(read, refusal):
    assert read("points", "2020,2021,2022\n" + table(DATA), header=0)[0, 0] == 2020
    assert read("points", "x,y,z\n2020,2021,2022\n" + table(DATA))[0, 0] == 2020
    assert np.array_equal(read("points", "9 3\n" + table(DATA).replace(",", " "), header=1), DATA)
    assert "line 1: in column 1, 'x'" in refusal("points", "x,y\n1,2\n", header=0)
    assert "no numbers" in refusal("points", "1,2\n", header=1)


def test_columns_are_the_users_to_choose(read, refusal, capsys):
    indexed = table(DATA, "{},")
    assert read("matrix", indexed).shape == (9, 4)
    assert "INPUT_COLUMNS=2-4" in capsys.readouterr().err
    assert np.array_equal(read("matrix", indexed, columns=["2-4"]), DATA)
    assert np.array_equal(read("matrix", table(DATA), columns=["3", "1-2"]), DATA[:, [2, 0, 1]])
    assert read("points", indexed, columns=["1-"]).shape == (9, 4)
    assert read("points", "id,class\n4,5\n", columns=["1-"]).tolist() == [[4, 5]]
    assert read("points", "1,nan\n2,nan\n", columns=["1"]).tolist() == [[1], [2]]
    assert read("integers", "1,7\n2,5\n", columns=["2"]).tolist() == [[7], [5]]
    assert read("square", "1\n1 7\n", columns=["2"]).tolist() == [[7]]
    assert "INPUT_COLUMNS" not in capsys.readouterr().err
    assert "the last column is 4" in refusal("points", indexed, columns=["5-"])
    assert "column 2, which holds no numbers" in refusal("points", "1,a\n", columns=["2"])


def test_bodies_under_numbered_columns(read):
    bodies = np.tile(DATA, 3)[:, :7]
    assert np.array_equal(read("bodies", ",0,1,2,3,4,5,6\n" + table(bodies, "{},")), bodies)
    assert np.array_equal(
        read("bodies", table(np.roll(bodies, -1, 1)), columns=["7", "1-6"]), bodies
    )


@pytest.mark.parametrize("reader", [heat, matrices])
def test_options_apply_to_both_files(tmp_path, reader):
    (file := tmp_path / "a.csv").write_text("5,3,9,1\n" + table(DATA, "{},"))
    both = reader.read(file, file, header=1, columns=["2-"])
    assert np.array_equal(both, [DATA, DATA])
