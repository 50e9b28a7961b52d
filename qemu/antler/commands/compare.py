"""`antler compare A B`."""

import dataclasses
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from antler.config import options, table, values
from antler.errors import Failure
from antler.sweep import store, views
from antler.sweep.store import Record

WIDEST = 32  # characters of a value

Pair = tuple[str, Record | None, Record | None]


@dataclasses.dataclass(frozen=True)
class CompareOptions:
    a: Path = table.option(None, values.path, "a sweep's folder, or its results.jsonl")
    b: Path = table.option(None, values.path, "another")


def _load(path: Path) -> list[Record]:
    file = path / store.RESULTS if path.is_dir() else path
    if not file.exists():
        raise Failure(f"{file} does not exist; name a sweep's folder, or its {store.RESULTS}")
    if entries := store.read(file):
        return entries
    raise Failure(f"{file} holds no runs")


def _label(entry: Record, names: list[str]) -> str:
    """Where the sweep left a setting to its default, the report or the options' table has it."""
    known = {name: each.default for name, each in options.FIELDS.items()}
    known |= {name.upper(): value for name, value in entry.items()}
    known |= entry.get("params", {}) | views.settings(entry)
    return views.describe({k: known[k] for k in ("APP", *names) if known.get(k) is not None})


def _app(entry: Record) -> str:
    return str(views.settings(entry)["APP"])


def _renamed(entry: Record, app: str) -> Record:
    settings = views.settings(entry) | {"APP": app}
    named = {"app": app} if entry["app"] == _app(entry) else {}  # and not after a marked region
    return entry | named | {"sweep": entry["sweep"] | {"settings": settings}}


def _pairs(before: list[Record], after: list[Record]) -> Iterator[Pair]:
    """Matches an app's runs by the settings that vary in either sweep.

    So two sweeps that each kept to one chip are compared run by run, though the chips differ.
    """
    apps = [{_app(entry) for entry in side} for side in (before, after)]
    if all(map(views.is_program, before + after)) and len(apps[0]) == len(apps[1]) == 1:
        after = [_renamed(entry, _app(before[0])) for entry in after]  # two versions of a program
    for app in dict.fromkeys(map(_app, before + after)):
        sides = [[entry for entry in side if _app(entry) == app] for side in (before, after)]
        names = [name for side in sides for name in views.varying(list(map(views.settings, side)))]
        old, new = ({_label(entry, names): entry for entry in side} for side in sides)
        for label in old | new:
            yield label, old.get(label), new.get(label)


def _percent(old: Any, new: Any) -> str:
    numbers = all(type(value) in (int, float) for value in (old, new))
    return f"{(new - old) / old:+.2%}" if numbers and old else ""


def _fields(entry: Record) -> Record:
    """With each parameter and result apart."""
    groups = {name: entry.get(name, {}) for name in ("params", "result")}
    rest = {name: value for name, value in entry.items() if name not in ("sweep", *groups)}
    members = {f"{name}.{key}": value for name in groups for key, value in groups[name].items()}
    first = {"cycles": entry.get("cycles")}
    return first | views.flatten(rest) | members


def _changes(old: Record, new: Record) -> views.Table:
    if views.has_failed(old) or views.has_failed(new):
        if views.is_program(old):
            return [["status", views.ending(old), views.ending(new), ""]]
        states = ["NO" if views.has_failed(entry) else "yes" for entry in (old, new)]
        return [["verified", *states, ""]]
    was, now = _fields(old), _fields(new)
    rows = []
    for name in was | now:
        a, b = was.get(name), now.get(name)
        if json.dumps(a) != json.dumps(b):
            cells = [views.number(value) or "-" for value in (a, b)]
            cells = [cell if len(cell) <= WIDEST else cell[: WIDEST - 3] + "..." for cell in cells]
            rows.append([views.printable(name), *cells, _percent(a, b)])
    return rows


def _causes(old: Record, new: Record) -> list[str]:
    was, now = (entry["sweep"]["digests"] for entry in (old, new))
    return [views.printable(name) for name in was | now if was.get(name) != now.get(name)]


def main(arguments: Sequence[str]) -> int:
    given = table.read("compare", arguments, CompareOptions, bare=("A", "B"))
    if len(given) != 2:
        raise Failure("name two sweeps: antler compare A B, or make compare A=old B=new")
    before, after = map(_load, dataclasses.astuple(table.parse(CompareOptions, given)))

    rows = [["", "A", "B", "change"]]
    unmatched, causes = [], []
    same = changed = 0
    for label, old, new in _pairs(before, after):
        if not (old and new):
            unmatched.append(f"only in {'A' if old else 'B'}: {label}")
            continue
        causes += _causes(old, new)
        if changes := _changes(old, new):
            rows += [[label, "", "", ""], *(["  " + name, *rest] for name, *rest in changes)]
        changed += bool(changes)
        same += not changes

    for name, entries in ("A", before), ("B", after):
        print(f"{name}: {views.printable(given[name])}  {views.common(entries)}".rstrip())
    if causes:
        print("They differ in: " + ", ".join(dict.fromkeys(causes)))
    if changed:
        print(f"\n{views.as_text(rows)}")
    print(
        "", *unmatched, f"{changed} changed, {same} the same, {len(unmatched)} unmatched", sep="\n"
    )
    return 0
