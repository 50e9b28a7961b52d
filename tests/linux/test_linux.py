"""Static Linux programs, against qemu-riscv64 where that behaves as Linux does."""

import functools
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from library_cases import check_all
from support import ROOT, STRICT, TIME_LIMIT, all_full, cases_in, command, errors, refusal, run

HERE = Path(__file__).parent
CONFORMANCE = tuple(sorted(ROOT.glob("tests/openmp/conformance/*.c")))
DRIVERS = {".c": "gcc", ".cpp": "g++", ".f90": "gfortran"}
# libgfortran refers to these weakly, so a static link would leave them out.
FOR_FORTRAN = "-Wl,-u,pthread_mutex_destroy,-u,pthread_cond_destroy,-u,pthread_join"
# Or a thread that ends while `main` does finds that libgcc has dropped its unwind tables.
FOR_LATE_THREADS = "-Wl,--eh-frame-hdr"


def compile_to(program, *words):
    driver = "riscv64-linux-gnu-" + DRIVERS[Path(words[0]).suffix]
    done = subprocess.run([driver, "-O2", "-g", *words, "-lm", "-o", program], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return program


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @functools.cache
    def build(source, *words):
        program = tmp_path_factory.mktemp("linux") / "a.out"
        flags = STRICT.split() if isinstance(source, str) else []
        return compile_to(program, HERE / source, "-static", *flags, *words)

    return build


@pytest.fixture
def behave(built):
    return lambda name, **more: run(program=built("behaviours.c"), args=name, **{"harts": 3} | more)


def place(comment):
    lines = (HERE / "behaviours.c").read_text().splitlines()
    (number,) = (i for i, line in enumerate(lines, 1) if line.endswith(f"/* {comment} */"))
    return f"tests/linux/behaviours.c:{number})"


@pytest.mark.parametrize("harts", [1, *all_full(64, 256)])
@pytest.mark.parametrize(
    "words",
    [
        (*CONFORMANCE, "-fopenmp", FOR_LATE_THREADS),
        ("threads.cpp",),
        ("heat.f90", "-fopenmp", FOR_FORTRAN),
    ],
    ids=["c", "c++", "fortran"],
)
def test_as_under_qemu_user(built, tmp_path, words, harts):
    program = built(*words)
    peer = subprocess.check_output(
        ["qemu-riscv64", program], cwd=tmp_path, timeout=TIME_LIMIT, text=True
    )
    first, second = (run(cwd=tmp_path, program=program, harts=harts) for _ in range(2))
    assert (first.returncode, first.stdout, errors(first)) == (0, peer, "")
    assert first.stderr == second.stderr  # the cycles


@pytest.mark.parametrize(
    "machine",
    [{}, {"timing": "native"}, *all_full({"chip": "tiled"}, {"shuffle": 1}, {"vector": 128})],
    ids=str,
)
@pytest.mark.parametrize("source", ["memory.c", "threads.c", "files.c"])
def test_system_calls(built, tmp_path, source, machine):
    ram = {"ram": "64M"} if source == "memory.c" else {}
    done = run(cwd=tmp_path, program=built(source), harts=4, clusters=2, **ram, **machine)
    assert done.stdout.splitlines() == [f"ok {case}" for case in cases_in(HERE / source)], (
        done.stderr
    )
    assert errors(done) == ""


@pytest.mark.full
def test_the_library_cases(tmp_path):
    def run_for_linux(src, cflags, **machine):
        program = compile_to(tmp_path / "a.out", src, "-static", *cflags.split())
        return run(cwd=tmp_path, program=program, **machine)

    check_all(tmp_path, run_for_linux, only_portable=True)


def test_arguments_input_and_status(behave, tmp_path):
    (tmp_path / "in").write_text("one\ntwo")
    first, second = (
        behave("echo", env="WORD=w", stdin=tmp_path / "in", io_harts=n) for n in (0, 1)
    )
    assert re.fullmatch(r"a.out w \w{9,}\none\ntwo", first.stdout)
    assert (first.returncode, first.stdout) == (3, second.stdout)


def test_the_process_outlives_main(behave):
    done = behave("main_ends_first")
    assert (done.returncode, done.stdout) == (0, "main has ended\n")


def test_caches_hold_physical_lines(built, behave):
    warm, moved = map(int, behave("caches", set="cache.size=65536").stdout.split()[:2])
    assert 640 * 4 < warm < 640 * 6 and abs(moved - warm) < 500
    done = run(
        program=built("behaviours.c"),
        args="caches",
        region="read_lines",
        format="json",
        set="cache.size=2048",
    )
    assert json.loads(done.stdout.splitlines()[-1])["memory"]["l1_misses"] >= 3 * 640


def test_an_unknown_call_is_named_once(behave):
    done = behave("unsupported")
    assert done.stdout == "ok unsupported\n"
    assert re.findall(r"system call (.*) is not supported", done.stderr) == [
        "220 (fork and vfork)",
        "198 (socket)",
        "999",
    ]


@pytest.mark.parametrize(
    ("name", "options", "status", "parts"),
    [
        ("segv", {}, 70, ["SIGSEGV: store to a bad address (0x0)", place("crash")]),
        ("abort", {}, 70, ["Assertion `shared_count' failed", "by SIGABRT", place("assert")]),
        ("overflow", {}, 70, ["stack overflow", "at recurse ("]),
        (
            "deadlock",
            {},
            70,
            ["threads on harts 1 to 2 wait for the futex", place("deadlock"), place("join")],
        ),
        ("exhaust", {"ram": "32M"}, 70, ["out of memory", "at case_exhaust ("]),
        ("hang", {"timeout": 3}, 124, [place("spin"), place("hang"), "hart 2 is idle"]),
    ],
)
def test_a_failure_is_traced_to_its_line(behave, name, options, status, parts):
    done = behave(name, **options)
    assert done.returncode == status
    assert [part for part in parts if part not in done.stderr] == [], done.stderr


def test_gdb(built):
    lines = ["break lock_twice", "continue", "print shared_count", "delete", "continue"]
    lines += ["thread 1", "ant user", "bt", "print mutex.__data.__lock", "continue"]
    flags = shlex.join(["-nx", "-batch", *(word for line in lines for word in ("-ex", line))])
    words = command(
        "debug", program=built("behaviours.c"), args="deadlock", harts=3, gdbflags=flags
    )
    done = subprocess.run(words, capture_output=True, text=True, timeout=TIME_LIMIT)
    text = done.stdout + done.stderr
    assert re.search(r"hit Breakpoint \d+, lock_twice", text), text
    assert "$1 = 0" in text and "$2 = 2" in text and place("join")[:-1] in done.stdout
    assert done.returncode == 70


def test_regions_the_profile_and_the_timeline(built, tmp_path):
    def report(**options):
        done = run(program=built("work.c", "-fopenmp"), harts=8, format="json", **options)
        return json.loads(done.stdout.splitlines()[-1])

    whole, prepare, solve = (report(region=name) for name in ("all", "prepare", "solve"))
    parallel = report(region="parallel", profile=1, trace=tmp_path / "trace.json")
    assert parallel["cycles"] == pytest.approx(solve["cycles"], rel=0.03)  # though libgomp spins
    assert solve["cycles"] + prepare["cycles"] == pytest.approx(whole["cycles"], rel=0.1)
    functions = [each["function"] for each in parallel["profile"]["functions"]]
    assert "solve._omp_fn" in functions[:3] and "prepare" not in functions
    assert any("counter" in line["variables"] for line in parallel["profile"]["lines"])
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [each["name"] for each in events].count("solve._omp_fn") == 2 * 8


def test_a_sweep(built, tmp_path):
    program = built("work.c", "-fopenmp")
    words = command("sweep", program=program, harts="1,4", region="parallel", out=tmp_path)
    subprocess.run(words, check=True, capture_output=True, timeout=TIME_LIMIT)
    one, four = map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines())
    alone = run(program=program, harts=4, region="parallel", format="json")
    assert one["cycles"] > 1.5 * four["cycles"]
    assert four["cycles"] == json.loads(alone.stdout.splitlines()[-1])["cycles"]


