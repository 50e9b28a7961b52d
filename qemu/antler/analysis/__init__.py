"""TRACE, PROFILE, STATS, CHARACTERIZE, ISOLATE and CHECK. The model counts; this names."""

import dataclasses
import json
import sys
import threading
from collections.abc import Callable
from typing import Any, BinaryIO, cast

from antler.analysis import (
    character,
    check,
    isolate,
    profile,
    records,
    region,
    scaling,
    stats,
    trace,
)
from antler.analysis.symbols import Symbols
from antler.config.options import analyses
from antler.elf import backtrace
from antler.errors import Failure
from antler.runners.boot import Boot

REPORT = b'{"schema": '
MAX_REPORT = 1 << 20
POLL_SECONDS = 0.05
MODULES = {"profile": profile, "character": character, "stats": stats}  # by their fields

Findings = dict[str, Any]


class Analyses:
    """What the model has found in one boot."""

    def __init__(self, boot: Boot) -> None:
        for name in [*analyses(boot.options), "region", "report", "fast_forward"]:
            if boot.debugging and name != "check" and getattr(boot.options, name):
                raise Failure(f"{name.upper()} does not go with a debugger")
        self._printed = 0  # of CHECK's findings
        self.boot = boot
        self.options = boot.options
        self.symbols = Symbols(boot.image, boot.toolchain, boot.linux_program)
        if analyses(self.options):
            self.symbols.require("the analyses need")
        self.region = region.choose(self.options, self.symbols)
        if self.region.warning:
            print(f"antler: {self.region.warning}", file=sys.stderr)
        records.write_request(boot, self.symbols, self.region)
        self.records = records.Reader(
            boot.work, None if self.options.region == "all" else self.options.region
        )

    def findings(self, window: records.Window) -> Findings:
        found: Findings = {}
        if self.options.profile:
            found["profile"] = profile.summary(window, self.symbols, self.records.clusters)
        if self.options.characterize:
            found["character"] = character.summary(window)
        if self.options.stats:
            found["stats"] = stats.summary(window, self.records, self.options.timing == "ideal")
        if self.options.check:
            found["findings"] = check.findings(self.records, self.symbols)
        return found

    def print_check(self) -> bool:
        """Prints the findings that are new, and returns whether there are any at all."""
        found = check.findings(self.records, self.symbols)
        print(
            *map(check.as_text, found[self._printed :]), sep="", end="", file=sys.stderr, flush=True
        )
        self._printed = len(found)
        if self.records.has_more_findings and self.records.finished:
            print("antler: CHECK: there are more findings than it keeps", file=sys.stderr)
        return bool(found)

    def _print_findings_until(self, ended: threading.Event) -> None:
        seen = 0
        while not ended.wait(POLL_SECONDS):
            self.records.read_all()
            if len(self.records.findings) > seen and not self.records.finished:
                seen = len(self.records.findings)
                self.print_check()

    def _debug(self, boot: Boot, output: BinaryIO, run: Callable[[Boot, BinaryIO], int]) -> int:
        """The model stops at each finding, which is then printed."""
        ended = threading.Event()
        printer = threading.Thread(target=self._print_findings_until, args=[ended])
        printer.start()
        try:
            return run(boot, output)
        finally:
            ended.set()
            printer.join()

    def scaling(self, window: records.Window) -> Findings:
        harts = self.boot.harts
        fits = "lost" in window.rows and window.cycles * harts < 2**64
        return scaling.summary(window, self.symbols, harts) if fits else {}

    def complete(self, line: bytes) -> bytes:
        """Adds to a JSON report, which ends that line, what was found in its span."""
        try:
            report = json.loads(line[line.index(REPORT) :].decode(errors="replace"))
            window = self.records.take(str(report["app"]), report["cycles"])
        except (ValueError, KeyError):
            return line
        if not window:
            return line
        return line[:-1] + b", " + json.dumps(self.findings(window))[1:].encode()

    def _print_rest(self, output: BinaryIO) -> None:
        """Whatever has gone into no report."""
        for window in self.records.take_rest():
            found = self.findings(window)
            if found and self.options.format == "json":
                heading = {"app": window.name, "cycles": window.cycles}
                found |= {"partial": True} if window.is_partial else {}
                output.write(json.dumps(heading | found).encode() + b"\n")
                continue
            stream = sys.stderr.buffer if self.options.format == "csv" else output
            for kind, module in MODULES.items():
                if kind in found:
                    heading_line = f"{kind} of {window.name}: {window.cycles:,} cycles"
                    heading_line += " (partial)" * window.is_partial
                    stream.write(f"\n{heading_line}\n\n{module.as_text(found[kind])}\n".encode())
        output.flush()

    def execute(self, output: BinaryIO, run: Callable[[Boot, BinaryIO], int]) -> int:
        options = self.options
        arguments = [*self.boot.model_arguments, f"analyses={self.boot.work}"]
        boot = dataclasses.replace(self.boot, model_arguments=arguments)
        if boot.debugging:
            return self._debug(boot, output, run)
        has_findings = options.profile or options.characterize or options.stats or options.check
        if options.format != "json" or not has_findings or options.region:
            return run(boot, output)
        filtered = ReportFilter(output, self)
        try:
            return run(boot, cast(BinaryIO, filtered))
        finally:
            filtered.release(b"\n")

    def conclude(self, output: BinaryIO, status: int | None, megahertz: int) -> None:
        """Gives out all but a program's reports. There is no status if the run was stopped."""
        options, found = self.options, self.records
        found.read_all()
        if not options.wants_report:
            self._print_rest(output)
        if options.trace and found.finished and found.spans:
            timeline = trace.Timeline(
                found, self.symbols, lambda cycle: cycle * 1000 // megahertz, trace.Chip()
            )
            trace.write(options.trace, timeline.entries(self.boot.work / "timeline"))

        if found.violation:
            fault = isolate.fault(found, self.symbols)
            sys.stderr.write(backtrace.explain(fault, self.symbols.image))
        elif options.runs_a_program and not found.windows and found.finished:
            if status == 0:
                raise Failure(region.why_empty(options))
            print("antler: the run ended before its region began", file=sys.stderr)
        elif options.isolate and status == 0 and not (found.has_marks or options.region):
            raise Failure("ISOLATE checked nothing: the program never called ant_region_begin()")


class ReportFilter:
    """Passes output on by lines, with the findings put into the reports."""

    def __init__(self, output: BinaryIO, analyses: Analyses) -> None:
        self._output = output
        self._analyses = analyses
        self._pending = b""

    def write(self, data: bytes) -> None:
        *lines, self._pending = (self._pending + data).split(b"\n")
        self._output.writelines(self._analyses.complete(line) + b"\n" for line in lines)
        if len(self._pending) > MAX_REPORT:
            self.release()

    def flush(self) -> None:
        self._output.flush()

    def isatty(self) -> bool:
        return self._output.isatty()

    def release(self, ending: bytes = b"") -> None:
        self._output.write(self._pending + ending if self._pending else b"")
        self._pending = b""
