"""Global alignment against NumPy and Biopython."""

import numpy as np
import pytest

from support import draws, on_every_chip, refusal, report, shared

BASES = "ACGT"
BLOSUM62 = np.array([[4, 0, 0, 0], [0, 9, -3, -1], [0, -3, 6, -2], [0, -1, -2, 5]])  # of those


def best_score(first, second, penalty):
    gaps = penalty * np.arange(len(second) + 1)
    row = -gaps
    for letter in first:
        reached = row - penalty
        reached[1:] = np.maximum(reached[1:], row[:-1] + BLOSUM62[letter, second])
        row = np.maximum.accumulate(reached + gaps) - gaps
    return row[-1]


def files_of(folder, *sequences):
    for name, letters in zip("ab", sequences, strict=True):
        (folder / f"{name}.fa").write_text(f">{name} note\r\n{letters.lower()}\r\n")
    return f"{folder}/a.fa,{folder}/b.fa"


def aligned(file):
    records = [record.split() for record in file.read_text().split(">")[1:]]
    return {name: "".join(lines) for name, *lines in records}


def biopython(first, second, penalty=10):
    align = pytest.importorskip("Bio.Align")
    matrix = align.substitution_matrices.load("BLOSUM62")
    return align.PairwiseAligner(substitution_matrix=matrix, gap_score=-penalty).score(
        first, second
    )


@pytest.mark.parametrize(
    ("rows", "cols", "penalty", "machine"),
    [
        (1, 70, 100, {"harts": 5}),
        (333, 270, 1, {"harts": 3, "clusters": 2, "scratch": "64K", "isolate": 1}),
        (101, 3, 0, {"harts": 21, "io_harts": 2, "timing": "native"}),
    ],
)
def test_sizes_and_machines(tmp_path, rows, cols, penalty, machine):
    first, second = np.split((draws(rows + cols) % 4).astype(int), [rows])
    letters = ["".join(BASES[code] for code in codes) for codes in (first, second)]
    files = {"input": files_of(tmp_path, *letters), "output": tmp_path / "out.fa"}
    got = report(app="nw", args=f"penalty={penalty}", **files, **machine)["result"]
    assert got["score"] == best_score(first, second, penalty)
    written = aligned(files["output"])
    assert [written[name].replace("-", "") for name in "ab"] == letters
    assert len(written["a"]) == len(written["b"]) == got["length"]


def test_a_second_sequence_is_refused(tmp_path):
    files = files_of(tmp_path, "ACGT", "ACGT\n>c\nAC")
    assert "b.fa: line 3: a second sequence" in refusal(app="nw", input=files)


@pytest.mark.full
def test_every_letter_against_biopython(tmp_path):
    alphabet = "ARNDCQEGHILKMFPSTWYVBZX*U"
    letters = ["".join(alphabet[n] for n in draws(700, seed) % 25) for seed in (1, 2)]
    got = report(app="nw", harts=8, input=files_of(tmp_path, *letters), args="penalty=4")
    assert got["result"]["score"] == biopython(*(s.replace("U", "X") for s in letters), 4)


@pytest.mark.full
def test_mitochondria_against_biopython():
    files = [shared(f"data/suites/MT-{name}.fa") for name in ("human", "orangA")]
    wanted = biopython(*(next(iter(aligned(file).values())).upper() for file in files))
    got = report(app="nw", harts=4, input="{},{}".format(*files))
    print(got["result"])
    assert got["result"]["score"] == wanted


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("nw")
    print(cycles)
    assert cycles[1] / cycles[64] >= 24
