"""The model, against the cycles that the RTL took. docs/rtl-validation.md explains each miss."""

import functools
import warnings

import pytest

from rtl import errors, measure
from rtl.cases import CASES, ROCKET_COSTS, validation_set

STORED = measure.load()
AGAIN = "measure again, as docs/rtl-validation.md says"
BOUND = 0.1
# Other code falls on other cache lines, and races differently.
SLACK_FOR_ANOTHER_IMAGE = 0.06
MEAN_BOUNDS = {"rocket": 0.055, "vexriscv": 0.04}
# By board, program and harts.
MISSES = {
    **{("rocket", "gf", harts): 0.17 for harts in (1, 4)},
    ("rocket", "barriers", 4): 0.17,
    **{("rocket", name, 4): 0.14 for name in ("lu", "bfs")},
    ("rocket", "tsp", 4): 0.27,
    ("vexriscv", "fn", 4): 0.13,
    **{("rocket", name, 4): 0.6 for name in ("lock", "omp-tasks")},
}
# Rows of rocket_costs.c. The model sees no operand, and replays no instruction.
NOT_MODELLED = (
    *("multiply-8", "multiply-32", "multiply-64", "multiply-words", "multiply-twice"),
    *("divide-1-bit", "divide-32", "store-load-same", "store-nop-load-same"),
    *("float-compare", "few-indirect", "many-indirect"),
)


@functools.cache
def modelled(board):
    """Each case's cycles now, and how far the bounds must give."""
    with measure.Machine(modelled=True) as model:
        runs = {case: model.run(case) for case in CASES if case.board == board}
    is_stale = any(run.image != STORED[case].model.image for case, run in runs.items())
    if is_stale:
        warnings.warn(f"the images for {board} have changed: {AGAIN}", stacklevel=1)
    return {case: run.cycles for case, run in runs.items()}, is_stale * SLACK_FOR_ANOTHER_IMAGE


def compared(cases, model):
    return errors.figures({c: STORED[c].rtl.cycles for c in cases}, {c: model[c] for c in cases})


def test_every_case_is_stored_for_this_rtl():
    stored = {case: entry.hardware for case, entry in STORED.items()}
    assert stored == {case: measure.hardware_digest(case.board) for case in CASES}, AGAIN


@pytest.mark.parametrize("board", MEAN_BOUNDS)
def test_the_model_predicts_the_rtl(board):
    model, slack = modelled(board)
    found = compared(validation_set(board), model)
    bounds = {each: MISSES.get((board, each.name, each.case.harts), BOUND) for each in found}
    assert [each for each in found if abs(each.error) > bounds[each] + slack] == []
    assert errors.mean_error(found) <= MEAN_BOUNDS[board] + slack / 4


def test_rockets_microbenchmarks():
    model, _ = modelled("rocket")
    found = compared([case for case in CASES if case.program == ROCKET_COSTS], model)
    rows = [
        each for each in found if not each.name.startswith(NOT_MODELLED) and each.name != "atomic"
    ]
    assert [each for each in rows if abs(each.error) > 0.2] == []
    assert errors.mean_error(rows) <= 0.04


@pytest.fixture(scope="module")
def rtl():
    with measure.Machine(modelled=False) as machine:
        yield machine


@pytest.mark.full
@pytest.mark.parametrize(
    "case", CASES, ids=lambda case: f"{case.board}-{case.program}-{case.harts}-{case.latency}"
)
def test_the_rtl_still_takes_the_stored_cycles(rtl, case):
    now, stored = rtl.run(case), STORED[case].rtl
    assert (now.image, now.cycles) == (stored.image, stored.cycles), AGAIN
