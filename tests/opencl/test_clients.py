"""Other people's OpenCL programs, unchanged."""

import json
import os
import re
import subprocess
import sys

import pytest

from opencl.launcher import HERE, output
from support import ROOT, TIME_LIMIT

pytestmark = pytest.mark.full
PIGLIT = HERE / "piglit.py"
POCL = "/etc/OpenCL/vendors/pocl.icd"


def test_piglit(tmp_path):
    """Those that fail, and pass on PoCL, must be the ones that the manual lists."""
    file = tmp_path / "outcomes.json"
    output(PIGLIT, file, harts=8, clusters=2, timeout=12 * TIME_LIMIT)
    ours = json.loads(file.read_text())
    others = [name for name, outcome in ours.items() if outcome != "pass"]
    assert len(ours) > 600 and len(others) <= 0.05 * len(ours), others

    env = os.environ | {"OCL_ICD_VENDORS": POCL, "POCL_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, PIGLIT, file, *others], env=env, check=True)
    missed = {name for name, outcome in json.loads(file.read_text()).items() if outcome == "pass"}
    assert missed == set(re.findall(r"`(\w+@[\w@.-]+)`", (ROOT / "docs/opencl.md").read_text()))


def test_clpeak():
    """A hart takes 2 cycles for a fused multiply-add, so its peak is 0.4 GFLOPS."""
    parts = "--global-bandwidth", "--compute-sp", "--transfer-bandwidth", "--kernel-latency"
    said = output(
        "clpeak", "--use-event-timer", *parts, harts=1, ram="320M", timeout=12 * TIME_LIMIT
    )
    single = re.search(r"Single-precision compute \(GFLOPS\)\s+float +: ([\d.]+)", said)
    assert 0.3 <= float(single[1]) <= 0.4
    assert "Kernel launch latency" in said and "Tests skipped" not in said
