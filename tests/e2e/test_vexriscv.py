"""Runs on the RTL of the VexRiscv cores. tests/rtl runs all seven kernels there."""

import json
import re
import subprocess

import pytest

from support import ROOT, TIME_LIMIT, command, refusal, report, run

PROGRAM = ROOT / "tests/programs/soft_core.c"
RTL = {"board": "vexriscv"}


def on_qemu(**options):
    return report(**{"class_": "test", "harts": 2, "timing": "native", **options})["result"]


def with_bus(**options):
    """The report, and the per cent of its cycles in which the bus was busy."""
    done = run(**RTL | options, format="json")
    assert done.returncode == 0, done.stderr
    print(done.stdout, done.stderr)
    return json.loads(done.stdout), int(re.search(r"bus was busy in (\d+)%", done.stderr)[1])


def test_selftest():
    got = report(**RTL, app="selftest")
    assert (got["board"], got["harts"], got["class"]) == ("vexriscv", 4, "test")


def test_a_kernel_is_right_and_faster_on_more_cores():
    small = {"app": "fast", "args": "width=64 height=32"}
    (one, idle_bus), (four, busy_bus) = (with_bus(**small, harts=harts) for harts in (1, 4))
    assert one["result"] == four["result"] == on_qemu(**small)
    assert four["cycles"] < one["cycles"] / 1.5
    assert 10 < idle_bus < 40 < busy_bus < 100


def test_selftest_names_an_incoherent_cache(tmp_path):
    """The same objects, linked where the data caches reach."""
    (tmp_path / "memory.ld").write_text("MEMORY { RAM : ORIGIN = 0x40000000, LENGTH = 32M }")
    (tmp_path / "nothing.c").write_text("")
    done = run(**RTL, app="selftest", app_dir=tmp_path, cflags=f"-L{tmp_path}")
    assert done.returncode == 1
    assert re.search("selftest: coherence: .* in coherent or uncached RAM", done.stderr)


def test_no_store_is_lost_and_every_byte_crosses_the_uart():
    words = command(**RTL, src=PROGRAM, harts=3, ram="4M", timeout=TIME_LIMIT)
    done = subprocess.run(words, capture_output=True, timeout=2 * TIME_LIMIT)
    assert (done.returncode, done.stdout) == (50, bytes(range(256))), done.stderr


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ("misaligned", r"misaligned load.*load_crookedly"),
        ("misaligned-atomic", r"misaligned load.*main"),
        ("stray", r"hart 0: nothing on the bus has the address 0x20000000"),
    ],
)
def test_what_qemu_forgives(mistake, said):
    done = run(**RTL, src=PROGRAM, args=mistake)
    assert done.returncode == 70
    assert re.search(said, done.stderr, re.S)
    assert done.stderr.count("antler: hart") == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"harts": 9}, "the SoC has 4 or 8 cores"),
        ({"timing": "chip"}, "has no chip model"),
        ({"ram": "64M"}, "32M at most"),
        ({"args": "widht=3"}, "unknown parameter 'widht'"),
        ({"args": "seed=1 " * 300}, "ARGS is too long"),
        ({"class_": "huge"}, "DRAM has no room"),
    ],
)
def test_refusals(options, words):
    assert words in refusal(**RTL, app="fast", **options)


@pytest.mark.full
@pytest.mark.parametrize("app", ["selftest", "fast"])
def test_eight_cores(app):
    got, _ = with_bus(app=app, harts=8)
    assert (got["verified"], got["harts"]) == (True, 8)


@pytest.mark.full
def test_fast_scales():
    (one, _), (four, _) = (
        with_bus(app="fast", args="width=128 height=128", harts=n) for n in (1, 4)
    )
    assert one["result"] == four["result"]
    assert one["cycles"] >= 2.5 * four["cycles"]


@pytest.mark.full
def test_the_clustered_soc_keeps_its_promises():
    assert report(board="vexriscv-cluster", app="selftest")["result"]["options_checked"] == 4


@pytest.mark.full
def test_fast_scales_on_the_clusters():
    fast = {"board": "vexriscv-cluster", "app": "fast", "args": "width=128 height=128"}
    one, four, eight = (with_bus(**fast, harts=harts)[0] for harts in (1, 4, 8))
    assert one["result"] == four["result"] == eight["result"]
    assert (four["clusters"], eight["clusters"]) == (1, 2)
    assert one["cycles"] >= 3.4 * four["cycles"] and one["cycles"] >= 6 * eight["cycles"]
