"""antler-gcc and the other tools, as build systems call them."""

import os
import shutil
import subprocess

import pytest

from support import ANTLER, ROOT, TIME_LIMIT, refusal, run
from sweeps import antler

STRICT = ["-Wall", "-Wextra", "-Werror"]
HEADERS = sorted(
    str(file.relative_to(folder))
    for folder in [ROOT / "runtime/libc/include"]
    for file in folder.rglob("*.h")
    if not file.name.startswith("_")
)
COUNTER = """
#include <stdio.h>
__thread int counter = 6;
int main(void) { return printf("%d", ++counter) < 0; }
"""


def cc(*words, driver="cc", status=0, **how):
    done = subprocess.run(
        [f"{ANTLER}-{driver}", *words], capture_output=True, text=True, timeout=TIME_LIMIT, **how
    )
    assert done.returncode == status, done.stderr
    return done


def test_stages(tmp_path):
    (tmp_path / "a.c").write_text(COUNTER)
    for words in (["-E", "a.c", "-o", "a.i"], ["-S", "-fPIC", "a.i"], ["-c", "a.s"], ["a.o", "-s"]):
        assert cc(*words, cwd=tmp_path).stderr == ""
    assert run(program=tmp_path / "a.out", harts=1).stdout == "7"
    assert "link it with antler-cc" in refusal(program=tmp_path / "a.o")
    assert "gcc version" in cc("-v").stderr
    assert "one static image" in cc("-shared", "a.o", cwd=tmp_path, status=1).stderr


CROSS_MAKEFILE = """
CC := $(CROSS_COMPILE)gcc
main: main.o libsum.a
\t$(CC) $(if $(findstring gcc,$(CC)),-fopenmp) $^ -o $@
\t$(CROSS_COMPILE)strip -g $@
\t$(CROSS_COMPILE)nm $@
libsum.a: sum.c
\t$(CC) -flto -fopenmp -c $<
\t$(CROSS_COMPILE)gcc-ar rc $@ sum.o
\t$(CROSS_COMPILE)gcc-ranlib $@
"""


def test_a_makefile_with_cross_compile(tmp_path):
    project = shutil.copytree(ROOT / "tests/outside", tmp_path / "project")
    (project / "Makefile").write_text(CROSS_MAKEFILE)
    (project / "numbers").write_text("4 9 16\n")
    env = {"PATH": f"{ANTLER.parent}:{os.environ['PATH']}"}
    done = antler(["make", "CROSS_COMPILE=antler-"], cwd=project, env=env)
    assert done.returncode == 0 and " T main\n" in done.stdout, done.stderr
    assert run(project, program="main", harts=4, args="numbers").stdout == "9 on 4 threads\n"
    assert "for your own Makefiles" in refusal(app="fast", cross_compile=f"{ANTLER}-")


CONFIGURE = """
AC_INIT([sum], [1])
AC_PROG_CC
AC_OPENMP
AC_CHECK_FUNCS([getline popen])
AC_CHECK_LIB([z], [inflate])
AC_CHECK_SIZEOF([long])
AC_CONFIG_FILES([found])
AC_OUTPUT
"""


@pytest.mark.full
def test_autoconf(tmp_path):
    (tmp_path / "configure.ac").write_text(CONFIGURE)
    (tmp_path / "found.in").write_text("@OPENMP_CFLAGS@ @DEFS@")
    for words in ["autoconf"], ["./configure", "--host=riscv64-unknown-elf", f"CC={ANTLER}-gcc"]:
        assert antler(words, cwd=tmp_path).returncode == 0
    found = set((tmp_path / "found").read_text().split())
    assert found >= {"-fopenmp", "-DHAVE_GETLINE=1", "-DSIZEOF_LONG=8"}
    assert not found & {"-DHAVE_POPEN=1", "-DHAVE_LIBZ=1"}


@pytest.mark.full
def test_cmake_with_a_checkout(tmp_path):
    toolchain = ROOT / "qemu/share/antler/toolchain.cmake"
    lto = "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"
    for words in (
        ["cmake", "-S", ROOT / "tests/outside", "-B", ".", "--toolchain", toolchain, lto],
        ["cmake", "--build", "."],
        ["ctest", "--no-tests=error", f"--timeout={TIME_LIMIT}"],
    ):
        done = antler(words, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    assert f"CMAKE_AR:FILEPATH={ANTLER}-ar\n" in (tmp_path / "CMakeCache.txt").read_text()


@pytest.mark.full
def test_every_tool_under_the_prefix(tmp_path):
    tools = {file.name.removeprefix("antler-") for file in ANTLER.parent.glob("antler-*")}
    for tool in tools - {"binutils"}:
        assert "Free Software Foundation" in cc("--version", driver=tool).stdout
    assert "ant_on_all" in cc(driver="cpp", input="#include <antler.h>").stdout
    cc("--board=virt32", "-o", tmp_path / "a.o", driver="as", input="nop\n")
    assert "elf32-littleriscv" in cc("-f", tmp_path / "a.o", driver="objdump").stdout


def test_our_headers_suit_c89():
    text = "".join(f"#include <{name}>\n" for name in [*HEADERS, "omp.h", "unistd.h"])
    cc("-std=c89", "-pedantic", *STRICT, "-fsyntax-only", "-xc", "-", input=text)


def test_type_generic_math():
    text = "#include <tgmath.h>\nfloat f(float x) { return cbrt(x) + creal(exp(x * I)); }"
    assert "cbrtf" in cc(*STRICT, "-S", "-o-", "-xc", "-", input=text).stdout


def test_a_users_make_variables_do_not_reach_our_build():
    stray = {"LINK_FLAGS": "-lnothing", "BOARD_FLAGS": "--nothing", "CC": "false"}
    assert "nothing" not in cc("-###", "a.o", env=os.environ | stray).stderr


@pytest.mark.parametrize("dialect", ["c++98", "c++20"])
def test_cxx_headers(dialect):
    flags = " ".join([f"-std={dialect}", "-pedantic", *STRICT])
    done = run(src=ROOT / "tests/programs/headers.cpp", cflags=flags, harts=1)
    assert done.stdout == "fine 65\n", done.stderr


def test_cxx_calls_the_runtime(tmp_path):
    (tmp_path / "a.cpp").write_text("""
        #include <antler.h>
        static ant_lock_t lock;
        static int sum;
        static void add(void *) { ant_lock(&lock), sum += ant_hart(), ant_unlock(&lock); }
        int main() { return ant_on_all(add, nullptr), sum; }
    """)
    cc(*STRICT, "a.cpp", driver="c++", cwd=tmp_path)
    assert run(program=tmp_path / "a.out", harts=4).returncode == 6


@pytest.mark.full
@pytest.mark.parametrize(
    "flags",
    [
        "-O3 -flto -ffast-math -march=native -mtune=native -m64 -rdynamic",
        "-Os -g3 -gdwarf-4 -fcommon -fPIE -pie -fexceptions -funwind-tables",
        "-O2 -fstack-protector-all -D_FORTIFY_SOURCE=2 -mcmodel=large -lgomp -ldl -latomic",
    ],
)
def test_common_flags(flags, tmp_path):
    (tmp_path / "a.c").write_text(COUNTER)
    done = run(src=tmp_path / "a.c", cflags=flags, harts=1)
    assert done.stdout == "7", done.stderr
