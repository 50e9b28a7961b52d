"""A TSPLIB problem, symmetric or not: a square array of distances, with 0 on the diagonal."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

from antler.errors import suggest
from antler.formats import cells, rows, text
from antler.formats.arrays import Array
from antler.formats.distances import METRICS
from antler.formats.text import LineError, shown

MAX_TOWNS = 1000
MAX_DISTANCE = 2**31 - 1

# Which (row, column) a format lists, by rows. A triangle by columns is the other one by rows.
LISTED: dict[str, Callable[[Array, Array], Array]] = {
    "FULL_MATRIX": lambda i, j: np.ones_like(i, bool),
    "UPPER_ROW": np.less,
    "LOWER_ROW": np.greater,
    "UPPER_DIAG_ROW": np.less_equal,
    "LOWER_DIAG_ROW": np.greater_equal,
    "UPPER_COL": np.greater,
    "LOWER_COL": np.less,
    "UPPER_DIAG_COL": np.greater_equal,
    "LOWER_DIAG_COL": np.less_equal,
}
KEYS = ("TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT")
SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION")
IGNORED = ("NAME", "COMMENT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE", "DISPLAY_DATA_SECTION")

_KEYWORD = re.compile(r"\s*([A-Za-z_]+)\s*:?(.*)")


@dataclasses.dataclass
class Part:
    """A keyword's line, and the lines of words that belong to it."""

    line: int
    body: list[tuple[int, str]]

    def word(self) -> str:
        return self.body[0][1].split()[0].upper() if self.body else ""


class Problem(dict[str, Part]):
    def __missing__(self, key: str) -> Part:
        raise ValueError(f"it has no {key}: it is cut off, or not a TSPLIB problem")

    def choice(self, key: str, choices: Collection[str]) -> str:
        word = self[key].word()
        if word not in choices:
            cause = f"{key} {shown(word)} is not supported; {suggest(word, choices)}"
            raise LineError(self[key].line, cause)
        return word

    def towns(self) -> int:
        word = self["DIMENSION"].word()
        if not (word.isdecimal() and len(word) < 20 and 1 <= int(word) <= MAX_TOWNS):
            cause = f"DIMENSION is {shown(word)}, and must be from 1 to {MAX_TOWNS}"
            raise LineError(self["DIMENSION"].line, cause)
        return int(word)


def _parse(file: Path) -> Problem:
    problem, section = Problem(), None
    for line, words in (x for b in text.blocks(file) for x in rows.without_comments(b).lines()):
        found = _KEYWORD.match(words)
        if section and (not found or cells.MISSING.fullmatch(found[1])):
            section.body.append((line, words))
            continue
        if not found:
            raise LineError(line, f"{shown(words)} is neither a TSPLIB keyword nor in a section")
        key, value = found[1].upper(), found[2].strip()
        if key == "EOF":
            break
        if key not in (known := KEYS + SECTIONS + IGNORED):
            raise LineError(line, f"{shown(found[1])} is not supported; {suggest(key, known)}")
        if key in problem and key not in IGNORED:
            raise LineError(line, f"line {problem[key].line} has already given {key}")
        problem[key] = Part(line, [(line, value)] if value else [])
        section = problem[key] if key.endswith("_SECTION") else None
        if key == "TYPE":
            problem.choice(key, ("TSP", "ATSP"))
        elif key == "DIMENSION":
            problem.towns()
    return problem


def _check_count(section: Part, lines: list[int], wanted: int, what: str) -> None:
    if len(lines) > wanted:
        raise LineError(lines[wanted], f"DIMENSION allows for only {wanted} {what}")
    if len(lines) < wanted:
        cause = f"the section is cut off after {len(lines)} of {wanted} {what}"
        raise LineError(lines[-1] if lines else section.line, cause)


def _explicit(problem: Problem, towns: int) -> Array:
    form, section = problem.choice("EDGE_WEIGHT_FORMAT", LISTED), problem["EDGE_WEIGHT_SECTION"]
    i, j = np.nonzero(LISTED[form](*np.indices((towns, towns))))
    found = [(line, word) for line, words in section.body for word in words.split()]
    lines = [line for line, _ in found]
    _check_count(section, lines, len(i), f"weights of {form}")
    weights = np.zeros(len(i))
    weights[i != j] = [cells.number_on(*each) for each in itertools.compress(found, i != j)]
    bad = (weights < 0) | (weights > MAX_DISTANCE) | (weights != np.floor(weights))
    if bad.any():
        cause = f"{weights[bad][0]:.15g} is not a whole number from 0 to {MAX_DISTANCE}"
        raise LineError(lines[bad.argmax()], cause)
    distances = np.zeros((towns, towns), np.int32)
    distances[j, i] = weights
    distances[i, j] = weights
    return distances


def _measured(problem: Problem, towns: int, kind: str) -> Array:
    (dimensions, metric), section = METRICS[kind], problem["NODE_COORD_SECTION"]
    _check_count(section, [line for line, _ in section.body], towns, "towns")
    places, lines = np.zeros((towns, dimensions)), [0] * towns
    for line, words in section.body:
        number, *place = (cells.number_on(line, word) for word in words.split())
        if len(place) != dimensions:
            raise LineError(line, f"{kind} takes a town's number and {dimensions} coordinates")
        if not (number.is_integer() and 1 <= number <= towns):
            raise LineError(line, f"towns are numbered from 1 to {towns}, not {number:.15g}")
        town = int(number) - 1
        if lines[town]:
            raise LineError(line, f"line {lines[town]} has already given town {town + 1}")
        places[town], lines[town] = place, line
    with np.errstate(all="ignore"):
        distances = metric(places[:, None], places[None, :])
    np.fill_diagonal(distances, 0)
    for a, b in np.argwhere(~(distances <= MAX_DISTANCE))[:1]:
        raise LineError(lines[b], f"towns {a + 1} and {b + 1} are more than {MAX_DISTANCE} apart")
    return distances.astype(np.int32)


def read(file: Path) -> list[Array]:
    problem = _parse(file)
    towns = problem.towns()
    kind = problem.choice("EDGE_WEIGHT_TYPE", ["EXPLICIT", *METRICS])
    return [_explicit(problem, towns) if kind == "EXPLICIT" else _measured(problem, towns, kind)]
