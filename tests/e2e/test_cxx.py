"""C++ programs, and their standard library."""

import re
import subprocess

import pytest

from support import ANTLER, BOARDS, PROGRAMS, ROOT, STRICT, TIME_LIMIT, linked, oks, run


def tool(name, *words, cwd=None):
    return subprocess.check_output([f"{ANTLER}-{name}", *words], cwd=cwd, text=True)


@pytest.mark.parametrize("board", BOARDS)
def test_the_standard_library(board, tmp_path):
    program = linked(tmp_path, "standard.cpp", f"--board={board}", "-std=c++20", "-fopenmp")
    for machine in ({"harts": 4}, {"harts": 1}, {"harts": 4, "timing": "native"}):
        done = run(tmp_path, program=program, **machine)
        assert done.stdout.splitlines() == oks("standard.cpp"), done.stderr


@pytest.mark.parametrize("board", BOARDS)
def test_when_objects_are_destroyed(board):
    done = run(src=PROGRAMS / "classes.cpp", cflags=f"{STRICT} -O0", harts=3, board=board)
    expected = "+global +square 9 -square 0 1 +placed -placed once +local -local +local local"
    assert done.stdout.split() == [*expected.split(), "-local", "-global"], done.stderr


@pytest.fixture(scope="module")
def throws(tmp_path_factory):
    return linked(tmp_path_factory.mktemp("throws"), "throws.cpp", "-g")


def test_the_first_throw_costs_little_more_than_later_ones(throws):
    first, later = map(int, run(program=throws, harts=1).stdout.split())
    assert later < 50_000 and first < 2 * later


def test_an_uncaught_exception_on_all_harts_is_told_once(throws):
    done = run(program=throws, harts=4, args="uncaught")
    assert done.returncode == 70
    heading, *trace = done.stderr.splitlines()
    assert heading.endswith("uncaught exception of type shapes::TooFlat: no height")
    assert re.search(r"shapes::inflate<double>\(.*throws.cpp:16\)", "\n".join(trace))


def test_the_profile_and_gdb_show_demangled_names(throws):
    done = run(program=throws, harts=1, profile=1)
    said = done.stdout + done.stderr
    assert "shapes::inflate<int>" in said and " _Z" not in said
    gdb = ["gdb-multiarch", "-batch", "-ex", "info functions inflate", throws]
    assert "shapes::inflate<int>" in subprocess.check_output(gdb, text=True, timeout=TIME_LIMIT)


def test_a_c_program_gets_nothing_of_cxx(tmp_path):
    for driver in ("gcc", "g++"):
        tool(driver, "-O2", "-xc", ROOT / "docs/examples/hello.c", "-o", tmp_path / driver)
    assert ".eh_frame" in tool("readelf", "-S", tmp_path / "g++")
    assert ".eh_frame" not in tool("readelf", "-S", tmp_path / "gcc")
    assert not re.search(r" (_Z|_Unwind)", tool("nm", tmp_path / "gcc"))


def test_the_c_driver_links_cxx_from_an_archive(tmp_path):
    (tmp_path / "a.cpp").write_text(
        'extern "C" int f() try { throw 7; } catch (int n) { return n; }'
    )
    (tmp_path / "b.c").write_text(
        "#include <stdatomic.h>\nint f(); atomic_int n; int main() { return f(); }"
    )
    tool("gcc", "-c", "a.cpp", "b.c", cwd=tmp_path)
    tool("ar", "rc", "libf.a", "a.o", cwd=tmp_path)
    tool("gcc", "b.o", "-L.", "-lf", "-oout", cwd=tmp_path)
    tool("strip", "out", cwd=tmp_path)
    assert run(program=tmp_path / "out", harts=1).returncode == 7


def test_cxx_without_a_c_library(tmp_path):
    (tmp_path / "a.cpp").write_text("""
        #include <array>
        struct Base { virtual int size() { return std::array<int, 5>().size(); } };
        Base base, *volatile some = &base;
        int main() { return some->size(); }
    """)
    assert run(src=tmp_path / "a.cpp", cflags="-nolibc", harts=1).returncode == 5
