"""The pictures. The same records give the same bytes."""

import contextlib
import io
import itertools
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, PercentFormatter

from antler.plurals import counted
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
CAUSES = {
    "useful": "#0072b2",
    "serial": "#cc79a7",
    "imbalance": "#cccccc",
    "locks": "#d55e00",
    "compute": "#0072b2",
    "communication": "#e69f00",
    "idle": "#cccccc",
    "memory": "#e69f00",
    "runtime": "#009e73",
}
ENERGY_AXES = {
    "cycles": "time to solution, cycles",
    "energy_joules": "estimated energy, J",
    "power_watts": "estimated mean power, W",
}
WIDEST_LINEAR = 16  # a wider range gets a logarithmic axis
MAX_PANELS = 24
MAX_BARS = 40  # in a figure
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


def _panels(entries: Sequence[Record], axis: str = "HARTS") -> list[Series]:
    """Lines share a panel if they share an ideal, and the colours go round."""
    series = views.series(entries, axis)
    crowded = len(series) > len(COLOURS)
    groups: dict[object, Series] = {}
    for label, runs in series.items():
        base = views.compute_harts(runs[0]) if axis == "HARTS" else 0
        app = views.settings(runs[0])["APP"] if crowded else ""
        groups.setdefault((base, app, runs[0].get("cycles_are")), []).append((label, runs))
    size = len(COLOURS)
    found = [lines[i : i + size] for lines in groups.values() for i in range(0, len(lines), size)]
    return found[:MAX_PANELS]


def _mark(axes: Axes, axis: str, names: Mapping[float, str]) -> None:
    """Labels the x axis, at those of the places that have room."""
    places = sorted(names)
    ticks = places[:1]
    at = axes.xaxis.get_transform().transform
    for place in places:
        if at(place) - at(ticks[-1]) > (at(places[-1]) - at(places[0])) / 20:
            ticks.append(place)
    room = LABEL_WIDTH * axes.get_position().width / len(ticks)
    texts = [textwrap.fill(names[place], LABEL_WIDTH // 2) for place in ticks]
    slanted = max(map(len, texts)) > room + 2
    axes.set_xticks(ticks, texts, rotation=30 * slanted, ha="right" if slanted else "center")
    axes.set_xlabel("compute harts" if axis == "HARTS" else views.printable(axis))


def _legend(axes: Axes, lines: Sequence[Line2D], texts: Sequence[str], corner: str) -> None:
    beside = corner == "beside" or max(map(len, texts)) > LABEL_WIDTH * 2 / 3  # or it covers lines
    where = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if beside else {"loc": corner}
    axes.legend(lines, list(map(_wrapped, texts)), **where)


def _draw_against(axes: Axes, lines: Series, axis: str, field: str) -> list[Line2D]:
    """A field of the report, against a setting. Values that are no numbers stand evenly apart."""
    runs = [entry for _, each in lines for entry in each]
    names = views.ticks(runs, axis)
    places = [views.magnitude(entry, axis) or 0.0 for entry in runs]
    if any(views.magnitude(entry, axis) is None for entry in runs):
        places = list(map(list(dict.fromkeys(names)).index, names))
    elif min(places) and max(places) / min(places) > WIDEST_LINEAR:
        axes.set_xscale("log", base=2)
    if axis == "HARTS":
        names = [f"{place:g}" for place in places]
    drawn, rest = [], iter(places)
    for (_, each), colour, marker in zip(lines, COLOURS, MARKERS, strict=False):
        x, y = list(itertools.islice(rest, len(each))), [entry[field] for entry in each]
        drawn += axes.plot(x, y, color=colour, marker=marker, markersize=5, linewidth=1.5)
    if axes.dataLim.ymax > WIDEST_LINEAR * axes.dataLim.ymin > 0:
        axes.set_yscale("log")
    else:
        axes.set_ylim(0, axes.dataLim.ymax * 1.08)
    axes.yaxis.set_major_formatter(EngFormatter())
    _mark(axes, axis, dict(zip(places, names, strict=True)))
    axes.grid()
    return drawn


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
    texts = [f"{gain:.1f}\N{MULTIPLICATION SIGN}  {label}" for gain, label, _ in legend]
    _legend(axes, [line for *_, line in legend], texts, "upper left")

    if ideal > WIDEST_LINEAR:
        axes.set_xscale("log", base=2)
        axes.set_yscale("log", base=2)
        axes.yaxis.set_major_formatter("{x:g}")
    else:
        axes.set_ylim(bottom=0)
    _mark(axes, "HARTS", {count: str(count) for count in counts})
    axes.set_ylabel(f"speed-up over {counted(base, 'hart')}")
    axes.grid()


def _stacked(
    entries: Sequence[Record], axis: str, draw: Callable[[Axes, Series], None]
) -> Figure | None:
    if not (panels := _panels(entries, axis)):
        return None
    figure = Figure(figsize=(6.4, 4.4 * len(panels)))
    grid = figure.subplots(len(panels), squeeze=False, gridspec_kw={"hspace": 0.35})
    native = any(entry.get("timing") == "native" for entry in entries)
    title = views.common(entries) + " (native cycles are the host's clock)" * native
    for axes, lines in zip(grid.flat, panels, strict=True):
        draw(axes, lines)
        axes.set_title(textwrap.fill(title, LABEL_WIDTH, max_lines=3))
    return figure


def speedup(entries: Sequence[Record]) -> Figure | None:
    return _stacked(entries, "HARTS", _draw_speedup)


def cycles(entries: Sequence[Record], axis: str) -> Figure | None:
    def draw(axes: Axes, lines: Series) -> None:
        drawn = _draw_against(axes, lines, axis, "cycles")
        _legend(axes, drawn, [label for label, _ in lines], "beside" if lines[3:] else "best")
        axes.set_ylabel("cycles")

    return _stacked(entries, axis, draw)


def overview(entries: Sequence[Record]) -> Figure | None:
    """The speed-up; or with HARTS fixed, cycles against the first setting that varies."""
    axis = views.main_axis(entries)
    return speedup(entries) if axis == "HARTS" else cycles(entries, axis)


def _draw_energy(lines: Series, axis: str) -> Figure:
    figure = Figure(figsize=(11, 3.4))
    grid = figure.subplots(1, len(ENERGY_AXES), gridspec_kw={"wspace": 0.3})
    for axes, (field, title) in zip(grid, ENERGY_AXES.items(), strict=True):
        drawn = _draw_against(axes, lines, axis, field)
        axes.set_title(title)
    labels = [_wrapped(label) for label, _ in lines]
    grid[0].legend(drawn, labels, loc="lower left", bbox_to_anchor=(0, 1.1), ncols=2)
    return figure


def energy(entries: Sequence[Record]) -> Iterator[Figure]:
    """Time, energy and power, after Figures 3 and 4 of the CAP Bench paper."""
    priced = [entry for entry in entries if entry.get("energy_joules")]
    axis = views.main_axis(priced)
    return (_draw_energy(lines, axis) for lines in _panels(priced, axis))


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
        colour = CAUSES.get(name) or next(spare)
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
            apps.setdefault(views.settings(entry)["APP"], []).append((label, entry))
    for app, bars in apps.items():
        for start in range(0, len(bars), MAX_BARS):
            yield app, _draw_breakdown(bars[start : start + MAX_BARS])
