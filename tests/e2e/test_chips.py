"""Chip files, and the vexriscv preset against the RTL."""

import re
import subprocess

import pytest
from elftools.elf.elffile import ELFFile

from antler import chip
from antler.errors import Failure
from support import ROOT, TIME_LIMIT, command, refusal, report, run

COSTS = ROOT / "tests/programs/costs.c"
KERNELS = sorted(folder.name for folder in (ROOT / "apps/cap").iterdir())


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
    ],
)
def test_a_fault_is_refused_with_its_line(tmp_path, text, line, words):
    (tmp_path / "chip.toml").write_text(text)
    with pytest.raises(Failure, match=rf"chip\.toml:{line}: .*{re.escape(words)}"):
        chip.load(str(tmp_path / "chip.toml"))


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
    for name in "atomic", "barrier":  # their code is the runtime's, and the stand-in's differs
        assert got.pop(name) == pytest.approx(recorded.pop(name), rel=0.25)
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


@pytest.mark.full
@pytest.mark.parametrize("harts", [1, 4])
@pytest.mark.parametrize("app", KERNELS)
def test_the_model_predicts_the_rtl(app, harts):
    model = report(app=app, harts=harts, chip="vexriscv")
    rtl = report(app=app, harts=harts, board="vexriscv", timeout=6 * TIME_LIMIT)
    print(app, harts, rtl["cycles"], model["cycles"])
    assert model["cycles"] == pytest.approx(rtl["cycles"], rel=0.1)
