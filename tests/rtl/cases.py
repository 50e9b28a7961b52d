"""What is run on both the RTL and the model."""

import dataclasses
import itertools
from collections.abc import Iterator

# The validation set: apps at class `test`, made smaller where the RTL would take long.
KERNELS = {
    "fast": "",
    "fn": "count=256",
    "gf": "width=32 height=32",
    "is": "count=1024",
    "km": "points=48",
    "lu": "",
    "tsp": "towns=8",
}
MORE_APPS = {"sgemm": "", "spmv": "rows=256", "bfs": "nodes=256", "nw": ""}
SHARING = "tests/rtl/sharing.c"
# What the preset is fitted to, which is no part of the set.
ROCKET_COSTS = "tests/rtl/rocket_costs.c"

HARTS = (1, 4)
LATENCIES = (10, 40)


@dataclasses.dataclass(frozen=True)
class Case:
    """One run. An app gives one figure, and a C file one for each line that it prints."""

    board: str
    program: str
    args: str
    harts: int
    latency: int | None = None

    @property
    def source(self) -> str | None:
        return self.program if self.program.endswith(".c") else None

    def options(self, board: str) -> dict[str, str]:
        given = {"BOARD": board, "HARTS": str(self.harts)}
        if self.latency:
            given["SET"] = f"dram.latency={self.latency}"
        if self.source:
            return given | {"SRC": self.source, "CFLAGS": "-O2 -fopenmp"}
        return given | {"APP": self.program, "ARGS": self.args, "FORMAT": "json"}


def _cases() -> Iterator[Case]:
    for latency in LATENCIES:
        yield Case("rocket", ROCKET_COSTS, "", 4, latency)
        programs = {SHARING: ""} | KERNELS | MORE_APPS
        for (program, args), harts in itertools.product(programs.items(), HARTS):
            yield Case("rocket", program, args, harts, latency)
    for app, harts in itertools.product(KERNELS, HARTS):
        # Its soft floating point takes 50 million cycles at class `test`.
        yield Case("vexriscv", app, "points=16" if app == "km" else "", harts)


CASES = tuple(_cases())


def validation_set(board: str) -> list[Case]:
    return [case for case in CASES if case.board == board and case.program != ROCKET_COSTS]
