"""One report for a run of a program, which gives one each time that it ends a marked region."""

import collections
from collections.abc import Sequence
from typing import Any

Report = dict[str, Any]

SUMMED = (
    *("cycles", "instructions", "hart_cycles", "time", "memory", "dma_bytes", "energy_joules"),
    *("lock_waits", "scaling", "serial_cycles"),
)
GREATEST = ("scratch_peak", "harts_used")
BY_REGION = ("spans", "cycles", "instructions", "energy_joules")
TOP_SOURCES = 5


def _sum(values: list[Any]) -> Any:
    if not isinstance(values[0], dict):
        return sum(values)
    names = dict.fromkeys(name for value in values for name in value)
    return {name: _sum([value[name] for value in values if name in value]) for name in names}


def _top_sources(reports: Sequence[Report]) -> Report:
    causes: dict[str, collections.Counter[tuple[str, str]]] = {}
    for report in reports:
        for cause, rows in report.get("scaling_sources", {}).items():
            counts = causes.setdefault(cause, collections.Counter())
            for row in rows:
                counts[row["source"], row["function"]] += row["cycles"]
    return {
        cause: [
            {"source": source, "function": function, "cycles": cycles}
            for (source, function), cycles in counts.most_common(TOP_SOURCES)
        ]
        for cause, counts in causes.items()
    }


def _total(reports: Sequence[Report]) -> Report:
    # An analysis lists the top few of one span, and such lists cannot be added.
    total = {k: v for k, v in reports[0].items() if k not in ("profile", "stats", "character")}
    for name in SUMMED:
        if values := [report[name] for report in reports if name in report]:
            total[name] = _sum(values)
    total["spans"] = sum(report.get("spans", 1) for report in reports)
    for name in total.keys() & GREATEST:
        total[name] = max(report.get(name, 0) for report in reports)
    if "power_watts" in total and total["cycles"]:
        weighted = sum(report.get("power_watts", 0) * report["cycles"] for report in reports)
        total["power_watts"] = round(weighted / total["cycles"], 3)
    if "scaling_sources" in total:
        total["scaling_sources"] = _top_sources(reports)
    return total


def of_run(reports: Sequence[Report]) -> Report | None:
    """The sum of the outermost regions, with the sum for each name in `regions`."""
    if len(reports) < 2:
        return reports[0] if reports else None
    named: dict[str, list[Report]] = {}
    for report in reports:
        named.setdefault(report["app"], []).append(report)
    outermost = [report for report in reports if not report.get("depth")] or list(reports)
    total = _total(outermost)
    name = "+".join(dict.fromkeys(report["app"] for report in outermost))
    total |= {field: name for field in ("app", "region") if field in total}
    if any(report.get("partial") for report in reports):
        total["partial"] = True
    sums = {name: _total(each) for name, each in named.items()}
    by_name = {n: {f: each[f] for f in BY_REGION if f in each} for n, each in sums.items()}
    return total | ({"regions": by_name} if len(named) > 1 else {})
