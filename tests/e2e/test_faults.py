"""A failure says where it happened, and why."""

import pytest

from support import ROOT, run

SOURCE = ROOT / "tests/programs/faults.c"


def place_of(label):
    lines = SOURCE.read_text().splitlines()
    return next(f"faults.c:{n}" for n, line in enumerate(lines, 1) if f"/* {label} */" in line)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("store", "store to a bad address (0x8)"),
        ("illegal", "illegal instruction"),
        ("assert", "assertion failed: !*fault"),
        ("stranger", "which hart 0 holds"),
        ("free", "which is free already"),
    ],
)
def test_fault(fault, words):
    done = run(src=SOURCE, harts=20, args=fault)
    assert done.returncode == 70
    for expected in ("hart 19 (cluster 1)", words, place_of(fault)):
        assert expected in done.stderr


@pytest.mark.parametrize("timing", ["chip", "native"])
def test_deadlock(timing):
    done = run(src=SOURCE, harts=20, args="deadlock", timing=timing)
    assert done.returncode == 70
    assert "harts 0 to 18 wait for a barrier" in done.stderr
    assert "hart 19 waits for the lock" in done.stderr


def test_timeout():
    done = run(src=SOURCE, harts=2, args="loop", timeout=2)
    assert done.returncode == 124
    assert "TIMEOUT=2" in done.stderr
