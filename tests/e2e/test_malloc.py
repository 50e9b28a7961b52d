"""malloc() on many harts, and the fairness of the C library's locks."""

import functools
import subprocess

import pytest

from support import ANTLER, ROOT, all_full, cases_in, run

CASES = ROOT / "tests/target/malloc.c"
PAIRS = 16384


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    @functools.cache
    def link(source, *flags):
        program = tmp_path_factory.mktemp("malloc") / "a"
        words = ["-O2", "-Wall", "-Wextra", "-Werror", *flags, ROOT / "tests" / source]
        subprocess.run([f"{ANTLER}-cc", *words, "-o", program], check=True)
        return program

    return link


def passes(program, cases, **machine):
    done = run(program=program, args=" ".join(cases), **machine)
    assert done.stdout.splitlines() == [f"ok {case}" for case in cases], done.stderr


@pytest.mark.parametrize(
    ("board", "machine"),
    [
        ("virt", {"harts": 4}),
        ("virt", {"harts": 9, "timing": "native"}),
        *(
            pytest.param(*each, marks=pytest.mark.full)
            for each in [("virt32", {"harts": 5}), ("virt", {"harts": 3, "shuffle": 1})]
        ),
    ],
    ids=str,
)
def test_caches(linked, board, machine):
    passes(linked(CASES, f"--board={board}"), cases_in(CASES), ram="64M", clusters=2, **machine)


def test_a_heap_too_small_for_caches(linked):
    cases = ["harts_trade_blocks_and_lose_none", "all_memory_is_used_before_a_request_fails"]
    machine = {"harts": 64, "scratch": "1M", "ram": "8M", "timing": "native"}
    passes(linked(CASES, "--board=virt"), cases, **machine)


@pytest.mark.full
@pytest.mark.parametrize("harts", [2, 4, 16])
def test_long_trading(linked, harts):
    program = linked(CASES, "-DROUNDS=100000")
    passes(program, ["harts_trade_blocks_and_lose_none"], harts=harts, timing="native")


def test_costs(linked):
    def cycles(**machine):
        return int(run(program=linked("programs/malloc_costs.c", "-fopenmp"), **machine).stdout)

    assert 20 < cycles(harts=1, timing="ideal") / PAIRS <= 50  # instructions, with the loop's
    assert cycles(harts=1) / cycles(harts=64) >= 45


@pytest.mark.parametrize("how", ["small", "remote", *all_full("medium", "trimmed")])
def test_a_second_free_stops_the_run(linked, how):
    done = run(program=linked("programs/contention.c"), args=f"twice {how}", harts=2)
    assert done.returncode == 70 and "which is free already" in done.stderr


@pytest.mark.parametrize("call", ["fputs", "malloc", "random", "write"])
def test_no_hart_starves(linked, call):
    done = run(program=linked("programs/contention.c"), args=call, harts=4, clusters=4)
    assert done.returncode == 0, done.stderr
