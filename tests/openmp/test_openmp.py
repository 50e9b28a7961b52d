"""OpenMP: the same as the host's libgomp where the specification says so, and as documented."""

import functools
import re
import subprocess
from pathlib import Path

import pytest

from antler import build
from antler.config import options
from support import ROOT, TIME_LIMIT, errors, run

HERE = Path(__file__).parent
CONFORMANCE = sorted(HERE.glob("conformance/*.c"))
FLAGS = ["-O2", "-fopenmp"]
CANCELLING = {"OMP_CANCELLATION": "true", "OMP_MAX_TASK_PRIORITY": "3"}


def output(*command, **arguments):
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIME_LIMIT, **arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    @functools.cache
    def compile_once(*words, compiler=ROOT / "qemu/bin/antler-cc"):
        program = tmp_path_factory.mktemp("openmp") / "program"
        output(compiler, *FLAGS, *words, "-o", program)
        return program

    return compile_once


@pytest.fixture
def conforms(compiled):
    def check(*flags, env=None, **machine):
        env = env or {}
        # Priorities are only hints, and libgomp 12 often crashes in `taskwait` with them.
        theirs = env | {"OMP_NUM_THREADS": "4", "OMP_MAX_TASK_PRIORITY": "0"}
        peer = output(compiled(*CONFORMANCE, compiler="gcc"), env=theirs)
        assert peer.endswith("done\n")
        words = " ".join(map("=".join, env.items()))
        done = run(program=compiled(*CONFORMANCE, *flags), env=words, **machine)
        assert (done.returncode, done.stdout) == (0, peer), done.stderr

    return check


@pytest.fixture
def case(compiled):
    def run_case(name, harts=4, **more):
        return run(program=compiled(HERE / "choices.c"), args=name, harts=harts, **more)

    return run_case


@pytest.mark.parametrize("timing", ["chip", "native"])
@pytest.mark.parametrize("harts", [1, 4, 64])
def test_conformance(conforms, harts, timing):
    conforms(harts=harts, timing=timing)


def test_conformance_with_cancellation(conforms):
    conforms(harts=7, clusters=3, env=CANCELLING, shuffle=1)


@pytest.mark.full
@pytest.mark.parametrize(
    "machine",
    [
        {"harts": 512, "timing": "ideal"},
        {"harts": 64, "check": "race,memory"},
        {"harts": 11, "io_harts": 2, "clusters": 4},
        {"harts": 5, "env": {"OMP_NUM_THREADS": "13", "OMP_WAIT_POLICY": "passive"}},
        {"harts": 8, "clusters": 2, "env": CANCELLING, "timing": "native"},
        *({"harts": 3 + seed, "clusters": 3, "shuffle": seed} for seed in range(2, 8)),
    ],
    ids=str,
)
def test_conformance_on_other_machines(conforms, machine):
    conforms(**machine)


@pytest.mark.full
@pytest.mark.parametrize(
    "flags", ["--board=virt32", "--board=host", "--board=host --sanitize=thread", "-O0"]
)
def test_conformance_of_other_builds(conforms, flags):
    conforms(*flags.split(), harts=5, clusters=2)


def defined(*arguments):
    return set(re.findall(r" [Ti] ((?:GOMP|omp)_\w*[a-z0-9])\b", output("nm", *arguments)))


def test_every_entry_point_is_there():
    """But for Fortran's, those of offloading, and those that only GCC before 12 calls."""
    theirs = defined("-D", output("gcc", "-print-file-name=libgomp.so.1").strip())
    ours = defined(build.firmware(options.parse({}), only=()).image.with_name("libgomp.a"))
    left_out = r"GOMP_(PLUGIN_\w+|offload_\w+|target|target_data|target_update|teams)"
    assert len(theirs) > 200
    assert not {name for name in theirs - ours if not re.fullmatch(left_out, name)}


