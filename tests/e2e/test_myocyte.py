"""Beeler and Reuter's cell against SciPy's solve_ivp."""

import itertools
from math import exp, log

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from support import on_every_chip, refusal, report


def slopes(_, state, factors, stimulus):
    v, calcium, m, h, j, d, f, x1 = state
    rates = [
        ((v + 47) / (1 - exp(-0.1 * (v + 47))), 40 * exp(-0.056 * (v + 72))),
        (0.126 * exp(-0.25 * (v + 77)), 1.7 / (1 + exp(-0.082 * (v + 22.5)))),
        (
            0.055 * exp(-0.25 * (v + 78)) / (1 + exp(-0.2 * (v + 78))),
            0.3 / (1 + exp(-0.1 * (v + 32))),
        ),
        (
            0.095 * exp(-0.01 * (v - 5)) / (1 + exp(-0.072 * (v - 5))),
            0.07 * exp(-0.017 * (v + 44)) / (1 + exp(0.05 * (v + 44))),
        ),
        (
            0.012 * exp(-0.008 * (v + 28)) / (1 + exp(0.15 * (v + 28))),
            0.0065 * exp(-0.02 * (v + 30)) / (1 + exp(-0.2 * (v + 30))),
        ),
        (
            0.0005 * exp(0.083 * (v + 50)) / (1 + exp(0.057 * (v + 50))),
            0.0013 * exp(-0.06 * (v + 20)) / (1 + exp(-0.04 * (v + 20))),
        ),
    ]
    rectified = 4 * (exp(0.04 * (v + 85)) - 1) / (exp(0.08 * (v + 53)) + exp(0.04 * (v + 53)))
    currents = factors * [
        (4 * m**3 * h * j + 0.003) * (v - 50),
        0.09 * d * f * (v + 82.3 + 13.0287 * log(calcium)),
        0.35 * (rectified + 0.2 * (v + 23) / (1 - exp(-0.04 * (v + 23)))),
        0.8 * x1 * (exp(0.04 * (v + 77)) - 1) / exp(0.04 * (v + 35)),
    ]
    gates = [a * (1 - y) - b * y for (a, b), y in zip(rates, state[2:], strict=True)]
    return [stimulus - currents.sum(), -1e-7 * currents[1] + 0.07 * (1e-7 - calcium), *gates]


def voltages(factors, ms):
    state = [-84.622, 2e-7, 0.01, 0.99, 0.98, 0.003, 0.99, 0.0004]
    trace = [state[0]]
    changes = [t for t in range(ms) if t == 0 or t % 1000 in (1, 3)]
    for start, end in itertools.pairwise([*changes, ms]):
        given = (factors, 25 * (start % 1000 == 1))
        times = range(start + 1, end + 1)
        solved = solve_ivp(
            slopes, (start, end), state, "LSODA", times, args=given, rtol=1e-9, atol=1e-14
        )
        state = solved.y[:, -1]
        trace += list(solved.y[0])
    return trace


def traces(folder, cells, ms, **machine):
    np.savetxt(folder / "cells.csv", cells, delimiter=",", header="na,s,k1,x1", comments="")
    files = {"input": folder / "cells.csv", "output": folder / "out.npy"}
    report(app="myocyte", args=f"ms={ms}", **files, **machine)
    got = np.load(files["output"])
    error = np.abs(got - [voltages(cell, ms) for cell in cells]).max()
    print(error)
    assert error < 1e-3
    return got


def test_action_potentials(tmp_path):
    cells = np.array([[1, 1, 1, 1], [1.2, 0.8, 1.1, 0.9]])
    standard, _ = traces(tmp_path, cells, 400, harts=3, clusters=2, isolate=1)
    assert 25 < standard.max() < 35
    assert 270 < (standard > -70).sum() < 300


@pytest.mark.full
def test_extreme_cells_over_two_beats(tmp_path):
    traces(tmp_path, np.array(list(itertools.product([0.25, 4], repeat=4))), 1020, harts=4)


@pytest.mark.parametrize(
    ("content", "cause"), [("1 1 1\n", "it needs 4"), ("1 1 1 1\n1 9 1 1\n", "cell 2 has a factor")]
)
def test_refusals(tmp_path, content, cause):
    (tmp_path / "cells.txt").write_text(content)
    assert cause in refusal(app="myocyte", harts=1, input=tmp_path / "cells.txt")


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("myocyte")
    print(cycles)
    assert cycles[1] / cycles[64] >= 48
