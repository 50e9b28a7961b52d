"""`make bench`: the host's CPU time under the chip model, as ratios from one run.

Usage: model_speed.py [FOLDER], where each C file in FOLDER is an OpenMP program to measure instead
of those in speed/.
"""

import contextlib
import io
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from antler import job
from antler.config.options import Options

HERE = Path(__file__).resolve().parent
REPEATS = 5
TIME_LIMIT = 600

MACHINES = {
    "plain": {"harts": 1, "timing": "native"},
    "1": {"harts": 1},
    "16": {"harts": 16},
    "64": {"harts": 64},
    "256": {"harts": 256},
    "tiled": {"harts": 64, "chip": "tiled"},
    "race": {"harts": 64, "check": ("race",)},
}
# Two machines, and the target for the geometric mean of their ratio.
SPEED = [("64", "plain", 6), ("tiled", "plain", 9), ("256", "16", 1.5), ("race", "64", 8)]
SPIN = [("16", "1", None), ("64", "1", None)]


def cpu_seconds(built):
    """Of QEMU alone: the job is built already, and Python is not a child."""
    with tempfile.TemporaryFile("w+") as said, contextlib.redirect_stderr(said):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        status = built.run(io.BytesIO())
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        said.seek(0)
        assert status == 0, said.read()
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def medians(source, machines):
    """The machines take turns, so that a busy spell of the host falls on them all."""
    common = {"src": (source,), "cflags": ("-fopenmp",), "timeout": TIME_LIMIT}
    with contextlib.ExitStack() as stack:
        jobs = [stack.enter_context(job.built(Options(**common | m))) for m in machines.values()]
        rounds = [[cpu_seconds(each) for each in jobs] for _ in range(REPEATS)]
    return dict(zip(machines, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def row(name, cells):
    print(f"  {name:<16}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def table(folder, ratios, start_up):
    machines = {m: MACHINES[m] for m in MACHINES if any(m in ratio for ratio in ratios)}
    row(f"{folder.name}/", [*machines, *(f"{over}/{under}" for over, under, _ in ratios)])
    found = []
    for source in sorted(folder.glob("*.c")):
        seconds = {m: each - start_up[m] for m, each in medians(source, machines).items()}
        found.append([seconds[over] / seconds[under] for over, under, _ in ratios])
        row(
            source.stem, [*(f"{s:.3f}" for s in seconds.values()), *(f"{r:.2f}" for r in found[-1])]
        )
    blanks = [""] * len(machines)
    means = map(statistics.geometric_mean, zip(*found, strict=True))
    row("geometric mean", [*blanks, *(f"{mean:.2f}" for mean in means)])
    if any(target for *_, target in ratios):
        row("target, at most", [*blanks, *(target for *_, target in ratios)])


def fast_forward(source, start_up):
    row("FAST_FORWARD", ["off", "on", "on/off", "on/plain"])
    for name in "64", "tiled":
        region = MACHINES[name] | {"region": "parallel"}
        fast = region | {"fast_forward": True}
        seconds = medians(source, {"plain": MACHINES["plain"], "off": region, "on": fast})
        off, on = seconds["off"] - start_up[name], seconds["on"] - start_up[name]
        plain = seconds["plain"] - start_up["plain"]
        row(name, [f"{each:.2f}" for each in (off, on, on / off, on / plain)])


def linux(folder):
    """With start-up, which differs."""
    row("for Linux, 64", ["Antler's", "Linux's", "ratio"])
    for source in sorted(folder.glob("*.c")):
        with tempfile.TemporaryDirectory() as work:
            file = Path(work, "a.out")
            compiler = ["riscv64-linux-gnu-gcc", "-O2", "-g", "-fopenmp", "-static"]
            subprocess.run([*compiler, source, "-lm", "-o", file], check=True, capture_output=True)
            as_program = {"src": (), "cflags": (), "program": file}
            ours, theirs = medians(source, {"ours": {}, "theirs": as_program}).values()
        row(source.stem, [f"{each:.2f}" for each in (ours, theirs, theirs / ours)])


def main(folder=None):
    if folder and not any(Path(folder).glob("*.c")):
        sys.exit(f"antler: {folder} has no C files")
    print(f"QEMU's CPU seconds, less start-up, as the median of {REPEATS} runs. plain is one hart")
    print(
        "without the model; a number is harts of the default chip; tiled and race (CHECK) have 64."
    )
    start_up = medians(HERE / "empty.c", MACHINES)
    row("", MACHINES)
    row("start-up", [f"{seconds:.3f}" for seconds in start_up.values()])
    table(Path(folder or HERE / "speed"), SPEED, start_up)
    linux(Path(folder or HERE / "speed"))
    if not folder:
        table(HERE / "spin", SPIN, start_up)
        fast_forward(HERE / "setup/lookup.c", start_up)


if __name__ == "__main__":
    main(*sys.argv[1:])
