"""report.html: one file, with no script, that fetches nothing."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from matplotlib.figure import Figure

from antler.sweep import likeness, plots, views
from antler.sweep.store import Record

HEAD = """\
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Antler sweep</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 62em; margin: 2em auto; padding: 0 1em }
img { display: block; max-width: 100%; margin: 1em 0 }
div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15em .8em; border-bottom: 1px solid #ddd; text-align: right; white-space: pre }
th:first-child, td:first-child { text-align: left }
</style>
<h1>Antler sweep</h1>"""


def _element(tag: str, text: str) -> str:
    """All text enters the page here."""
    return f"<{tag}>{escape(text)}</{tag}>"


def _table(rows: views.Table) -> list[str]:
    lines = [
        "<tr>" + "".join(_element("td" if place else "th", cell) for cell in row) + "</tr>"
        for place, row in enumerate(rows)
    ]
    return ["<div><table>", *lines, "</table></div>"] if rows[1:] else []


def _image(figure: Figure, text: str) -> str:
    data = base64.b64encode(plots.encode(figure, "svg")).decode()
    return f'<img alt="{escape(views.printable(text))}" src="data:image/svg+xml;base64,{data}">'


def _section(title: str, note: str, parts: Iterable[str]) -> list[str]:
    parts = list(parts)
    return [_element("h2", title), _element("p", note), *parts] if parts else []


def _times(entries: Sequence[Record]) -> views.Table:
    labelled = zip(views.labels(entries), entries, strict=True)
    timed = [(label, entry) for label, entry in labelled if "time" in entry and views.cycles(entry)]
    names = list(dict.fromkeys(name for _, entry in timed for name in entry["time"]))
    rows = [["run", *map(views.printable, names), "total"]]
    for label, entry in timed:
        rows.append([label, *map(views.number, [*map(entry["time"].get, names), entry["cycles"]])])
    return rows


def _energies(entries: Sequence[Record]) -> views.Table:
    rows = [["run", "joules", "watts"]]
    for label, entry in zip(views.labels(entries), entries, strict=True):
        if "energy_joules" in entry and views.cycles(entry):
            rows.append([label, f"{entry['energy_joules']:.4g}", f"{entry['power_watts']:.2f}"])
    return rows


def render(entries: Sequence[Record]) -> str:
    failures = [
        _element("p", f"{label}: {views.error(entry)}")
        for label, entry in zip(views.labels(entries), entries, strict=True)
        if views.has_failed(entry)
    ]
    speedup = plots.speedup(entries)
    native = any(entry.get("timing") == "native" for entry in entries)
    verified = len(entries) - len(failures)
    lines = [
        HEAD,
        _element("p", f"{verified} of {len(entries)} runs verified. {views.common(entries)}"),
        *[_element("p", "With TIMING=native, cycles are the host's clock.")] * native,
        *_section("Failed runs", "The plots leave these out.", failures),
        *_section(
            "Speed-up",
            "Each line joins runs that differ only in HARTS, and starts from its fewest harts.",
            [_image(speedup, "speed-up against the ideal")] if speedup else [],
        ),
        *_section(
            "Time breakdown",
            "Shares of all harts' cycles. Communication is waiting for DMA, a mailbox, DRAM or the "
            "network; idle is other sleep.",
            (
                _image(figure, f"time breakdown of {app}")
                for app, figure in plots.breakdowns(entries)
            ),
        ),
        *_section(
            "Master, slave and communication time",
            "In cycles, after Table III of the CAP Bench paper.",
            _table(_times(entries)),
        ),
        *_section(
            "Energy",
            "Estimates, from the events that the model counts and the chip file's prices.",
            [
                *(_image(figure, "time, energy and power") for figure in plots.energy(entries)),
                *_table(_energies(entries)),
            ],
        ),
        *_section(
            "Likeness",
            "Apps that lie close have like instruction mixes, working sets and sharing. Each axis "
            "has its share of the variance, and its two heaviest features.",
            (_image(figure, text) for text, figure in likeness.figures(entries)),
        ),
        *_section(
            "Runs",
            "Cycles run from input in DRAM to output in DRAM.",
            _table(views.summary(entries)),
        ),
        *_section(
            "All fields",
            "The same as results.csv.",
            _table([list(map(views.number, row)) for row in views.everything(entries)]),
        ),
    ]
    return "\n".join([*lines, "</html>\n"])
