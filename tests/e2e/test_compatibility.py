"""What was written against release 0.1.0 (commit 76f304d), or by it, still works.

The archive is never to be made again. It has that release's docs/examples, hal/boards/template and
tests/outside; its default chip with a slower DRAM, as chip.toml; and in `sweep`, the folder that
`sweep --app fast --class test` left after `--harts 4`, and then `--harts 1,2 --chip chip.toml`.
"""

import os
import subprocess

import pytest

from antler.sweep import store
from support import ANTLER, ROOT, report, run
from sweeps import antler, records, sweep

STRICT = "-Wall -Wextra -Werror"


@pytest.fixture
def release(tmp_path):
    subprocess.run(
        ["tar", "-xf", ROOT / "tests/data/release-0.1.0.tar.xz"], cwd=tmp_path, check=True
    )
    return tmp_path


@pytest.mark.parametrize(
    ("name", "answer"),
    [("hello", "17"), ("pipeline", "338350"), ("master_slave", "1229"), ("fork_join", "74049690")],
)
def test_its_examples(release, name, answer):
    done = run(src=release / f"docs/examples/{name}.c", cflags=STRICT, harts=18)
    assert done.returncode == 0 and answer in done.stdout.split(), done.stderr


def test_its_example_app(release):
    report(
        app="squares", app_dir=release / "docs/examples/apps", cflags=STRICT, harts=2, class_="test"
    )


def test_its_outside_project(release):
    project = release / "tests/outside"
    (project / "numbers").write_text("4 9 16\n")
    done = antler(["make", f"CC={ANTLER}-cc"], cwd=project, env={"PATH": os.environ["PATH"]})
    assert done.returncode == 0, done.stderr
    assert run(project, program="main", harts=4, args="numbers").stdout == "9 on 4 threads\n"


def test_its_board_folder(release):
    got = report(board=release / "hal/boards/template", app="selftest")
    assert (got["harts"], got["result"]["promises_kept"]) == (4, 6)


def test_its_sweep_and_its_chip_file(release):
    out = release / "sweep"
    old, earlier = records(out), records(out / "earlier.jsonl")
    assert store.read(out / "results.jsonl") == old
    assert "0 changed, 2 the same" in antler([ANTLER, "compare", out, out]).stdout

    sweep(out, cwd=release, app="fast", class_="test", harts="1,2", chip="chip.toml")
    for before, now in zip(old, records(out), strict=True):
        assert before.keys() <= now.keys() and before["result"] == now["result"]
        assert before["chip_crc32"] == now["chip_crc32"]
    kept = records(out) + records(out / "earlier.jsonl")
    assert all(entry in kept for entry in old + earlier)
