"""Sweeps: the product, resuming, the stored format, the reports and compare."""

import csv
import json
import os
import re
import shutil
import signal

import pytest
from PIL import Image

import sshd
from antler.errors import Failure
from antler.sweep import page, plan, plots, store, views
from support import ANTLER, ROOT, random_image, report
from sweeps import (
    FILES,
    SMALL,
    Gate,
    antler,
    contents,
    records,
    sweep,
    texts_in_plots,
    write,
)

SAMPLE = ROOT / "tests" / "data" / "sweep-format-1.jsonl"  # never to be regenerated


def test_records_are_the_reports_of_runs(whole):
    entries = records(whole)
    assert [entry["harts"] for entry in entries] == [1, 2, 3, 4]
    assert entries[2].pop("sweep")["format"] == 1
    assert entries[2] == report(app="fast", class_="test", harts=3)
    rows = list(csv.DictReader((whole / "results.csv").read_text().splitlines()))
    assert [int(row["hart_cycles.idle"]) for row in rows] == [
        entry["hart_cycles"]["idle"] for entry in entries
    ]
    html = (whole / "report.html").read_text()
    assert not re.search(r'<script|<link|href=|src="(?!data:)|url\(', html)
    speedup, breakdown, energy = texts_in_plots(html)
    assert "estimated energy" in energy
    assert f"{entries[0]['cycles'] / entries[3]['cycles']:.1f}\N{MULTIPLICATION SIGN}" in speedup
    assert "4.0\N{MULTIPLICATION SIGN}  ideal" in speedup
    assert f"{entries[3]['cycles']:,} cycles" in breakdown
    Image.open(whole / "speedup.png").verify()


def test_product():
    given = {"APP": "fast,overhead,fast", "HARTS": "4,8", "SCRATCH": "1M,1024K,2M"}
    runs = plan.runs(given | {"IO_HARTS": "0,1", "ARGS": "arc=9,12"})
    assert [
        tuple(map(run.settings.get, ("APP", "IO_HARTS", "SCRATCH", "arc", "HARTS"))) for run in runs
    ] == [
        (app, io_harts, scratch, arc, harts)
        for app, arcs in (("fast", ("9", "12")), ("overhead", (None,)))
        for io_harts in (0, 1)
        for scratch in (1 << 20, 2 << 20)
        for arc in arcs
        for harts in (4, 8)
    ]


def test_each_app_takes_the_choices_that_it_has():
    def variants(values):
        runs = plan.runs({"APP": "histogram,cutcp", "ARGS": f"variant={values}"})
        return [(run.settings["APP"], run.settings.get("variant")) for run in runs]

    assert variants("binned,naive") == [
        ("histogram", None),
        ("cutcp", "binned"),
        ("cutcp", "naive"),
    ]
    assert variants("naive,critical") == [("histogram", "critical"), ("cutcp", "naive")]
    with pytest.raises(Failure, match="none of the apps has variant=bined; did you mean binned"):
        variants("critical,bined")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"harts": "4,513"}, "HARTS=513: it must be"),
        ({"harts": "4,,8"}, "empty value"),
        ({"clusters": "1,2"}, "more clusters than the 1 compute"),
        ({"chip": "default,absent"}, "CHIP=absent: no such file"),
        ({"output": "x.png"}, "OUTPUT goes with `run`: a sweep writes only to OUT"),
        ({"check": "race"}, "CHECK goes with `run`: a sweep does not take it"),
        ({"hosts": "-oProxyCommand=x"}, "is not [JOBS/][USER@]HOST"),
        ({"app": "all,fsat"}, "did you mean fast?"),
        pytest.param({"args": "ark=9"}, "did you mean arc?", marks=pytest.mark.full),
        ({"args": "arc=9,17"}, "because of fast CLASS=test HARTS=1 arc=17"),
    ],
)
def test_refusals_come_before_any_run(tmp_path, options, message):
    assert message in sweep(tmp_path / "out", 2, **SMALL | options).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("kill", "number"),
    [
        (os.killpg, signal.SIGKILL),
        pytest.param(os.kill, signal.SIGKILL, marks=pytest.mark.full),
        pytest.param(os.killpg, signal.SIGINT, marks=pytest.mark.full),
    ],
)
def test_killed_and_resumed(tmp_path, whole, kill, number):
    out, gate = tmp_path / "out", Gate(tmp_path)
    with gate.holding(out, hosts="1/:") as process:
        before = contents(out)
        assert "another sweep is running" in sweep(out, 2, **SMALL).stderr
        assert contents(out) == before
        kill(process.pid, number)
        assert process.wait()
    with (out / "results.jsonl").open("a") as results:
        results.write(json.dumps(records(whole)[2])[:200])
    (out / store.DRAFT).write_text("half")

    sweep(out, qemu=gate.qemu, **SMALL)
    assert sorted(gate.log.read_text().split()) == ["1", "2", "3", "4"]
    assert contents(out) == contents(whole)


def test_a_cut_loses_only_the_last_line(tmp_path):
    first, second = SAMPLE.read_bytes().splitlines()[:2]
    for length in (0, 1, 2, 100, second.index(b"}") + 1, len(second) - 1, len(second)):
        (tmp_path / "cut").write_bytes(first + b"\n" + second[:length])
        assert store.read(tmp_path / "cut") == records(SAMPLE)[: 1 + (length == len(second))]


