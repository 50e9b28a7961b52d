"""Runs the C programs beside this file on the target."""

import dataclasses
import io
from pathlib import Path

import pytest

from antler import job
from antler.config import options
from support import TIME_LIMIT, TIMINGS, all_full, cases_in, run

HERE = Path(__file__).parent
STRICT = "-Wall -Wextra -Werror"


def passes(name, cflags="", **options):
    source = HERE / f"{name}.c"
    done = run(src=source, cflags=f"{STRICT} {cflags}", **options)
    assert done.returncode == 0, done.stderr
    cases = options.get("args", "").split() or cases_in(source)
    assert done.stdout.splitlines() == [f"ok {case}" for case in cases]


PARTS = ["sync", "heaps", "tasks", "ipc", "threads"]
SHAPES = {
    "alone": {"harts": 1},
    "uneven": {"harts": 7, "clusters": 3},
    "io": {"harts": 22, "io_harts": 2},
    "small-scratch": {"harts": 40, "scratch": "96K"},
}


@pytest.mark.parametrize("timing", ["chip", "native"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", PARTS)
def test_runtime(name, shape, timing):
    passes(name, timing=timing, **SHAPES[shape])


@pytest.mark.parametrize(
    "machine",
    [{"harts": 1}, {"timing": "native"}, {"shuffle": 1}, {"shuffle": 2, "io_harts": 1}, {}],
    ids=str,
)
def test_waits(machine):
    shape = {} if "harts" in machine else {"harts": 5, "clusters": 2}
    passes("waits", **shape, **machine)


@pytest.mark.parametrize(
    "machine",
    [
        {"harts": 1},
        {"timing": "native"},
        {},
        *all_full(
            {"board": "virt32"},
            {"board": "virt32", "timing": "native"},
            {"board": "virt-sbi"},
            {"board": "virt-sbi", "timing": "native"},
            {"board": HERE.parent / "boards/rom", "harts": 4},
            {"board": "vexriscv", "harts": 2, "ram": "4M"},
            {"board": "vexriscv-cluster", "harts": 5, "ram": "4M"},
        ),
    ],
    ids=lambda machine: "-".join(str(value).split("/")[-1] for value in machine.values()),
)
def test_interrupts(machine):
    passes("interrupts", **{"harts": 5} | machine)


@pytest.mark.parametrize("timing", ["chip", "native"])
@pytest.mark.parametrize("harts", [1, 2, 3, 65, 512, *all_full(54, 129)])
def test_harts(harts, timing):
    passes("harts", harts=harts, timing=timing)


@pytest.mark.full
@pytest.mark.parametrize("clusters", [1, 130])
def test_extreme_clusters(clusters):
    passes("harts", harts=130, clusters=clusters)
    passes("ipc", harts=130, clusters=clusters, args="collectives_keep_their_order")


@pytest.mark.parametrize("stack", ["5K", "20000"])
def test_atomics_beside_the_guard_of_an_odd_stack(stack):
    passes("tasks", harts=3, stack=stack, timeout=60)


@pytest.mark.parametrize("ram", ["14M", "17M", "33M"])
def test_full_heaps_are_disjoint(ram):
    passes("heaps", harts=4, clusters=2, ram=ram, timing="native")


@pytest.mark.parametrize("sanitize", ["thread", "address", "undefined"])
@pytest.mark.parametrize("name", [*PARTS, "stress"])
def test_under_a_sanitizer(name, sanitize):
    passes(name, board="host", sanitize=sanitize, harts=9, clusters=3)


@pytest.mark.parametrize("board", ["virt-sbi", "virt32"])
@pytest.mark.parametrize("name", ["threads", "stress"])
def test_on_another_board(name, board):
    passes(name, board=board, harts=6, clusters=2, timing="native")


@pytest.mark.parametrize("timing", ["chip", "native"])
def test_the_counter_does_not_tear(timing):
    passes("counter", board="virt32", harts=1, timing=timing)


@pytest.mark.parametrize("name", ["threads", "stress"])
def test_shuffled(name):
    passes(name, harts=4, clusters=2, shuffle=1)


def test_timed():
    passes("timed", harts=32)


@pytest.mark.parametrize("timing", TIMINGS)
def test_stress(timing):
    passes("stress", harts=64 if timing == "native" else 12, clusters=4, timing=timing)


def passes_often(runs, name="stress", cflags=""):
    """Builds the test once, for there are many runs."""
    with job.built(options.parse({"SRC": str(HERE / f"{name}.c"), "CFLAGS": cflags})) as built:
        for changes in runs:
            built.options = dataclasses.replace(built.options, timeout=TIME_LIMIT, **changes)
            boot = built.boot([], 1 << 20)
            boot = dataclasses.replace(boot, model=boot.model if "shuffle" in changes else None)
            output = io.BytesIO()
            assert (built.execute(boot, output), output.getvalue()[:3]) == (0, b"ok "), changes


@pytest.mark.full
@pytest.mark.parametrize("first", range(0, 1000, 100))
def test_stress_by_seeds(first):
    shapes = [{"harts": 4, "clusters": 2}, {"harts": 3, "clusters": 1}, {"harts": 3, "clusters": 3}]
    passes_often({"shuffle": seed} | shapes[seed % 3] for seed in range(first, first + 100))


@pytest.mark.full
@pytest.mark.parametrize("clusters", [1, 2, 4, 16])
def test_stress_natively(clusters):
    passes_often([{"harts": 64, "clusters": clusters}] * 50)


STORM = f"-include {HERE}/storm.h"
STORMED = [*PARTS, "waits", "stress", "malloc", "random_mailboxes", "random_tasks"]


@pytest.mark.parametrize("timing", ["chip", "native"])
def test_stress_in_a_storm_of_interrupts(timing):
    passes("stress", STORM, harts=4, clusters=2, timing=timing)


@pytest.mark.full
@pytest.mark.parametrize("name", STORMED)
def test_a_storm_by_seeds_and_natively(name):
    """The programs share 1,000 seeds."""
    shapes = [{"harts": 4, "clusters": 2}, {"harts": 3, "clusters": 1}, {"harts": 3, "clusters": 3}]
    seeds = range(STORMED.index(name), 1000, len(STORMED))
    shuffled = [{"shuffle": seed} | shapes[seed % 3] for seed in seeds]
    ram = 128 << 20 if name == "heaps" else 64 << 20  # heaps.c fills a smaller RAM, which is slow
    passes_often([each | {"ram": ram} for each in shuffled + shapes], name, f"{STORM} -DSEEDS=2")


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
