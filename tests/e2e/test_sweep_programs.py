"""Sweeps of users' own programs."""

import csv
import json
import shutil
import subprocess

import pytest

import sshd
from antler.sweep import inputs, outputs, plan, totals
from antler.sweep.programs import Stage
from support import ANTLER, ROOT, TIME_LIMIT, command, run
from sweeps import AWKWARD, antler, records, sweep

SCRIBE = {"src": "scribe.c", "cflags": "-include start.h", "stdin": "typed"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my project"
    folder.mkdir()
    shutil.copy(ROOT / "tests/programs/scribe.c", folder)
    texts = {"start.h": "#define START 1", "typed": "20", "in": "300", "part4.dat": "4000"}
    for name, text in (texts | {"sum.txt": "mine\n"}).items():
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")  # so that the one which `Stage` sets does not stay
    return folder


def kept(out, entry, name=outputs.STDOUT):
    return (out / entry["sweep"]["output"] / name).read_text()


def test_each_run_has_its_own_files_and_a_failure_loses_no_other(project):
    out = project / "results"
    options = SCRIBE | {"args": f"{{harts}} '{project}/in'", "region": "all"}
    done = sweep(out, 1, harts="1,2,4", **options)
    one, two, four = records(out)
    assert (kept(out, one), kept(out, four)) == ("1 threads, 321\n", "4 threads, 4321\n")
    assert kept(out, four, "files/sum.txt") == "mine\n4321\n"
    assert (project / "sum.txt").read_text() == "mine\n"
    assert "Only one hart had work" in done.stderr

    assert two["sweep"]["status"] == 7 and "a remark" in kept(out, two, outputs.STDERR)
    html = (out / "report.html").read_text()
    assert "2 of 3 runs succeeded" in html and "exit status 7\n&lt;b&gt;a remark" in html

    assert run(harts=4, report="alone.json", **options).returncode == 0
    assert "verified" not in four
    alone = json.loads((project / "alone.json").read_text())
    assert four.keys() == alone.keys() | {"sweep"}
    assert four["cycles"] == pytest.approx(alone["cycles"], rel=0.005)  # its file has another name


@pytest.mark.full
def test_a_time_limit_and_resuming(project):
    out, options = project / "results", SCRIBE | {"args": "{harts} in", "harts": "1,3"}
    assert "timed out" in sweep(out, 1, timeout=10, **options).stdout
    good, stopped = records(out)
    assert stopped["partial"] and kept(out, stopped) == "3 threads, 321\n"
    assert "HARTS=3: timed out, after" in (out / "report.html").read_text()

    (out / stopped["sweep"]["output"] / "notes").write_text("mine")
    assert "1 to run, 1 already finished" in sweep(out, 1, timeout=10, **options).stderr
    assert records(out)[0] == good and kept(out, stopped, "notes") == "mine"
    assert kept(out, records(out)[1]) == "3 threads, 321\n"


def planned(project, **given):
    given = {name.upper(): value for name, value in (SCRIBE | given).items()}
    return plan.runs(given, stage=Stage(project.parent, project / "results"))


def test_whatever_the_program_reads_makes_another_run(project):
    def identity():
        (only,) = planned(project, args="4 in")
        return only.id

    seen = [identity()]
    (project / "notes.md").write_text("It reads no such file.")
    (project / "scribe.c").touch()
    assert identity() == seen[0]
    for name in ("scribe.c", "start.h", "typed", "in", "part4.dat"):
        (project / name).write_text("\n" + (project / name).read_text())
        seen.append(identity())
    assert len(set(seen)) == 6


def test_lists_in_arguments(project):
    runs = planned(project, args="{harts} a,b -n{1,2} {{x,y}}", harts="5", io_harts="1")
    assert [each.given["ARGS"] for each in runs] == [f"4 a,b -n{n} '{{x,y}}'" for n in (1, 2)]


def test_how_inputs_are_found(project):
    names = ["d/car.env", "d/car.geo", "d/bus.geo", "mesh", "frames/1", "results/runs/old", "x.c"]
    for name in names:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text("grid = mesh")

    def found(*words, strings=()):
        each = inputs.Inputs(project / "results")
        assert list(map(each.add_argument, words)) == list(words)
        each.add_mentioned(strings)
        return sorted(each.files)

    assert found("--scene=d/car.env") == ["d/car.env", "d/car.geo", "mesh"]
    assert found("-iframes", ".", "results", "x", "http://host", "/dev/null") == ["frames/1"]
    assert found(strings=["%s/bus.geo", "%s", "x.c", "results/runs/%s"]) == ["d/bus.geo"]


def test_marked_regions_are_added_up():
    def region(name, cycles, **more):
        sources = {"locks": [{"source": "a.c:1", "function": "f", "cycles": cycles}]}
        return {"app": name, "cycles": cycles, "scaling_sources": sources, **more}

    total = totals.of_run([region("inner", 1, depth=1), region("a", 10), region("a", 100)])
    assert (total["app"], total["cycles"], total["spans"]) == ("a", 110, 2)
    assert total["scaling_sources"]["locks"][0]["cycles"] == 110
    assert total["regions"]["inner"] == {"spans": 1, "cycles": 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": "dram.latncy=1,2"}, "did you mean dram.latency?"),
        ({"region": "mian"}, "mian"),
        ({"files": "absent"}, "absent is no file or folder"),
        ({"report": "x.json"}, "REPORT goes with `run`"),
    ],
)
def test_refusals_come_before_any_run(project, options, message):
    assert message in sweep(project / "out", 2, **SCRIBE | options).stderr
    assert not (project / "out").exists()


