"""Sweeps: the product, resuming, the stored format, the reports, compare, and hosts."""

import base64
import contextlib
import csv
import json
import os
import re
import select
import shutil
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image

import sshd
from antler.errors import Failure
from antler.sweep import page, plan, plots, store, views
from support import ANTLER, ROOT, TIME_LIMIT, command, random_image, report

SAMPLE = ROOT / "tests" / "data" / "sweep-format-1.jsonl"  # never to be regenerated
SMALL = {"app": "fast", "class_": "test", "harts": "1,2,3,4"}
FILES = ["results.jsonl", "results.csv", "report.html", "speedup.png"]
AWKWARD = "=a $\\b$ <i>&'\"{} `c`;é"


def antler(words, **how):
    return subprocess.run(words, capture_output=True, text=True, timeout=TIME_LIMIT, **how)


def sweep(out, status=0, cwd=None, env=None, **options):
    options = {"timeout": TIME_LIMIT} | options
    done = antler(command("sweep", out=out, **options), cwd=cwd, env=env)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def records(file):
    file = file / "results.jsonl" if file.is_dir() else file
    return [json.loads(line) for line in file.read_text().splitlines()]


def write(file, entries):
    file.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return file


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def texts_in_plots(html):
    pictures = map(base64.b64decode, re.findall(r'base64,([^"]+)"', html))
    return [" ".join(ElementTree.fromstring(svg).itertext()) for svg in pictures]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A sweep that nothing disturbed."""
    out = tmp_path_factory.mktemp("whole") / "new" / "folder"
    words = ["APP=fast", "CLASS=test", "HARTS=1,2,3,4", f"OUT={out}", f"TIMEOUT={TIME_LIMIT}"]
    done = antler(["make", "-sC", ROOT, "sweep", *words])
    assert done.returncode == 0, done.stderr
    assert "[4/4] fast HARTS=" in done.stderr
    assert len(done.stdout.splitlines()) == 5
    return out


class Gate:
    """A QEMU that lists its runs, and while `closed` exists hangs at 3 harts."""

    def __init__(self, folder):
        self.log, self.closed, self.pipe = folder / "log", folder / "closed", folder / "pipe"
        os.mkfifo(self.pipe)
        self.closed.touch()
        self.qemu = sshd.script(
            folder / "qemu",
            f"""case "$*" in
            *"-smp 3 "*) [ ! -e {self.closed} ] || exec sleep {TIME_LIMIT} 3>{self.pipe} ;;
            esac
            case "$*" in *model.so*) echo "$*" | grep -oP -e '-smp \\K\\d+' >>{self.log} ;; esac
            exec qemu-system-riscv64 "$@" """,
        )

    @contextlib.contextmanager
    def holding(self, out, env=None, **options):
        """Yields a sweep that has stored two runs. Its third must end when the sweep does."""
        words = command("sweep", out=out, qemu=self.qemu, **SMALL, **options)
        how = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True, "env": env}
        with subprocess.Popen(words, **how) as process:
            try:
                assert any("[2/4]" in line for line in process.stderr)
                with self.pipe.open() as held:
                    yield process
                    assert select.select([held], [], [], 30)[0], "QEMU outlived the sweep"
            finally:
                process.kill()
        self.closed.unlink()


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
        ({"output": "x.png"}, "OUTPUT goes with `run`"),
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
    (out / ".draft").write_text("half")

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


@pytest.fixture
def server(tmp_path):
    with sshd.serving(tmp_path) as environment:
        yield environment


def test_a_host_gets_the_files_and_text_stays_text(tmp_path, server):
    # The paths are relative, and the host starts in another folder.
    chip, picture = f"{AWKWARD}.toml", f"{AWKWARD}.png"
    (tmp_path / chip).write_text("dram.latency = 500")
    Image.fromarray(random_image(30, 20)).save(tmp_path / picture)
    calls = tmp_path / "calls"
    sshd.script(tmp_path / "home/bin/antler", f'echo $2 >>{calls}; echo hello; exec {ANTLER} "$@"')
    options = {"app": "fast", "input": picture, "cwd": tmp_path}
    out = tmp_path / AWKWARD
    sweep(out, env=server, hosts="2/far", harts="1,2", chip=chip, **options)

    assert calls.read_text().split() == ["host", "run-one", "run-one"]
    assert os.listdir(tmp_path / "home") == ["bin"]
    entry = records(out)[1]
    del entry["sweep"]
    assert entry == report(harts=2, chip=chip, **options)
    row = next(csv.DictReader((out / "results.csv").read_text().splitlines()))
    assert row["chip"] == "'" + AWKWARD
    html = (out / "report.html").read_text()
    assert "<i>" not in html
    assert "&lt;i&gt;&amp;" in html
    assert "$\\b$ <i>&" in texts_in_plots(html)[0]


def test_a_host_that_is_not_ready(tmp_path, whole, server):
    out = shutil.copytree(whole, tmp_path / "out")
    done = sweep(out, 2, env=server, hosts=":,stranger", **SMALL | {"harts": 5})
    assert "stranger is not ready" in done.stderr
    assert contents(out) == contents(whole)


@pytest.mark.full
def test_killed_on_a_host_and_resumed_on_several(tmp_path, whole, server):
    out, gate = tmp_path / "out", Gate(tmp_path)
    with gate.holding(out, env=server, hosts="1/far") as process:
        os.killpg(process.pid, signal.SIGKILL)
    sweep(out, env=server, hosts="1/:,1/far,tester@farther", **SMALL)
    assert contents(out) == contents(whole)


@pytest.mark.full
def test_a_lost_host_leaves_its_runs_to_the_others(tmp_path, whole, server):
    sshd.script(tmp_path / "home/bin/antler", f'[ $2 = host ] || exit 255; exec {ANTLER} "$@"')
    sweep(tmp_path / "out", env=server, hosts="1/far,1/:", **SMALL)
    assert contents(tmp_path / "out") == contents(whole)
    assert "host was lost" in sweep(tmp_path / "lost", 1, env=server, hosts="far", **SMALL).stderr


@pytest.mark.full
def test_a_host_builds_the_users_apps(tmp_path, server):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "nothing.c").write_text("""
        #include <antler/app.h>
        static void run(void) {}
        static bool check(void) { return true; }
        ANT_APP(nothing, .run = run, .check = check);
    """)
    options = {"app": "nothing", "app_dir": "mine", "harts": "1,2", "timing": "native,ideal"}
    sweep(tmp_path / "out", cwd=tmp_path, env=server, hosts="far", **options)
    assert [entry["timing"] for entry in records(tmp_path / "out")] == 2 * ["native"] + 2 * [
        "ideal"
    ]
    assert "the host's clock" in texts_in_plots((tmp_path / "out/report.html").read_text())[0]


@pytest.mark.full
def test_a_host_with_a_checkout_of_its_own(tmp_path, whole, server):
    copy = tmp_path / "checkout"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "results"))
    (copy / ".cache").symlink_to(ROOT / ".cache")
    (tmp_path / "home/bin/antler").symlink_to(copy / "qemu/bin/antler")
    sweep(tmp_path / "out", env=server, hosts="far", **SMALL)
    assert contents(tmp_path / "out") == contents(whole)

    chip = tmp_path / "chip.toml"
    chip.write_text("dram.latency = 50")
    source = copy / "apps/cap/fast/app.c"
    source.write_text(source.read_text().replace("a stencil", "changed"))
    done = sweep(tmp_path / "other", 2, env=server, hosts="far", chip=chip, **SMALL)
    assert "the image differs" in done.stderr
    assert not list((copy / "build").glob("sweep-*"))
