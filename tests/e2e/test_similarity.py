"""The sweep's pictures of energy, and of which apps are alike."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from antler.sweep import plots, similarity


def record(app, harts, floats, misses):
    character = {
        "mix": {"integer": 1 - floats, "float": floats, "vector": 0},
        "footprint_bytes": 1 << 20,
        "miss_ratio": {"1K": misses, "1M": misses / 2},
        "sharing": {"lines": 0.5},
    }
    figures = {"cycles": 10**6 // harts, "instructions": 10**6, "dma_bytes": 1000}
    figures |= {"energy_joules": 0.01 / harts, "power_watts": 4, "character": character}
    sweep = {"settings": {"APP": app, "HARTS": harts}, "status": 0}
    return {"app": app, "harts": harts, **figures, "sweep": sweep}


APPS = {"a": (0.1, 0.1), "x": (0.8, 0.5), "b": (0.12, 0.1), "y": (0.7, 0.6)}
RECORDS = [record(app, 64, *shares) for app, shares in APPS.items()]
RECORDS += [record(app, 1, 0.5, 0.5) for app in APPS]


def test_the_components_are_scikit_learns():
    table = np.random.default_rng(1).random((7, 5)) * [1, 10, 100, 1, 1]
    scores, _, shares = similarity.components(table)
    theirs = PCA()
    assert abs(scores) == pytest.approx(
        abs(theirs.fit_transform(StandardScaler().fit_transform(table)))
    )
    assert shares == pytest.approx(theirs.explained_variance_ratio_)


def test_like_apps_are_neighbours_by_their_runs_on_most_harts():
    with plots.style():
        (_, scatter), (_, tree) = similarity.figures(RECORDS)
    assert [sorted(t.get_text() for t in axes.texts) for axes in scatter.axes] == 4 * [sorted(APPS)]
    assert "".join(label.get_text() for label in tree.axes[0].get_yticklabels()) == "abxy"
    assert not list(similarity.figures(RECORDS[:2]))


def test_energy_is_drawn_against_harts():
    with plots.style():
        (figure,) = plots.energy(RECORDS)
    drawn = [axes.lines[0].get_xydata().tolist() for axes in figure.axes]
    assert drawn == [[[1, 10**6], [64, 15625]], [[1, 0.01], [64, 0.01 / 64]], [[1, 4], [64, 4]]]
