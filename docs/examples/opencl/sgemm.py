"""A tiled matrix product on an OpenCL device.

Usage: sgemm.py [SIZE [TILE [PART]]]    The size is a multiple of the tile, and that of the part.
"""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array


def main(size: int = 512, tile: int = 64, part: int = 4) -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    source = Path(__file__).with_suffix(".cl").read_text()
    program = cl.Program(context, source).build([f"-DTILE={tile}", f"-DPART={part}"])
    a, b, c = np.random.default_rng(1).uniform(-1, 1, (3, size, size)).astype(np.float32)
    on_device = [pyopencl.array.to_device(queue, each) for each in (a, b, c)]

    kernel = program.sgemm
    kernel.set_scalar_arg_dtypes([None] * 3 + [np.int32] * 2 + [np.float32] * 2)
    sizes = (size // part,) * 2, (tile // part,) * 2
    launch = kernel(queue, *sizes, *(each.data for each in on_device), size, size, 1, 0.5)
    np.testing.assert_allclose(on_device[2].get(), a @ b.T + 0.5 * c, atol=1e-3)
    print(f"{2 * size**3 / (launch.profile.end - launch.profile.start):.2f} GFLOPS")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
