"""`make bench`: what OpenMP's constructs cost, beside GCC's libgomp under qemu-riscv64."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from antler import tools
from antler.errors import Failure

ROOT = Path(__file__).resolve().parents[2]
ANTLER = ROOT / "qemu/bin/antler"
COSTS = ["-O2", "-fopenmp", ROOT / "tests/openmp/costs.c"]
CURE = "make setup bench"
TIME_LIMIT = 600

# Each work of costs.c, with two sizes and its target.
INSTRUCTIONS = {
    "fib_task": (18, 22, 130),
    "deferred_task": (1000, 11000, 200),
    "lone_region": (1000, 11000, 200),
    "dynamic_iteration": (10000, 60000, 25),
}
CYCLES = {"region": (100, 1200), "barrier": (100, 400), "reduction": (20, 4500)}


def run(*command, **arguments):
    return subprocess.run(
        command, check=True, capture_output=True, text=True, timeout=TIME_LIMIT, **arguments
    )


def instructions_each(command, work, *sizes):
    """The difference between two whole runs, so that starting and ending do not count."""
    counts, totals = [], []
    for size in sizes:
        # An idle thread of libgomp's would otherwise spin, and be counted.
        done = run(*command, work, str(size), env=os.environ | {"OMP_WAIT_POLICY": "passive"})
        counts.append(int(done.stdout.split()[1]))
        totals.append(int(re.findall(r"(\d+) instructions", done.stderr)[-1]))
    return (totals[1] - totals[0]) / (counts[1] - counts[0])


def libgomp(folder):
    """The command that runs costs.c on Linux's libgomp, and counts."""
    qemu = tools.find("qemu-riscv64", cure=CURE)
    gcc = tools.find("riscv64-linux-gnu-gcc", cure=CURE)
    run(gcc, *COSTS, "-o", folder / "linux")
    plugin = [f"-DPLUGIN_INTERFACE={tools.plugin_interface(qemu)}", ROOT / "tests/bench/count.c"]
    run("cc", "-O2", "-shared", "-fPIC", f"-I{ROOT}", *plugin, "-o", folder / "count.so")
    libraries = Path(run(gcc, "-print-file-name=libc.so.6").stdout.strip()).resolve().parents[1]
    return [qemu, "-L", libraries, "-plugin", folder / "count.so", folder / "linux"]


def main(folder):
    peer = libgomp(folder)
    run(ANTLER.with_name("antler-cc"), *COSTS, "-o", folder / "antler")
    antler = [ANTLER, "run", folder / "antler"]

    print(f"{'OpenMP, in instructions':<28}{'Antler':>8}{'libgomp':>9}{'target':>8}")
    for work, (*sizes, target) in INSTRUCTIONS.items():
        ours = instructions_each([*antler, "--harts=2", "--timing=ideal", "--"], work, *sizes)
        theirs = instructions_each(peer, work, *sizes)
        print(f"  {work:<26}{ours:8.1f}{theirs:9.1f}{target or '':>8}")

    print("in cycles, on 64 harts of the default chip")
    for work, (size, target) in CYCLES.items():
        _, count, cycles = run(*antler, "--harts=64", "--", work, str(size)).stdout.split()
        print(f"  {work:<26}{int(cycles) / int(count):8.1f}{'':9}{target or '':>8}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        try:
            main(Path(name))
        except Failure as failure:
            sys.exit(f"antler: {failure}")
