"""VECTOR: the option, the model's prices, thread switches, and the apps' vector loops."""

import csv
import re
import subprocess

import pytest

from support import ROOT, TIME_LIMIT, command, refusal, report, reports, run

PROGRAM = ROOT / "tests/programs/vectors.c"
QEMU_10 = ROOT / ".cache/debian13/bin/qemu-system-riscv64"
full = pytest.mark.full
APPS = "fast,gf,km"
MOST = {"fast": 0.3, "gf": 0.6, "km": 0.6}  # of the scalar cycles
MOST |= {"sgemm": 0.3, "stencil": 0.6, "nbody": 0.3}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"vector": 192}, "choose from: 128, 256, 512, 1024"),
        ({"vector": 256, "board": "virt32"}, "BOARD=virt32 has no vector unit"),
    ],
)
def test_refusals(given, message):
    assert message in refusal(app="fast", **given)


@pytest.mark.parametrize(
    "given",
    [
        {"vector": 1024},
        pytest.param({"vector": 128, "timing": "native"}, marks=full),
        pytest.param({"vector": 256, "board": "virt-sbi"}, marks=full),
    ],
)
def test_state_survives_a_switch(given):
    done = run(src=PROGRAM, args="switches", harts=1, **given)
    assert done.stdout == f"{given['vector']} bits kept\n", done.stderr


def test_beats_and_misses_are_charged_and_seen():
    _, near, far = reports(src=PROGRAM, harts=1, vector=256, profile=1, characterize=1)
    lines, beats = 16, 4
    assert near["vector"] == 256
    assert 0 < near["cycles"] - lines * beats * (1 + 100 * 2) < 1000
    assert far["cycles"] - near["cycles"] == pytest.approx(lines * 100, rel=0.25)
    assert near["character"]["mix"]["vector"] > 0.8


def cycles_against_scalar(lengths, **job):
    """For each length, each app's share of its scalar cycles. The results must be the same."""
    scalar = reports(**job)
    assert not [each for each in scalar if "vector" in each]
    shares = {}
    for bits in lengths:
        for got, plain in zip(reports(vector=bits, **job), scalar, strict=True):
            for each in got, plain:
                each["result"].pop("mflops", None)
            assert (got["result"], got["vector"]) == (plain["result"], bits)
            shares[got["app"], bits] = got["cycles"] / plain["cycles"]
            print(got["app"], bits, got["cycles"], plain["cycles"])
    return shares


def test_the_loops_are_right_at_odd_sizes_and_faster():
    args = "width=379 height=23 points=101 k=61 dims=7"
    shares = cycles_against_scalar([256], app=APPS, harts=2, args=args, isolate=1)
    assert shares["fast", 256] < 0.3 and shares["gf", 256] < 0.6 and shares["km", 256] < 0.9


@full
@pytest.mark.parametrize("app", MOST)
def test_speed_at_class_tiny(app):
    assert cycles_against_scalar([256], app=app, harts=16)[app, 256] <= MOST[app]


@full
@pytest.mark.parametrize(
    ("lengths", "args"),
    [
        ([128, 512, 1024], "width=613 height=19 points=203 k=133 dims=5"),
        ([128], "width=1 height=9 mask=1 points=9 k=9 dims=1"),
        ([128], "arc=9 threshold=0 mask=3 k=33 dims=3"),
        ([256], "arc=10 threshold=128 mask=5 k=17 dims=4"),
        ([512], "arc=11 threshold=60 mask=63 width=33 height=21 k=17 dims=70"),
        ([1024], "arc=13 threshold=1 mask=15 k=128 dims=2"),
        ([128], "arc=14 threshold=255 mask=17 k=5"),
        ([256], "arc=15 threshold=9 mask=9 k=9"),
        ([128], "arc=16 threshold=3 mask=11 k=8"),
    ],
)
def test_other_lengths_and_parameters(lengths, args):
    cycles_against_scalar(lengths, app=APPS, class_="test", harts=5, clusters=2, args=args)


@full
def test_other_lengths_of_singles():
    args = "m=37 n=141 k=131 width=71 height=33 depth=5 bodies=203 nblock=50 steps=2"
    cycles_against_scalar([128, 512, 1024], app="sgemm,stencil,nbody", harts=3, args=args)


@full
@pytest.mark.parametrize(
    "given", [{"timing": "native"}, {"board": "virt-sbi"}, {"timing": "ideal"}]
)
def test_elsewhere(given):
    cycles_against_scalar([512], app=APPS, class_="test", harts=5, args="k=40", **given)


@full
def test_qemu_10_gives_the_same_reports():
    subprocess.run([ROOT / "tests/debian/qemu.sh"], check=True, timeout=3 * TIME_LIMIT)
    apps = {"app": APPS, "class_": "test", "args": "k=40", "harts": 5, "vector": 1024}
    for job in (apps, {"src": PROGRAM, "harts": 1, "vector": 256, "characterize": 1}):
        assert reports(qemu=QEMU_10, **job) == reports(**job)


@full
def test_isolate_sees_a_vector_load():
    done = run(src=PROGRAM, harts=1, vector=256, isolate=1)
    assert done.returncode == 70 and "squares" in done.stderr


@full
def test_a_sweep_over_lengths(tmp_path):
    job = {"app": "fast", "class_": "test", "harts": 1, "vector": "128,256", "out": tmp_path}
    subprocess.run(command("sweep", **job), check=True, timeout=TIME_LIMIT)
    rows = csv.DictReader((tmp_path / "results.csv").read_text().splitlines())
    assert [row["vector"] for row in rows] == ["128", "256"]


OWN_APP = """#include <antler/app.h>
static uint32_t numbers[99];
void twice_rvv(uint32_t *numbers, size_t count);
static void setup(void) { numbers[98] = 21; }
static uint64_t plan(void) { return 0; }
static void run(void) { if (ant_vector_bits()) twice_rvv(numbers, 99); }
static bool check(void) { return numbers[98] == (ant_vector_bits() ? 42 : 21); }
ANT_APP(twice, .summary = "", .check_summary = "", .plan = plan, .setup = setup, .run = run,
        .check = check);
"""


@full
@pytest.mark.parametrize("given", [{"vector": 128}, {"board": "host", "cflags": "-O0"}])
def test_the_manuals_loop_in_an_app_of_ones_own(given, tmp_path):
    manual = (ROOT / "docs/vectors.md").read_text()
    (tmp_path / "rvv.S").write_text(re.search(r"```asm\n(.*?)```", manual, re.S)[1])
    (tmp_path / "app.c").write_text(OWN_APP)
    report(app="twice", app_dir=tmp_path, harts=1, **given)
