"""`overhead` must notice a runtime that skips what it times."""

import json
import re

import pytest

from support import ROOT, all_full, report, run

FAULTY = (ROOT / "tests/programs/faulty_runtime.h").read_text()
FAULTS = re.findall(r"\b[A-Z][A-Z_]+\b(?=,| }| =)", FAULTY.partition("static")[0])


@pytest.fixture(scope="module")
def faulty_app(tmp_path_factory):
    """The app's own sources as one file, with a parameter that chooses the fault."""
    folder = tmp_path_factory.mktemp("faulty")
    sources = sorted(ROOT.glob("apps/micro/overhead/*.c"))
    text = FAULTY + "".join(source.read_text() for source in sources)
    text = text.replace("    {0},", '{"fault", "", "0", .integer = &fault, .most = 99}, {0},')
    (folder / "app.c").write_text(text.replace('include "', f'include "{ROOT}/'))
    return folder


@pytest.mark.parametrize("fault", [*FAULTS[:3], *all_full(*FAULTS[3:])])
def test_a_broken_call_is_noticed(faulty_app, fault):
    options = {"app_dir": faulty_app, "class_": "test", "harts": 3, "format": "json"}
    done = run(app="overhead", args=f"fault={FAULTS.index(fault)}", **options)
    assert json.loads(done.stdout)["verified"] is (fault == "NONE"), done.stderr


def test_the_ordinary_paths_cost_more_than_the_best_cases():
    got = report(app="overhead", harts=1, timing="ideal", args="fib=20")["result"]
    assert got["alloc_free"] <= got["alloc_free_list"] < 500
    assert 5 * got["rtm_task"] < got["fork_one"] < 100
    assert 20 < got["spawn_lace"] <= 33


def test_a_fork_of_one_task_wakes_no_other_hart():
    assert 20 < report(app="overhead", class_="test", harts=16)["result"]["fork_one"] <= 150
