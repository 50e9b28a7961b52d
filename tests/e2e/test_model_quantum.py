"""Harts that run ahead by a quantum must take the cycles that they would in lockstep."""

import json

import pytest

from support import ROOT, WORKLOADS, all_full, run

STREAM = ROOT / "tests/programs/stream.c"
PROGRAMS = sorted((ROOT / "tests/bench/speed").glob("*.c"))
TOLERANCE = 0.03


def last_report(**options):
    done = run(format="json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@pytest.fixture
def both(tmp_path):
    """The reports with the default quantum, and with a quantum of 1."""
    lockstep = tmp_path / "lockstep.toml"
    lockstep.write_text("[model]\nquantum = 1\n")
    return lambda **job: (last_report(**job), last_report(chip=lockstep, **job))


def assert_close(ahead, lockstep):
    print(ahead["cycles"], lockstep["cycles"], f"{ahead['cycles'] / lockstep['cycles'] - 1:+.2%}")
    assert ahead["cycles"] == pytest.approx(lockstep["cycles"], rel=TOLERANCE)


@pytest.mark.parametrize("share", [4096, *all_full(65536)])
@pytest.mark.parametrize("harts", [16, *all_full(64, 256)])
def test_a_short_phase_that_fills_the_ports(both, harts, share):
    assert_close(*both(src=STREAM, args=share, harts=harts))


@pytest.mark.full
@pytest.mark.parametrize("app", sorted(WORKLOADS))
def test_an_app(both, app):
    assert_close(*both(app=app, harts=64))


@pytest.mark.full
@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_a_shared_memory_program(both, source):
    assert_close(*both(src=source, cflags="-fopenmp", region="all", harts=64))
