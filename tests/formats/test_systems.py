"""Linear systems, in one file or two."""

from pathlib import Path

import pytest

from antler.errors import Failure
from antler.formats import naming, system

MARKET = "%%MatrixMarket matrix coordinate real general\n"


def read(folder: Path, *texts: str) -> list[list[list[float]]]:
    files = [folder / name for name in "Abc"[: len(texts)]]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)
    with naming(files[0]):
        return [array.tolist() for array in system.read(*files)]


@pytest.mark.parametrize(
    "texts",
    [
        ["0,2,5\n3,4,6\n"],
        ["My system\n\nname;x;y;b\nfirst;0;2,0;5\nsecond;3;4;6\n"],
        ["0 2 | 5\n3 4 | 6\n"],
        [MARKET + "2 3 5\n1 2 2\n1 3 5\n2 1 3\n2 2 4\n2 3 6\n"],
        ["0 2\n3 4\n", "b\n5\n6\n"],
        [MARKET + "2 2 3\n1 2 2\n2 1 3\n2 2 4\n", "5,6\n"],
    ],
)
def test_forms(tmp_path: Path, texts: list[str]) -> None:
    assert read(tmp_path, *texts) == [[[0, 2], [3, 4]], [[5], [6]]]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["1,2\n3,4\n"], "A: it has 2 x 2 numbers.*give INPUT=A,b"),
        (["1,2,3,4\n3,4,5,7\n"], r"A: it has 2 x 4 numbers.*n x \(n \+ 1\)"),
        (["1,2,3\n3,4,5\n", "1\n2\n"], "A: it has 2 x 3 numbers.*must be square"),
        (["1,2\n3,4\n", "1\n2\n4\n"], "b: it has 3 x 1 numbers.*column or row of 2"),
        (["1,2\n3,4\n", "1\nnan\n"], "b: line 2"),
        (["1\n", "1\n", "1\n"], "INPUT names 3 files"),
    ],
)
def test_refusals(tmp_path: Path, texts: list[str], cause: str) -> None:
    with pytest.raises(Failure, match=cause):
        read(tmp_path, *texts)


def test_b_in_the_first_column(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    assert read(tmp_path, "b,x,y\n5,0,2\n6,3,4\n")[1] == [[2], [4]]
    assert "the last column is taken for b; INPUT_COLUMNS" in capsys.readouterr().err
    a, b = system.read(tmp_path / "A", columns=["2-", "1"])
    assert (a.tolist(), b.tolist()) == ([[0, 2], [3, 4]], [[5], [6]])
