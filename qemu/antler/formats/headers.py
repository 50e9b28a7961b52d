"""Telling a table's header and index from its data, when they too are written in digits."""

import re
from typing import Literal

import numpy as np

from antler.formats import cells
from antler.formats.arrays import Array

MIN_ROWS = 3  # to suspect a header or an index
MIN_ROWS_TO_DECIDE = 8  # a few rows typed by hand may well start with 1,2,3
FIRST_YEAR, LAST_YEAR = 1800, 2200

_WORD = re.compile(r"^[^\d.,+-]|[^\W\d]{2}")


def is_value(cell: str) -> bool:
    """Or a typo for one, such as 1O."""
    if cell == "-":  # in a row of units
        return False
    return cells.is_numeric(cell) or bool(cells.MISSING.fullmatch(cell)) or not _WORD.search(cell)


def numbered(count: int) -> list[str]:
    """What pandas calls columns that have no names."""
    return [str(n) for n in range(count)]


def are_codes(row: list[str]) -> bool:
    """Such as 2020-01, 2020Q1 or 12:30. They would not all be typos."""
    return len(row) > 1 and not any(cells.is_numeric(c) or cells.MISSING.fullmatch(c) for c in row)


def counts(values: Array) -> bool:
    return len(values) >= MIN_ROWS and values[0] % 1 == 0 and bool((np.diff(values) == 1).all())


def _value(cell: str) -> float:
    try:
        return cells.number(cell.replace(",", "."))
    except ValueError:
        return np.nan


def _is_year(values: Array) -> Array:
    return np.asarray((values >= FIRST_YEAR) & (values <= LAST_YEAR) & (values % 1 == 0))


def _is_even(row: Array) -> bool:
    steps = np.diff(row)
    return len(row) > 2 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.01, atol=0)


def _stands_out(texts: Array, values: Array) -> bool:
    """Whether the first row alone lacks decimals, or lies far from the others in every column."""
    decimals = np.vectorize(lambda cell: "." in cell or "," in cell)(texts)
    low, high = values[1:].min(axis=0), values[1:].max(axis=0)
    is_far = np.maximum(low - values[0], values[0] - high) > high - low
    return bool(is_far.all() or (not decimals[0].any() and decimals[1:].mean() > 0.75))


@np.errstate(all="ignore")
def judge(rows: list[list[str]], quoted: bool) -> Literal["header", "unsure", "data"]:
    """Of the first of a table's rows, by its columns of numbers. `quoted`: it is, the next not."""
    first = rows[0]
    is_numbered = len(first) > 1 and first == numbered(len(first))
    values = np.array([list(map(_value, row)) for row in rows])
    kept = ~np.isnan(values[0])
    names = values[0, kept]
    if len(rows) < 2 or not kept.any() or len(set(names)) < len(names):
        return "unsure" if is_numbered else "data"

    # Words among the numbers, as in 'id,2020,2021', or an empty corner above an index.
    words = [c for i, c in enumerate(first) if not kept[i]]
    if any(map(is_value, filter(None, words))) or "" in first[1:]:
        return "data"  # which is then refused
    is_marked = quoted or any(words) or (bool(words) and counts(values[1:, 0]))
    below = values[1:, kept]
    stands_out = _stands_out(np.array(rows, object)[:, kept], values[:, kept])
    steps = np.diff(names)
    is_sorted = len(names) > 1 and ((steps > 0).all() or (steps < 0).all())

    if is_sorted and _is_year(names).all() and not _is_year(below).all():
        is_close = np.abs(steps).max() <= 10 and _is_year(below).mean() < 0.5
        return "header" if is_marked or stands_out or is_close else "unsure"
    if _is_even(names) and (is_marked or not _is_even(below[0])):
        is_long = len(below) >= MIN_ROWS_TO_DECIDE and len(rows) != len(first)  # and not square
        return "header" if is_marked or (stands_out and is_long) else "unsure"
    has_years = _is_year(names).all() and _is_year(below).mean() < 0.5
    is_odd = is_marked or is_numbered or has_years or (stands_out and len(below) >= MIN_ROWS)
    return "unsure" if is_odd else "data"
