"""A host program whose kernels go wrong."""

from pathlib import Path

import numpy as np
import pyopencl as cl

from opencl.hosting import QUEUE, buffer, build, equal, launch, read, refused, run_cases

PROGRAM = build(Path(__file__).with_suffix(".cl").read_text())
SIZES = (32,), (8,)


def case_trap():
    kept, add = buffer(np.arange(32, dtype=np.int32)), PROGRAM.add
    add(QUEUE, *SIZES, kept)
    trapped = PROGRAM.wild(QUEUE, *SIZES, kept, None)
    with refused("WAIT_LIST"):
        read(kept)
    assert trapped.command_execution_status == cl.status_code.OUT_OF_RESOURCES
    add(QUEUE, *SIZES, kept)
    equal(read(kept), np.arange(32) + 2)


def case_other_traps():
    for name in "overflow", "trap_everywhere", "wild_copy", "wild_text", "too_private":
        with refused("WAIT_LIST"):
            launch(PROGRAM, name, SIZES, np.zeros(32, np.int32))
    equal(launch(PROGRAM, "add", SIZES, np.zeros(32, np.int32))[0], np.ones(32))


def case_endless():
    launch(PROGRAM, "add", SIZES, np.zeros(32, np.int32))
    launch(PROGRAM, "endless", ((1,), None), np.zeros(1, np.int32))


def case_unnoticed():
    for name in "no_barrier", "between_groups", "overrun":
        launch(PROGRAM, name, SIZES, np.zeros(32, np.int32))


run_cases(globals())
