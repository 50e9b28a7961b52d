"""The cells of a line of a table, and the numbers in them."""

import csv
import math
import re

from antler.formats.text import LineError, shown

SPACES = " "  # as a delimiter: any run of white space

# With either decimal mark, and perhaps Fortran's exponent.
NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eEdD][-+]?\d+)?", re.ASCII)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[.,' _\u2019]\d{3})+(?:[.,]\d+)?")
AMBIGUOUS = re.compile(r"(?<![\d.,])[-+]?[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])")
NOT_FINITE = re.compile(r"[-+]?(?:nan|inf(?:inity)?)", re.I)
MISSING = re.compile(NOT_FINITE.pattern + r"|n/?a|null|none|[-?.]|#[a-z/0]+[!?]|#n/a", re.I)

_DECORATION = " '$%()\u20ac\xa3\xa5="
_WORD_OR_QUOTE = re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+')


def split(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        cells = line.split(None if delimiter == SPACES else delimiter)
    elif delimiter == SPACES:
        cells = [c[1:-1] if c[0] == c[-1] == '"' else c for c in _WORD_OR_QUOTE.findall(line)]
    else:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:  # a cell beyond that module's limit
            cells = [line]
    return [cell.strip() for cell in cells]


def filled(cells: list[str]) -> int:
    """How many there are, up to the last that is not empty."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1]), 0)


def is_numeric(cell: str) -> bool:
    """Whether it is meant as a number, though `number` may refuse it."""
    cell = cell.strip(_DECORATION + "+-")
    return bool(NUMBER.fullmatch(cell) or GROUPED.fullmatch(cell))


def number(cell: str, mark: str = ".", finite: bool = True) -> float:
    """`mark` is the file's decimal mark."""
    if not NUMBER.fullmatch(cell):
        if not finite and NOT_FINITE.fullmatch(cell):
            return float(cell)
        if not cell:
            raise ValueError("the value is missing")
        if GROUPED.fullmatch(cell):
            raise ValueError(f"write {shown(cell)} without thousands separators")
        kind = "finite number" if MISSING.fullmatch(cell) else "number"
        raise ValueError(f"{shown(cell)} is not a {kind}")
    if ("," if mark == "." else ".") in cell:
        raise ValueError(
            f"{shown(cell)} is ambiguous: write decimals with '{mark}', and no thousands separators"
        )
    value = float(cell.replace(",", ".").lower().replace("d", "e"))
    if finite and not math.isfinite(value):
        raise ValueError(f"{shown(cell)} is too large for double precision")
    return value


def number_on(line: int, cell: str, where: str = "", mark: str = ".", finite: bool = True) -> float:
    """The same, with the place in any error."""
    try:
        return number(cell, mark, finite)
    except ValueError as error:
        raise LineError(line, f"{where}{error}") from None
