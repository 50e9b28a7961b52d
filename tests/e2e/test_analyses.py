"""TRACE, PROFILE, CHARACTERIZE, ISOLATE and the estimate of energy."""

import io
import json
import resource
import tracemalloc
from collections import Counter
from types import SimpleNamespace

import pytest

from antler import job
from antler.analysis import trace
from antler.config import options
from antler.errors import Failure
from support import ROOT, TIME_LIMIT, refusal, report, reports, run
from trace_format import checked_events

ANALYSED, TRESPASS = (ROOT / "tests/programs" / name for name in ("analysed.c", "trespass.c"))
KERNELS = ["fast", "fn", "gf", "is", "km", "lu", "tsp"]
USES = ("execution", "stalls", "waiting")
HARTS = 8
PROGRAM = {"src": ANALYSED, "harts": HARTS, "clusters": 2}


def line_with(comment, source=ANALYSED):
    lines = enumerate(source.read_text().splitlines(), 1)
    (number,) = (n for n, line in lines if comment in line.partition("; /*")[2])
    return f"{source.relative_to(ROOT)}:{number}"


def without_findings(reports_):
    findings = ("profile", "character", "stats")
    return [{k: v for k, v in r.items() if k not in findings} for r in reports_]


def assert_cycles_add_up(got):
    """A hart may have run on for a moment, on its way to sleep, when the span ends."""
    total = sum(entry[use] for entry in got["profile"]["functions"] for use in USES)
    assert total == pytest.approx(got["cycles"] * got["harts"], abs=100 * got["harts"])
    away = sum(entry["waiting"] + entry["stalls"] for entry in got["profile"]["functions"])
    expected = got["hart_cycles"]["idle"] + got["hart_cycles"]["communication"]
    assert away == pytest.approx(expected, abs=0.03 * total)


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    file = tmp_path_factory.mktemp("analysed") / "run.json"
    got = reports(**PROGRAM, profile=1, characterize=1, trace=file)
    return SimpleNamespace(by_name={each["app"]: each for each in got}, file=file)


def test_the_kernels_are_isolated_and_no_analysis_changes_a_report(tmp_path):
    job_ = {"app": ",".join(KERNELS), "class_": "test", "harts": 6, "clusters": 3}
    got = reports(
        **job_, isolate=1, profile=1, characterize=1, stats=1, trace=tmp_path / "run.json"
    )
    assert without_findings(got) == reports(**job_)
    for each in got:
        assert_cycles_add_up(each)
        assert sum(flow["bytes"] for flow in each["profile"]["traffic"]) >= each["dma_bytes"] / 2
    events = checked_events(tmp_path / "run.json")
    assert [event["name"] for event in events["X"] if event["cat"] == "region"] == KERNELS
    assert sum(e["args"]["bytes"] for e in events["b"]) == sum(each["dma_bytes"] for each in got)


def test_planted_false_sharing_tops_the_profile(analysed):
    worst, second, *rest = analysed.by_name["sharing"]["profile"]["lines"]
    assert (worst["variables"], worst["sources"]) == (["packed"], [line_with("falsely shared")])
    assert worst["false_sharing"] > 0.95 * worst["cycles"]
    assert (second["variables"], second["false_sharing"]) == (["common"], 0)
    assert not [line for line in rest if "padded" in str(line["variables"])]
    top = analysed.by_name["sharing"]["profile"]["functions"][0]
    assert top["function"] == "count" and top["stalls"] > worst["cycles"] > top["execution"]


def test_locks_and_waits_are_charged_to_their_lines(analysed):
    profile = analysed.by_name["locks"]["profile"]
    locks = {lock["variables"][0]: lock for lock in profile["locks"] if lock["variables"]}
    assert list(locks) == ["busy_lock", "fair_lock", "mutex"]
    assert [lock["waits"] for lock in locks.values()] == [HARTS - 1, HARTS - 1, 1]
    queued = sum(range(HARTS))
    held = [20000 * queued, 10000 * queued, 5000]
    assert [lock["cycles"] for lock in locks.values()] == pytest.approx(held, rel=0.15)
    assert locks["busy_lock"]["sources"] == [line_with("much wanted")]
    (barrier,) = (wait for wait in profile["waits"] if wait["in"] == "ant_barrier")
    assert barrier["source"] == line_with("after the lock")
    assert barrier["cycles"] == pytest.approx(20000 * queued, rel=0.1)
    assert_cycles_add_up(analysed.by_name["locks"])


