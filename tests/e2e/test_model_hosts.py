"""The model's counts must not depend on QEMU's version, or on how the host switches harts."""

import subprocess

import pytest

from support import ROOT, TIME_LIMIT, run

PROGRAMS = ROOT / "tests/programs"
BENCH = ROOT / "tests/bench"
OPENMP = {"cflags": "-fopenmp", "harts": 20}
QUICK = {"app": "is,tsp,overhead", "class_": "test", "harts": 20}
JOBS = {
    "apps": {"app": "all", "class_": "test", "harts": 37},
    "apps-tiled": QUICK | {"chip": "tiled"},
    "apps-xeon-phi": QUICK | {"chip": "xeon-phi"},
    "apps-rocket": QUICK | {"chip": "rocket", "harts": 4},
    "apps-sbi": QUICK | {"board": "virt-sbi"},
    "counters": {"src": PROGRAMS / "counters.c", "harts": 2},
    "counters-tiled": {"src": PROGRAMS / "counters.c", "harts": 2, "chip": "tiled"},
    "spins": {"src": PROGRAMS / "spins.c", "args": "spins 100000", "harts": 2},
    "preemption": OPENMP | {"src": PROGRAMS / "preemption.c", "args": "pthreads", "harts": 3},
    "lock": {"src": PROGRAMS / "spins.c", "args": "lock", "harts": 20},
    **{source.stem: OPENMP | {"src": source} for source in sorted(BENCH.glob("*/*.c"))},
}
WITHOUT_FIBERS = """#!/bin/sh
for word; do
    shift
    case $word in file=*,log=*) word=$word,fibers=off ;; esac
    set -- "$@" "$word"
done
exec qemu-system-riscv64 "$@"
"""


def everything_said(**job):
    """Standard error has the cycles of a program, and any warning of QEMU's."""
    done = run(format="json", **job)
    assert done.returncode == 0, done.stderr
    return done.stdout, [line for line in done.stderr.splitlines() if "since boot" not in line]


@pytest.fixture
def semaphores(tmp_path):
    qemu = tmp_path / "qemu-system-riscv64"
    qemu.write_text(WITHOUT_FIBERS)
    qemu.chmod(0o755)
    return qemu


@pytest.fixture(params=["10.0", "11.1"])
def newer_qemu(request):
    words = ["backports"] * (request.param == "11.1")
    subprocess.run([ROOT / "tests/debian/qemu.sh", *words], check=True, timeout=3 * TIME_LIMIT)
    return ROOT / ".cache" / "-".join(["debian13", *words]) / "bin/qemu-system-riscv64"


def test_fibers_give_the_same_reports_as_semaphores(semaphores):
    assert everything_said(**QUICK) == everything_said(qemu=semaphores, **QUICK)


@pytest.mark.full
@pytest.mark.parametrize("job", JOBS)
def test_semaphores_on_every_kind_of_job(job, semaphores):
    assert everything_said(qemu=semaphores, **JOBS[job]) == everything_said(**JOBS[job])


@pytest.mark.full
@pytest.mark.parametrize("job", JOBS)
def test_a_newer_qemu_says_the_same(job, newer_qemu):
    assert everything_said(qemu=newer_qemu, **JOBS[job]) == everything_said(**JOBS[job])


def check_timeout(qemu):
    done = run(qemu=qemu, src=PROGRAMS / "spins.c", args="forever", harts=4, timeout=2)
    assert done.returncode == 124
    assert "spins.c:" in done.stderr and "warning" not in done.stderr


@pytest.mark.full
def test_timeout_finds_the_harts_on_semaphores(semaphores):
    check_timeout(semaphores)


@pytest.mark.full
def test_timeout_finds_the_harts_on_a_newer_qemu(newer_qemu):
    check_timeout(newer_qemu)
