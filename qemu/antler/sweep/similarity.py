"""Which apps are alike, after Rodinia: principal components, and a dendrogram."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from antler.plurals import counted
from antler.sweep import plots, views
from antler.sweep.store import Record

MIN_POINTS, MAX_POINTS = 3, 60
KEPT_VARIANCE = 0.9  # by the components that the dendrogram uses
MIN_SPREAD = 0.01  # or a share that is next to nothing in every app would count like any other
GROUPS = ("instruction mix", "working set", "sharing")

Matrix = NDArray[np.float64]
Features = dict[tuple[str, str], float]  # by group and name


def _features(entry: Record) -> Features:
    found = entry["character"]
    working_set = {f"misses at {size}": share for size, share in found["miss_ratio"].items()}
    working_set["footprint"] = math.log2(1 + found["footprint_bytes"])
    dma = {"DMA": math.log2(1 + entry["dma_bytes"] / max(entry["instructions"], 1))}
    groups = zip(GROUPS, (found["mix"], working_set, found["sharing"] | dma), strict=True)
    return {(group, name): value for group, values in groups for name, value in values.items()}


def points(entries: Sequence[Record]) -> dict[str, Features]:
    """Of runs that differ only in HARTS, the one with the most stands for all."""
    runs = [entry for entry in entries if "character" in entry and views.cycles(entry)]
    names = set(views.varying([views.settings(entry) for entry in runs])) - {"HARTS"}
    runs.sort(key=views.compute_harts)
    return {views.describe(views.settings(entry), names): _features(entry) for entry in runs}


def components(table: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """For rows of features: the rows' scores, the features' weights, and shares of the variance."""
    standard = (table - table.mean(axis=0)) / np.maximum(table.std(axis=0), MIN_SPREAD)
    _, spreads, weights = np.linalg.svd(standard, full_matrices=False)
    for row in weights:  # a sign is arbitrary, and the picture must not be
        row *= np.sign(row[np.abs(row).argmax()])
    return standard @ weights.T, weights, spreads**2 / (np.sum(spreads**2) or 1)


def _label_points(axes: Axes, labels: Sequence[str], places: Matrix) -> None:
    """A label that would cover another moves down, with a line to its point."""
    height, letter = 11, 5.5  # in points
    to_points = 72 / axes.figure.dpi
    axes.get_xlim()  # settles the scale
    taken: list[tuple[float, float, float]] = []
    for label, place in sorted(zip(labels, places, strict=True), key=lambda pair: -pair[1][1]):
        x, y = axes.transData.transform(place) * to_points
        right, drop = x + 8 + letter * len(label), 0
        while any(x < r and left < right and abs(y - drop - at) < height for left, r, at in taken):
            drop += 2
        taken.append((x, right, y - drop))
        line = {"arrowstyle": "-", "color": ".7", "shrinkA": 0, "relpos": (0, 0.5)}
        axes.annotate(
            label,
            tuple(place),
            (6, -drop),
            textcoords="offset points",
            va="center",
            fontsize="small",
            arrowprops=line if drop > height / 2 else None,
        )


def _draw_components(axes: Axes, labels: Sequence[str], names: list[str], table: Matrix) -> None:
    scores, weights, shares = components(table)
    axes.scatter(scores[:, 0], scores[:, 1], 20, color=plots.COLOURS[0])
    axes.margins(0.18)
    for i, axis in enumerate((axes.xaxis, axes.yaxis)):
        heaviest = np.argsort(-np.abs(weights[i]).round(6), kind="stable")[:2]
        words = ", ".join(f"{'+' if weights[i][j] > 0 else '-'}{names[j]}" for j in heaviest)
        axis.set_label_text(
            f"PC{i + 1}, {shares[i]:.0%}: {views.printable(words)}", fontsize="small"
        )
    _label_points(axes, labels, scores[:, :2])


def _draw_dendrogram(labels: list[str], table: Matrix) -> Figure:
    from scipy.cluster import hierarchy  # type: ignore[import-untyped]

    scores, _, shares = components(table)
    kept = min(int(np.searchsorted(shares.cumsum(), KEPT_VARIANCE)) + 1, len(shares))
    figure = Figure(figsize=(6, 0.6 + 0.25 * len(labels)))
    axes = figure.subplots()
    tree = hierarchy.linkage(scores[:, :kept], "average")
    hierarchy.dendrogram(
        tree,
        labels=labels,
        orientation="right",
        leaf_font_size=10,
        link_color_func=lambda _: plots.COLOURS[0],
        ax=axes,
    )
    axes.set_xlabel(f"mean distance in the first {counted(kept, 'principal component')}")
    return figure


def figures(entries: Sequence[Record]) -> Iterator[tuple[str, Figure]]:
    found = dict(list(points(entries).items())[:MAX_POINTS])
    if len(found) < MIN_POINTS:
        return
    labels, rows = list(found), list(found.values())
    keys = [key for key in rows[0] if all(key in row for row in rows)]
    table = np.array([[row[key] for key in keys] for row in rows])

    room = math.sqrt(max(len(labels) / 10, 1))  # for the labels
    figure = Figure(figsize=(10 * room, 9 * room))
    grid = figure.subplots(2, 2, gridspec_kw={"hspace": 0.3, "wspace": 0.25})
    for axes, title in zip(grid.flat, ("all features", *GROUPS), strict=True):
        columns = [i for i, (group, _) in enumerate(keys) if title in (group, "all features")]
        _draw_components(axes, labels, [keys[i][1] for i in columns], table[:, columns])
        axes.set_title(title)
    yield "the apps by their principal components", figure
    yield "a dendrogram of the apps", _draw_dendrogram(labels, table)
