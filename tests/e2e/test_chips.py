"""Chip files, and the vexriscv preset against the RTL."""

import re
import subprocess

import pytest
from elftools.elf.elffile import ELFFile

from antler.config import chip
from antler.errors import Failure
from support import ROOT, TIME_LIMIT, command, refusal, report, run

COSTS = ROOT / "tests/programs/costs.c"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("[dram]\n# slow\nlatncy = 1\n", 3, "did you mean dram.latency?"),
        ("[dram]\nlatency = 1\n[drum]\nlatency = 1\n", 4, "unknown key drum.latency"),
        ("\n[core]\ndivide = 0\nmultiply = 3\n", 3, "from 1 to 10000"),
        ("bus.word = 2\ndelay.load = 1.5\n", 2, "a whole number"),
        ('[clock]\nmhz = "400"\n', 2, "without quotes"),
        ("[wake]\nlatency = true\n", 2, "a whole number"),
        ("[wake]\n\nlatency = [\n1]\n", 4, "a whole number"),
        ("format = 2\n", 1, "format 1"),
        ("[cache]\nsize = 9000\n[dma]\nsetup = 1\n", 2, "powers of two"),
        ("[fetch]\nsize = 16\n[dma]\nsetup = 1\n", 2, "a line or more"),
        ("dma.setup = 1\nbus.latency = 1\n", 2, "no bus unless bus.word"),
        ('[network]\ntopology = "star"\n', 2, '"torus", "mesh", "ring", "crossbar"'),
        ("[l2]\nsize = 65536\nsharing = 2\n", 3, '"private", "cluster", "sliced"'),
        ("[l2]\nsize = 100000\nlatency = 3\n", 2, "powers of two"),
        ("[l2]\nsize = 65536\nways = 3\nlatency = 3\n", 3, "powers of two"),
        ("[l2]\nsize = 4096\nlatency = 3\n", 2, "at least cache.size"),
        ("[l2]\nways = 4\n[dma]\nsetup = 1\n", 2, "no L2 unless l2.size"),
        ("l2.size = 65536\nfetch = {size = 4096, line = 128}\n", 2, "more than cache.line"),
        ("[fetch]\nsize = 4096\nways = 3\n", 3, "powers of two"),
        ("[prefetch]\nstreams = 1\nlevel = 2\n", 3, "needs an L2"),
        ("[prefetch]\ndistance = 4\n", 2, "no prefetcher unless"),
        ("[predictor]\ncounters = 64\n", 2, "unless core.wrong_guess"),
        ("core.wrong_guess = 5\npredictor.counters = 100\n", 2, "a power of two"),
        ("core.wrong_guess = 5\npredictor = {counters = 64, history = 7}\n", 2, "at least 2 to"),
        ("core.wrong_guess = 5\npredictor.history = 7\n", 2, "unless predictor.counters"),
        ("core.wrong_guess = 5\npredictor = {btb = 4, btb_ways = 8}\n", 2, "a power of two"),
        ("[coherence]\ntrackers = 2\n", 2, "broadcast"),
        ('l2.size = 65536\ncoherence.protocol = "broadcast"\n', 2, "has no L2"),
        ("cache.mshrs = 2\nbus.word = 2\n", 2, "has no cache.mshrs"),
    ],
)
def test_a_fault_is_refused_with_its_line(tmp_path, text, line, words):
    (tmp_path / "chip.toml").write_text(text)
    with pytest.raises(Failure, match=rf"chip\.toml:{line}: .*{re.escape(words)}"):
        chip.load(str(tmp_path / "chip.toml"))


@pytest.mark.parametrize("value", [-1, 2**32, 1.5, "true", '"1"', "[1]"])
def test_every_key_refuses_what_it_cannot_be(tmp_path, value):
    for key in chip.load("default").values:
        (tmp_path / "chip.toml").write_text(f"# mine\n{key} = {value}\n")
        with pytest.raises(Failure, match=rf"chip\.toml:2: {key} must be"):
            chip.load(str(tmp_path / "chip.toml"))


