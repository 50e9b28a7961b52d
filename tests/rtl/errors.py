"""How far the model is from the RTL."""

import dataclasses
import statistics
from collections.abc import Iterable, Iterator, Mapping

from rtl.cases import Case


@dataclasses.dataclass(frozen=True)
class Figure:
    name: str
    case: Case
    rtl: int
    model: int

    @property
    def error(self) -> float:
        return self.model / self.rtl - 1


Cycles = Mapping[Case, Mapping[str, int]]


def figures(rtl: Cycles, model: Cycles) -> list[Figure]:
    return [
        Figure(name, case, cycles, model[case][name])
        for case in model
        for name, cycles in rtl[case].items()
    ]


def speed_up_errors(found: Iterable[Figure]) -> Iterator[tuple[Figure, float]]:
    """Each figure on several harts, with the error of its speed-up over one hart."""
    alone = {}
    for each in sorted(found, key=lambda each: each.case.harts):
        key = each.name, each.case.latency
        if each.case.harts == 1:
            alone[key] = each
        else:
            yield each, (1 + alone[key].error) / (1 + each.error) - 1


def mean_error(found: Iterable[Figure]) -> float:
    return statistics.mean(abs(each.error) for each in found)
