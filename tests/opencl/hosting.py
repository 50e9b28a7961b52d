"""For the tests' host programs. Each is a list of cases, of which its arguments name some."""

import sys

import numpy as np
import pyopencl as cl
import pytest

DEVICES = cl.get_platforms()[0].get_devices()
CONTEXT = cl.Context(DEVICES)
QUEUES = [
    cl.CommandQueue(CONTEXT, each, cl.command_queue_properties.PROFILING_ENABLE) for each in DEVICES
]
QUEUE = QUEUES[0]


def build(source, *options):
    return cl.Program(CONTEXT, source).build(list(options))


def buffer(array, flags=cl.mem_flags.READ_WRITE):
    return cl.Buffer(
        CONTEXT, flags | cl.mem_flags.COPY_HOST_PTR, hostbuf=np.ascontiguousarray(array)
    )


def read(source, dtype=np.int32, queue=QUEUE, **how):
    array = np.empty(source.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(queue, array, source, **how)
    return array


def launch(program, name, sizes, *arguments, **how):
    """Returns the arrays among the arguments, as the kernel leaves them."""
    given = [buffer(each) if isinstance(each, np.ndarray) else each for each in arguments]
    cl.Kernel(program, name)(QUEUE, *sizes, *given, **how)
    pairs = zip(given, arguments, strict=True)
    return [read(b, a.dtype).reshape(a.shape) for b, a in pairs if isinstance(a, np.ndarray)]


def equal(actual, expected):
    np.testing.assert_array_equal(actual, expected)


def refused(error):
    return pytest.raises(cl.Error, match=error)


def run_cases(namespace):
    for name, case in list(namespace.items()):
        if name.startswith("case_") and name[5:] in (sys.argv[1:] or [name[5:]]):
            case()
            print(f"ok {name[5:]}", flush=True)
