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
        "lock HARTS=3",
        "lock HARTS=3 SPINLOCK",
        "deque HARTS=2 SLOTS=2 SPAWNS=3",
        "deque HARTS=3 SLOTS=1 SPAWNS=1",
        "mailbox HARTS=3 SENDERS=2 SLOTS=2 MESSAGES=2",
        "mailbox HARTS=3 SENDERS=1 SLOTS=1 MESSAGES=2",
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
        "lock HARTS=4",
        "deque HARTS=2 SLOTS=3 SPAWNS=4",
        "deque HARTS=3 SLOTS=1 SPAWNS=2",
        "mailbox HARTS=4 SENDERS=2 SLOTS=2 MESSAGES=2",
        "mailbox HARTS=4 SENDERS=3 SLOTS=2 MESSAGES=1",
    ],
)
def test_protocol_at_length(instance, tmp_path):
    is_proved(search(instance, tmp_path, ["-O2", "-DCOLLAPSE"], depth=8_000_000))


@pytest.mark.parametrize(
    ("instance", "finding"),
    [
        ("sleep HARTS=2 WAKES=1 NAPS=0 BUG_CLEAR_BEFORE_WFI", ENDLESS),
        ("sleep HARTS=2 WAKES=1 NAPS=0 BUG_ASLEEP_WHILE_WOKEN", BROKEN),
        ("sleep HARTS=3 WAKES=3 NAPS=0 BUG_UNCOUNTED_SLEEPS", BROKEN),
        ("lock HARTS=2 BUG_LATE_UNLINK", LOST),
        ("lock HARTS=3 SPINLOCK BUG_NAME_LEFT_IN", LOST),
        ("deque HARTS=2 SLOTS=1 SPAWNS=1 BUG_JOIN_OFF_BY_ONE", BROKEN),
        ("deque HARTS=2 SLOTS=1 SPAWNS=1 BUG_NO_SECOND_LOOK", LOST),
        ("deque HARTS=2 SLOTS=1 SPAWNS=2 BUG_WAKE_USED_UP", LOST),
        ("mailbox HARTS=2 SENDERS=1 SLOTS=1 MESSAGES=2 BUG_CREDIT_BEFORE_READ", BROKEN),
        ("mailbox HARTS=2 SENDERS=1 SLOTS=1 MESSAGES=2 BUG_LOOK_BEFORE_GRANT", LOST),
    ],
)
def test_planted_bug(instance, finding, tmp_path):
    assert f"pan:1: {finding}" in search(instance, tmp_path)
