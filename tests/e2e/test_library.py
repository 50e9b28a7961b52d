"""The C library where newlib alone is silently wrong, and the ways in which a program ends."""

import functools
import re

import pytest

import library_cases
from support import BOARDS, PROGRAMS, ROOT, cases_in, errors, linked, run

NEED_HARD_FLOAT = {"special_values", "libm_and_errno", "rounding_modes"}


@pytest.mark.parametrize("board", BOARDS)
def test_numbers_signals_threads_and_memory(board, tmp_path):
    program = linked(tmp_path, "library.c", f"--board={board}", "-fopenmp")
    cases = cases_in(PROGRAMS / "library.c")
    expected = [f"ok {case}" for case in cases if board == "virt" or case not in NEED_HARD_FLOAT]
    for machine in ({"harts": 4}, {"harts": 3, "timing": "native"}, {"harts": 18, "shuffle": 1}):
        done = run(program=program, **machine)
        assert done.stdout.splitlines() == expected, done.stderr


@pytest.mark.full
def test_the_shared_cases(tmp_path):
    library_cases.check_all(tmp_path, functools.partial(run, tmp_path))


@pytest.fixture(scope="module")
def endings(tmp_path_factory):
    return linked(tmp_path_factory.mktemp("endings"), "endings.c")


@pytest.mark.parametrize("timing", ["chip", "native"])
@pytest.mark.parametrize(
    ("how", "said", "status"),
    [
        ("handlers", "1000 handlers", 0),
        ("locked", "kept", 0),
        ("join", "joined main", 0),
        ("abort", "handled 1", 70),
    ],
)
def test_an_ending(endings, how, said, status, timing):
    done = run(program=endings, args=how, harts=4, timing=timing)
    assert (done.stdout, done.returncode) == (said, status), done.stderr


@pytest.mark.parametrize("timing", ["chip", "native"])
def test_exit_leaves_whole_lines_while_threads_print(endings, timing, tmp_path):
    assert run(tmp_path, program=endings, args="loggers", harts=4, timing=timing).returncode == 0
    assert re.fullmatch("(whole line\n)+", (tmp_path / "log").read_text())


def test_an_assertion_is_told_before_its_handler_runs(endings):
    done = run(program=endings, args="assert", harts=1)
    assert done.returncode == 6 and "assertion failed: argc < 0" in done.stderr


def test_kill_links_without_any_other_call_about_signals(tmp_path):
    text = "#include <signal.h>\nint main(void) { return kill(0, SIGTERM); }\n"
    (tmp_path / "a.c").write_text(text)
    done = run(src=tmp_path / "a.c", harts=1)
    assert done.returncode == 70 and "ends by signal 15" in done.stderr, done.stderr


def test_err_and_error(endings):
    done = run(program=endings, args="messages", harts=1)
    assert done.returncode == 5
    assert errors(done).splitlines() == [
        "antler: 1: No such file or directory",
        "antler: two",
        "antler: three: File exists",
        "antler:a.c:7: four",
        "antler: five",
    ]


def test_no_private_field_of_newlib_is_named():
    private = re.compile(r"(->|\.)(_[a-z]\w*|__sdidinit|__cleanup|__sglue)\b|\b__sinit\b")
    assert not [f for f in ROOT.glob("runtime/**/*.[ch]") if private.search(f.read_text())]
