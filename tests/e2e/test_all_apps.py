"""What holds for every workload."""

import json
import re

import pytest

from support import ROOT, WORKLOADS, all_full, refusal, report, reports, run


def test_one_boot_runs_them_all():
    got = reports(app="all", class_="test", harts=20)
    assert {each["app"] for each in got} == WORKLOADS
    assert all(each["verified"] and each["check"] for each in got)


def test_every_check_sees_a_damaged_output():
    done = run(app="all", class_="test", harts=3, spoil=1, format="json")
    verdicts = {got["app"]: got["verified"] for got in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, verdicts) == (1, dict.fromkeys(WORKLOADS, False))


@pytest.mark.parametrize(
    "machine",
    [
        {"harts": 2, "io_harts": 1, "scratch": "16K"},
        *all_full(
            *({"harts": harts, "scratch": "32K"} for harts in range(1, 6)),
            *({"harts": harts, "board": "vexriscv-model"} for harts in range(1, 6)),
            {"harts": 5, "io_harts": 2, "clusters": 3},
            {"harts": 64, "scratch": "64K"},
        ),
    ],
    ids=str,
)
def test_no_default_is_refused(machine):
    apps = ",".join(["all", *(app.name for app in ROOT.glob("apps/micro/*/"))])
    got = reports(app=apps, class_="test", timing="ideal", **machine)
    assert {each["app"] for each in got} > WORKLOADS


def test_no_parameter_has_a_range_that_depends_on_the_board():
    """A board of 4 harts would refuse a default of 16."""
    sources = ROOT.glob("apps/**/*.[ch]")
    bound = re.compile(r"\.(min|max|least|most) =[^,}]*ANT_MAX_HARTS")
    assert [source for source in sources if bound.search(source.read_text())] == []


@pytest.mark.parametrize(
    ("app", "args", "name", "usual"),
    [
        ("nbody", "bodies=300", "nblock", 256),
        ("hotspot", "rows=40 cols=40 steps=20", "ghost", 20),
    ],
)
def test_a_default_shrinks_to_fit_scratch_and_a_given_value_does_not(app, args, name, usual):
    job = {"app": app, "class_": "default", "harts": 1, "scratch": "16K", "timing": "ideal"}
    assert 1 < report(args=args, **job)["params"][name] < usual
    assert "SCRATCH" in refusal(args=f"{args} {name}={usual}", **job)


def test_a_buffer_that_goes_to_dram_is_reported():
    job = {"app": "leukocyte", "class_": "test", "harts": 1}
    assert "bytes is in DRAM" in run(scratch="16K", **job).stderr
    assert "DRAM" not in run(**job).stderr
