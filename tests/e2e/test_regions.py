"""REGION, REPORT, FAST_FORWARD, the closing line, and runs that are stopped."""

import csv
import json
import re
import signal
import subprocess

import pytest

from support import ANTLER, ROOT, TIME_LIMIT, command, refusal, run

SOURCE = ROOT / "tests/programs/losses.c"
WORK = 3 * 40_000  # the cycles of WORK(ROUNDS): an add and a taken branch, each round


def link(folder, *flags):
    program = folder / "losses"
    words = [f"{ANTLER}-gcc", "-O2", "-fopenmp", *flags, SOURCE, "-o", program]
    subprocess.run(words, check=True, timeout=TIME_LIMIT)
    return program


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return link(tmp_path_factory.mktemp("regions"), "-g")


def measure(program, case, region="all", harts=4, **options):
    done = run(program=program, args=case, region=region, harts=harts, format="json", **options)
    assert done.returncode == 0, done.stderr
    got = json.loads(done.stdout.splitlines()[-1])
    assert sum(got["scaling"].values()) == sum(got["hart_cycles"].values()) == harts * got["cycles"]
    return got


@pytest.mark.parametrize(
    ("case", "region", "harts", "spans", "works"),
    [
        ("serial", "all", 4, 1, 12),
        ("serial", "parallel", 4, 2, 4),
        ("serial", "parallel", 1, 2, 16),
        ("serial", "set_up", 4, 2, 8),
        ("threads", "parallel", 4, 2, 4),
        ("threads", "quarter", 4, 2, 4),
        ("forks", "parallel", 4, 2, 4),
        ("pool", "parallel", 5, None, 4),
        ("calls", "recurse", 1, 1, 4),
        ("calls", "tail_call", 1, 1, 4),
        ("calls", "jumps", 1, 1, 4),
    ],
)
def test_a_region_covers_its_work(program, case, region, harts, spans, works):
    got = measure(program, case, region, harts)
    assert works * WORK <= got["cycles"] < 1.1 * works * WORK
    assert spans in (None, got["spans"])


@pytest.mark.parametrize(
    ("case", "cause", "comment"),
    [
        ("serial", "serial", "the serial code"),
        ("imbalance", "imbalance", "the uneven region"),
        ("locks", "locks", "the hot lock"),
        ("sharing", "memory", "the shared line"),
        ("stream", "memory", "the stream"),
        ("regions", "runtime", "the tiny regions"),
        ("spin", "imbalance", "the spin"),
    ],
)
def test_lost_cycles_get_their_cause_and_line(program, case, cause, comment):
    got = measure(program, case)
    del got["scaling"]["useful"]
    assert max(got["scaling"], key=got["scaling"].get) == cause
    number = int(got["scaling_sources"][cause][0]["source"].rpartition(":")[2])
    assert comment in SOURCE.read_text().splitlines()[number - 1]


def test_without_g_functions_are_named_from_the_symbols(tmp_path):
    got = measure(link(tmp_path), "serial", "set_up", profile=1)
    assert got["scaling_sources"]["serial"][0]["function"] == "set_up"
    assert max(got["profile"]["functions"], key=lambda f: f["execution"])["function"] == "set_up"


def test_the_closing_line(program):
    said = run(program=program, args="serial", harts=4).stderr
    share = re.fullmatch(
        r"antler: \d+ cycles on 4 harts, \d+ instructions; "
        r"(.*)% serial, which REGION=parallel leaves out\n",
        said,
    )
    assert float(share[1]) == pytest.approx(100 * 8 / 12, abs=2)
    assert "used only 1 of the 4 harts" in run(program=program, args="calls", harts=4).stderr


def test_measuring_moves_no_cycle(program):
    said = run(program=program, args="locks", harts=4).stderr
    assert measure(program, "locks")["cycles"] == int(said.split()[1])


def test_report_files(program, tmp_path):
    for name in "run.json", "run.CSV", "run.txt":
        done = run(program=program, args="serial", harts=4, report=tmp_path / name)
        assert (done.returncode, done.stdout) == (0, "")
    got = json.loads((tmp_path / "run.json").read_text())
    (row,) = csv.DictReader((tmp_path / "run.CSV").read_text().splitlines())
    assert (got["app"], got["region"], "verified" in got) == ("losses", "all", False)
    assert got["energy_joules"] > 0 and int(row["scaling.serial"]) == got["scaling"]["serial"]
    assert re.search(rf"^cycles +{got['cycles']}$", (tmp_path / "run.txt").read_text(), re.M)
    assert str(program) in refusal(program=program, report=program)


def test_marked_regions_agree_with_the_firmwares_reports(program, tmp_path):
    done = run(program=program, args="marked", harts=4, format="json", report=tmp_path / "r.json")
    printed, written = (
        {each["app"]: (each["cycles"], each["memory"]) for each in map(json.loads, lines)}
        for lines in (done.stdout.splitlines(), (tmp_path / "r.json").read_text().splitlines())
    )
    assert printed == written and set(written) == {"outer", "inner"}


def test_fast_forward_leaves_a_long_region_alone(program):
    exact, quick = (measure(program, "stream", "parallel", fast_forward=on) for on in (0, 1))
    assert quick["fast_forward"] and quick["memory"]["l1_misses"] >= (1 << 20) // 8
    assert quick["cycles"] == pytest.approx(exact["cycles"], rel=0.02)


@pytest.mark.parametrize(
    ("region", "words"),
    [
        ("slove", "no such function; did you mean solve?"),
        ("inlined", "the compiler has inlined it, at"),
        ("endless", "REGION=endless: the program never called it"),
        ("parallel", "started no team and no thread"),
    ],
)
def test_refusals(program, region, words):
    assert words in refusal(program=program, args="calls", region=region, harts=2)


@pytest.mark.parametrize(
    ("case", "stop"),
    [("endless", "timeout"), ("endless", "interrupt"), ("input", "interrupt")],
)
def test_a_stopped_run_keeps_what_it_has_measured(program, tmp_path, case, stop):
    files = {"report": tmp_path / "run.json", "trace": tmp_path / "trace.json"}
    limit = 5 if stop == "timeout" else TIME_LIMIT
    words = command(program=program, args=case, harts=4, profile=1, timeout=limit, **files)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(words, text=True, **pipes) as running:
        assert running.stdout.readline() == "running\n"
        if stop == "interrupt":
            running.send_signal(signal.SIGINT)
        assert running.wait(TIME_LIMIT) == (124 if stop == "timeout" else 130)
        assert "partial: the run was stopped" in running.stderr.read()
    got = json.loads(files["report"].read_text())
    assert got["partial"] and got["cycles"] and got["profile"]["functions"]
    assert json.loads(files["trace"].read_text())["traceEvents"]
