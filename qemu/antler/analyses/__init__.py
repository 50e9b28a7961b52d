"""TRACE, PROFILE, CHARACTERIZE and ISOLATE. The model counts (qemu/model/analyses); this names."""

import dataclasses
import json
import sys
from collections.abc import Callable
from typing import Any, BinaryIO, cast

from antler import backtrace
from antler.analyses import character, isolate, notes, profile, trace
from antler.analyses.symbols import Symbols
from antler.boot import Boot
from antler.errors import Failure

REPORT = b'{"schema": '
LONGEST_REPORT = 1 << 20

Findings = dict[str, Any]


class Analyses:
    """What the model has found in one boot."""

    def __init__(self, boot: Boot) -> None:
        self.options = boot.options
        self.symbols = Symbols(boot)
        notes.write_request(boot, self.symbols)
        self.notes = notes.Reader(boot.work)

    def findings(self, window: notes.Window) -> Findings:
        found = {}
        if self.options.profile:
            found["profile"] = profile.summary(window, self.symbols, self.notes.clusters)
        if self.options.characterize:
            found["character"] = character.summary(window)
        return found

    def complete(self, line: bytes) -> bytes:
        """Adds to a JSON report, which ends that line, what was found in its span."""
        try:
            report = json.loads(line[line.index(REPORT) :].decode(errors="replace"))
            window = self.notes.take(str(report["app"]), report["cycles"])
        except (ValueError, KeyError):
            return line
        if not window:
            return line
        return line[:-1] + b", " + json.dumps(self.findings(window))[1:].encode()

    def print_rest(self, output: BinaryIO) -> None:
        """Whatever has gone into no report."""
        for window in self.notes.take_rest():
            found = self.findings(window)
            if found and self.options.format == "json":
                heading = {"app": window.name, "cycles": window.cycles}
                output.write(json.dumps(heading | found).encode() + b"\n")
                continue
            stream = sys.stderr.buffer if self.options.format == "csv" else output
            for kind, module in (("profile", profile), ("character", character)):
                if kind in found:
                    heading_line = f"{kind} of {window.name}: {window.cycles:,} cycles"
                    stream.write(f"\n{heading_line}\n\n{module.as_text(found[kind])}\n".encode())
        output.flush()


class Completing:
    """Passes output on by lines, with the findings put into the reports."""

    def __init__(self, output: BinaryIO, analyses: Analyses) -> None:
        self._output = output
        self._analyses = analyses
        self._held = b""

    def write(self, data: bytes) -> None:
        *lines, self._held = (self._held + data).split(b"\n")
        self._output.writelines(self._analyses.complete(line) + b"\n" for line in lines)
        if len(self._held) > LONGEST_REPORT:
            self.release()

    def flush(self) -> None:
        self._output.flush()

    def isatty(self) -> bool:
        return self._output.isatty()

    def release(self, ending: bytes = b"") -> None:
        self._output.write(self._held + ending if self._held else b"")
        self._held = b""


def execute(
    boot: Boot, output: BinaryIO, run: Callable[[Boot, BinaryIO], int], megahertz: int
) -> int:
    options = boot.options
    if boot.debugging:
        raise Failure("TRACE, PROFILE, CHARACTERIZE and ISOLATE do not go with a debugger")
    analyses = Analyses(boot)
    arguments = [*boot.model_arguments, f"analyses={boot.work}"]
    boot = dataclasses.replace(boot, model_arguments=arguments)

    if options.format == "json" and (options.profile or options.characterize):
        completing = Completing(output, analyses)
        try:
            status = run(boot, cast(BinaryIO, completing))
        finally:
            completing.release(b"\n")
    else:
        status = run(boot, output)

    analyses.print_rest(output)
    found = analyses.notes
    if found.breach:
        sys.stderr.write(
            backtrace.explain(isolate.fault(found, analyses.symbols), analyses.symbols.image)
        )
    elif options.isolate and status == 0 and not found.has_spans:
        raise Failure("ISOLATE checked nothing: the program never called ant_region_begin()")
    if options.trace and found.finished and found.spans:
        timeline = trace.Timeline(found, analyses.symbols, megahertz)
        trace.write(options.trace, boot.work / "events", timeline)
    return status
