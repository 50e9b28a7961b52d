"""The N-body experiment of Richie and others, with a chip of 16 harts for each of their nodes.

Usage: experiment.py PLOT.png [HOSTS]    It also prints each run's line of JSON.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from matplotlib.figure import Figure

HERE = Path(__file__).resolve().parent
ANTLER = shutil.which("antler", path=HERE.parents[2] / "qemu/bin") or "antler"
BODIES = 64, 128, 256, 512, 1024, 2048, 4096
CHIPS = 1, 2, 3, 4
FREE_LINK = "link.latency=0 link.bytes_per_cycle=0"


def mflops(placement: str, *options: str) -> list[int]:
    command = [ANTLER, "opencl", "--harts=16", "--timeout=1800", *options]
    command += ["--", sys.executable, str(HERE / "nbody.py"), *map(str, BODIES)]
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True)
    runs = [{"placement": placement} | json.loads(line) for line in done.stdout.splitlines()]
    print(*map(json.dumps, runs), sep="\n", flush=True)
    return [run["mflops"] for run in runs]


def main(plot: str, hosts: str = ":") -> None:
    direct = mflops("direct", f"--set={FREE_LINK}")
    remote = {n: mflops("remote", f"--devices={n}", f"--hosts={hosts}") for n in CHIPS}

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    one, many = figure.subplots(1, 2)
    one.semilogx(BODIES, direct, "o-", label="direct")
    one.semilogx(BODIES, remote[1], "s-", label="remote")
    one.set(title="One chip", xlabel="bodies")
    one.set_xticks(BODIES, map(str, BODIES))
    one.set_xticks([], minor=True)
    for i in range(0, len(BODIES), 2):
        many.plot(CHIPS, [remote[n][i] for n in CHIPS], "o-", label=f"{BODIES[i]} bodies")
    many.set(title="Remote chips in one context", xlabel="chips", xticks=CHIPS)
    for axes, corner in (one, "lower right"), (many, "upper left"):
        axes.set(ylabel="modelled MFLOPS", ylim=(0, 1.05 * axes.get_ylim()[1]))
        axes.legend(loc=corner)
    figure.savefig(plot, dpi=110, metadata={"Software": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
