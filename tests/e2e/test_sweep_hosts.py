"""Sweeps over ssh, against a server on loopback."""

import csv
import os
import shutil
import signal

import pytest
from PIL import Image

import sshd
from support import ANTLER, ROOT, random_image, report
from sweeps import (
    AWKWARD,
    SMALL,
    Gate,
    contents,
    records,
    sweep,
    texts_in_plots,
)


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
