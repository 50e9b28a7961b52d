"""The cycles that a program loses, by cause and by line; see qemu/model/analysis/scaling.c."""

from collections import Counter
from typing import Any

from antler.analysis.records import Window
from antler.analysis.symbols import Symbols
from antler.analysis.tables import percent, table

CAUSES = ("serial", "imbalance", "locks", "memory", "runtime")
MAX_SOURCES = 5
MAX_ADDRESSES = 200  # of a cause; naming one takes a while


def _sources(
    cause: str, weights: Counter[int], cycles: int, symbols: Symbols
) -> list[dict[str, Any]]:
    nowhere = "(harts without work)" if cause == "imbalance" else "(the runtime)"
    by_line: Counter[tuple[str, str]] = Counter()
    for at, weight in weights.most_common(MAX_ADDRESSES):
        by_line[(symbols.line(at), symbols.at(at).name) if at else (nowhere, "")] += weight
    return [
        {"source": source, "function": function, "cycles": share}
        for (source, function), weight in by_line.most_common(MAX_SOURCES)
        if (share := cycles * weight // weights.total())
    ]


def summary(window: Window, symbols: Symbols, harts: int) -> dict[str, Any]:
    whole, counted = window.cycles * harts, window.rows["lost"][0]
    # Harts may run a little past the end of a span, and so lose more than it holds.
    lost = [cycles * whole // max(whole, sum(counted), 1) for cycles in counted]
    weights: list[Counter[int]] = [Counter() for _ in CAUSES]
    for cause, address, weight in window.rows["weight"]:
        weights[cause][address] += weight
    return {
        "scaling": {"useful": whole - sum(lost)} | dict(zip(CAUSES, lost, strict=True)),
        "scaling_sources": {
            cause: _sources(cause, weights[i], lost[i], symbols) for i, cause in enumerate(CAUSES)
        },
    }


def as_text(report: dict[str, Any]) -> str:
    """The lines that lose at least a thousandth of all harts' cycles."""
    whole = sum(report["scaling"].values())
    found = [(e, cause) for cause, entries in report["scaling_sources"].items() for e in entries]
    rows = [
        [percent(e["cycles"] / whole), cause, e["source"], e["function"]]
        for e, cause in sorted(found, key=lambda pair: -pair[0]["cycles"])
        if e["cycles"] * 1000 >= whole
    ]
    return "".join(table(["lost", "to", "at", "in"], rows, 1))
