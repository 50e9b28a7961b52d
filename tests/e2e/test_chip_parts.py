"""Real instructions on chips with each part, against cycles worked out from the chips' keys.

tests/host has such cases for what needs several harts: coherence, links, banks and channels.
"""

import pytest

from support import ROOT, all_full, reports, run

PROGRAMS = ROOT / "tests/programs"

# On the default core an instruction takes 1 cycle, a taken branch or a jump 2, and a divide 16.
TURN = 1 + 2  # the add that counts, and the branch
DRAM = 100
STREAM = TURN + 2 + 8 * 16
GATHER = TURN + 6
PATTERN = TURN + 1 + 2  # not taken, the branch takes a cycle less and a nop follows
CALLS = TURN + 4 * 2
WRONG = 10 - 2  # what a wrong guess adds to a taken branch or a jump
WIDE = "network.bytes_per_cycle = 1024\ndram.bytes_per_cycle = 1024\n"  # so that nothing queues

CHIPS = {
    "none": (
        "format = 1",
        {
            "independent": TURN + 8,
            "long_loop": TURN + 510,
            "pattern": PATTERN,
            "gather": GATHER + 4 * DRAM,
            "load_stream": STREAM + DRAM,
            "store_stream": STREAM + DRAM,
            "ring_128K": TURN + 1 + DRAM,
        },
    ),
    "two wide": (
        "core = {issue_width = 2, taken_branch = 1}",
        {"independent": 10 / 2, "dependent": 8, "loads": 8},  # there is one unit for accesses
    ),
    "four wide": ("core = {issue_width = 4, taken_branch = 1}", {"independent": 3, "loads": 8}),
    "small instruction cache": (
        "fetch = {size = 1024, ways = 2, line = 32, latency = 6}",
        {"independent": TURN + 8, "long_loop": TURN + 510 + 2048 / 32 * 6},
    ),
    "large instruction cache": (
        "fetch = {size = 2048, ways = 2, line = 32, latency = 6}",
        {"long_loop": TURN + 510},
    ),
    "static prediction": (
        "core.wrong_guess = 10",
        {
            "pattern": PATTERN + 3 / 4 * WRONG,
            "calls": CALLS + 2 * WRONG,
            "indirect": TURN + 2 + WRONG,
        },
    ),
    "counters and a BTB": (
        "core.wrong_guess = 10\npredictor = {counters = 1024, btb = 64}",
        {"pattern": PATTERN + (10 - 1) / 4, "calls": CALLS + 2 * WRONG, "indirect": TURN + 2},
    ),
    "gshare and a return stack": (
        "core.wrong_guess = 10\npredictor = {counters = 1024, history = 8, return_stack = 2}",
        {"pattern": PATTERN, "calls": CALLS, "indirect": TURN + 2 + WRONG},
    ),
    "L2": (
        "l2 = {size = 262144, latency = 12}",
        {"ring_4K": TURN + 1, "ring_128K": TURN + 1 + 12, "ring_2M": TURN + 1 + 12 + DRAM},
    ),
    "prefetcher": (
        "prefetch.streams = 4",
        {"load_stream": STREAM, "store_stream": STREAM, "ring_128K": TURN + 1 + DRAM},
    ),
    "store buffer": (
        "core.store_buffer = 2",
        {"store_stream": STREAM, "load_stream": STREAM + DRAM},
    ),
    # The add waits for the last load. Of the wait, only the `addi` between them is hidden.
    "four misses in flight": (
        WIDE + "cache.mshrs = 4",
        {"gather": GATHER + DRAM - 1, "load_stream": STREAM, "store_stream": STREAM + DRAM},
    ),
    # The fourth load leaves when the second, a cycle after the first, has arrived.
    "two misses in flight": (WIDE + "cache.mshrs = 2", {"gather": GATHER + 2 * DRAM - 3}),
}
QUICK = ["two wide", "small instruction cache", "counters and a BTB", "four misses in flight"]


def cycles_a_turn(chip, loops):
    done = run(src=PROGRAMS / "parts.c", harts=1, chip=chip, args=" ".join(loops))
    assert done.returncode == 0, done.stderr
    return {name: float(cycles) for name, cycles in map(str.split, done.stdout.splitlines())}


def exactly(expected):
    """But for a loop's first turns and its last."""
    return pytest.approx(expected, abs=0.25, rel=0)


@pytest.mark.parametrize("name", [*QUICK, *all_full(*(x for x in CHIPS if x not in QUICK))])
def test_a_part_costs_what_its_keys_say(name, tmp_path):
    text, expected = CHIPS[name]
    (tmp_path / "chip.toml").write_text(text)
    assert cycles_a_turn(tmp_path / "chip.toml", expected) == exactly(expected)


def test_the_tiled_chip():
    """One tile, so no hops. The count and the branch issue in the load's shadow."""
    l1 = 1 + 2
    l2 = l1 + 3 + 10 + 3
    expected = {"independent": 5, "dependent": 8, "long_loop": 512 / 2, "indirect": 2, "calls": 5}
    expected |= {"ring_4K": l1, "ring_128K": l2, "ring_2M": l2 + 150}
    expected |= dict.fromkeys(["load_stream", "store_stream"], 1 + 8 * 16)
    assert cycles_a_turn("tiled", expected) == exactly(expected)


@pytest.mark.parametrize(
    ("chip", "sizes"),
    [
        ("default", (8, 32)),
        *(pytest.param(x, (16, 256), marks=pytest.mark.full) for x in ("default", "tiled")),
    ],
)
def test_an_increment_of_one_line_costs_more_with_each_hart(chip, sizes):
    def cycles_a_hart(harts):
        (got,) = reports(src=PROGRAMS / "one_line.c", chip=chip, harts=harts)
        return got["cycles"] / harts

    few, many = map(cycles_a_hart, sizes)
    assert 0.9 < many / few < 2.5  # a larger chip's trips are longer
