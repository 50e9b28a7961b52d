"""The runtime's event markers, and whom the profile charges for a wait."""

import subprocess

import pytest

from antler.analysis.profile import EVENTS
from antler.elf.image import Elf
from support import ROOT, reports
from trace_format import checked_events

WAITS = ROOT / "tests/programs/waits.c"
HOLD = 200_000
IN_THREADS = [
    *("pthread_mutex_lock", "pthread_spin_lock", "pthread_rwlock_rdlock", "ant_lock"),
    *("pthread_cond_wait", "sem_wait", "pthread_barrier_wait", "pthread_join"),
]
IN_OPENMP = ["omp_set_lock", "GOMP_critical_start", "GOMP_loop_end"]
LOCK, UNLOCK, NONE = EVENTS.index("lock"), EVENTS.index("unlock"), len(EVENTS)


def line_with(comment):
    lines = enumerate(WAITS.read_text().splitlines(), 1)
    (number,) = (n for n, line in lines if line.endswith(f"; /* {comment} */"))
    return f"tests/programs/waits.c:{number}"


def profiles(cflags="", **given):
    got = reports(src=WAITS, cflags=f"-fopenmp {cflags}", harts=2, profile=1, **given)
    return {each["app"]: each["profile"] for each in got}


def assert_charged_to(call, profile):
    longest = profile["waits"][0]
    assert (longest["in"], longest["cycles"]) == (call, pytest.approx(HOLD, rel=0.05))
    assert call.startswith("GOMP") or longest["source"] == line_with(call)
    assert sum(f["waiting"] for f in profile["functions"] if f["function"] == "(idle)") < HOLD / 10


@pytest.fixture(scope="module")
def timeline(tmp_path_factory):
    return tmp_path_factory.mktemp("waits") / "run.json"


@pytest.fixture(scope="module")
def waits(timeline):
    return profiles(trace=timeline)


@pytest.mark.parametrize("call", IN_THREADS + IN_OPENMP)
def test_a_wait_is_charged_to_the_call_that_the_program_made(waits, call):
    assert_charged_to(call, waits[call])


def test_the_timeline_names_the_same_calls(waits, timeline):
    slices = [event for event in checked_events(timeline)["X"] if event["cat"] == "wait"]
    long = [event["name"] for event in slices if event["args"]["cycles"] > HOLD / 2]
    assert long == IN_THREADS + IN_OPENMP


@pytest.mark.parametrize(
    ("call", "variable"),
    [("pthread_mutex_lock", "mutex"), ("ant_lock", "lock"), ("omp_set_lock", "omp_lock")],
)
def test_a_contended_lock_is_named(waits, call, variable):
    worst = waits[call]["locks"][0]
    assert (worst["variables"][0].partition("+")[0], worst["waits"]) == (variable, 1)
    assert worst["cycles"] == pytest.approx(HOLD, rel=0.05)
    assert worst["sources"] == [line_with(call)]


def test_events_are_counted(waits):
    none, ten = waits["none"]["events"], waits["ten"]["events"]
    more = {name: ten[name] - none[name] for name in EVENTS if ten[name] != none[name]}
    # A receiver takes the mailbox's lock too.
    assert more == {"lock": 20, "unlock": 20} | dict.fromkeys(
        ("send", "receive", "allocate", "free"), 10
    )
    blocked = waits[IN_THREADS[0]]["events"]
    assert blocked["task_begin"] == blocked["task_end"] == blocked["exit"] == 2
    assert min(blocked["switch"], blocked["wait"], blocked["wake"]) >= 2


@pytest.mark.parametrize("name", ["pthread_mutex_lock", "pthread_spin_lock"])
def test_the_profile_names_no_alias_that_the_program_does_not_call(name, tmp_path):
    (tmp_path / "one.c").write_text(
        "#include <antler.h>\n#include <pthread.h>\npthread_mutex_t mutex;\n"
        f'int main(void) {{ ant_region_begin("r"); {name}(&mutex); ant_region_end(); }}\n'
    )
    (got,) = reports(src=tmp_path / "one.c", harts=1, profile=1)
    functions = {entry["function"] for entry in got["profile"]["functions"]}
    assert {each for each in functions if each.startswith("pthread")} == {name}


@pytest.mark.parametrize("flags", ["-O0", "-O2 -flto"])
def test_the_linker_keeps_markers_with_their_code_and_loads_none(flags, tmp_path):
    def markers(*bodies):
        sources = [tmp_path / f"{i}.cpp" for i in range(len(bodies))]
        for source, body in zip(sources, bodies, strict=True):
            source.write_text(f"#include <antler.h>\n{body}\n")
        command = [ROOT / "qemu/bin/antler-c++", *flags.split(), *sources, "-o", tmp_path / "out"]
        subprocess.run(command, check=True)
        elf = Elf(tmp_path / "out")
        assert not elf.file.get_section_by_name(".antler.events")["sh_flags"] & 2  # SHF_ALLOC
        program = range(elf["boot_runtime_end"], elf["boot_library_start"])
        assert all(elf.symbol_at(pc) for pc, _, _ in elf.markers())
        return [(event, offset) for pc, event, offset in elf.markers() if pc in program]

    take = "inline __attribute__((noinline)) void take(ant_lock_t *l) { ant_lock(l); }\n"
    got = markers(
        take + "ant_lock_t lock; void other(); int main() { take(&lock); other(); }",
        take + "ant_lock_t two; void other() { take(&two); } void unused() { ant_unlock(&two); }",
    )
    assert sorted(set(got)) == [(LOCK, -8), (NONE, 0)] and len(got) <= 3


@pytest.mark.full
@pytest.mark.parametrize("given", [{"board": "virt32"}, {"cflags": "-O0"}, {"timing": "ideal"}])
def test_waits_in_other_builds(given):
    got = profiles(**given)
    for call in set(IN_THREADS + IN_OPENMP) - {"pthread_spin_lock", "GOMP_loop_end"}:
        assert_charged_to(call, got[call])