def test_traffic_has_a_direction(analysed):
    most = analysed.by_name["talk"]["profile"]["traffic"][0]
    assert (most["from"], most["to"]) == ("cluster 0", "cluster 1")
    assert 32 << 10 < most["bytes"] < 35 << 10


def test_a_nested_region_has_no_findings_of_its_own(analysed):
    assert [name for name, got in analysed.by_name.items() if "profile" not in got] == ["nested"]


def test_the_character_of_a_known_loop(analysed):
    got = analysed.by_name["walk"]["character"]
    mix = dict.fromkeys(got["mix"], 0) | {
        "integer": 0.2,
        "multiply": 0.4,
        "load": 0.2,
        "branch": 0.2,
    }
    assert got["mix"] == pytest.approx(mix, abs=0.01)
    assert 32 << 10 <= got["footprint_bytes"] < 34 << 10
    ratios = dict.fromkeys(("1K", "4K", "16K"), 1) | dict.fromkeys(("64K", "256K", "1M"), 1 / 8)
    assert got["miss_ratio"] == pytest.approx(ratios, abs=0.02)
    assert max(got["sharing"].values()) < 0.02
    assert 0.5 < analysed.by_name["sharing"]["character"]["sharing"]["writes"] < 0.65


def test_the_timeline_has_tasks_waits_transfers_and_messages(analysed):
    events = checked_events(analysed.file)
    slices = Counter((event["cat"], event["name"]) for event in events["X"])
    assert slices["task", "task"] == 40 and slices["task", "count"] == HARTS
    assert slices["task", "in_thread"] > 2 and slices["wait", "ant_barrier"] >= HARTS - 1
    ends = [(event["process"], event["thread"]) for event in events["s"] + events["f"]]
    assert ends == 12 * [("cluster 0", "hart 0")] + 12 * [("cluster 1", "hart 4")]
    ((begin,), (end,)) = events["b"], events["e"]
    assert begin["args"] == {"from": "cluster 0", "to": "cluster 1", "bytes": 32 << 10, "hart": 0}
    assert float(end["ts"] - begin["ts"]) == pytest.approx(4096 / 400, rel=0.02)
    regions = {e["name"]: e["args"]["cycles"] for e in events["X"] if e["cat"] == "region"}
    assert regions == {k: got["cycles"] for k, got in analysed.by_name.items() if k != "nested"}


def test_a_program_without_regions_is_profiled_whole_and_not_isolated():
    done = run(**PROGRAM, args="whole", profile=1, characterize=1, isolate=1, board="virt32")
    assert "profile of the whole run" in done.stdout and "instruction mix" in done.stdout
    worst = done.stdout.partition("touched at\n")[2].splitlines()[0]
    assert worst.split()[2:] == ["packed", line_with("falsely shared")]
    assert done.returncode == 2 and "ISOLATE checked nothing" in done.stderr


def test_a_timeline_of_256_harts(tmp_path):
    report(app="fast", args="width=256 height=512", harts=256, trace=tmp_path / "run.json")
    tasks = [
        event for event in checked_events(tmp_path / "run.json")["X"] if event["cat"] == "task"
    ]
    tracks = {(f"cluster {hart // 16}", f"hart {hart}") for hart in range(256)}
    assert {(event["process"], event["thread"]) for event in tasks} == tracks


@pytest.fixture
def long_timeline(tmp_path):
    events = (trace.EVENT.pack(trace.WAIT, 0, 0, 0, i, i + 1, 0, 0) for i in range(30_000))
    (tmp_path / "events").write_bytes(b"".join(events))
    notes = SimpleNamespace(cluster_of={0: 0}, clusters=1, spans=[])
    return tmp_path / "run.json", trace.Timeline(
        notes, None, lambda cycle: cycle * 5 // 2, trace.Chip()
    ).entries(tmp_path / "events")


def test_writing_a_timeline_takes_bounded_memory(long_timeline):
    tracemalloc.start()
    trace.write(*long_timeline)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000 and long_timeline[0].stat().st_size > 3_000_000


def test_a_timeline_that_does_not_fit_leaves_the_old_file(long_timeline, tmp_path):
    long_timeline[0].write_text("old")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, before[1]))
    try:
        with pytest.raises(Failure, match=r"cannot write .*: File too large"):
            trace.write(*long_timeline)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert long_timeline[0].read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@pytest.fixture(scope="module")
