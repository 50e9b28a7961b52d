"""The report's fields and formats, and what shapes them."""

import csv

import pytest

from support import report, reports, run

JOB = {"app": "fast", "args": "width=256 height=256"}


def test_the_fields_that_scripts_rely_on():
    got = report(harts=20, **JOB)
    assert got["params"] == {"width": 256, "height": 256, "threshold": 20, "arc": 12, "seed": 1}
    settings = {"schema": 1, "class": "tiny", "board": "virt", "timing": "chip", "chip": "default"}
    settings |= {"harts": 20, "io_harts": 0, "clusters": 2, "scratch": 2 << 20}
    assert settings.items() <= got.items()
    assert list(got["hart_cycles"]) == ["compute", "communication", "runtime", "idle"]
    assert sum(got["hart_cycles"].values()) == 20 * got["cycles"] > got["instructions"]
    assert 2 * 256**2 <= got["dma_bytes"] < 3 * 256**2
    assert 0 < got["scratch_peak"] <= got["scratch"]


def test_an_io_hart_is_a_master_that_leaves_the_work_to_its_slaves():
    got = report(harts=20, io_harts=4, **JOB)
    time = got["time"]
    assert 0 < 100 * time["master"] < time["slave"]
    assert 0.8 * got["cycles"] < time["slave"] + time["communication"] <= got["cycles"]


def test_ideal_timing_charges_instructions_only():
    got = report(harts=1, timing="ideal", **JOB)
    assert got["cycles"] == got["instructions"]


def test_native_timing_leaves_out_what_it_cannot_measure():
    got = report(harts=2, timing="native", **JOB)
    assert not {"instructions", "hart_cycles", "time", "chip"} & set(got)
    assert "host's clock" in run(harts=2, timing="native", **JOB).stdout


def test_csv_has_the_same_columns_for_every_app():
    options = {"app": "fast,overhead", "class_": "test", "harts": 2}
    rows = list(csv.DictReader(run(format="csv", **options).stdout.splitlines(), restkey="extra"))
    assert not [row for row in rows if "extra" in row or None in row.values()]
    assert [row["app"] for row in rows] == ["fast", "overhead"]
    assert int(rows[0]["cycles"]) == reports(**options)[0]["cycles"]


def test_a_chip_file_changes_the_chip(tmp_path):
    (tmp_path / "slow.toml").write_text("[network]\nbytes_per_cycle = 1\n[cluster]\nharts = 32\n")
    usual, slow = (report(harts=64, chip=chip, **JOB) for chip in ("", tmp_path / "slow.toml"))
    assert (slow["chip"], slow["clusters"], len(slow["chip_crc32"])) == ("slow", 2, 8)
    assert slow["cycles"] > 1.3 * usual["cycles"]


@pytest.mark.parametrize(
    ("harts", "timing", "bounds"),
    [
        (1, "ideal", {"lock": 12, "alloc_free": 200, "rtm_task": 16, "artm_task": 16, "spawn": 36}),
        (1, "ideal", {"thread_yield": 80}),
        (16, "ideal", {"rtm_task": 32, "artm_task": 32, "spawn": 72}),
        (16, "chip", {"barrier": 120}),
        (256, "chip", {"barrier": 600, "fork_join": 1000, "mailbox_round_trip": 500}),
    ],
)
def test_overhead(harts, timing, bounds):
    args = "fib=12 tasks=64" if timing == "chip" else ""
    result = report(app="overhead", harts=harts, timing=timing, args=args)["result"]
    assert {name: result[name] for name in bounds if not 1 < result[name] <= bounds[name]} == {}