@pytest.mark.parametrize(
    "setting",
    [
        *("l2.size=0", "prefetch.streams=0", "prefetch.distance=1", "fetch.size=0"),
        *("core.wrong_guess=0", "predictor.counters=0", "predictor.btb=0"),
        "network.topology=crossbar",
    ],
)
def test_one_key_changes_a_part_of_a_preset(setting):
    key, _, value = setting.partition("=")
    assert str(chip.load("tiled", [setting]).values[key]) == value


def test_a_preset_runs_with_its_parts_turned_off():
    off = "l2.size=0 prefetch.streams=0 fetch.size=0 predictor.counters=0 predictor.btb=0"
    settings = f"{off} network.topology=crossbar"
    got = report(app="is", class_="test", chip="tiled", harts=8, stats=1, set=settings)
    assert not any(got["memory"][name] for name in ("l2_misses", "prefetches", "fetch_misses"))
    links = [link for link in got["stats"]["links"] if link["kind"] == "link"]
    assert [(link["from"], link["bytes"] > 0) for link in links] == [("crossbar", True)] * 2


def test_the_manual_has_every_key():
    manual = (ROOT / "docs/chip-model.md").read_text()
    rows = dict(re.findall(r'^\| `(\w+\.\w+)` \| "?(\w+)"? \|', manual, re.M))
    values = chip.load("default").values
    assert rows == {k: str(v) for k, v in values.items() if not k.startswith("energy.")}


def test_the_command_refuses(tmp_path):
    (tmp_path / "chip.toml").write_text("[dram]\nlatency = \n")
    assert "line 2" in refusal(app="fast", chip=tmp_path / "chip.toml")
    assert "BOARD=vexriscv-model" in refusal(app="fast", board="vexriscv", chip="vexriscv")


def test_a_file_of_format_1_keeps_its_digest(tmp_path):
    (tmp_path / "old.toml").write_text("format = 1\n[dram]\nlatency = 250\n[cluster]\nharts = 8\n")
    assert chip.load(str(tmp_path / "old.toml")).crc32 == "d41a6f94"


def costs(board, harts):
    done = run(src=COSTS, board=board, harts=harts)
    assert done.returncode == 0, done.stderr
    return {name: int(cycles) / 100 for name, cycles in map(str.split, done.stdout.splitlines())}


def recorded_costs(harts):
    lines = (ROOT / "tests/data/vexriscv-costs.txt").read_text().splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {name: float(one if harts == 1 else four) for name, one, four in rows}


@pytest.mark.parametrize(
    "board", ["vexriscv-model", pytest.param("vexriscv", marks=pytest.mark.full)]
)
@pytest.mark.parametrize("harts", [1, 4])
def test_the_costs_are_those_recorded_on_the_rtl(board, harts):
    """A sequence's place in the instruction cache, which any change moves, is worth a little."""
    got, recorded = costs(board, harts), recorded_costs(harts)
    # The stand-in's lock is made differently.
    assert got.pop("atomic") == pytest.approx(recorded.pop("atomic"), rel=0.25)
    assert got == pytest.approx(recorded, rel=0.1, abs=0.25)


@pytest.mark.full
def test_the_preset_brings_its_board():
    got = report(app="is", chip="vexriscv")
    assert (got["board"], got["timing"], got["harts"]) == ("vexriscv-model", "chip", 4)
    assert sum(got["hart_cycles"].values()) == 4 * got["cycles"]
    assert got == report(app="is", board="vexriscv-model")


def places_in_the_cache(board):
    """Of the libraries' functions."""
    image = subprocess.check_output(command("build", board=board), text=True, timeout=TIME_LIMIT)
    with open(image.strip(), "rb") as file:
        symbols = list(ELFFile(file).get_section_by_name(".symtab").iter_symbols())
    start = next(each["st_value"] for each in symbols if each.name == "boot_library_start")
    size = chip.load("vexriscv").values["fetch.size"]
    return {
        each.name: each["st_value"] % size
        for each in symbols
        if each["st_info"]["type"] == "STT_FUNC" and each["st_value"] >= start
    }


@pytest.mark.full
def test_the_stand_in_has_the_boards_layout():
    """If not, see hal/boards/vexriscv/memory.ld."""
    real = places_in_the_cache("vexriscv")
    assert "__umoddi3" in real
    assert places_in_the_cache("vexriscv-model") == real
