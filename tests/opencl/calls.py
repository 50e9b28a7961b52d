"""A host program: buffers, events and builds, on one device."""

import numpy as np
import pyopencl as cl

from opencl.hosting import (
    CONTEXT,
    DEVICES,
    QUEUE,
    buffer,
    build,
    equal,
    launch,
    read,
    refused,
    run_cases,
)

ADD = "kernel void add(global int *x, int n) { x[get_global_id(0)] += n; }"
PROGRAM = build(ADD)
KERNEL = PROGRAM.add
STATUS = cl.command_execution_status


def add(target, amount, **how):
    return KERNEL(QUEUE, (target.size // 4,), None, target, np.int32(amount), **how)


def case_sub_buffers():
    whole = buffer(np.zeros(128, np.int32))
    add(whole[128:256], 1)
    add(whole, 10)
    cl.enqueue_copy(QUEUE, whole[256:], np.int32([5, 6]), dst_offset=4)
    equal(read(whole), [10] * 32 + [11] * 32 + [10, 5, 6] + [10] * 61)
    with refused("MISALIGNED"):
        whole[4:8]


def case_rectangles():
    expected = np.arange(120, dtype=np.int32).reshape(4, 5, 6)
    one, other = buffer(expected), buffer(0 * expected)
    add(one, 1)
    expected += 1
    shape = {"region": (8, 3, 2), "buffer_pitches": (24, 120), "host_origin": (0, 0, 0)}
    cl.enqueue_copy(QUEUE, one, -np.ones((2, 3, 2), np.int32), buffer_origin=(4, 1, 2), **shape)
    expected[2:, 1:4, 1:3] = -1
    equal(read(one), expected.ravel())

    pitches = {"src_pitches": (24, 120), "dst_pitches": (24, 120), "region": (8, 3, 2)}
    cl.enqueue_copy(QUEUE, other, one, src_origin=(0, 0, 1), dst_origin=(16, 2, 0), **pitches)
    part = np.empty((2, 3, 2), np.int32)
    cl.enqueue_copy(QUEUE, part, other, buffer_origin=(16, 2, 0), **shape)
    equal(part, expected[1:3, :3, :2])
    equal(np.count_nonzero(read(other)), 12)
    cl.enqueue_copy(QUEUE, one, one, src_origin=(0, 0, 0), dst_origin=(8, 0, 0), **pitches)
    with refused("OVERLAP"):
        cl.enqueue_copy(QUEUE, one, one, src_origin=(0, 0, 0), dst_origin=(4, 2, 1), **pitches)
    with refused("INVALID_VALUE"):
        cl.enqueue_copy(QUEUE, part, other, buffer_origin=(20, 2, 2), **shape)


def case_fill_and_map():
    own = np.zeros(50, np.int32)
    shared = cl.Buffer(CONTEXT, cl.mem_flags.USE_HOST_PTR, hostbuf=own)
    cl.enqueue_fill_buffer(QUEUE, shared, np.int32([1, 2]), 8, 184)
    flags = cl.map_flags.READ | cl.map_flags.WRITE
    mapped, _ = cl.enqueue_map_buffer(QUEUE, shared, flags, 0, 50, np.int32)
    equal(own, [0, 0, *[1, 2] * 23, 0, 0])
    mapped[:] *= 3
    mapped.base.release(QUEUE)
    add(shared, 1)
    equal(read(shared), [1, 1, *[4, 7] * 23, 1, 1])


def case_global_memory_is_used_again():
    size = DEVICES[0].max_mem_alloc_size
    for _ in range(3):
        large = cl.Buffer(CONTEXT, 0, size)
        add(large[size - 128 :], 1)
        with refused("ALLOCATION_FAILURE"):
            [cl.Buffer(CONTEXT, 0, size) for _ in range(2)]
        large.release()


def case_user_events():
    data, gate = buffer(np.int32([0])), cl.UserEvent(CONTEXT)
    held = add(data, 1, wait_for=[gate])
    equal(read(data, queue=cl.CommandQueue(CONTEXT)), [0])
    assert held.command_execution_status == STATUS.QUEUED
    gate.set_status(STATUS.COMPLETE)
    equal(read(data), [1])

    gate = cl.UserEvent(CONTEXT)
    cancelled = add(data, 1, wait_for=[gate])
    gate.set_status(-1)
    with refused("WAIT_LIST"):
        cancelled.wait()
    equal(read(data), [1])


def case_times_are_modelled():
    """The link has a latency of 10 microseconds, and carries 1.2 bytes a nanosecond."""
    data = cl.Buffer(CONTEXT, 0, 120_000)
    QUEUE.finish()
    write = cl.enqueue_copy(QUEUE, data, np.zeros(30_000, np.int32), is_blocking=False)
    kernel = add(data, 1)
    back = cl.enqueue_copy(QUEUE, np.zeros(30_000, np.int32), data)
    assert write.profile.queued == write.profile.start == back.profile.queued
    assert kernel.profile.start == write.profile.end == write.profile.start + 110_000
    assert kernel.profile.end == back.profile.start == back.profile.end - 110_000


def case_wrong_launches():
    data = buffer(np.zeros(2048, np.int32))
    for sizes in ((10,), (3,)), ((2048,), (2048,)):
        with refused("WORK_GROUP_SIZE"):
            KERNEL(QUEUE, *sizes, data, np.int32(1))
    with refused("KERNEL_ARGS"):
        cl.enqueue_nd_range_kernel(QUEUE, cl.Kernel(PROGRAM, "add"), (1,), None)
    with refused("ARG_SIZE"):
        KERNEL.set_arg(1, np.int64(1))


def case_build_errors():
    recursive = (
        "void f(int n) { barrier(1); if (n) f(n - 1); barrier(1); } kernel void k(int n) { f(n); }"
    )
    for source, options, said in [
        ("kernel void k() {\n  wrong = 1;\n}", [], r"program.cl:2:3: error: .* 'wrong'"),
        ("int lost(void); kernel void k() { lost(); }", [], "lost is used, but is not defined"),
        (recursive, [], "is recursive"),
        ("kernel void k(image2d_t i, global int *x) { *x = get_image_width(i); }", [], "images"),
        (ADD, ["-fplugin=x"], "(?s)INVALID_BUILD_OPTIONS.*-fplugin=x is not an option"),
    ]:
        with refused(said):
            build(source, *options)


def case_headers_libraries_and_binaries():
    header = cl.Program(CONTEXT, "int twice(int);")
    user = cl.Program(CONTEXT, '#include "a/b.h"\nkernel void k(global int *x) { *x = twice(*x); }')
    user.compile(headers=[("a/b.h", header)])
    definition = cl.Program(CONTEXT, "int twice(int x) { return 2 * x; }").compile()
    library = cl.link_program(CONTEXT, [definition], ["-create-library"])
    linked = cl.link_program(CONTEXT, [user, library])
    again = cl.Program(CONTEXT, DEVICES, linked.binaries).build()
    equal(launch(again, "k", ((1,), None), np.int32([21])), [[42]])
    with refused("INVALID_BINARY"):
        cl.Program(CONTEXT, DEVICES, [linked.binaries[0][:-1]])


run_cases(globals())
