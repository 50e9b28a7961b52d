"""A host program: the language, on one device."""

from pathlib import Path

import numpy as np
import pyopencl as cl

from opencl.hosting import QUEUE, build, equal, launch, run_cases

PROGRAM = build(Path(__file__).with_suffix(".cl").read_text(), "-D", "SIZE=3000")
RANDOM = np.random.default_rng(1)


def case_ids():
    sizes, local, out = (4, 6, 2), (2, 3, 1), np.zeros((2, 6, 4, 4, 4), np.uint64)
    for offset in (5, 0, 70), (2**30 - 2, 0, 0), (1, 2**40, 2**31 - 1):
        (got,) = launch(PROGRAM, "ids", (sizes, local), out, global_offset=offset)
        for z, y, x in np.ndindex(2, 6, 4):
            dimensions = zip((x, y, z), sizes, local, offset, strict=True)
            expected = [(i + first, i % n, i // n, size // n) for i, size, n, first in dimensions]
            equal(got[z, y, x], [*expected, (0, 0, 0, 1)])


def case_barriers_in_a_loop():
    for size in 1, 7, 1024:
        data = RANDOM.integers(-99, 99, (5, size), np.int32)
        (got,) = launch(PROGRAM, "scan", ((data.size,), (size,)), data, cl.LocalMemory(4 * size))
        equal(got, data.cumsum(1))


def case_items_that_leave_before_a_barrier():
    (got,) = launch(
        PROGRAM, "leave_early", ((48,), (16,)), np.arange(48, dtype=np.int32), np.int32(22)
    )
    equal(got, [*(np.arange(22) ^ 1) + 3, *range(22, 48)])


def case_pointers_that_live_across_a_barrier():
    (got,) = launch(PROGRAM, "saved_pointers", ((8,), (8,)), np.arange(8, dtype=np.int32))
    equal(got, [3210] * 8)


def case_private_memory_in_scratch_and_in_dram():
    layout = np.dtype([("step", "i1"), ("table", "i8", 3)], align=True)
    setting, ids = np.array([(2, (100, 200, 300))], layout)[0], np.arange(64)
    for size in 4, 32:
        (got,) = launch(
            PROGRAM, "private_copies", ((64,), (size,)), 0 * ids, setting, np.int32(3000)
        )
        equal(got, 100 * (ids % 3 + 1) + 2 * ids + 2999 * ids)


def case_atomics():
    bins, total = launch(
        PROGRAM, "count", ((1000,), (20,)), np.zeros(4, np.int32), np.zeros(1, np.int64)
    )
    equal([*bins, *total], [250, 250, 250, 250, 499500 << 32])


def case_copies_by_dma():
    matrix = np.arange(640, dtype=np.int16).reshape(8, 80)
    equal(launch(PROGRAM, "transpose", ((6,), (3,)), matrix, 0 * matrix.T)[1], matrix.T)


def case_vectors_and_doubles():
    wide, narrow = RANDOM.uniform(0, 9, (97, 4)), RANDOM.uniform(0, 9, (97, 2)).astype(np.float32)
    got = launch(PROGRAM, "mathematics", ((97,), None), wide, narrow)
    np.testing.assert_allclose(got[0], np.sin(wide[:, ::-1]) + 2**0.5, rtol=1e-14)
    np.testing.assert_allclose(got[1], narrow**1.5 + np.e, rtol=1e-6)


def case_halves():
    """Every finite one, and the numbers that lie midway between two."""
    exact = np.arange(0x7C00, dtype=np.uint16).view(np.float16).astype(np.float32)
    given = np.float32([*exact, *-(exact[1:] + exact[:-1]) / 2, 65520, 1e9, np.inf, np.nan, 1e-9])
    with np.errstate(over="ignore"):
        expected = given.astype(np.float16)
    _, stored, loaded = launch(
        PROGRAM, "halves", (given.shape, None), given, np.empty_like(expected), np.empty_like(given)
    )
    equal(stored, expected)
    equal(loaded, expected)


def case_a_kernel_with_a_library_functions_name():
    equal(
        launch(PROGRAM, "memset", ((1,), None), np.zeros(99, np.int8), np.int32(98))[0],
        [7] * 98 + [0],
    )


def case_printf():
    launch(PROGRAM, "print", ((1,), None), np.float32([1, 2.5, -3, 1e10]).tobytes())
    QUEUE.finish()


run_cases(globals())
