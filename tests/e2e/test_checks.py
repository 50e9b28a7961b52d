"""The apps' checks: what they notice, and what they say about themselves."""

import csv
import json
import re

import pytest

from support import WORKLOADS, all_full, reports, run

SAMPLING = {"heartwall", "leukocyte", "lu", "pedestrian"}

# Too large for a check that falls back on a sample.
LARGER = {
    "gf": "width=531 height=290",
    "cutcp": "atoms=200",
    "sgemm": "m=40 n=300 k=1500",
    "myocyte": "cells=2 ms=40",
    "nbody": "bodies=700 steps=1",
    "cfd": "nx=4 ny=3 nz=3 steps=6",
}


def unnoticed(apps, seed, **options):
    """Each app of a boot takes the next seed. Returns the faults after which one verified."""
    machine = {"harts": 1, "timing": "native", "format": "json", "class_": "test"} | options
    done = run(app=",".join(apps), spoil_seed=seed, **machine)
    faults = re.findall(r"antler: (\w+: seed .*)", done.stderr)
    verdicts = [json.loads(line)["verified"] for line in done.stdout.splitlines()]
    assert (done.returncode, len(verdicts)) == (1, len(apps)), done.stderr
    return [fault for fault, verified in zip(faults, verdicts, strict=True) if verified]


def test_nine_seeds_reach_corners_edges_and_the_inside():
    done = run(app=",".join(["gf"] * 9), class_="test", harts=1, spoil_seed=1)
    places = re.findall(r"row (\d+), column (\d+)", done.stderr)
    kinds = {tuple(x if x in ("0", "63") else "inside" for x in place) for place in places}
    assert len(kinds) == 9


@pytest.mark.parametrize(("seed", "times"), [(1, 3), pytest.param(100, 45, marks=pytest.mark.full)])
def test_every_check_notices_damage_anywhere(seed, times):
    assert unnoticed([app for app in sorted(WORKLOADS) for _ in range(times)], seed) == []


@pytest.mark.parametrize("app", LARGER)
@pytest.mark.parametrize("times", [3, *all_full(45)])
def test_and_so_in_a_larger_output(app, times):
    assert unnoticed([app] * times, 7, args=LARGER[app]) == []


def test_a_check_that_samples_says_how_much_it_saw():
    got = reports(app="all", class_="test", harts=2, timing="native", args="n=64")
    shares = {each["app"]: each["check_share"] for each in got if "check_share" in each}
    assert set(shares) == SAMPLING
    assert shares["lu"] == 16 / 64
    assert shares["leukocyte"] == pytest.approx(1 / 61, rel=0.1)
    assert 1 / 13 < shares["heartwall"] < 0.25
    assert 0 < shares["pedestrian"] < 1


def test_the_share_in_text_and_in_csv():
    job = {"app": "lu,gf", "class_": "test", "harts": 1, "args": "n=32"}
    assert re.findall(r"check_share +(.*)\nverified", run(**job).stdout) == ["0.5"]
    rows = csv.DictReader(run(format="csv", **job).stdout.splitlines())
    assert "check,verified,check_share" in ",".join(rows.fieldnames)
    assert [row["check_share"] for row in rows] == ["0.5", ""]
