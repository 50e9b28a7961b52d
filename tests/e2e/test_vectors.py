"""VECTOR: the option, the model's prices, thread switches, and the apps' vector loops."""

import pytest

from support import ROOT, refusal, reports, run

PROGRAM = ROOT / "tests/programs/vectors.c"
QEMU_10 = ROOT / ".cache/debian13/bin/qemu-system-riscv64"
full = pytest.mark.full


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"vector": 192}, "choose from: 128, 256, 512, 1024"),
        ({"vector": 256, "board": "virt32"}, "BOARD=virt32 has no vector unit"),
        ({"vector": 256, "board": "host"}, "BOARD=host has no vector unit"),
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
