"""The model's clock, over its whole range, and the counter CSRs."""

import pytest

from support import ROOT, errors, reports, run

SLEEPER = ROOT / "tests/programs/long_sleep.c"
COUNTERS = ROOT / "tests/programs/counters.c"
HARTS = 20
IDLE_WATTS = 3.58  # the chip's, and two clusters'


@pytest.mark.parametrize("cycles", [2**48, 2**58, 2**63 - 1])
def test_a_long_sleep_is_counted_and_the_chip_goes_on(cycles):
    sleep, after = reports(src=SLEEPER, harts=HARTS, args=cycles, timeout=20)
    assert sleep["cycles"] == pytest.approx(cycles, abs=10**6, rel=0)
    assert sleep["power_watts"] == IDLE_WATTS
    assert sleep["energy_joules"] == pytest.approx(IDLE_WATTS * cycles / 400e6)
    if cycles * HARTS < 2**64:
        assert sum(sleep["hart_cycles"].values()) == sleep["cycles"] * HARTS
    else:
        assert not {"hart_cycles", "time"} & set(sleep)
    assert 100 < after["cycles"] < 10_000
    assert sum(after["hart_cycles"].values()) == after["cycles"] * HARTS
    assert after["energy_joules"] < 1e-3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"args": f"{2**64 - 2} raw"}, "the clock ends at"),
        ({"args": 2**62, "profile": 1}, "PROFILE counts at most"),
    ],
)
def test_a_count_that_would_wrap_stops_the_run(options, words):
    done = run(src=SLEEPER, harts=HARTS, timeout=20, **options)
    assert done.returncode == 70
    assert words in done.stderr


def counters(**options):
    done = run(src=COUNTERS, harts=2, **options)
    assert done.returncode == 0, done.stderr
    rows = map(str.split, done.stdout.splitlines())
    return {name: list(map(int, rest)) for name, *rest in rows}, errors(done)


@pytest.mark.parametrize("board", ["virt", "virt32", "virt-sbi"])
def test_the_counter_csrs_read_the_model(board):
    got, warnings = counters(board=board)
    assert not warnings
    assert got["loop"] == [3000, 3000, 2001, 2001]  # 999 branches are taken
    clock, cycle, mcycle, time = got["late"]
    assert 2**40 < clock < cycle < mcycle < clock + 500
    assert time == pytest.approx(clock * 10e6 / 400e6, abs=15, rel=0)
    assert got["harts"][0] > 400_000 > 10_000 > got["harts"][1] > 0
    assert got["set"] == [5002, 4]


def test_a_counter_that_the_model_cannot_answer_is_not_silent():
    assert "uses the host's counter" in counters(cflags="-DSWAP")[1]
