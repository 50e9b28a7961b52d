"""What one device has measured, over all its boots. `antler opencl` merges the devices' files."""

import bisect
import json
import struct
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from antler.opencl.session import RESULTS, Settings

if TYPE_CHECKING:  # a program that only asks about the device need not wait for pyelftools
    from antler.analysis import Analyses
    from antler.job.closing import Summary

LAUNCH = struct.Struct("<256s10Q")  # the start of a struct ant_cl_launch


class Launch(NamedTuple):
    name: str
    start: int  # the platform's nanosecond
    global_size: list[int]
    local_size: list[int]


def launch_of(request: bytes, start: int) -> Launch:
    name, *words, dimensions = LAUNCH.unpack_from(request)
    groups, local = words[3:][:dimensions], words[6:][:dimensions]
    items = [count * size for count, size in zip(groups, local, strict=True)]
    return Launch(name.rstrip(b"\0").decode(errors="replace"), start, items, local)


class Results:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.launches: list[Launch] = []  # of the latest boot
        self._settings, self._options = settings, settings.options()
        self._megahertz: int = settings.loaded_chip().values["clock.mhz"]
        self._folder = folder
        self._kernels: dict[str, list[int]] = {}  # launches and cycles, by name
        self._reports: list[dict[str, Any]] = []
        self._has_findings = False

    def count(self, name: str, cycles: int) -> None:
        launches, total = self._kernels.get(name, (0, 0))
        self._kernels[name] = [launches + 1, total + cycles]

    def _add_timeline(self, analyses: "Analyses") -> None:
        """A chip's clock stands still between its kernels, so each is moved to its own start."""
        from antler.analysis import trace

        starts = [start for _, start, _ in analyses.records.spans]

        def nanoseconds(cycle: int) -> int:
            index = max(0, bisect.bisect(starts, cycle) - 1)
            return self.launches[index].start + (cycle - starts[index]) * 1000 // self._megahertz

        chip = trace.Chip(self._settings.serial, f"device {self._settings.device}: ")
        timeline = trace.Timeline(analyses.records, analyses.symbols, nanoseconds, chip)
        with (self._folder / RESULTS[1]).open("a") as stream:
            stream.writelines(
                f"{each}\n" for each in timeline.entries(analyses.boot.work / "timeline")
            )

    def add_boot(
        self, given: dict[str, Any], summary: "Summary | None", analyses: "Analyses | None"
    ) -> None:
        from antler.job import report

        if analyses and analyses.records.has_marks:
            measured = report.reports(given, summary, analyses, self._megahertz)
            for launch, each in zip(self.launches, measured, strict=False):
                sizes = {"global_size": launch.global_size, "local_size": launch.local_size}
                self._reports.append(each | {"device": self._settings.device} | sizes)
            if self._options.trace and analyses.records.finished:
                self._add_timeline(analyses)
            self._has_findings |= analyses.print_check()

    def save(self) -> None:
        results = {"device": self._settings.device, "kernels": self._kernels}
        results |= {"reports": self._reports, "has_findings": self._has_findings}
        draft = self._folder / "draft"
        draft.write_text(json.dumps(results))
        draft.rename(self._folder / RESULTS[0])
