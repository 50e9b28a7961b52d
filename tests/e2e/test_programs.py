"""Users' own programs and apps."""

import csv
import json
import math
import re
import shutil
import zlib

import numpy as np
import pytest

from support import ROOT, errors, refusal, report, run

PROGRAMS, EXAMPLES = ROOT / "tests/programs", ROOT / "docs/examples"


def test_hello():
    lines = run(src=EXAMPLES / "hello.c", harts=18, format="json").stdout.splitlines()
    assert sorted(lines[:-1]) == sorted(f"{i} of 18, cluster {i // 9}" for i in range(18))
    assert json.loads(lines[-1])["app"] == "hello"


@pytest.mark.parametrize("machine", [{"harts": 1}, {"harts": 36, "io_harts": 2}])
@pytest.mark.parametrize(
    ("name", "answer"), [("pipeline", 338350), ("master_slave", 1229), ("fork_join", 6765 * 10946)]
)
def test_examples(name, answer, machine):
    done = run(src=EXAMPLES / f"{name}.c", cflags="-Wall -Wextra -Werror", **machine)
    assert (done.returncode, errors(done)) == (0, "")
    assert str(answer) in done.stdout.split()


def test_log_levels():
    lines = errors(run(src=EXAMPLES / "pipeline.c", harts=3, log=1)).splitlines()
    assert len(lines) == 100 and re.fullmatch(r"\[\d+\] hart 2: squaring 100", lines[-1])


def test_arguments_streams_and_status():
    done = run(src=PROGRAMS / "echo.c", harts=1, args="3 'a b' '' --x=%41,\x10 é '$HOME'")
    assert done.stdout.startswith("[3]\n[a b]\n[]\n[--x=%41,\x10]\n[é]\n[$HOME]\n")
    assert (done.returncode, errors(done)) == (3, "to standard error\n")


def test_regions_nest():
    lines = run(src=PROGRAMS / "echo.c", harts=3, format="json").stdout.splitlines()
    outer, inner = map(json.loads, lines)
    assert (outer["app"], inner["app"]) == ('=outer, "quoted"', "inner")
    assert 50_000 < inner["cycles"] < 51_000 < outer["cycles"] < 56_000
    assert sum(inner["hart_cycles"].values()) == 3 * inner["cycles"]


def test_a_name_stays_text_in_csv():
    rows = csv.DictReader(run(src=PROGRAMS / "echo.c", harts=1, format="csv").stdout.splitlines())
    assert [row["app"] for row in rows] == ['\'=outer, "quoted"', "inner"]


@pytest.mark.parametrize(
    "machine", [{}, {"timing": "native"}, *({"board": b} for b in ("virt-sbi", "virt32", "host"))]
)
def test_the_c_library_on_all_harts(machine):
    done = run(src=PROGRAMS / "libc.c", harts=40, **machine)
    assert done.returncode == 0, done.stderr
    *lines, last = done.stdout.split("\n")
    assert last == "no newline"
    assert sorted(lines) == sorted(
        f"{hart} {line} {math.exp(math.sin(hart + line)):.6f} {0xFEDCBA9876543210 // (hart + 3)}"
        for hart in range(40)
        for line in range(5)
    )


def test_a_program_that_does_not_compile(tmp_path):
    (tmp_path / "bad.c").write_text("int main(void) { return missing; }")
    assert "bad.c:1" in refusal(src=tmp_path / "bad.c")


def test_an_app_outside_the_tree(tmp_path):
    folder = shutil.copytree(EXAMPLES / "apps", tmp_path / "my apps")
    got = report(app_dir=folder, app="squares", harts=5, args="count=70001")
    assert got["result"]["crc32"] == f"{zlib.crc32(np.arange(70001, dtype='<u4') ** 2):08x}"
    assert run(app_dir=folder, app="squares", class_="test", harts=1, spoil=1).returncode == 1


def test_an_app_may_use_the_names_of_shipped_ones(tmp_path):
    source = (EXAMPLES / "apps/squares/app.c").read_text().replace("(squares, .", "(fast, .")
    (tmp_path / "app.c").write_text(source + "int reader_open, stencil_run, harness;\n")
    assert report(app_dir=tmp_path, app="fast", class_="test", harts=1)["params"] == {"count": 1000}
