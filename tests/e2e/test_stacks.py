"""Every stack's overflow is named, and blamed on the right hart."""

import re

import pytest

from support import PROGRAMS, STRICT, linked, run, shared

SOURCE = PROGRAMS / "overflows.c"
STACKS = {"main": 0, "hart": 2, "thread": 1, "pthread": 1, "own": 0}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return linked(tmp_path_factory.mktemp("stacks"), SOURCE.name, "-g")


def overflows(hart, **options):
    done = run(**options)
    assert done.returncode == 70, done.stdout + done.stderr
    assert re.search(rf"hart {hart}( \(cluster 0\))?: stack overflow", done.stderr), done.stderr


@pytest.mark.parametrize("frames", ["small", "large"])
@pytest.mark.parametrize("timing", ["chip", "native"])
@pytest.mark.parametrize("stack", STACKS)
def test_on_virt(stack, timing, frames, program):
    if (stack, timing, frames) == ("own", "native", "large"):
        pytest.skip("nothing can be reserved below a stack that the program brings")
    shape = {"harts": 3, "stack": "4K", "timing": timing}
    overflows(STACKS[stack], program=program, args=f"{stack} {frames}", **shape)


@pytest.mark.full
@pytest.mark.parametrize(
    "machine",
    [
        {"board": "virt32", "stack": "4K"},
        {"board": "virt32", "stack": "4K", "timing": "native"},
        {"board": "virt-sbi", "stack": "4K"},
        {"board": "virt-sbi", "stack": "4K", "timing": "native"},
        {"board": PROGRAMS.parent / "boards/rom"},
        {"board": "vexriscv", "stack": "4K", "ram": "4M"},
    ],
    ids=lambda machine: "-".join(str(value).split("/")[-1] for value in machine.values()),
)
@pytest.mark.parametrize("stack", list(STACKS)[1:])
def test_on_other_boards(stack, machine):
    overflows(STACKS[stack], src=SOURCE, cflags=STRICT, args=stack, harts=3, **machine)


@pytest.mark.parametrize("what", ["code", "constant"])
def test_the_image_cannot_be_written(what, program):
    done = run(program=program, args=what, harts=1)
    assert done.returncode == 70 and "overflows.c:" in done.stderr, done.stderr


@pytest.mark.full
@pytest.mark.parametrize("timing", ["chip", "native"])
@pytest.mark.parametrize(
    ("name", "args", "hart"),
    [("large_frame", "", 2), ("pthread", 25000, 1), ("thread", 400, r"\d")],
)
def test_the_reported_cases(name, args, hart, timing):
    overflows(hart, src=shared(f"cases/stacks/{name}.c"), args=args, harts=4, timing=timing)