@pytest.mark.full
def test_a_linked_program_on_a_host_and_compared(project):
    name = AWKWARD.replace("{}", "")
    assert antler([f"{ANTLER}-gcc", "-O2", "-g", "scribe.c", "-o", f"./{name}"]).returncode == 0
    options = {"harts": "1,4", "set": "dram.latency=100,300", "timeout": TIME_LIMIT}
    words = [*command("sweep", out="far", hosts="2/far", **options), name, "--", "{harts}", "in"]
    with sshd.serving(project.parent) as environment, (project / "typed").open() as typed:
        done = antler(words, env=environment, stdin=typed)
    assert done.returncode == 0, done.stderr
    entries = records(project / "far")
    assert kept(project / "far", entries[3], "files/sum.txt") == "mine\n4320\n"
    assert entries[3]["cycles"] > entries[1]["cycles"]
    rows = list(csv.DictReader((project / "far/results.csv").read_text().splitlines()))
    assert [row["set.dram.latency"] for row in rows] == ["100", "100", "300", "300"]
    assert (
        rows[0]["app"].startswith("'=a") and "<i>" not in (project / "far/report.html").read_text()
    )

    sweep("here", args="{harts} in", **SCRIBE | options)
    said = subprocess.check_output([ANTLER, "compare", "far", "here"], text=True)
    assert "0 unmatched" in said and "image" in said


@pytest.mark.full
@pytest.mark.parametrize("board", ["host", "virt32"])
def test_other_boards(tmp_path, board):
    sweep(tmp_path, src=ROOT / "docs/examples/hello.c", harts="1,2", board=board)
    entry = records(tmp_path)[1]
    assert entry["cycles"] and "1 of 2" in kept(tmp_path, entry)


@pytest.mark.full
def test_a_board_whose_image_holds_its_options(tmp_path):
    board = shutil.copytree(ROOT / "hal/boards/template", tmp_path / "board")
    memory = board / "memory.ld"
    memory.write_text(memory.read_text().replace("128K", "512K"))
    out = tmp_path / "marked"
    sweep(out, src=ROOT / "docs/examples/hello.c", harts="1,2", board=board)
    one, two = (kept(out, entry) for entry in records(out))
    assert "0 of 1" in one and "1 of 2" in two
    assert all(entry["cycles"] for entry in records(out))

    source = tmp_path / "empty.c"
    source.write_text("int main(void) {}")
    done = sweep(tmp_path / "unmarked", status=1, src=source, harts=1, board=board)
    assert "only ant_region_begin() gives" in done.stderr


def test_a_programs_own_json_is_no_report(tmp_path):
    source = tmp_path / "json.c"
    source.write_text(
        "#include <stdio.h>\n"
        r'int main(void) { puts("{\"schema\": 3}\n{\"schema\": 4}"); fflush(0); *(volatile int *)0 = 1; }'  # noqa: E501
    )
    done = sweep(tmp_path / "out", status=1, src=source, harts=1, timing="native")
    assert "store to a bad address" in done.stderr and "Traceback" not in done.stderr
