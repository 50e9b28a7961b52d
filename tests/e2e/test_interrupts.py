"""Pre-emption, and what an interrupt costs. tests/target/interrupts.c has the calls themselves."""

import re

import pytest

from support import PROGRAMS, ROOT, all_full, linked, run

SOURCE = {"src": PROGRAMS / "preemption.c", "cflags": "-fopenmp"}
TYPED = "the quick brown fox jumps over the lazy dog, " * 2 + "twice."


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return linked(tmp_path_factory.mktemp("preemption"), "preemption.c", "-fopenmp", "-g")


def numbers(**options):
    """What it printed, and then its cycles and instructions."""
    done = run(**options)
    assert done.returncode == 0, done.stderr
    counts = re.findall(r"(\d+) (?:cycles|instructions)", done.stderr)
    return [int(word) for word in done.stdout.split() + counts]


@pytest.mark.parametrize("threads", ["pthreads", "openmp"])
def test_twelve_threads_spin_on_three_harts(threads, program):
    first, second = (numbers(program=program, args=threads, harts=3) for _ in range(2))
    assert first == second and first[0] == 36
    assert numbers(program=program, args=threads, harts=3, timing="native")[0] == 36


@pytest.mark.full
@pytest.mark.parametrize(
    "machine",
    [
        *({"board": b, "timing": t} for b in ("virt32", "virt-sbi") for t in ("chip", "native")),
        {"board": ROOT / "tests/boards/rom"},
        {"board": "vexriscv", "time_slice": 20000, "ram": "16M"},
        {"chip": "tiled"},
        {"shuffle": 5},
        {"vector": 128},
    ],
    ids=lambda machine: "-".join(str(value).split("/")[-1] for value in machine.values()),
)
def test_spinning_threads_on_other_machines(machine):
    assert numbers(**SOURCE, args="pthreads", harts=3, **machine)[0] == 36


def test_without_slices_they_never_end(program):
    assert run(program=program, args="pthreads", harts=3, time_slice=0, timeout=1).returncode == 124


def test_a_hart_with_one_thread_takes_no_tick(program):
    alone = {"program": program, "args": "switches", "harts": 2}
    (_, _, sliced), (_, _, never) = (numbers(**alone, time_slice=each) for each in (2000, 0))
    assert abs(sliced - never) < 500  # 2,000 ticks would take 400,000


def test_a_cooperative_thread_stays_so(program):
    assert numbers(program=program, args="cooperative", harts=1, time_slice=2000)[:2] == [0, -1]


@pytest.mark.parametrize("source", ["timer", "uart"])
def test_instructions_from_an_interrupt_to_its_handler(source, program, tmp_path):
    (tmp_path / "typed").write_text("x")
    options = {"harts": 1, "timing": "ideal", "stdin": tmp_path / "typed"}
    assert 20 < numbers(program=program, args=source, **options)[0] <= 50


def test_instructions_of_a_switch(program):
    shared = {"program": program, "args": "switches", "harts": 1}
    (switches, _, sliced), (_, _, never) = (numbers(**shared, time_slice=n) for n in (2000, 0))
    assert switches > 4000 and (sliced - never) / switches <= 200


def test_a_handler_that_waits_is_traced_through_the_trap(program):
    done = run(program=program, args="wait", harts=1)
    lines = SOURCE["src"].read_text().splitlines()
    places = [n for n, line in enumerate(lines, 1) if line.endswith(("handler */", "rupted */"))]
    assert done.returncode == 70 and len(places) == 2
    assert all(f"preemption.c:{place})" in done.stderr for place in places), done.stderr


@pytest.mark.parametrize(
    "machine",
    [
        {},
        {"timing": "native"},
        *all_full(
            {"board": "virt32"},
            {"board": "virt-sbi"},
            {"board": "virt-sbi", "timing": "native"},
            {"board": "vexriscv", "ram": "4M"},
        ),
    ],
    ids=str,
)
def test_an_echo_by_interrupts(machine, tmp_path):
    (tmp_path / "typed").write_text(TYPED)
    done = run(src=ROOT / "docs/examples/echo.c", harts=3, stdin=tmp_path / "typed", **machine)
    assert (done.returncode, done.stdout.splitlines()[1:]) == (0, [TYPED.upper()]), done.stderr
