"""The runs behind docs/opencl.md."""

import functools
import json
import subprocess
import sys
from typing import Any

from bench.figures.runs import ROOT, TIME_LIMIT
from opencl import launcher

PLOT = ROOT / "build/figures/opencl.png"


def cycles(program: str, *words: object) -> int:
    """Of its last launch, on 64 harts."""
    return int(launcher.reports(ROOT / program, *words, timeout=TIME_LIMIT)[-1]["cycles"])


def nanoseconds(bodies: int, devices: int) -> int:
    return int(launcher.nbody(bodies, devices=devices, timeout=TIME_LIMIT)["nanoseconds"])


@functools.cache
def experiment() -> list[dict[str, Any]]:
    """It also draws PLOT."""
    PLOT.parent.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, launcher.EXAMPLES / "experiment.py", PLOT]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [json.loads(line) for line in said.splitlines()]
