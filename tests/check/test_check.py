"""CHECK finds each fault of the corpus at its line, and nothing in correct programs."""

import functools
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support import (
    ANTLER,
    PROGRAMS,
    ROOT,
    STRICT,
    TIME_LIMIT,
    all_full,
    command,
    refusal,
    report,
    run,
)

HERE = Path(__file__).parent
ALL = "race,memory,leaks"
SHAPE = {"harts": 8, "clusters": 2}
CORPUS = {
    name: (source.name, kind, line)
    for source in sorted(HERE.glob("*.c"))
    for line, text in enumerate(source.read_text().splitlines(), 1)
    for kind, name in re.findall(r"/\* (\w+): (\w+) \*/", text)
}
QUICK = list({entry[:2]: name for name, entry in CORPUS.items()}.values())  # each file's kinds


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @functools.cache
    def build(source):
        program = tmp_path_factory.mktemp("check") / "a"
        words = ["-O2", "-g", "-fopenmp", *STRICT.split(), HERE / source, "-o", program]
        subprocess.run([f"{ANTLER}-cc", *words], check=True)
        return program

    return build


def findings(**options):
    done = run(format="json", **options)
    return done, json.loads(done.stdout.splitlines()[-1])["findings"]


def is_clean(**options):
    done = run(**options)
    assert done.returncode == 0 and "CHECK" not in done.stderr, done.stderr
    return done


@pytest.mark.parametrize("name", [*QUICK, *all_full(*(n for n in CORPUS if n not in QUICK))])
def test_a_fault_is_found_at_its_line(name, built):
    source, kind, line = CORPUS[name]
    done, found = findings(program=built(source), args=f"faulty {name}", check=ALL, **SHAPE)
    lines = [
        access["line"]
        for each in found
        if each["kind"] == kind
        for access in each["accesses"] or [each["block"]["allocated"]]
    ]
    assert done.returncode == 70, done.stderr
    assert any(each.endswith(f"{source}:{line}") for each in lines), done.stderr


@pytest.mark.parametrize("machine", [{}, {"shuffle": 1}, *all_full({"harts": 512})], ids=str)
@pytest.mark.parametrize("source", ["runtime.c", "posix.c", "openmp.c"])
def test_no_twin_is_flagged(source, machine, built):
    names = re.findall(r"^PROGRAM\((\w+)", (HERE / source).read_text(), re.M)
    assert set(names) == {name for name in CORPUS if CORPUS[name][0] == source}
    shape = machine if "harts" in machine else SHAPE | machine
    done = is_clean(program=built(source), args=" ".join(["correct", *names]), check=ALL, **shape)
    assert done.stdout.split() == names


@pytest.mark.parametrize("name", ["tasks", "threads", *all_full("sync", "waits", "stress")])
def test_nothing_in_the_runtimes_tests(name):
    is_clean(src=ROOT / f"tests/target/{name}.c", harts=6, clusters=3, check="race,memory")


@pytest.mark.parametrize("source", ["posix.c", *all_full("openmp.c")])
def test_a_linux_program(source, tmp_path):
    words = ["-O2", "-g", "-static", "-fopenmp", HERE / source, "-o", tmp_path / "a"]
    subprocess.run(["riscv64-linux-gnu-gcc", *words], check=True, capture_output=True)
    names = [name for name in CORPUS if CORPUS[name][0] == source]
    options = {"program": tmp_path / "a", "harts": 8, "check": "race"}
    is_clean(args=" ".join(["correct", *names]), **options)
    name = "flag_without_acquire" if source == "posix.c" else "carried_dependence"
    assert f"{source}:{CORPUS[name][2]})" in run(args=f"faulty {name}", **options).stderr


def test_what_a_finding_says(built):
    options = {"program": built("runtime.c"), "check": ALL, **SHAPE}
    text = run(args="faulty unlocked_counter", **options).stderr
    assert text.count("antler: CHECK") == 1 and "a race: 8 bytes at 0x" in text
    assert re.search(r", in shared\n(  hart \d (reads|writes)\n(    at .*\n)+){2}", text), text
    (found,) = findings(args="faulty scratch_after_free", **options)[1]
    assert (found["block"]["size"], found["block"]["offset"]) == (64, 40)
    assert [access["action"] for access in found["accesses"]] == ["writes", "frees"]
    assert "scratch_after_free" in found["block"]["allocated"]["backtrace"][0]


def test_only_what_was_asked_for(built):
    options = {"program": built("posix.c"), **SHAPE}
    is_clean(args="faulty malloc_after_free last_pointer_lost", check="race", **options)
    is_clean(args="faulty result_before_join ring last_pointer_lost", check="memory", **options)


def test_the_cycles_do_not_change():
    job = {"app": "is", "class_": "test", "harts": 20}
    assert report(**job, check=ALL) == report(**job) | {"findings": []}


def test_shuffle_loses_updates():
    program = PROGRAMS / "lost_updates.c"
    assert 0 < int(run(src=program, harts=16, shuffle=1).stdout) < 16000 / 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"check": "races"}, "race, memory"),
        ({"check": "race", "timing": "native"}, "CHECK needs the chip model"),
        ({"check": "race", "chip": "vexriscv", "harts": 2}, "use virt"),
    ],
)
def test_refusals(options, words):
    assert words in refusal(app="fast", **options)


@pytest.mark.full
def test_nothing_in_our_apps():
    for apps in "all", "overhead,features,selftest":
        is_clean(app=apps, class_="test", harts=64, check="race,memory")


@pytest.mark.full
@pytest.mark.parametrize("name", ["hello", "pipeline", "master_slave", "fork_join"])
def test_nothing_in_our_examples(name):
    is_clean(src=ROOT / f"docs/examples/{name}.c", harts=64, check="race,memory")


@pytest.mark.full
def test_cxx(tmp_path):
    source = HERE / "standard.cpp"
    words = ["-std=c++20", "-O2", "-g", *STRICT.split(), source, "-o", tmp_path / "a"]
    subprocess.run([f"{ANTLER}-g++", *words], check=True)
    is_clean(program=tmp_path / "a", harts=4, check=ALL)
    (found,) = findings(program=tmp_path / "a", args="faulty", harts=4, check=ALL)[1][:1]
    line = next(n for n, text in enumerate(source.open(), 1) if "// the fault" in text)
    assert found["accesses"][0]["line"].endswith(f"standard.cpp:{line}")


@pytest.mark.full
def test_a_finding_stops_in_gdb(built):
    lines = ["continue", "thread 1", "backtrace", "continue"]
    flags = shlex.join(["-nx", "-batch", *(word for line in lines for word in ("-ex", line))])
    options = {"args": "faulty malloc_after_free", "harts": 2, "check": "memory"}
    words = command("debug", program=built("posix.c"), gdbflags=flags, **options)
    done = subprocess.run(words, capture_output=True, text=True, timeout=TIME_LIMIT)
    assert re.search(r"(?s)SIGINT.*#\d .* main .*\nmalloc_after_free\n", done.stdout), done.stdout
    assert (done.returncode, done.stderr.count("a use after free")) == (70, 1)
