"""The line that closes a program's run. Scripts parse it up to the first semicolon."""

import dataclasses
from typing import TYPE_CHECKING, Any

from antler.config.options import Options
from antler.plurals import counted

if TYPE_CHECKING:  # only runs under the model load the analyses
    from antler.analysis.records import Reader

LARGE_SERIAL_SHARE = 0.2


@dataclasses.dataclass(frozen=True)
class Summary:
    """What runtime/libc/summary.c says."""

    cycles: int
    instructions: int
    unit: str = "cycles"
    fields: dict[str, Any] = dataclasses.field(default_factory=dict)  # for a report


def parse(said: str) -> Summary | None:
    if not said.endswith("\n"):
        return None
    first, *more = said.splitlines()
    cycles, instructions, unit = first.split(maxsplit=2)
    pairs = (line.split() for line in more)
    fields = {name: int(value) if value.isdigit() else value for name, value in pairs}
    return Summary(int(cycles), int(instructions), unit, fields)


def _remarks(options: Options, found: "Reader") -> list[str]:
    remarks = []
    program, windows = found.program, found.windows
    computing = options.harts - options.io_harts
    if not program:
        return []
    if options.fast_forward:
        remarks.append("fast-forwarded outside the region")
    elif program.cycles:
        share = program.serial_cycles / program.cycles
        remarks.append(f"{share:.1%} serial")
        has_parallel = program.serial_cycles < program.cycles and program.harts_used > 1
        chosen = options.region or found.has_marks
        if share >= LARGE_SERIAL_SHARE and has_parallel and not chosen:
            remarks[-1] += ", which REGION=parallel leaves out"
    if program.harts_used == 1 and computing > 1:
        remarks.append(f"the program used only 1 of the {options.harts} harts")
    if options.region not in (None, "all") and windows:
        spans = counted(windows[0].spans, "span")
        remarks.append(f"REGION={options.region} took {windows[0].cycles} in {spans}")
    return remarks


def line(summary: Summary, options: Options, found: "Reader | None", partial: bool = False) -> str:
    retired = f", {summary.instructions} instructions" if summary.instructions else ""
    first = f"antler: {summary.cycles} {summary.unit} on {counted(options.harts, 'hart')}{retired}"
    stopped = ["partial: the run was stopped"] * partial
    return "; ".join([first, *stopped, *(_remarks(options, found) if found else ())])
