"""The pictures. The same records give the same bytes."""

import contextlib
import io
import itertools
import textwrap
import warnings
from collections.abc import Iterator, Sequence

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from antler.sweep import views
from antler.sweep.store import Record

STYLE = {
    "text.parse_math": False,  # a $ in a file's name is a $
    "svg.fonttype": "none",
    "svg.hashsalt": "antler",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "grid.color": "0.9",
    "legend.edgecolor": "white",
}
# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c6d31")
MARKERS = "os^Dv<>P"
ACTIVITIES = {"compute": "#0072b2", "communication": "#e69f00", "runtime": "#009e73", "idle": ".8"}
ENERGY_AXES = {
    "cycles": "time to solution, cycles",
    "energy_joules": "estimated energy, J",
    "power_watts": "estimated mean power, W",
}
WIDEST_LINEAR = 16  # a wider range of harts gets logarithmic axes
MOST_PANELS = 24
MOST_BARS = 40  # in a figure
LABEL_WIDTH = 60  # characters

Series = list[tuple[str, list[Record]]]


@contextlib.contextmanager
def style() -> Iterator[None]:
    """Figures are made and encoded under this, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def encode(figure: Figure, kind: str) -> bytes:
    data = io.BytesIO()
    unsigned = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
    figure.savefig(data, format=kind, dpi=130, metadata=unsigned, bbox_inches="tight")
    return data.getvalue()


def _wrapped(label: str) -> str:
    return textwrap.fill(label, LABEL_WIDTH)


def _panels(entries: Sequence[Record]) -> list[Series]:
    """Lines share a panel if they share an ideal, and the colours go round."""
    series = views.series(entries)
    crowded = len(series) > len(COLOURS)
    groups: dict[tuple[int, str], Series] = {}
    for label, runs in series.items():
        key = views.compute_harts(runs[0]), runs[0]["app"] if crowded else ""
        groups.setdefault(key, []).append((label, runs))
    size = len(COLOURS)
    return [lines[i : i + size] for lines in groups.values() for i in range(0, len(lines), size)]


def _mark_harts(axes: Axes, counts: list[int]) -> None:
    ticks = counts[:1]
    place = axes.xaxis.get_transform().transform
    for count in counts:
        if place(count) - place(ticks[-1]) > (place(counts[-1]) - place(counts[0])) / 20:
            ticks.append(count)
    axes.set_xticks(ticks, map(str, ticks))
    axes.set_xlabel("compute harts")


def _draw_speedup(axes: Axes, lines: Series) -> None:
    counts = sorted({views.compute_harts(entry) for _, runs in lines for entry in runs})
    base, ideal = counts[0], counts[-1] / counts[0]
    drawn = axes.plot([base, counts[-1]], [1, ideal], "--", color=".5", linewidth=1)
    legend = [(ideal, "ideal", drawn[0])]
    for (label, runs), colour, marker in zip(lines, COLOURS, MARKERS, strict=False):
        gains = [runs[0]["cycles"] / entry["cycles"] for entry in runs]
        harts = list(map(views.compute_harts, runs))
        drawn = axes.plot(harts, gains, color=colour, marker=marker, markersize=5, linewidth=1.5)
        legend.append((gains[-1], label, drawn[0]))
    legend.sort(key=lambda item: -item[0])
    texts = [_wrapped(f"{gain:.1f}\N{MULTIPLICATION SIGN}  {label}") for gain, label, _ in legend]
    # Long labels would cover the lines.
    beside = {"bbox_to_anchor": (1, 1)} if max(map(len, texts)) > LABEL_WIDTH / 2 else {}
    axes.legend([line for *_, line in legend], texts, loc="upper left", **beside)

    if ideal > WIDEST_LINEAR:
        axes.set_xscale("log", base=2)
        axes.set_yscale("log", base=2)
        axes.yaxis.set_major_formatter("{x:g}")
    else:
        axes.set_ylim(bottom=0)
    _mark_harts(axes, counts)
    axes.set_ylabel(f"speed-up over {base} hart{'s' * (base > 1)}")
    axes.grid()


def speedup(entries: Sequence[Record]) -> Figure | None:
    panels = _panels(entries)[:MOST_PANELS]
    if not panels:
        return None
    figure = Figure(figsize=(7, 4.6 * len(panels)))
    grid = figure.subplots(len(panels), squeeze=False, gridspec_kw={"hspace": 0.25})
    native = any(entry.get("timing") == "native" for entry in entries)
    title = views.common(entries) + " (native cycles are the host's clock)" * native
    for axes, lines in zip(grid.flat, panels, strict=True):
        _draw_speedup(axes, lines)
        axes.set_title(_wrapped(title))
    return figure


def _draw_energy(lines: Series) -> Figure:
    figure = Figure(figsize=(11, 3.4))
    grid = figure.subplots(1, len(ENERGY_AXES), gridspec_kw={"wspace": 0.3})
    counts = sorted({views.compute_harts(entry) for _, runs in lines for entry in runs})
    for axes, (field, title) in zip(grid, ENERGY_AXES.items(), strict=True):
        for (label, runs), colour, marker in zip(lines, COLOURS, MARKERS, strict=False):
            harts, values = list(map(views.compute_harts, runs)), [entry[field] for entry in runs]
            axes.plot(
                harts, values, color=colour, marker=marker, markersize=4, label=_wrapped(label)
            )
        if counts[-1] / counts[0] > WIDEST_LINEAR:
            axes.set_xscale("log", base=2)
        if axes.dataLim.ymax / axes.dataLim.ymin > WIDEST_LINEAR:
            axes.set_yscale("log")
        else:
            axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(EngFormatter())
        _mark_harts(axes, counts)
        axes.set_title(title)
        axes.grid()
    grid[-1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def energy(entries: Sequence[Record]) -> Iterator[Figure]:
    """Time, energy and power against harts, after Figures 3 and 4 of the CAP Bench paper."""
    priced = [entry for entry in entries if entry.get("energy_joules")]
    return map(_draw_energy, _panels(priced)[:MOST_PANELS])


def _draw_breakdown(bars: Sequence[tuple[str, Record]]) -> Figure:
    labels = [_wrapped(label) for label, _ in bars]
    pitch = 0.1 + 0.17 * max(label.count("\n") + 1 for label in labels)
    figure = Figure(figsize=(5.5, pitch * len(bars)))
    axes = figure.add_axes((0, 0, 1, 1))
    places = range(len(bars))
    parts = [entry["hart_cycles"] for _, entry in bars]
    left = [0.0] * len(bars)
    spare = itertools.cycle(COLOURS[3:])
    for name in dict.fromkeys(name for part in parts for name in part):
        shares = [part.get(name, 0) / sum(part.values()) for part in parts]
        colour = ACTIVITIES.get(name) or next(spare)
        axes.barh(places, shares, 0.75, left, color=colour, label=views.printable(name))
        left = [start + share for start, share in zip(left, shares, strict=True)]
    axes.set_yticks(places, labels)
    axes.set(xlim=(0, 1), ylim=(len(bars) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    for place, (_, entry) in enumerate(bars):
        axes.text(1.02, place, views.outcome(entry), va="center")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0)
    return figure


def breakdowns(entries: Sequence[Record]) -> Iterator[tuple[str, Figure]]:
    """How the harts spent their time: figures, each with its app."""
    apps: dict[str, list[tuple[str, Record]]] = {}
    for label, entry in zip(views.labels(entries), entries, strict=True):
        if views.cycles(entry) and any(entry.get("hart_cycles", {}).values()):
            apps.setdefault(entry["app"], []).append((label, entry))
    for app, bars in apps.items():
        for start in range(0, len(bars), MOST_BARS):
            yield app, _draw_breakdown(bars[start : start + MOST_BARS])
