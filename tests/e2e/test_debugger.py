"""gdb, by script."""

import re
import shlex
import subprocess

import pytest

from support import PROGRAMS, ROOT, TIME_LIMIT, all_full, command

FAST = {"app": "fast", "harts": 64, "args": "width=128 height=256", "timeout": TIME_LIMIT}
FAULTS = ROOT / "tests/programs/faults.c"
CUT_SHORT = re.compile(r"^#.* \?\? \(\)|Backtrace stopped", re.M)


def flags(*lines):
    return ["-nx", "-batch", *(word for line in lines for word in ("-ex", line))]


def debug(*lines, **options):
    words = command("debug", gdbflags=shlex.join(flags(*lines)), **options)
    done = subprocess.run(words, capture_output=True, text=True, timeout=TIME_LIMIT)
    return done.returncode, done.stdout + done.stderr


def doing_of(hart, text):
    """What `ant harts` says of one hart. Under TIMING=native, who shares its line is chance."""
    lines = re.findall(r"^harts? (\d+(?:(?:, | to )\d+)*) (?:\(cluster \d+\) )?(.*)", text, re.M)
    (found,) = (
        doing
        for harts, doing in lines
        for first, last in re.findall(r"(\d+)(?: to (\d+))?", harts)
        if int(first) <= hart <= int(last or first)
    )
    return found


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
    lines = ["break ant_barrier thread 38", "continue", "bt", "ant harts", "next", "stepi"]
    lines += ["print hal_machine.harts[37]->index", "delete", "continue"]
    status, text = debug(*lines, app="overhead,fast", harts=64, class_="test", **machine)
    assert status == 0, text
    assert re.search(r"Temporary breakpoint \d+, .* at (\./)?apps/micro/overhead/app.c", text)
    assert re.search(r"Thread 38 hit Breakpoint \d+, ant_barrier", text)
    assert re.search(r"#1 .* time_barriers .*at (\./)?apps/micro/overhead/measure.c:\d+", text)
    assert re.match(r"runs? ant_barrier \(", doing_of(37, text)), text
    assert "\n$1 = 37\n" in text
    assert text.count("verified      true") == 2


@pytest.mark.parametrize("board", ["virt", "host"])
def test_a_deadlock_stops_in_gdb(board):
    lines = ["continue", "ant harts", "ant threads", "ant heaps"]
    _, text = debug(*lines, src=FAULTS, args="threads", harts=3, board=board)
    assert "\nharts 0 to 1 wait for a barrier" in text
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


@pytest.mark.parametrize("board", ["virt", *all_full("virt32", "host")])
def test_print_takes_the_selected_harts_copy(board):
    lines = ["break look", "continue", "ant harts", "print per_thread"]
    lines += ["thread 5" if board == "host" else "thread 4"]  # a process has one more
    lines += ["print pair.per_hart + 1", "p/x per_cluster", "print per_thread", "bt"]
    lines += ["continue", "up", "print per_thread + inner", "bt", "continue", "bt", "kill"]
    _, text = debug(*lines, src=PROGRAMS / "copies.c", harts=4, clusters=2, board=board)
    values = re.findall(r"^\$\d = (.*)", text, re.M)
    assert values == ["300", "104", "{0xffffffff, 0xc9}", "303", "14"], text
    assert not CUT_SHORT.search(text), text
    if board != "host":
        assert re.search(r"\nharts 1(, 3| to 3) wait for work", text), text
        assert re.search(r" handle .*\n.*<signal handler called>\n.* main ", text), text


@pytest.mark.full
def test_a_port_that_runs_on_qemu():
    lines = ["thread 4", "bt", "delete", "continue"]
    status, text = debug(*lines, app="fast", board="template")
    assert (status, "verified      true" in text) == (0, True), text
    assert "Temporary breakpoint" in text and not CUT_SHORT.search(text), text