@pytest.mark.parametrize("harts", [4, pytest.param(64, marks=pytest.mark.full)])
def test_spinning_ends_and_repeats(case, harts):
    first, second = case("spin", harts), case("spin", harts)
    digest = functools.reduce(lambda digest, turn: digest * 31 + turn, range(3 * harts))
    assert first.stdout == f"{3 * harts} {digest % 2**32}\n"
    assert errors(first) == ""
    assert first.stderr == second.stderr  # the cycles and instructions


def test_places_are_clusters(case):
    assert case("places", 16, clusters=4).stdout.splitlines() == [
        "4 places of 4",
        "plain 0 1 2 3 4 5",
        "close 0 4 8",
        "spread 0 1 2 8 9 10",
    ]


def test_low_latency_memory_is_scratch_while_it_fits(case):
    assert case("scratch").stdout == "1 1\n"


def test_every_thread_steals(case):
    assert case("stealing", 9, clusters=3).stdout == "9\n"


def test_a_deque_of_one_task_does_not_grow(case):
    assert int(case("contended", 4, clusters=4).stdout) < 2048


def test_variables(case):
    env = "OMP_NUM_THREADS=3,5 OMP_THREAD_LIMIT=6 OMP_SCHEDULE=Guided,7 OMP_MAX_TASK_PRIORITY=2"
    done = case("settings", env=env + " OMP_DISPLAY_ENV=true")
    assert done.stdout == "schedule 3,7 priority 2\nteams of 3 and 4\n"
    assert "  OMP_NUM_THREADS = '3,5'\n" in done.stderr
    assert "more threads than harts" not in done.stderr
    assert case("settings", env=env, time_slice=0).stderr.count("more threads than harts") == 1


def test_stack_size(case):
    assert case("stack", env="OMP_STACKSIZE=21M").stdout == "8\n"
    overflow = case("stack")
    assert overflow.returncode == 70
    assert "stack overflow" in overflow.stderr


@pytest.mark.parametrize(
    "setting",
    [
        "OMP_NUM_THREADS=4x",
        "OMP_SCHEDULE=fastest",
        *(
            pytest.param(setting, marks=pytest.mark.full)
            for setting in (
                "OMP_NUM_THREADS=0",
                "OMP_NUM_THREADS=2,",
                "OMP_NUM_THREADS=99999999999999999999999",
                "OMP_STACKSIZE=1B",
                "OMP_STACKSIZE=8Q",
                "OMP_PROC_BIND=near",
                "OMP_DYNAMIC=maybe",
                "OMP_DISPLAY_ENV=trueish",
            )
        ),
    ],
)
def test_a_wrong_variable_is_refused(case, setting):
    done = case("settings", env=setting)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"{setting}: expected" in done.stderr


@pytest.mark.parametrize(
    ("name", "env", "message"),
    [
        ("lone_barrier", "", "an OpenMP barrier"),
        ("barrier_in_task", "", "barrier inside a task"),
        ("offload", "OMP_TARGET_OFFLOAD=mandatory", "no device to offload to"),
        ("stack", "OMP_STACKSIZE=60G", "lower OMP_STACKSIZE"),
    ],
)
def test_misuse_stops_the_run(case, name, env, message):
    done = case(name, env=env)
    assert (done.returncode, done.stdout) == (70, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("machine", "bounds"),
    [
        (
            {"harts": 2, "timing": "ideal"},
            # Both harts take a dynamic loop's iterations, so each may take half of 25 cycles.
            {"fib_task 20": 130, "lone_region 1000": 200, "dynamic_iteration 4000": 12.5}
            | {"deferred_task 1000": 200},
        ),
        ({"harts": 64}, {"region 30": 1200, "barrier 60": 400, "reduction 5": 4800}),
        ({"harts": 256}, {"reduction 3": 18000, "reduction_of_one 3": 15000}),
    ],
    ids=["instructions", "cycles", "reductions"],
)
def test_costs(compiled, machine, bounds):
    done = run(program=compiled(HERE / "costs.c"), args=" ".join(bounds), **machine)
    lines = map(str.split, done.stdout.splitlines())
    for (work, count, cycles), bound in zip(lines, bounds.values(), strict=True):
        assert bound / 3 < int(cycles) / int(count) <= bound, work