def trespass():
    """Runs the program, which is built only once."""
    given = {"SRC": str(TRESPASS), "HARTS": "3", "IO_HARTS": "1", "CLUSTERS": "2", "ISOLATE": "1"}
    with job.built(options.parse(given | {"TIMEOUT": str(TIME_LIMIT)})) as built:

        def attempt(deed):
            built.options = options.parse(given | {"TIMEOUT": str(TIME_LIMIT), "ARGS": deed})
            return built.run(io.BytesIO())

        yield attempt


def test_control_words_are_allowed(trespass):
    assert trespass("nothing") == 0


@pytest.mark.parametrize(
    ("deed", "message"),
    [
        ("dram", "in the heap of DRAM"),
        ("memset", "in the heap of DRAM"),
        ("remote", "in the heap of cluster 0"),
        ("freed", "in the heap of cluster 0"),
        ("global", "in large_global, a variable of 4097 bytes"),
        ("stack", "of hart 2's stack"),
        ("variable", "of the variables of cluster 0"),
    ],
)
def test_a_direct_access_is_caught_at_its_line(trespass, capfd, deed, message):
    assert trespass(deed) == 70
    heading, *calls = capfd.readouterr().err.splitlines()
    assert heading.startswith("antler: hart 1 (cluster 1): ISOLATE: it ") and message in heading
    assert next(call for call in calls if "trespass.c" in call).endswith(
        f"({line_with(deed, TRESPASS)})"
    )


def test_a_refusal_from_a_kernel_is_no_breach():
    assert "raise SCRATCH" in refusal(app="is", class_="test", harts=1, scratch="5K", isolate=1)


def test_energy_follows_the_chip_file(tmp_path):
    prices = "instruction = 7\nbusy_cycle = 11\nnetwork_byte = 13\ndram_byte = 17\n"
    steady = "chip_milliwatts = 1000\ncluster_milliwatts = 500\n"
    (tmp_path / "chip.toml").write_text(
        f"format = 1\n[clock]\nmhz = 500\n[energy]\n{steady}{prices}"
    )
    got = report(
        app="lu", class_="test", harts=4, clusters=2, chip=tmp_path / "chip.toml", profile=1
    )
    flows = got["profile"]["traffic"]
    events = 7 * got["instructions"] + 11 * (
        got["hart_cycles"]["compute"] + got["hart_cycles"]["runtime"]
    )
    events += sum(f["bytes"] * (13 + 17 * ("DRAM" in (f["from"], f["to"]))) for f in flows)
    seconds = got["cycles"] / 500e6
    assert got["energy_joules"] == pytest.approx(2 * seconds + events / 1e12, rel=1e-6)
    assert got["power_watts"] == pytest.approx(got["energy_joules"] / seconds, abs=0.0005)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"profile": 1, "timing": "native"}, "PROFILE needs the chip model"),
        ({"trace": "/no/such/run.json"}, "TRACE=/no/such/run.json: the folder /no/such does not"),
    ],
)
def test_refusals(given, message):
    assert message in refusal(app="fast", **given)


@pytest.mark.full
@pytest.mark.parametrize("given", [{"timing": "ideal"}, {"shuffle": 3}, {"board": "virt-sbi"}])
def test_no_analysis_changes_a_report_in_other_modes(given, tmp_path):
    got = reports(**PROGRAM, **given, profile=1, characterize=1, trace=tmp_path / "run.json")
    assert without_findings(got) == reports(**PROGRAM, **given)
    assert len(checked_events(tmp_path / "run.json")["s"]) == 12


@pytest.mark.full
def test_an_app_that_times_out_leaves_its_timeline_so_far(tmp_path):
    done = run(app="tsp", class_="default", harts=4, trace=tmp_path / "run.json", timeout=2)
    assert done.returncode == 124 and json.loads((tmp_path / "run.json").read_text())["traceEvents"]


@pytest.mark.full
@pytest.mark.parametrize("app", KERNELS)
def test_a_kernel_is_isolated_on_the_whole_chip_and_draws_what_the_mppa_does(app):
    args = {
        "fast": "height=512",
        "gf": "height=512",
        "is": "count=1000000",
        "lu": "n=128",
        "km": "k=32",
    }
    got = report(app=app, args=args.get(app, ""), harts=256, isolate=1)
    assert 3.5 < got["power_watts"] < 9.2
