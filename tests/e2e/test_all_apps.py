"""What holds for every workload."""

import json

from support import ROOT, reports, run

WORKLOADS = {
    app.name for app in ROOT.glob("apps/*/*/") if app.parent.name not in ("micro", "include")
}


def test_one_boot_runs_them_all():
    got = reports(app="all", class_="test", harts=20)
    assert {each["app"] for each in got} == WORKLOADS
    assert all(each["verified"] and each["check"] for each in got)


def test_every_check_sees_a_damaged_output():
    done = run(app="all", class_="test", harts=3, spoil=1, format="json")
    verdicts = {got["app"]: got["verified"] for got in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, verdicts) == (1, dict.fromkeys(WORKLOADS, False))
