"""Antler in whole Debian systems, each with its own compiler, newlib, QEMU and Python."""

import os
import subprocess

import pytest

import library_cases
from support import ROOT, TIME_LIMIT, WORKLOADS, command, oks

pytestmark = [pytest.mark.full, pytest.mark.skipif(os.geteuid() != 0, reason="it needs root")]
SCRIPT = ROOT / "tests/debian/root.sh"
CONFORMANCE = ROOT / "tests/openmp/conformance"


def do(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=6 * TIME_LIMIT)


@pytest.mark.parametrize("suite", ["bookworm", "trixie", "unstable"])
def test_debian(suite, tmp_path):
    made = do(SCRIPT, suite)
    if "is expired" in made.stderr:
        pytest.skip(f"apt refuses this mirror's {suite} as out of date")
    assert made.returncode == 0, made.stderr

    def run(**options):
        words = command(timeout=TIME_LIMIT, **options)[1:]
        return do(SCRIPT, suite, "env", "-C", tmp_path, "antler", *words)

    first = do(SCRIPT, suite, "make", "setup", "run", "APP=fast", "HARTS=64")
    assert first.returncode == 0 and "verified" in first.stdout, first.stderr
    hello = do(SCRIPT, suite, "make", "-s", "setup", "run", "SRC=docs/examples/hello.cpp")
    assert hello.stdout == "hello\n", hello.stderr
    host = "ARGS=.cache/venv/bin/python docs/examples/opencl/nbody.py 256"
    opencl = do(SCRIPT, suite, "make", "-s", "setup", "opencl", "HARTS=4", "DEVICES=2", host)
    assert '"mflops"' in opencl.stdout, opencl.stderr
    for board in ("virt", "virt32"):
        done = run(app="all", class_="test", harts=5, board=board, format="json")
        assert done.stdout.count('"verified": true') == len(WORKLOADS), done.stderr

    (tmp_path / "sub").mkdir()
    with (tmp_path / "big").open("wb") as big:
        big.truncate(5 << 30)
    env = "EMPTY= 'WORDS=a b=c'"
    programs = {"posix.c": "", "library.c": "-fopenmp", "standard.cpp": "-fopenmp -std=c++20"}
    for name, flags in programs.items():
        done = run(src=f"/antler/tests/programs/{name}", cflags=flags, harts=3, env=env)
        assert done.stdout.splitlines() == oks(name), done.stderr
    sources = " ".join(f"/antler/{file.relative_to(ROOT)}" for file in CONFORMANCE.glob("*.c"))
    done = run(src=sources, cflags="-fopenmp", harts=5)
    assert done.returncode == 0 and done.stdout.endswith("done\n"), done.stderr
    library_cases.check_all(tmp_path, run)
