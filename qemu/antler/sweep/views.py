"""Records as people read them: labels, series and tables."""

import csv
import io
import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from antler.config.values import UNITS
from antler.errors import TIMED_OUT
from antler.sweep import run
from antler.sweep.run import Settings
from antler.sweep.store import Record

SIZES = ("SCRATCH", "STACK", "RAM")
WORD_GROUPS = ("params", "result", "settings", "digests")  # their fields differ from app to app
TABLES = ("profile", "stats", "scaling_sources", "lines")  # which only results.jsonl can hold

Table = list[list[str]]  # headings first


def printable(text: str) -> str:
    """A file's name may hold control characters, and bytes that are no text at all."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def settings(entry: Record) -> Settings:
    return {"APP": entry["app"]} | dict(entry["sweep"]["settings"])


def is_program(entry: Record) -> bool:
    return run.is_program(settings(entry))


def has_failed(entry: Record) -> bool:
    return bool(entry["sweep"]["status"])


def cycles(entry: Record) -> int | None:
    """None if there are none to be trusted."""
    return None if has_failed(entry) else entry.get("cycles") or None


def compute_harts(entry: Record) -> int:
    return int(entry["harts"] - entry.get("io_harts", 0))


def word(value: Any) -> str:
    return printable(value) if isinstance(value, str) else json.dumps(value)


def number(value: Any) -> str:
    return "" if value is None else f"{value:,}" if type(value) is int else word(value)


def setting(name: str, value: Any) -> str:
    if name in SIZES and type(value) is int:
        unit = next(unit for unit in reversed(UNITS) if value % UNITS[unit] == 0)
        return f"{value // UNITS[unit]}{unit}"
    return str(int(value)) if isinstance(value, bool) else word(value)


def describe(asked: Settings, names: Collection[str] | None = None) -> str:
    """The app, and those of its settings that are named, as one would type them."""
    shown = [name for name in asked if name != "APP" and (names is None or name in names)]
    words = [f"{printable(name)}={setting(name, asked[name])}" for name in shown]
    return " ".join([word(asked["APP"]), *words] if "APP" in asked else words)


def varying(many: Sequence[Settings]) -> list[str]:
    """The settings that have several values, or that an app has in only some of its runs."""
    first: dict[str, Settings] = {}
    values: Settings = {}
    names = []
    for asked in many:
        names += sorted(first.setdefault(asked["APP"], asked).keys() ^ asked.keys())
        names += [name for name in asked if values.setdefault(name, asked[name]) != asked[name]]
    return [name for name in dict.fromkeys(names) if name != "APP"]


def labels(entries: Sequence[Record]) -> list[str]:
    names = varying([settings(entry) for entry in entries])
    return [describe(settings(entry), names) for entry in entries]


def common(entries: Sequence[Record]) -> str:
    """The settings that labels leave out."""
    many = [settings(entry) for entry in entries]
    left_out = {"APP", *varying(many)}
    return describe({k: v for asked in many for k, v in asked.items() if k not in left_out})


def error(entry: Record) -> str:
    return printable(" ".join(str(entry["sweep"].get("error", "")).split()))


def ending(entry: Record) -> str:
    if entry["sweep"]["status"] == TIMED_OUT:
        return "timed out"
    return "failed" if has_failed(entry) else "ok"


def outcome(entry: Record) -> str:
    if has_failed(entry):
        return f"{ending(entry)}: {error(entry)}"
    return f"{entry['cycles']:,} cycles" if cycles(entry) else "done"


def magnitude(entry: Record, axis: str) -> float | None:
    """Its place along that setting, if the value is a number."""
    if axis == "HARTS":
        return compute_harts(entry)
    text = str(settings(entry)[axis])
    return float(text) if re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?", text) else None


def ticks(runs: Sequence[Record], axis: str) -> list[str]:
    """Their values of that setting. Of several words, as ARGS has, only those that differ."""
    values = [setting(axis, settings(entry)[axis]).split(" ") for entry in runs]
    if len(set(map(len, values))) == 1:
        differing = [words for words in zip(*values, strict=True) if len(set(words)) > 1]
        values = list(map(list, zip(*differing, strict=True))) or values
    return list(map(" ".join, values))


def series(entries: Sequence[Record], axis: str = "HARTS") -> dict[str, list[Record]]:
    """Good runs that differ only in that setting, by label, in its order; at least two each."""
    names = set(varying([settings(entry) for entry in entries])) - {axis}
    found: dict[str, list[Record]] = {}
    for entry in filter(cycles, entries):
        if axis in settings(entry):
            found.setdefault(describe(settings(entry), names), []).append(entry)
    for runs in found.values():
        if all(magnitude(entry, axis) is not None for entry in runs):
            runs.sort(key=lambda entry: magnitude(entry, axis) or 0)
    units = {label: {entry.get("cycles_are") for entry in runs} for label, runs in found.items()}
    return {label: runs for label, runs in found.items() if runs[1:] and len(units[label]) == 1}


def axes(entries: Sequence[Record]) -> list[str]:
    """The settings along which there is a series, with HARTS first."""
    names = varying([settings(entry) for entry in entries])
    return sorted((name for name in names if series(entries, name)), key="HARTS".__ne__)


def main_axis(entries: Sequence[Record]) -> str:
    return next(iter(axes(entries)), "HARTS")


def summary(entries: Sequence[Record], with_output: bool = False) -> Table:
    scaling = {}
    for runs in series(entries).values():
        for entry in runs:
            gain = runs[0]["cycles"] / entry["cycles"]
            ideal = compute_harts(entry) / compute_harts(runs[0])
            scaling[entry["sweep"]["id"]] = [f"{gain:.2f}", f"{ideal:.2f}"]
    rows = [["run", "cycles", "speed-up", "ideal", "instructions", "verified", "status", "output"]]
    for label, entry in zip(labels(entries), entries, strict=True):
        row = [label, number(cycles(entry)), *scaling.get(entry["sweep"]["id"], ["", ""])]
        row.append(number(None if entry.get("partial") else entry.get("instructions")))
        row += (
            ["", ending(entry)] if is_program(entry) else ["NO" if has_failed(entry) else "yes", ""]
        )
        rows.append([*row, word(entry["sweep"].get("output", "")) * with_output])
    return without_empty_columns(rows)


def without_empty_columns(rows: Table) -> Table:
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*columns, strict=True)]


def as_text(rows: Table) -> str:
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ([row[0].ljust(first), *map(str.rjust, row[1:], rest)] for row in rows)
    return "\n".join("  ".join(line).rstrip() for line in lines)


def flatten(fields: Record, prefix: str = "") -> Record:
    """As the firmware's CSV has it: a group is dotted columns, or one of name=value words."""
    flat = {}
    for name, value in fields.items():
        if name in TABLES:
            continue
        if isinstance(value, dict) and name in WORD_GROUPS:
            flat[prefix + name] = " ".join(f"{word(k)}={word(v)}" for k, v in value.items())
        elif isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat


def _chip_keys(entry: Record) -> Record:
    """Those of SET, each in a column that a spreadsheet can plot against."""
    return {f"set.{key}": value for key, value in settings(entry).items() if "." in key}


def everything(entries: Sequence[Record]) -> list[list[Any]]:
    """Every field of every record, known to us or not, with the sweep's own last."""
    rows = [flatten(entry) | _chip_keys(entry) for entry in entries]
    fullest_first = sorted(rows, key=len, reverse=True)
    names = list(dict.fromkeys(name for row in fullest_first for name in row))
    names.sort(key=lambda name: (name == "check_share", name.startswith("sweep.")))
    return [names, *([row.get(name) for name in names] for row in rows)]


def _cell(value: Any) -> str:
    text = "" if value is None else word(value)
    # A spreadsheet would take these for formulas.
    return "'" + text if isinstance(value, str) and text.lstrip()[:1] in tuple("=+-@") else text


def as_csv(entries: Sequence[Record]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in everything(entries))
    return text.getvalue()