def test_a_position_independent_program(tmp_path):
    (source := tmp_path / "pie.c").write_text(
        "void _start(void) {\n    *(volatile int *)8 = 1;\n}\n"
    )
    flags = "-fPIE -pie -nostdlib -Wl,--no-dynamic-linker -w"
    done = run(program=compile_to(tmp_path / "pie", source, *flags.split()), harts=1)
    assert "store to a bad address (0x8)" in done.stderr and "pie.c:2)" in done.stderr


@pytest.mark.parametrize(
    ("flags", "cure"),
    [
        ("", "it is linked dynamically; link it with -static"),
        ("-shared", "it is a shared library"),
        ("-static -nostdlib -e main -march=rv32gc -mabi=ilp32d", "not a 64-bit RISC-V program"),
        ("-static -nostdlib -e main -Wl,-Ttext=0x80000000", "bare-metal program without Antler"),
    ],
)
def test_other_files_are_refused(tmp_path, flags, cure):
    (source := tmp_path / "empty.c").write_text("int main(void) {}")
    assert cure in refusal(program=compile_to(tmp_path / "a.out", source, *flags.split()))


def test_a_damaged_file_is_refused(built, tmp_path):
    whole = built("files.c").read_bytes()
    for damaged in (whole[:100], whole[:-100], whole[:24] + bytes(8) + whole[32:]):
        (tmp_path / "a.out").write_bytes(damaged)
        assert "damaged" in refusal(program=tmp_path / "a.out")
    assert "run on virt" in refusal(program=built("files.c"), board="virt-sbi")
