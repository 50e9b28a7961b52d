"""Back-propagation against NumPy, in double precision."""

import numpy as np
import pytest

from support import on_every_chip, random_floats, report


def trained(n, steps):
    """The two layers, and the error before each step and after the last."""
    top, *rows = random_floats(17 * (n + 2)).astype(float).reshape(-1, 17)
    rows = np.array(rows)
    x = np.r_[1, rows[1:, 0]]
    layers = [(2 * rows[:, 1:] - 1) / np.sqrt(n + 1), (2 * top - 1) / np.sqrt(17)]
    changes, errors = [0, 0], []
    while True:
        hidden = np.r_[1, 1 / (1 + np.exp(-x @ layers[0]))]
        output = 1 / (1 + np.exp(-hidden @ layers[1]))
        errors.append(abs(0.1 - output))
        if len(errors) > steps:
            return layers, errors
        delta = output * (1 - output) * (0.1 - output)
        slopes = [np.outer(x, (hidden * (1 - hidden) * layers[1] * delta)[1:]), delta * hidden]
        changes = [0.3 * slope + 0.3 * old for slope, old in zip(slopes, changes, strict=True)]
        layers = [layer + change for layer, change in zip(layers, changes, strict=True)]


@pytest.mark.parametrize(
    ("n", "steps", "machine"),
    [
        (1, 5, {"harts": 5, "clusters": 5}),
        (2047, 3, {"harts": 7, "clusters": 3, "isolate": 1}),
        (333, 3, {"harts": 2, "scratch": "32K"}),
        pytest.param(100, 4, {"harts": 40, "clusters": 1, "io_harts": 2}, marks=pytest.mark.full),
        pytest.param(16384, 2, {"harts": 8, "scratch": "256K"}, marks=pytest.mark.full),
        pytest.param(3000, 50, {"harts": 20, "timing": "native"}, marks=pytest.mark.full),
    ],
)
def test_sizes_and_machines(tmp_path, n, steps, machine):
    got = report(app="backprop", args=f"n={n} steps={steps}", output=tmp_path / "w.npz", **machine)
    layers, errors = trained(n, steps)
    wanted = {"error_before": errors[0], "error_after": errors[-1]}
    assert got["result"] == pytest.approx(wanted, abs=1e-6)
    assert errors[-1] < errors[0]
    for name, layer in zip(("hidden", "output"), layers, strict=True):
        np.testing.assert_allclose(np.load(tmp_path / "w.npz")[name], layer, rtol=0, atol=1e-6)


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("backprop", rel=1e-9)
    print("backprop", cycles)
    assert cycles[1] / cycles[64] >= 24