def test_failures_are_recorded(tmp_path):
    options = {"app": "fast", "class_": "test", "harts": 2, "scratch": "1K,1M", "spoil": 1}
    assert "2 of 2 runs failed" in sweep(tmp_path, 1, **options).stderr
    cramped, spoilt = records(tmp_path)
    assert cramped["verified"] is spoilt["verified"] is False
    assert "scratch" in cramped["sweep"]["error"].lower()
    assert "the output is wrong" in (tmp_path / "report.html").read_text()
    # Only a run that gave no report is tried again.
    again = store.Folder(tmp_path).finished(
        plan.runs({name.rstrip("_").upper(): str(value) for name, value in options.items()})
    )
    assert list(again.values()) == [spoilt]


@pytest.mark.full
def test_other_runs_are_kept_and_taken_back(tmp_path, whole):
    shutil.copytree(whole, tmp_path, dirs_exist_ok=True)
    assert "0 to run" in sweep(tmp_path, **SMALL | {"harts": 2, "timing": "chip"}).stderr
    assert [entry["harts"] for entry in records(tmp_path)] == [2]
    assert not (tmp_path / "speedup.png").exists()
    assert "0 to run" in sweep(tmp_path, **SMALL).stderr
    assert all(contents(tmp_path)[name] == contents(whole)[name] for name in FILES)


def test_changed_files_make_other_runs(tmp_path):
    chip, picture, source = tmp_path / "a,b.toml", tmp_path / "in.png", tmp_path / "apps" / "x.c"
    chip.write_text("dram.latency = 50")
    Image.fromarray(random_image(20, 20)).save(picture)
    source.parent.mkdir()
    source.write_text(
        "__attribute__((constructor)) static void f(void) { static volatile int x = 1; x++; }"
    )

    def identity():
        given = {"APP": "fast", "CHIP": chip, "INPUT": picture, "APP_DIR": source.parent}
        (run,) = plan.runs({name: str(value) for name, value in given.items()})
        return run.id

    seen = [identity()]
    chip.write_text("dram.latency = 50  # a comment")
    assert identity() == seen[0]
    chip.write_text("dram.latency = 51")
    seen.append(identity())
    Image.fromarray(random_image(20, 20, seed=2)).save(picture)
    seen.append(identity())
    source.write_text(source.read_text().replace("= 1", "= 2"))
    assert len({*seen, identity()}) == 4


@pytest.mark.full
def test_a_change_during_the_sweep_fails_the_run(tmp_path):
    chip = tmp_path / "chip.toml"
    chip.write_text("dram.latency = 50")
    edit = f'case "$*" in *model.so*) echo "dram.latency = 9" >{chip} ;; esac'
    qemu = sshd.script(tmp_path / "qemu", f'{edit}\nexec qemu-system-riscv64 "$@"')
    sweep(tmp_path, 1, **SMALL | {"harts": "1,2", "hosts": "1/:", "chip": chip, "qemu": qemu})
    assert "the chip differs" in records(tmp_path)[1]["sweep"]["error"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', ":1: a newer Antler"),
        ('"schema": 1', '"schema": 2', ":1: a newer Antler"),
        ('"sweep"', '"other"', ":1: this line is not a run"),
        ("}\n", "\n", ":1: this line is not a run"),
    ],
)
def test_what_cannot_be_read_is_left_alone(tmp_path, old, new, message):
    (tmp_path / "results.jsonl").write_text(SAMPLE.read_text().replace(old, new, 1))
    before = contents(tmp_path)
    assert message in sweep(tmp_path, 2, **SMALL).stderr
    assert contents(tmp_path) == before


def test_format_1_opens_and_new_fields_are_kept():
    entries = store.read(SAMPLE)
    assert entries == records(SAMPLE)
    entries[1] |= {"time": {"master": 1234, "slave": 5, "communication": 6}, "later": {"a": 0.25}}
    entries[2]["hart_cycles"]["thinking"] = 7
    with plots.style():
        html = page.render(entries)
    assert "5 of 7 runs verified" in html
    assert "<td>1,234</td><td>5</td><td>6</td>" in html
    assert "thinking" in texts_in_plots(html)[1]
    rows = list(csv.DictReader(views.as_csv(entries).splitlines()))
    assert [row["later.a"] for row in rows[:3]] == ["", "0.25", ""]


def test_compare(tmp_path):
    entries = records(SAMPLE)[:5]
    before = write(tmp_path / "before", entries)
    assert (
        "0 changed, 5 the same, 0 unmatched" in antler([ANTLER, "compare", before, before]).stdout
    )

    entries[0]["cycles"] //= 2
    entries[1]["result"]["corners"] = 1
    for entry in entries:
        entry["sweep"]["settings"]["CHIP"] = "mine.toml"
        entry["sweep"]["digests"]["chip"] = "0"
    write(tmp_path / "results.jsonl", entries[:4])
    done = antler(["make", "-sC", ROOT, "compare", f"B={tmp_path}", f"A={before}"])
    assert done.returncode == 0, done.stderr
    assert re.search(r"fast HARTS=1\n  cycles .* -50.00%", done.stdout)
    assert re.search(r"fast HARTS=4\n  result.corners +516 +1 ", done.stdout)
    assert "They differ in: chip\n" in done.stdout
    assert "only in A: gf HARTS=16\n2 changed, 2 the same, 1 unmatched" in done.stdout
    assert "does not exist" in antler([ANTLER, "compare", before, tmp_path / "none"]).stderr


def test_a_table_is_ours_with_a_late_field_but_not_with_a_users_column(tmp_path):
    (tmp_path / store.RESULTS).write_text('{"schema": 1}\n{"schema": 1, "check_share": 0.5}\n')
    for last, is_ours in ("check_share", True), ("my notes", False):
        (tmp_path / store.CSV).write_text(f"schema,sweep.format,{last}\n1,1,\n1,1,0.5\n")
        assert store.FILES[store.CSV](tmp_path / store.CSV) == is_ours
