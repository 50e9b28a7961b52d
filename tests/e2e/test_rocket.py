"""Runs on Rocket's RTL, whose simulator takes minutes to build. tests/rtl has its cycles."""

import json
import subprocess

import pytest

from antler.soc import simulator
from support import ROOT, TIME_LIMIT, command, refusal, report, run

RTL = {"board": "rocket"}
RAM_BYTES = 1 << 23
FAST = {"app": "fast", "args": "width=32 height=32"}


def on_qemu(**options):
    return report(class_="test", harts=2, timing="native", **options)["result"]


def test_the_preset_brings_its_board():
    got = report(chip="rocket", **FAST)
    assert (got["board"], got["timing"], got["harts"]) == ("rocket-model", "chip", 4)
    assert got["result"] == on_qemu(**FAST) and got["memory"]["coherence_misses"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"harts": 5}, "the SoC has 4 cores"),
        ({"set": "cache.size=32768"}, "only dram.latency may differ"),
        ({"set": "dram.latency=0"}, "dram.latency must be 1 or more"),
    ],
)
def test_refusals(options, words):
    assert words in refusal(**RTL, **FAST, **options)


def test_lu_does_not_share_lines_falsely():
    one, four = (report(app="lu", chip="rocket", harts=n, args="n=64")["cycles"] for n in (1, 4))
    assert four < one / 2.5


@pytest.mark.full
def test_selftest():
    assert report(**RTL, app="selftest")["board"] == "rocket"


@pytest.mark.full
def test_cycles_repeat_and_follow_the_latency():
    first, again, slow = (report(**RTL, **FAST, set=f"dram.latency={n}") for n in (10, 10, 40))
    assert first["result"] == on_qemu(**FAST)
    assert first["cycles"] == again["cycles"] < slow["cycles"]


@pytest.mark.full
def test_an_openmp_program():
    job = {"src": ROOT / "docs/examples/heat.c", "cflags": "-fopenmp", "args": "18 2", "harts": 4}
    done = run(**RTL, **job)
    assert (done.returncode, done.stdout) == (0, run(**job).stdout), done.stderr


@pytest.fixture
def stock(tmp_path):
    """The csr.json that LiteX itself writes for these cores."""
    from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
    from litex.soc.cores.cpu.rocket import Rocket
    from litex.soc.integration import export, soc_core
    from litex.soc.integration.soc import SoCRegion

    serial = ("serial", 0, Subsignal("tx", Pins(1)), Subsignal("rx", Pins(1)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Rocket, "add_sources", lambda *_: None)
        patch.setattr(Rocket, "cpu_num_cores", 4)
        patch.setattr(soc_core.SoCCore, "csr_map", {"uart": 3})  # where rocket.v has it
        soc = soc_core.SoCCore(
            GenericPlatform("", [serial], name="board"),
            100e6,
            cpu_type="rocket",
            cpu_variant="full",
            integrated_rom_size=1 << 16,
        )
        # What add_sdram() would enter. Rocket takes no block RAM there.
        soc.bus.regions["main_ram"] = SoCRegion(origin=0x8000_0000, size=RAM_BYTES)
        soc.finalize()
    file = tmp_path / "csr.json"
    file.write_text(export.get_csr_json(soc.csr_regions, soc.constants, soc.mem_regions))
    return file


@pytest.mark.full
def test_an_image_for_litex_runs_on_the_rtl(stock, tmp_path):
    words = command("image", board="litex-rocket", csr=stock, out=tmp_path, **FAST)
    subprocess.run(words, check=True, timeout=TIME_LIMIT)
    (tmp_path / "ram").write_bytes((tmp_path / "antler.bin").read_bytes().ljust(RAM_BYTES, b"\0"))
    words = ["timeout", str(TIME_LIMIT), simulator.rocket(), str(0x8000_0000), "4", str(RAM_BYTES)]
    log = ""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    with subprocess.Popen(words, cwd=tmp_path, text=True, **pipes) as bench:
        for line in bench.stdout:
            log += line
            if line.startswith("@x"):
                bench.terminate()
    got = json.loads(log[log.index("{") : log.rindex("}") + 1])
    assert (got["board"], got["harts"], got["verified"]) == ("litex-rocket", 4, True)
    assert got["result"] == on_qemu(**FAST)
