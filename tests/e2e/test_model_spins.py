"""Harts that spin on a word."""

import json

import pytest

from support import BOARDS, ROOT, run

SOURCE = ROOT / "tests/programs/spins.c"
AGES = 10**11  # cycles: a hart that really ran them would take the host many minutes


def loops(*arguments, **options):
    done = run(src=SOURCE, args=" ".join(map(str, arguments)), format="json", timeout=60, **options)
    assert done.returncode == 0, done.stderr
    *lines, report = done.stdout.splitlines()
    return {name: list(map(int, rest)) for name, *rest in map(str.split, lines)}, json.loads(report)


@pytest.mark.parametrize(
    "options",
    [{"harts": 2}, {"harts": 2, "clusters": 2}, {"harts": 2, "timing": "ideal"}],
    ids=["near", "far", "ideal"],
)
def test_a_spin_is_skipped_and_charged_as_if_it_had_run(options):
    got, report = loops("spins", AGES, **options)
    assert len(got) == 14
    for name, (latency, cycles, _, _) in got.items():
        assert 0 < latency < 600, name
        assert cycles == pytest.approx(AGES, abs=3000, rel=0), name
    cycles_each = 2 if "timing" in options else 3  # a load and a taken branch
    assert got["plain/dram"][2] == pytest.approx(AGES * 2 / cycles_each, abs=3000, rel=0)
    if "clusters" in options:  # and a round trip
        assert got["plain/scratch"][2] == pytest.approx(AGES * 2 / (3 + 24), rel=1e-6)
    assert report["instructions"] == pytest.approx(sum(each[2] for each in got.values()), rel=1e-6)
    assert sum(report["hart_cycles"].values()) == 2 * report["cycles"]


def test_a_loop_that_changes_something_keeps_its_count():
    for delay in (100_000, 100_005, 100_010):
        got, _ = loops("counts", delay, harts=2)
        assert len(got) == 6
        rest = got["in_a_register/dram"][2] - 4 * got["in_a_register/dram"][3]
        assert 0 < rest < 40  # the call, and what the function does after the loop
        for name, (_, cycles, instructions, returned) in got.items():
            iterations = (instructions - rest) // 4
            assert iterations > cycles // 10
            assert returned == (iterations % 3 if "ring" in name else iterations), name


@pytest.mark.parametrize("board", BOARDS)
def test_a_loop_that_counts_is_skipped_up_to_its_limit(board):
    """Run one by one, these iterations would outlast the time limit."""
    done = run(src=SOURCE, args="bounded 2000000000", harts=2, board=board, timeout=20)
    assert done.stdout == "up 2000000000 down -5\n"
    turns = 20 * 2_000_000_000 * 1.2
    assert 3 * turns < int(done.stderr.split()[6]) < 6 * turns  # instructions


def test_a_contended_lock_keeps_its_count():
    done = run(src=SOURCE, args="lock", harts=20, timeout=60)
    assert (done.returncode, done.stdout) == (0, f"{20 * 20 * 100}\n")


def test_a_spin_that_nobody_ends_is_stopped_by_timeout():
    done = run(src=SOURCE, args="forever", harts=4, timeout=2)
    assert done.returncode == 124
    assert "spins.c:" in done.stderr
