"""A failure says who failed, why, and where."""

import contextlib
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import ROOT, TIME_LIMIT, all_full, command, run

SOURCE = ROOT / "tests/programs/faults.c"
FAULTS = {
    "store": "to a bad address (0x8)",
    "illegal": "illegal instruction",
    "assert": "assertion failed: !*fault",
    "stranger": 'releases the lock "held", which hart 0 holds',
    "free": "which is free already",
    "scratch": "request for 3000000 bytes found the scratch heap",
    "recurse": "stack overflow: it has 16384 bytes; raise STACK",
}
MACHINES = {
    "chip": {},
    "native": {"timing": "native"},
    "virt32": {"board": "virt32"},
    "host": {"board": "host"},
}


def at(label):
    lines = SOURCE.read_text().splitlines()
    return next(f"faults.c:{n})" for n, line in enumerate(lines, 1) if f"/* {label} */" in line)


def fails(fault, *in_order, status=70, **options):
    done = run(src=SOURCE, harts=20, args=fault, **options)
    assert done.returncode == status, done.stderr
    rest = done.stderr
    for words in in_order:
        assert words in rest, done.stderr
        rest = rest.partition(words)[2]
    return done.stderr


@pytest.mark.parametrize(
    ("fault", "board"),
    [(fault, "virt") for fault in FAULTS]
    + [("store", "virt-sbi"), ("recurse", "virt32"), ("free", "virt32")]
    + [(fault, "host") for fault in ("store", "assert", "recurse")],
)
def test_fault(fault, board):
    callers = [] if fault == "recurse" else [at("caller")]
    assert FAULTS[fault] in fails(fault, "hart 19 (cluster 1)", at(fault), *callers, board=board)


def test_a_threads_overflow_names_it():
    fails("overflow", 'thread "helper" on hart 19 (cluster 1): stack overflow', "at recurse")


@pytest.mark.parametrize("machine", MACHINES)
def test_deadlock(machine):
    lock = 'hart 19 waits for the lock "held", which hart 0 holds'
    barrier = "harts 1 to 18 wait for a barrier"
    fails("deadlock", barrier, at("barrier"), lock, at("deadlock"), **MACHINES[machine])


@pytest.mark.parametrize("machine", ["chip", "host"])
def test_deadlock_of_threads(machine):
    join = 'hart 19 waits for the thread "helper"'
    mutex = 'the thread "helper" on hart 19 waits for the mutex "queue", which hart 19 holds'
    fails("threads", join, at("join"), mutex, at("mutex"), **MACHINES[machine])


@pytest.mark.parametrize("machine", ["chip", *all_full("native", "host")])
def test_timeout(machine):
    places = ["TIMEOUT=3", at("barrier"), "hart 19 is in commit", at("caller")]
    fails("loop", *places, status=124, timeout=3, **MACHINES[machine])


def processes():
    """Those that are alive, as (id, command line, parent)."""
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                yield folder.name, (folder / "cmdline").read_bytes(), int(parent)


def emulators_of(antler):
    return [pid for pid, line, parent in processes() if parent == antler and b"-kernel" in line]


def eventually(condition):
    deadline = time.monotonic() + TIME_LIMIT
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_emulator_is_left_behind(how):
    words = command(src=SOURCE, harts=2, args="loop", timing="native", timeout=TIME_LIMIT)
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(words, preexec_fn=restore) as antler:
        (qemu,) = eventually(lambda: emulators_of(antler.pid))
        antler.send_signal(how)
    assert antler.returncode in (128 + how, -how)
    eventually(lambda: qemu not in [pid for pid, _, _ in processes()])
