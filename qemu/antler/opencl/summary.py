"""Gives out what the devices have measured, once the host program has ended."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from antler.config.options import Options
from antler.errors import Failure, suggest
from antler.opencl.session import RESULTS, result_folders
from antler.plurals import counted

Results = dict[str, Any]  # as opencl/results.py saves them


def wants_reports(options: Options) -> bool:
    is_analysed = options.profile or options.stats or options.characterize
    return options.wants_report or is_analysed or options.format != Options.format


def _closing_lines(results: list[Results], options: Options, devices: int) -> Iterator[str]:
    totals: dict[tuple[str, int], tuple[int, int]] = {}
    for each in results:
        for name, (launches, cycles) in each["kernels"].items():
            before = totals.get((name, each["device"]), (0, 0))
            totals[name, each["device"]] = before[0] + launches, before[1] + cycles
    unit = "ticks of the host's clock" if options.timing == "native" else "cycles"
    for (name, device), (launches, cycles) in totals.items():
        where = counted(options.harts, "hart") + f" of device {device}" * (devices > 1)
        count = counted(launches, "launch", "es")
        yield f"antler: {name}: {cycles} {unit} on {where}, in {count}"


def _timeline(top: Path) -> Iterator[str]:
    for file in (folder / RESULTS[1] for folder in result_folders(top)):
        if file.exists():
            with file.open() as stream:
                yield from (line.rstrip("\n") for line in stream)


def _deliver_reports(results: list[Results], options: Options) -> None:
    from antler.job import report

    reports = [each for device in results for each in device["reports"]]
    wanted = [each for each in reports if options.region in (None, "all", each["app"])]
    report.deliver(wanted, options, sys.stdout.buffer, report.KERNEL_FIELDS)


def conclude(top: Path, options: Options, devices: int, status: int | None) -> bool:
    """Returns whether CHECK has found anything. There is no status if the run was stopped."""
    saved = (folder / RESULTS[0] for folder in result_folders(top))
    results = [json.loads(file.read_text()) for file in saved if file.exists()]
    for line in _closing_lines(results, options, devices):
        print(line, file=sys.stderr)
    if wants_reports(options):
        _deliver_reports(results, options)
    if options.trace and any(_timeline(top)):
        from antler.analysis import trace

        trace.write(options.trace, _timeline(top))

    kernels = {name for each in results for name in each["kernels"]}
    if status == 0 and not kernels and (wants_reports(options) or options.trace or options.check):
        raise Failure("the program ran no kernel, so nothing was measured")
    if status == 0 and options.region not in (None, "all", *kernels):
        advice = suggest(options.region or "", sorted(kernels))
        raise Failure(f"REGION={options.region}: the program ran no such kernel; {advice}")
    return any(each["has_findings"] for each in results)
