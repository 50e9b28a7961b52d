"""gdb, by script."""

import re
import shlex
import subprocess

import pytest

from support import ROOT, TIME_LIMIT, command

FAST = {"app": "fast", "harts": 64, "args": "width=128 height=256", "timeout": TIME_LIMIT}
FAULTS = ROOT / "tests/programs/faults.c"


def flags(*lines):
    return ["-nx", "-batch", *(word for line in lines for word in ("-ex", line))]


def debug(*lines, **options):
    words = command("debug", gdbflags=shlex.join(flags(*lines)), **options)
    done = subprocess.run(words, capture_output=True, text=True, timeout=TIME_LIMIT)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    "machine",
    [
        {},
        {"board": "virt32", "timing": "native"},
        pytest.param({"board": "virt32"}, marks=pytest.mark.full),
        pytest.param({"timing": "native"}, marks=pytest.mark.full),
        pytest.param({"board": "virt-sbi"}, marks=pytest.mark.full),
    ],
)
def test_break_on_hart_37_step_and_go_on(machine):
    lines = ["break ant_barrier thread 38", "continue", "bt", "next", "stepi"]
    lines += ["print hal_machine.harts[37]->index", "ant harts", "delete", "continue"]
    status, text = debug(*lines, app="overhead,fast", harts=64, class_="test", **machine)
    assert status == 0, text
    assert re.search(r"Temporary breakpoint \d+, .* at (\./)?apps/micro/overhead/app.c", text)
    assert re.search(r"Thread 38 hit Breakpoint \d+, ant_barrier", text)
    assert re.search(r"#1 .* time_barriers .*at (\./)?apps/micro/overhead/measure.c:\d+", text)
    assert re.search(r"cluster 2\n(  hart .*\n){5}  hart 37 runs", text)
    assert text.count("verified      true") == 2


@pytest.mark.parametrize("board", ["virt", "host"])
def test_a_deadlock_stops_in_gdb(board):
    lines = ["continue", "ant harts", "ant threads", "ant heaps"]
    _, text = debug(*lines, src=FAULTS, args="threads", harts=3, board=board)
    assert "hart 1 waits for a barrier" in text
    assert 'hart 2, take_mutex(), waits for the mutex "queue", which hart 2 holds' in text
    assert re.search(r"cluster 0 +[1-9]\d+ +\d+ +\d+\n", text)


def test_mailboxes_and_quitting_early():
    lines = ["break ant_mailbox_receive", "continue", "ant mailboxes", "kill"]
    status, text = debug(*lines, app="overhead", harts=2, class_="test")
    assert re.search(r"cluster 0: the mailbox at 0x\w+: [01] of 4", text)
    assert status == 70 and "gdb ended before the run did" in text


def test_a_server_for_an_ide():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command("gdbserver", **FAST), **pipes) as server:
        advice = next(line for line in server.stderr if line.startswith("gdb-multiarch"))
        assert "127.0.0.1:" in advice
        words = shlex.split(advice) + flags("ant start app", "continue")
        subprocess.run(words, capture_output=True, timeout=TIME_LIMIT)
        assert "verified      true" in server.stdout.read()
    assert server.returncode == 0
