"""Maximal exact matches against a search of every diagonal, and against MUMmer."""

import re
import shutil
import subprocess

import numpy as np
import pytest

from support import TIME_LIMIT, draws, on_every_chip, refusal, report, shared


def bases(count, seed):
    return "".join("ACGT"[code] for code in draws(count, seed) % 4)


CHROMOSOME = bases(3000, 1)
REFERENCES = {"one": CHROMOSOME, "two": "A" * 40 + "NN" + CHROMOSOME[100:190] + "CA" * 20}
QUERIES = {
    "ends": CHROMOSOME[-50:] + "A" * 30 + CHROMOSOME[:45],
    "short": "AC",
    "unknown": "A" * 25 + "NN" + CHROMOSOME[100:230].lower(),
    "repeat": "AC" * 16 + bases(60, 2),
}


def every_match(least):
    for query, letters in QUERIES.items():
        q = np.frombuffer(letters.upper().replace("N", "?").encode(), np.uint8)
        for reference, others in REFERENCES.items():
            r = np.frombuffer(b" " * len(q) + others.encode() + b" " * len(q), np.uint8)
            agree = np.lib.stride_tricks.sliding_window_view(r, len(q)) == q
            rows = np.pad(agree, ((0, 0), (0, 1))).tobytes()
            for run in re.finditer(b"\1{%d,}" % least, rows):
                shift, at = divmod(run.start(), len(q) + 1)
                yield query, reference, str(shift + at - len(q) + 1), str(at + 1), str(len(run[0]))


def listed(text):
    blocks = [block.splitlines() for block in text.split("> ")[1:]]
    return sorted((name, *line.split()) for name, *lines in blocks for line in lines)


@pytest.fixture
def files(tmp_path):
    for name, records in (("r.fa", REFERENCES), ("q.fa", QUERIES)):
        (tmp_path / name).write_text("".join(f">{k} note\n{v}\n" for k, v in records.items()))
    return tmp_path / "r.fa", tmp_path / "q.fa"


def found(files, folder, least=20, **machine):
    output = folder / "out.mums"
    names = "{},{}".format(*files)
    got = report(app="mummer", input=names, output=output, args=f"min_length={least}", **machine)
    matches = listed(output.read_text())
    assert got["result"] == {
        "matches": len(matches),
        "length_sum": sum(int(match[-1]) for match in matches),
    }
    return matches


@pytest.mark.parametrize(
    ("least", "machine"),
    [
        (20, {"harts": 21, "clusters": 3, "timing": "native"}),
        (5, {"harts": 2, "scratch": "32K"}),  # several pages
        (41, {"harts": 1}),
    ],
)
def test_every_diagonal(files, tmp_path, least, machine):
    assert found(files, tmp_path, least, **machine) == sorted(every_match(least))


def test_too_many_matches_are_refused():
    assert "raise max_matches" in refusal(app="mummer", class_="test", harts=2, args="min_length=1")


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("mummer"), reason="mummer is not installed")
@pytest.mark.parametrize(
    ("data", "least"), [("ours", 8), ("mitochondria", 20), ("mitochondria", 9)]
)
def test_against_mummer(files, tmp_path, data, least):
    if data == "mitochondria":
        files = [shared(f"data/suites/MT-{name}.fa") for name in ("human", "orangA")]
    command = ["mummer", "-maxmatch", "-n", "-l", str(least), *files]
    theirs = subprocess.run(command, capture_output=True, text=True, check=True, timeout=TIME_LIMIT)
    ours = found(files, tmp_path, least, harts=16)
    print(len(ours), sum(int(match[-1]) for match in ours))
    assert ours and ours == listed(theirs.stdout)


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("mummer")
    print(cycles)
    assert cycles[1] / cycles[64] >= 24
