"""Runs `antler opencl` as its users do."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support import ROOT, TIME_LIMIT, command

HERE = ROOT / "tests/opencl"
EXAMPLES = ROOT / "docs/examples/opencl"
FOR_HOST_PROGRAMS = {
    "PYTHONPATH": str(HERE.parent),
    "PYOPENCL_NO_CACHE": "1",
    "PYTHONWARNINGS": "ignore",
}


def opencl(program, *words, env=os.environ, cwd=None, **options):
    """A program that is a path is Python's."""
    options.setdefault("timeout", TIME_LIMIT)
    host = [sys.executable, program] if isinstance(program, Path) else [program]
    return subprocess.run(
        [*command("opencl", **options), "--", *host, *map(str, words)],
        env=env | FOR_HOST_PROGRAMS,
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=options["timeout"] + TIME_LIMIT,
    )


def output(program, *words, **options):
    done = opencl(program, *words, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def reports(program, *words, **options):
    with tempfile.TemporaryDirectory() as folder:
        output(program, *words, report=f"{folder}/report.json", **options)
        return [json.loads(line) for line in Path(folder, "report.json").read_text().splitlines()]


def nbody(bodies, **options):
    return json.loads(output(EXAMPLES / "nbody.py", bodies, **options))
