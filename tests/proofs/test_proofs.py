"""Has Spin search every state of the models beside this file. See docs/verification.md."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import TIME_LIMIT

HERE = Path(__file__).parent
MEGABYTES = 4000
LOST, BROKEN, ENDLESS = "invalid end state", "assertion violated", "acceptance cycle"


def search(instance, folder, flags=("-O0",), depth=200_000):
    """An instance is a model's name, and the macros to define."""

    def call(*command):
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, timeout=4 * TIME_LIMIT
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    name, *macros = instance.split()
    for model in HERE.glob("*.pml"):
        shutil.copy(model, folder)
    has_claim = "ltl" in call("spin", *(f"-D{macro}" for macro in macros), "-a", f"{name}.pml")
    kind = "-DNFAIR=3" if has_claim else "-DSAFETY"
    call("cc", "-w", *flags, kind, f"-DMEMLIM={MEGABYTES}", "pan.c", "-o", "pan")
    return call("./pan", "-n", "-w20", f"-m{depth}", *(["-a", "-f"] if has_claim else []))


def is_proved(output):
    assert "errors: 0" in output, output
    # pan counts no error when it runs out of depth or memory.
    assert not re.search("not completed|too small|out of memory|MEMLIM", output), output
    assert "Full statespace search" in output


@pytest.mark.parametrize(
    "instance",
    [
        "sleep HARTS=3 WAKES=2 NAPS=0",
        "sleep HARTS=2 WAKES=3 NAPS=1",
        "sleep HARTS=2 WAKES=3 NAPS=1 WFI_IS_NOP",
        "spinlock HARTS=3",
        "wait_queue HARTS=3",
        "scheduler THREADS=2 EVENTS=1 DEADLINE=1 BROADCAST=0",
        "scheduler THREADS=2 EVENTS=1 DEADLINE=0 BROADCAST=1",
        "lock HARTS=3 KIND=PLAIN",
        "lock HARTS=3 KIND=FAIR",
        "lock HARTS=2 KIND=MUTEX",
        "mailbox HARTS=3 SENDERS=2 SLOTS=1 MESSAGES=2",
        "mailbox HARTS=3 SENDERS=1 SLOTS=2 MESSAGES=3",
        "deque HARTS=2 SLOTS=2 SPAWNS=3",
        "openmp_deque HARTS=2 TASKS=2",
    ],
)
def test_protocol(instance, tmp_path):
    is_proved(search(instance, tmp_path))


@pytest.mark.full
@pytest.mark.parametrize(
    "instance",
    [
        "sleep HARTS=3 WAKES=3 NAPS=1",
        "sleep HARTS=3 WAKES=2 NAPS=1 WFI_IS_NOP",
        "wait_queue HARTS=4",
        "scheduler THREADS=2 EVENTS=2 DEADLINE=0 BROADCAST=0",
        "scheduler THREADS=2 EVENTS=2 DEADLINE=0 BROADCAST=1",
        "lock HARTS=4 KIND=PLAIN",
        "lock HARTS=4 KIND=FAIR",
        "lock HARTS=3 KIND=MUTEX",
        "mailbox HARTS=4 SENDERS=2 SLOTS=2 MESSAGES=2",
        "deque HARTS=2 SLOTS=3 SPAWNS=4",
        "deque HARTS=3 SLOTS=1 SPAWNS=1",
        "openmp_deque HARTS=2 TASKS=3",
        "openmp_deque HARTS=3 TASKS=1",
    ],
)
def test_protocol_at_length(instance, tmp_path):
    is_proved(search(instance, tmp_path, ["-O2", "-DCOLLAPSE"], depth=8_000_000))


