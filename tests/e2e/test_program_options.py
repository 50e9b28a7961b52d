"""STDIN, SET and {harts}."""

import pytest

from support import ROOT, refusal, report, run

SETTINGS = ROOT / "tests/programs/settings.c"
SMALL = {"app": "fast", "class_": "test", "harts": 2}


@pytest.mark.parametrize("board", ["virt", "host"])
def test_a_program_gets_its_input_and_the_number_of_compute_harts(board, tmp_path):
    (tmp_path / "in").write_text("one\ntwo")
    given = {"args": "-p{harts} {other}", "env": "GIVEN={harts}x{harts}", "stdin": "in"}
    done = run(tmp_path, src=SETTINGS, board=board, harts=4, io_harts=1, **given)
    assert (done.returncode, done.stdout) == (0, "-p3\n{other}\n3x3\none\ntwo")


def test_set_acts_as_a_chip_file_does_and_is_reported(tmp_path):
    (tmp_path / "default.toml").write_text('dram.latency = 900\nnetwork.topology = "ring"\n')
    by_file = report(chip=tmp_path / "default.toml", **SMALL)
    words = "dram.latency=900 network.topology=ring"
    assert report(set=words, **SMALL) == by_file | {"set": words}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"set": "dram.latancy=1"}, "unknown key dram.latancy; did you mean dram.latency?"),
        ({"set": "mhz=1"}, "did you mean clock.mhz?"),
        ({"set": "dram.latency=fast"}, "dram.latency must be a whole number from 0 to"),
        ({"set": "dram.latency=1,2"}, "only a sweep takes a list"),
        ({"set": "network.topology=star"}, 'must be one of "torus"'),
        ({"set": "dram.latency"}, "not of the form section.key=value"),
        ({"set": "dram.latency=1 dram.latency=2"}, "dram.latency is set twice"),
        ({"set": "cache.ways=3"}, "must be powers of two"),
        ({"set": "dram.latency=1", "timing": "native"}, "SET changes the chip model"),
        ({"stdin": "/no/such"}, "STDIN=/no/such: the file does not exist"),
    ],
)
def test_refusals(given, message):
    assert message in refusal(src=SETTINGS, **given)
