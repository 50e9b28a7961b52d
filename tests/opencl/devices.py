"""A host program for two devices."""

import os
import signal
from pathlib import Path

import numpy as np
import pyopencl as cl

from opencl.hosting import CONTEXT, DEVICES, QUEUES, buffer, build, equal, read, refused, run_cases

PROGRAM = build("""
kernel void add(global int *to, global const int *from) {
    to[get_global_id(0)] += from[get_global_id(0)];
}""")
ADD = PROGRAM.add
COUNT = 3840  # so many ints take the link 12.8 microseconds, and its latency is 10
ONES = np.ones(COUNT, np.int32)


def add(device, to, other, *after):
    return ADD(QUEUES[device], (to.size // 4,), None, to, other, wait_for=list(after))


def case_a_buffer_moves_by_way_of_the_host():
    total, ones = buffer(ONES), buffer(ONES)
    first = add(0, total, ones, cl.enqueue_migrate_mem_objects(QUEUES[1], [ones]))
    second = add(1, total, ones, first)
    equal(read(total, queue=QUEUES[0], wait_for=[second]), 3 * ONES)
    assert second.profile.start - first.profile.end == 2 * (12_800 + 10_000)


def case_devices_write_parts_of_one_buffer_at_once():
    whole, ones = buffer(0 * ONES), buffer(ONES)
    halves = whole[: 2 * COUNT], whole[2 * COUNT :]
    both = [add(0, halves[0], ones), add(1, halves[1], ones)]
    last = add(1, whole, whole, *both)
    equal(read(whole, wait_for=[last]), 2 * ONES)
    assert both[0].profile.start == both[1].profile.start


def _child_of(device):
    """The launcher's folder has each device's process, and that has one child: QEMU, or ssh."""
    process = Path(os.environ["ANTLER_OPENCL_SESSION"], str(device), "process").read_text().strip()
    return int(Path(f"/proc/{process}/task/{process}/children").read_text())


def case_a_device_is_lost():
    only_there, taken_over, ones = buffer(ONES), buffer(ONES), buffer(ONES)
    add(1, only_there, ones).wait()
    os.kill(_child_of(1), signal.SIGKILL)
    gate = cl.UserEvent(CONTEXT)
    doomed = [add(1, each, ones, gate) for each in (only_there, taken_over, taken_over)]
    gate.set_status(cl.command_execution_status.COMPLETE)
    with refused("WAIT_LIST"):
        cl.wait_for_events(doomed)
    assert [each.get_info(cl.device_info.AVAILABLE) for each in DEVICES] == [True, False]
    add(0, taken_over, ones)
    equal(read(taken_over), 2 * ONES)
    with refused("WAIT_LIST"):
        add(0, only_there, ones).wait()
    with refused("WAIT_LIST"):
        read(only_there)


run_cases(globals())
