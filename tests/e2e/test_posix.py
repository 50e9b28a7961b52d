"""What an ordinary program gets: files, input, clocks and threads."""

import os
import pty
import re
import subprocess
import time

import pytest

from support import ANTLER, BOARDS, PROGRAMS, STRICT, TIME_LIMIT, errors, linked, oks, refusal, run

WITHOUT_THE_PROXY = """#!/bin/bash
exec qemu-system-riscv64 "${@/--proxy=1/--proxy=0}"
"""


@pytest.mark.parametrize("board", BOARDS)
def test_files_clocks_and_the_machine(board, tmp_path):
    (tmp_path / "sub").mkdir()
    with (tmp_path / "big").open("wb") as big:
        big.truncate(5 << 30)
    env = "WORDS=first EMPTY= 'WORDS=a b=c'"
    done = run(tmp_path, src=PROGRAMS / "posix.c", cflags=STRICT, harts=3, board=board, env=env)
    assert (done.stdout.splitlines(), errors(done)) == (oks("posix.c"), "")
    assert (tmp_path / "a file").read_text() == "Six two!"
    assert 40e9 < int(done.stderr.split()[1]) + 1e6 < 40.01e9  # 100 seconds at 400 MHz


def test_plain_files_need_only_semihosting(tmp_path):
    """As on a port whose host is not the antler command's own QEMU."""
    qemu = tmp_path / "qemu"
    qemu.write_text(WITHOUT_THE_PROXY)
    qemu.chmod(0o755)
    job = {"src": PROGRAMS / "posix.c", "harts": 1, "qemu": qemu, "timing": "native"}
    assert run(tmp_path, args="modes seeking", **job).stdout == "ok modes\nok seeking\n"
    assert "failed: getcwd" in run(tmp_path, args="folders", **job).stderr


def test_a_timeout_says_that_a_file_is_awaited(tmp_path):
    os.mkfifo(tmp_path / "a file")
    done = run(tmp_path, src=PROGRAMS / "posix.c", args="modes", harts=1, timeout=2)
    assert done.returncode == 124 and "waiting for a file" in done.stderr


def test_a_variable_needs_a_value():
    assert "'PATH' is not of the form NAME=value" in refusal(src=PROGRAMS / "echo.c", env="PATH")


@pytest.mark.parametrize("board", BOARDS)
def test_threads(board, tmp_path):
    program = linked(tmp_path, "pthreads.c", f"--board={board}", "-pthread", "-lpthread")
    for machine in ({"harts": 1}, {"harts": 6}, {"harts": 3, "timing": "native"}):
        done = run(program=program, **machine)
        assert done.stdout.splitlines() == [*oks("pthreads.c"), "and ok one_stdout"], done.stderr


def test_large_arrays_cost_nothing_until_used(tmp_path):
    command = [ANTLER, "run", linked(tmp_path, "arrays.c"), "--harts=1", f"--timeout={TIME_LIMIT}"]
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 and usage.ru_maxrss < 600 << 10
    assert "RAM is too little" in refusal(program=tmp_path / "a", ram="1G")


@pytest.fixture(scope="module")
def copier(tmp_path_factory):
    program = linked(tmp_path_factory.mktemp("input"), "input.c")

    def start(stdin, *words):
        command = [ANTLER, "run", program, "--harts=1", f"--timeout={TIME_LIMIT}", *words]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=stdin, stdout=pipe, stderr=pipe, bufsize=0)

    return start


def test_cycles_do_not_depend_on_how_input_arrives(copier, tmp_path):
    data = b"".join(b"%d\x10\0\n" % i for i in range(400)) + b"x" * 9000 + b"\nno newline"
    (tmp_path / "data").write_bytes(data)
    with (tmp_path / "data").open() as file:
        whole = copier(file).communicate()
        file.seek(0)
        assert copier(file, "--", "block").wait() == 0
    assert whole[0] == b"? " + data and re.match(rb"antler: \d+ cycles on 1 hart, \d+ in", whole[1])

    piped = copier(subprocess.PIPE)
    assert piped.stdout.read(2) == b"? "
    for start in range(0, len(data), 777):
        piped.stdin.write(data[start : start + 777])
        time.sleep(0.005)
    assert piped.communicate() == (data, whole[1])


def test_a_terminal_is_answered_line_by_line(copier):
    keyboard, terminal = pty.openpty()
    with copier(terminal) as process:
        assert process.stdout.read(2) == b"? "
        os.write(keyboard, b"typed\n")
        assert process.stdout.readline() == b"typed\n"
        os.write(keyboard, b"\x04")
        assert process.wait() == 0
    os.close(keyboard), os.close(terminal)


def test_a_timeout_says_that_input_is_awaited(copier):
    with copier(subprocess.PIPE, "--timeout=3") as process:
        assert process.wait() == 124
        assert b"waiting for standard input" in process.stderr.read()
