"""What an ordinary program gets: files, input, clocks, threads and C++."""

import os
import pty
import re
import subprocess
import time

import pytest

from support import ANTLER, ROOT, TIME_LIMIT, cases_in, errors, refusal, run

PROGRAMS = ROOT / "tests/programs"
STRICT = "-Wall -Wextra -Werror"
BOARDS = ["virt", pytest.param("virt32", marks=pytest.mark.full)]


def linked(folder, name, *flags):
    command = [f"{ANTLER}-cc", "-O2", *STRICT.split(), *flags, PROGRAMS / name, "-o", folder / "a"]
    subprocess.run(command, check=True)
    return folder / "a"


def oks(name):
    return [f"ok {case}" for case in cases_in(PROGRAMS / name)]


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


def test_a_variable_needs_a_value():
    assert "'PATH' is not of the form NAME=value" in refusal(src=PROGRAMS / "echo.c", env="PATH")


@pytest.mark.parametrize("board", BOARDS)
def test_threads(board, tmp_path):
    program = linked(tmp_path, "pthreads.c", f"--board={board}", "-pthread", "-lpthread")
    for machine in ({"harts": 1}, {"harts": 6}, {"harts": 3, "timing": "native"}):
        done = run(program=program, **machine)
        assert done.stdout.splitlines() == [*oks("pthreads.c"), "and ok one_stdout"], done.stderr


@pytest.mark.parametrize("board", BOARDS)
def test_cxx(board):
    done = run(src=PROGRAMS / "classes.cpp", cflags=f"{STRICT} -O0", harts=3, board=board)
    expected = "+global +square 9 -square 0 1 +placed -placed once +local -local +local local"
    assert done.stdout.split() == [*expected.split(), "-local", "-global"], done.stderr


def test_cxx_has_no_exceptions(tmp_path):
    (tmp_path / "a.cpp").write_text("int main() { throw 1; }")
    assert "exception handling disabled" in refusal(src=tmp_path / "a.cpp")
    assert "has no C++ exceptions" in refusal(src=tmp_path / "a.cpp", cflags="-fexceptions")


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
