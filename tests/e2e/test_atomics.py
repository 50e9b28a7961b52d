"""The compiler's atomics, on cores that lack an instruction for them."""

import subprocess

import pytest

from support import ANTLER, ROOT, TIME_LIMIT, cases_in, run

STORES = ROOT / "tests/programs/atomic_stores.c"
WITHOUT_A = {"board": "vexriscv-model", "harts": 2, "shuffle": 1}


def compiled(folder, driver, board, *words):
    command = [f"{ANTLER}-{driver}", f"--board={board}", "-O2", "-Wall", "-Werror", *words]
    subprocess.run(command, cwd=folder, check=True, timeout=TIME_LIMIT)
    return folder / "a.out"


def passes(done, cases):
    assert (done.returncode, done.stdout) == (0, "".join(f"ok {c}\n" for c in cases)), done.stderr


def test_no_store_is_lost():
    passes(run(src=STORES, cflags="-fopenmp", **WITHOUT_A), cases_in(STORES))


@pytest.mark.full
def test_no_store_is_lost_in_cxx(tmp_path):
    program = compiled(tmp_path, "c++", "vexriscv-model", "-fopenmp", "-xc++", STORES)
    passes(run(program=program, **WITHOUT_A), cases_in(STORES))


@pytest.mark.full
def test_a_lock_wider_than_a_register_is_released():
    passes(
        run(src=STORES, cflags="-fopenmp", board="virt32", harts=2, args="release_and_clear"),
        ["release_and_clear"],
    )


@pytest.mark.full
def test_atomics_need_no_c_library(tmp_path):
    (tmp_path / "a.c").write_text("_Atomic int x; int main(void) { x = 3; x += 4; return x; }")
    assert run(src=tmp_path / "a.c", cflags="-nolibc", **WITHOUT_A).returncode == 7


def test_test_and_set_is_a_call(tmp_path):
    """GCC's own is a load and then a store, between which the model never switches harts."""
    source = "#include <stdatomic.h>\nint f(atomic_flag *p) { return atomic_flag_test_and_set(p); }"
    (tmp_path / "a.c").write_text(source)
    compiled(tmp_path, "cc", "vexriscv-model", "-S", "a.c")
    assert "__atomic_exchange_1" in (tmp_path / "a.s").read_text()
