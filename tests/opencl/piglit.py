"""Runs piglit's OpenCL tests on the first platform that the ICD loader finds.

Usage: piglit.py RESULTS.json [NAME...]. Without names it runs all but those that need images.
"""

import ast
import gzip
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

UNPACKED = Path(__file__).resolve().parents[2] / ".cache" / "piglit"  # by qemu/setup.sh
NEEDS_IMAGES = re.compile(r"image|sampler")
SECONDS = 300


def commands(home):
    with gzip.open(home / "tests/cl.xml.gz") as listing:
        for test in ElementTree.parse(listing).getroot():
            given = {each.get("name"): ast.literal_eval(each.get("value")) for each in test}
            program, *words = given.get("command") or ["cl-program-tester", given["filename"]]
            yield test.get("name"), [home / "bin" / program, *words]


def outcome(command, home):
    """piglit's own word: pass, fail, skip or warn; or else crash or timeout."""
    given = {"LD_LIBRARY_PATH": str(home / "lib"), "PIGLIT_SOURCE_DIR": str(home)}
    try:
        done = subprocess.run(
            command, cwd=home, env=os.environ | given, capture_output=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        return "timeout"
    said = re.findall(rb'PIGLIT: {"result": "(\w+)"', done.stdout)
    return said[-1].decode() if said and done.returncode >= 0 else "crash"


def main(results, *names):
    (home,) = UNPACKED.glob("usr/lib/*/piglit")
    chosen = {
        name: command
        for name, command in commands(home)
        if (name in names if names else not NEEDS_IMAGES.search(name))
    }
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = pool.map(lambda command: outcome(command, home), chosen.values())
        Path(results).write_text(json.dumps(dict(zip(chosen, outcomes, strict=True)), indent=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