SCHEDULER = "scheduler THREADS=2 EVENTS=2 DEADLINE=0 BROADCAST=0"
PLANTED = {
    "sleep HARTS=2 WAKES=1 NAPS=0 BUG_CLEAR_BEFORE_WFI": ENDLESS,
    "sleep HARTS=2 WAKES=1 NAPS=0 BUG_ASLEEP_WHILE_WOKEN": BROKEN,
    "sleep HARTS=3 WAKES=3 NAPS=0 BUG_UNCOUNTED_SLEEPS": BROKEN,
    "spinlock HARTS=3 BUG_NAME_LEFT_IN": LOST,
    "spinlock HARTS=3 BUG_LATE_RESET": LOST,
    "spinlock HARTS=2 BUG_WAKE_USED_UP": LOST,
    "wait_queue HARTS=2 BUG_NO_DISARM": BROKEN,
    "wait_queue HARTS=3 BUG_DISARM_ONE_BY_ONE": BROKEN,
    "wait_queue HARTS=2 BUG_TIMES_OUT_WHEN_TAKEN": BROKEN,
    f"{SCHEDULER} BUG_FLAG_BEFORE_PUSH": BROKEN,
    f"{SCHEDULER} BUG_EVERY_WAKER_SENDS": BROKEN,
    f"{SCHEDULER} BUG_NO_FENCE": BROKEN,
    f"{SCHEDULER} BUG_LEAVES_BEFORE_WAKER": BROKEN,
    f"{SCHEDULER} BUG_SECOND_WAKER_IGNORED": BROKEN,
    f"{SCHEDULER} BUG_NO_TEST_AFTER_JOIN": BROKEN,
    "scheduler THREADS=2 EVENTS=1 DEADLINE=0 BROADCAST=1 BUG_BLOCKED_FORGOTTEN": BROKEN,
    "lock HARTS=3 KIND=FAIR BUG_LATE_UNLINK": BROKEN,
    "lock HARTS=2 KIND=FAIR BUG_LATE_CLEAR": LOST,
    "lock HARTS=2 KIND=PLAIN BUG_WAKES_BEFORE_FREEING": LOST,
    "lock HARTS=2 KIND=MUTEX BUG_UNLINKS_WITHOUT_LOCK": BROKEN,
    "lock HARTS=2 KIND=MUTEX BUG_GIVES_UP_WHEN_WOKEN": LOST,
    "lock HARTS=2 KIND=MUTEX BUG_NO_SECOND_LOOK": LOST,
    "lock HARTS=2 KIND=MUTEX BUG_FREE_BEFORE_UNLOCK": BROKEN,
    "mailbox HARTS=2 SENDERS=1 SLOTS=1 MESSAGES=2 BUG_CREDIT_BEFORE_READ": BROKEN,
    "mailbox HARTS=2 SENDERS=1 SLOTS=1 MESSAGES=2 BUG_LOOK_BEFORE_LOCK": LOST,
    "deque HARTS=2 SLOTS=1 SPAWNS=1 BUG_JOIN_OFF_BY_ONE": BROKEN,
    "deque HARTS=2 SLOTS=1 SPAWNS=1 BUG_NO_SECOND_LOOK": LOST,
    "deque HARTS=2 SLOTS=1 SPAWNS=2 BUG_WAKE_USED_UP": LOST,
    "openmp_deque HARTS=2 TASKS=2 BUG_NO_FENCE_IN_PUSH": LOST,
    "openmp_deque HARTS=2 TASKS=1 BUG_NO_FENCE_IN_POP": BROKEN,
    "openmp_deque HARTS=2 TASKS=1 BUG_NO_FENCE_IN_STEAL": BROKEN,
    "openmp_deque HARTS=2 TASKS=2 BUG_NO_FENCE_IN_REQUEST": LOST,
    "openmp_deque HARTS=2 TASKS=2 BUG_UNSIGNED_LENGTH": BROKEN,
    "openmp_deque HARTS=2 TASKS=3 BUG_NO_FREE_SLOT": BROKEN,
    "openmp_deque HARTS=2 TASKS=1 BUG_EMPTY_DEQUE_NOT_LOCKED": BROKEN,
    "openmp_deque HARTS=2 TASKS=1 BUG_COUNTED_AFTER_UNLOCK": BROKEN,
}


@pytest.mark.parametrize("instance", PLANTED)
@pytest.mark.full
def test_planted_bug(instance, tmp_path):
    assert f"pan:1: {PLANTED[instance]}" in search(instance, tmp_path)


def test_every_planted_bug_is_searched_for():
    models = "".join(model.read_text() for model in HERE.glob("*.pml"))
    assert set(re.findall(r"BUG_\w+", models)) == {instance.split()[-1] for instance in PLANTED}
