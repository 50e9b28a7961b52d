"""The microbenchmarks, against the chips that they measure."""

import json

import pytest

from antler.config import chip
from support import all_full, refusal, report, reports, run

ALL = "stanza,latency,bandwidth,flops,features"
OTHER_CHIP = """
clock.mhz = 1000
core.float = 4
cluster = {harts = 2, latency = 2}
network = {latency = 30, hop = 7, bytes_per_cycle = 16}
dram = {latency = 250, bytes_per_cycle = 40}
cache = {size = 24576, ways = 3, line = 128, latency = 4}
"""


def near(value):
    return pytest.approx(value, rel=0.05)


def features_of(name, **options):
    """What `features` finds, after comparing it with the chip's file."""
    got = report(app="features", chip=name, **options)
    found, file = got["result"], chip.load(str(name)).values
    load = file["core.instruction"] + file["delay.load"]
    round_trip = load + 2 * file["network.latency"]
    rings = [round_trip + 2 * hops * file["network.hop"] for hops in (1, 2)]  # of 2 x 2 clusters
    ports = got["clusters"] * file["network.bytes_per_cycle"]
    reads, writes = file["dram.bytes_per_cycle"], file["dram.write_bytes_per_cycle"]
    expected = {
        "mhz": file["clock.mhz"],
        "cores": near(got["harts"]),
        "mflops": near(2 * got["harts"] * file["clock.mhz"] / file["core.float"]),
        "scratch_latency": near(load + file["cluster.latency"]),
        "remote_latency": near(sorted(set(rings))),
        "cache_latency": near(load + file["cache.latency"]),
        "cache_bytes": file["cache.size"],
        "line_bytes": file["cache.line"],
        "other_hart_latency": near(round_trip),
        "dram_latency": near(load + file["dram.latency"]),
        "prefetching": 0,
        "port_bytes_per_cycle": near(file["network.bytes_per_cycle"]),
        "dma_read_bytes_per_cycle": near(min(ports, reads)),
        "dma_write_bytes_per_cycle": near(min(ports, writes or reads)),
        "dma_both_bytes_per_cycle": near(min(2 * ports, reads + writes)),
    }
    assert {key: found[key] for key in expected} == expected
    return found


def test_features_recovers_the_default_chip():
    assert features_of("default", args="bytes=131072")["dma_both_bytes_per_cycle"] == near(64)


def test_features_follows_a_chip_file(tmp_path):
    (tmp_path / "other.toml").write_text(OTHER_CHIP)
    assert features_of(tmp_path / "other.toml", harts=8, args="bytes=262144")["line_bytes"] == 128


def test_the_xeon_phi_has_its_latencies():
    """On a ring of two cores. The paper's 238 and 340 cycles are means over one of 60."""
    got = report(app="latency", chip="xeon-phi", harts=2, args="bytes=2097152")["result"]
    names = ["scratch_latency", "cache_latency", "other_hart_latency", "dram_latency"]
    assert [got[name] for name in names] == near([6, 6, 25 + 3 * 56 + 2, 25 + 56 + 214])
    assert (got["cache_bytes"], got["line_bytes"]) == (32 << 10, 64)


@pytest.mark.full
def test_the_xeon_phi_has_its_bandwidths():
    got = report(app="bandwidth", chip="xeon-phi", harts=60)["result"]
    assert [got["dma_read_mb_s"], got["dma_write_mb_s"]] == near([168_000, 76_000])


def test_the_curves_have_their_shapes():
    args = "elements=16384 jump=64 longest=64 transfers=16"
    stanza, bandwidth, flops = (
        got["result"] for got in reports(app="stanza,bandwidth,flops", harts=6, args=args)
    )
    assert stanza["lengths"] == [1, 2, 4, 8, 16, 32, 64]
    # Once a stanza fills its lines, 3 misses and about 10 cycles an element move 192 bytes.
    assert stanza["triad_mb_s"][-1] == near(400 * 192 / (3 * 100 + 8 * 12))
    assert stanza["triad_mb_s"][0] < stanza["triad_mb_s"][-1] / 2

    assert bandwidth["harts"] == [1, 2, 4, 6]
    for rates in bandwidth["read_mb_s"], bandwidth["write_mb_s"]:
        assert rates[0] == pytest.approx(400 * 64 / 112, rel=0.1)  # a miss a line
        assert rates[-1] == near(6 * rates[0])
    assert list(flops.values()) == near([1200, 1200, 2400, 2400])


@pytest.mark.parametrize(
    "options",
    [
        {"harts": 1, "timing": "ideal"},
        {"harts": 7, "io_harts": 2, "clusters": 2, "timing": "native"},
        {"harts": 3, "board": "host", "sanitize": "thread"},
        *all_full({"harts": 4, "board": "vexriscv-model"}, {"harts": 4, "board": "vexriscv"}),
    ],
    ids=lambda options: options.get("board") or options["timing"],
)
def test_they_run_everywhere(options):
    got = reports(app=ALL, class_="test", **options)
    assert [each["app"] for each in got if each["verified"]] == ALL.split(",")
    assert all(value is not None for each in got for value in each["result"].values())
    if "vexriscv" in options.get("board", ""):
        features = got[-1]["result"]
        assert "cache_bytes" not in features
        assert features["scratch_latency"] == features["dram_latency"] == near(6)


def test_a_damaged_triad_is_seen():
    done = run(app="stanza", class_="test", harts=1, spoil=1, format="json")
    assert (done.returncode, json.loads(done.stdout)["verified"]) == (1, False)


def test_features_prints_a_table():
    lines = run(app="features", class_="test", harts=2).stdout.splitlines()
    assert ["cache_bytes", "8192"] in [line.split() for line in lines]
    assert "at least 16384" in refusal(app="features", args="bytes=4096")
