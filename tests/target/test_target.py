"""Runs the C programs beside this file on the target."""

from pathlib import Path

import pytest

from support import TIMINGS, cases_in, run

HERE = Path(__file__).parent
STRICT = "-Wall -Wextra -Werror"


def passes(name, cflags="", **options):
    source = HERE / f"{name}.c"
    done = run(src=source, cflags=f"{STRICT} {cflags}", **options)
    assert done.returncode == 0, done.stderr
    cases = options.get("args", "").split() or cases_in(source)
    assert done.stdout.splitlines() == [f"ok {case}" for case in cases]


SHAPES = {
    "alone": {"harts": 1},
    "uneven": {"harts": 7, "clusters": 3},
    "io": {"harts": 22, "io_harts": 2},
    "small-scratch": {"harts": 40, "scratch": "96K"},
}


@pytest.mark.parametrize("timing", ["chip", "native"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["sync", "heaps", "tasks", "ipc"])
def test_runtime(name, shape, timing):
    passes(name, timing=timing, **SHAPES[shape])


@pytest.mark.parametrize("timing", ["chip", "native"])
@pytest.mark.parametrize("harts", [1, 2, 3, 54, 65, 129, 512])
def test_harts(harts, timing):
    passes("harts", harts=harts, timing=timing)


@pytest.mark.parametrize("clusters", [1, 130])
def test_extreme_clusters(clusters):
    passes("harts", harts=130, clusters=clusters)
    passes("ipc", harts=130, clusters=clusters, args="collectives_keep_their_order")


@pytest.mark.parametrize("ram", ["14M", "17M", "33M"])
def test_full_heaps_are_disjoint(ram):
    passes("heaps", harts=4, clusters=2, ram=ram, timing="native")


def test_timed():
    passes("timed", harts=32)


@pytest.mark.parametrize("timing", TIMINGS)
def test_stress(timing):
    passes("stress", harts=64 if timing == "native" else 12, clusters=4, timing=timing)


@pytest.mark.full
@pytest.mark.parametrize("attempt", range(20))
def test_stress_again(attempt):
    passes("stress", harts=64, clusters=1 << attempt % 5, timing="native")


RANDOM = [("random_heaps", "alone", "native"), ("random_heaps", "small-scratch", "native")]
RANDOM += [
    (name, shape, timing)
    for name in ("random_mailboxes", "random_tasks")
    for shape, timing in [("alone", "native"), ("uneven", "chip"), ("io", "native")]
]


@pytest.mark.parametrize("seeds", [12, pytest.param(300, marks=pytest.mark.full)])
@pytest.mark.parametrize(("name", "shape", "timing"), RANDOM)
def test_properties(name, shape, timing, seeds):
    passes(name, f"-DSEEDS={seeds}", timing=timing, **SHAPES[shape])
