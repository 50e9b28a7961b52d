"""An N-body simulation on all the devices of an OpenCL platform, which tunes its own kernel.

Usage: nbody.py BODIES...    Each is a power of two. For each, it prints a line of JSON.
"""

import itertools
import json
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

SOURCE = Path(__file__).with_suffix(".cl").read_text()
DT, SOFTENING, STEPS = 0.01, 0.05, 2
OPERATIONS = 18  # for a pair of bodies
TRIAL_SOURCES = 256  # the bodies that exert force in a trial
DEFAULT = {"nthread": 16, "nmulti": 1, "nunroll": 1, "nblock": 16}
CHOICES = {
    "nthread": (1, 4, 16),
    "nmulti": (1, 2, 4),
    "nunroll": (1, 2, 4),
    "nblock": (16, 64, 256),
}

Setting = dict[str, int]
Bodies = NDArray[np.float32]


class Simulation:
    def __init__(self, context: cl.Context, bodies: Bodies) -> None:
        self.context, self.bodies = context, bodies
        profiling = cl.command_queue_properties.PROFILING_ENABLE
        self.queues = [cl.CommandQueue(context, each, profiling) for each in context.devices]
        # A share is whole groups, and its sub-buffer is aligned.
        edges = [
            len(bodies) // 16 * i // len(self.queues) * 16 for i in range(len(self.queues) + 1)
        ]
        self.shares = [range(a, b) for a, b in itertools.pairwise(edges)]

    def fits(self, setting: Setting) -> bool:
        group = setting["nthread"] * setting["nmulti"]
        return setting["nblock"] <= len(self.bodies) and all(
            len(s) % group == 0 for s in self.shares
        )

    def _buffer(self, first_value: Bodies) -> cl.Buffer:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.context, flags, hostbuf=first_value)

    def run(self, setting: Setting, steps: int, sources: int) -> tuple[Bodies, int, int]:
        """Returns the bodies; the nanoseconds until the host has them; and a kernel's own."""
        options = [f"-D{name.upper()}={value}" for name, value in setting.items()]
        kernel = cl.Kernel(cl.Program(self.context, SOURCE).build(options), "nbody")
        kernel.set_scalar_arg_dtypes([None, np.int32, np.int32, None, None, np.float32, np.float32])
        now, later, velocities = map(self._buffer, (self.bodies, self.bodies, 0 * self.bodies))
        began = cl.enqueue_marker(self.queues[0])
        launches = [began]
        for _ in range(steps):
            before, launches = launches, []
            for queue, share in zip(self.queues, self.shares, strict=True):
                if share:
                    own = [each[16 * share.start : 16 * share.stop] for each in (later, velocities)]
                    sizes = (len(share) // setting["nmulti"],), (setting["nthread"],)
                    kernel.set_args(now, sources, share.start, *own, DT, SOFTENING**2)
                    launches.append(
                        cl.enqueue_nd_range_kernel(queue, kernel, *sizes, wait_for=before)
                    )
            now, later = later, now
        moved = np.empty_like(self.bodies)
        read = cl.enqueue_copy(self.queues[0], moved, now, wait_for=launches)
        longest = max(each.profile.end - each.profile.start for each in launches)
        return moved, read.profile.end - began.profile.queued, longest

    def tune(self) -> Setting:
        """Varies one parameter at a time."""
        sources = min(TRIAL_SOURCES, len(self.bodies))
        best = DEFAULT
        times: dict[str, int] = {}
        for name, values in CHOICES.items():
            trials = {str(each): each for v in values if self.fits(each := best | {name: v})}
            times |= {
                k: self.run(each, 1, sources)[2] for k, each in trials.items() if k not in times
            }
            best = trials[min(trials, key=times.__getitem__)]
        return best


def check(bodies: Bodies, moved: Bodies) -> None:
    """Against NumPy, in double precision."""
    at, mass = bodies[:, :3].astype(float), bodies[:, 3]
    velocity = np.zeros_like(at)
    for _ in range(STEPS):
        for i, own in enumerate(at):
            d = at - own
            velocity[i] += DT * mass / ((d * d).sum(1) + SOFTENING**2) ** 1.5 @ d
        at += DT * velocity
    np.testing.assert_allclose(moved[:, :3], at, rtol=0, atol=1e-6)


def main(counts: list[int]) -> None:
    context = cl.Context(cl.get_platforms()[0].get_devices())
    for count in counts:
        if count < 16 or count.bit_count() > 1:
            sys.exit(f"{count} is not a power of two from 16")
        bodies = np.random.default_rng(1).uniform(-1, 1, (count, 4)).astype(np.float32)
        bodies[:, 3] = 1 / count
        simulation = Simulation(context, bodies)
        setting = simulation.tune()
        moved, nanoseconds, kernel_nanoseconds = simulation.run(setting, STEPS, count)
        check(bodies, moved)
        result = {"bodies": count, "devices": len(context.devices), **setting}
        result |= {"nanoseconds": nanoseconds, "kernel_nanoseconds": kernel_nanoseconds}
        mflops = round(OPERATIONS * count**2 * STEPS * 1000 / nanoseconds)
        print(json.dumps(result | {"mflops": mflops}), flush=True)


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or [1024])
