"""A program's reports, from what the model has counted. docs/report.md describes the fields."""

import csv
import io
import json
import os
import shlex
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from antler import files, paths
from antler.analysis import MODULES, Analyses, scaling
from antler.analysis.records import ACTIVITIES, MEMORY_COUNTS, Totals
from antler.config.chip import Chip
from antler.config.options import Options
from antler.job.closing import Summary

Report = dict[str, Any]

SCHEMA = 1
SUFFIXES = {".json": "json", ".jsonl": "json", ".csv": "csv", ".txt": "text"}
GROUPS = {
    "hart_cycles": ACTIVITIES,
    "time": ("master", "slave", "communication"),
    "memory": MEMORY_COUNTS,
    "scaling": ("useful", *scaling.CAUSES),
}
FIELDS = (
    *("schema", "app", "region", "depth", "spans", "partial", "args", "env", "version", "board"),
    *("timing", "chip", "chip_crc32", "set", "vector", "shuffle", "fast_forward", "harts"),
    *("io_harts", "clusters", "scratch", "stack", "stacks_in", "cycles", "cycles_are"),
    *("instructions", "hart_cycles", "time", "memory", "dma_bytes", "scratch_peak"),
    *("energy_joules", "power_watts", "serial_cycles", "harts_used", "scaling"),
)
KERNEL_FIELDS = (*FIELDS[:2], "device", "global_size", "local_size", *FIELDS[2:])
NAME_WIDTH = 14  # as in runtime/report/format.c


def _text(value: str) -> str:
    """A file's name or an argument may be in any encoding."""
    return os.fsencode(value).decode(errors="backslashreplace")


def settings(options: Options, chip: Chip, args: Sequence[str], env: Sequence[str]) -> Report:
    modelled = options.timing != "native"
    return {
        "schema": SCHEMA,
        "app": _text((options.program or options.src[0]).stem),
        "region": options.region or "all",
        "args": _text(shlex.join(args)) or None,
        "env": _text(shlex.join(env)) or None,
        "version": paths.version(),
        "timing": options.timing,
        "chip": _text(chip.name) if modelled else None,
        "chip_crc32": chip.crc32 if modelled else None,
        "set": " ".join(options.set) or None,
        "vector": options.vector,
        "shuffle": options.shuffle,
        "time_slice": options.time_slice,
        "fast_forward": options.fast_forward or None,
        "harts": options.harts,
        "io_harts": options.io_harts,
    }


def _figures(totals: Totals, options: Options, megahertz: int) -> Report:
    """As runtime/report/report.c has them."""
    everyone, main = totals.hart_cycles, totals.main_cycles
    computing = options.harts - options.io_harts
    slaves = {use: everyone[use] - main[use] * bool(options.io_harts) for use in ACTIVITIES}
    times = {
        "master": main["compute"] + main["runtime"],
        "slave": (slaves["compute"] + slaves["runtime"]) // computing,
        "communication": slaves["communication"] // computing,
    }
    sums_fit = totals.cycles * options.harts < 2**64
    milliwatts = totals.picojoules * megahertz / 1000 / (totals.cycles or 1)
    return {
        "cycles": totals.cycles,
        "instructions": totals.instructions,
        "hart_cycles": everyone if sums_fit else None,
        "time": times if sums_fit else None,
        "memory": totals.memory if options.timing == "chip" else None,
        "dma_bytes": totals.dma_bytes,
        "energy_joules": totals.picojoules / 1e12,
        "power_watts": int(milliwatts + 0.5) / 1000,
    }


def _modelled(analyses: Analyses, megahertz: int) -> Iterator[Report]:
    """One for each marked region that has ended, and for each window that is not such a one."""
    options, found = analyses.options, analyses.records
    shape = {"clusters": found.clusters, "harts_used": found.program and found.program.harts_used}
    for window in found.windows:
        whole = {"spans": window.spans, "serial_cycles": window.serial_cycles}
        whole |= analyses.findings(window) | analyses.scaling(window)
        # The peak is the whole run's, whereas a marked region's own report has that region's.
        named: dict[str, Any] = {"app": window.name, "region": window.name, "scratch_peak": None}
        if window.is_partial or not window.marks:
            figures = _figures(window.totals, options, megahertz)
            partial = {"partial": window.is_partial or None}
            yield (shape | (named if window.is_marked else {}) | figures | whole | partial)
        for i, mark in enumerate(window.marks):
            named |= {"app": mark.name, "region": mark.name, "depth": mark.depth or None}
            is_whole = not i and not window.is_partial and mark.totals.cycles == window.cycles
            figures = _figures(mark.totals, options, megahertz)
            yield shape | named | figures | (whole if is_whole else {})


def reports(
    given: Report, summary: Summary | None, analyses: Analyses | None, megahertz: int
) -> list[Report]:
    measured = []
    if analyses:
        measured = list(_modelled(analyses, megahertz))
    elif summary:
        unit = summary.unit if summary.unit != "cycles" else None
        measured = [{"cycles": summary.cycles, "cycles_are": unit}]
    merged = (given | (summary.fields if summary else {}) | each for each in measured)
    return [
        {name: each[name] for name in [*FIELDS, *each] if each.get(name) is not None}
        for each in merged
    ]


def _value_as_text(name: str, value: Any) -> str:
    if name in ("hart_cycles", "scaling"):
        whole = sum(value.values()) or 1
        return ", ".join(f"{member} {part / whole:.1%}" for member, part in value.items())
    if isinstance(value, dict):
        return " ".join(f"{member}={part}" for member, part in value.items())
    shown = value if isinstance(value, str) else json.dumps(value)
    return shown + " (an estimate)" * (name in ("energy_joules", "power_watts"))


def _as_text(report: Report, fields: Sequence[str]) -> str:
    shown = (name for name in fields[1:] if name in report)
    parts = ["\n".join(f"{n:{NAME_WIDTH}}{_value_as_text(n, report[n])}" for n in shown)]
    parts += [scaling.as_text(report)] if "scaling" in report else []
    parts += [module.as_text(report[kind]) for kind, module in MODULES.items() if kind in report]
    return "\n\n".join(filter(None, parts)) + "\n"


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    return "'" * value.startswith(tuple("=+-@\t\r")) + value  # a spreadsheet would evaluate it


def _as_csv(all_reports: list[Report], fields: Sequence[str]) -> str:
    columns = [(name, member) for name in fields for member in GROUPS.get(name, [""])]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(f"{name}.{member}" if member else name for name, member in columns)
    for report in all_reports:
        writer.writerow(
            _cell(report.get(name, {}).get(member) if member else report.get(name))
            for name, member in columns
        )
    return text.getvalue()


def _as_json(all_reports: list[Report]) -> str:
    return "".join(json.dumps(report) + "\n" for report in all_reports)


def deliver(
    all_reports: list[Report], options: Options, output: BinaryIO, fields: Sequence[str] = FIELDS
) -> None:
    """To REPORT, or else after the program's own output."""
    if not all_reports:
        return
    suffix = options.report.suffix.lower() if options.report else ""
    match SUFFIXES.get(suffix, options.format):
        case "json":
            text = _as_json(all_reports)
        case "csv":
            text = _as_csv(all_reports, fields)
        case _:
            text = "\n".join(_as_text(report, fields) for report in all_reports)
    if options.report:
        with files.replacing(options.report) as draft:
            draft.write_bytes(text.encode())
    else:
        output.write(text.encode())
        output.flush()
