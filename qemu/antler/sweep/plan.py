"""From lists of values to runs, each checked as `antler run` would check it."""

import itertools
import json
import math
import shlex
from collections.abc import Iterator
from pathlib import Path

from antler import catalogue, chip, job, options
from antler.errors import Failure, suggest
from antler.sweep import run, views
from antler.sweep.run import Given, Run

MOST_RUNS = 10_000

# The harness checks a job on one hart, so runs that differ only in these need one check.
SHAPE = {"HARTS", "CLUSTERS", "IO_HARTS", "SCRATCH"}

Axes = dict[str, list[str]]


def _split(name: str, text: str) -> list[str]:
    values = [value.strip() for value in text.split(",")]
    if not all(values):
        raise Failure(f"{name}={text}: the list has an empty value")
    return values


def _axis(name: str, text: str) -> list[str]:
    """Every option takes a list, unless its one value may itself hold commas."""
    field = options.FIELDS[name]
    if name in ("SRC", "FORMAT") or field.metadata["parse"] is options.path:
        raise Failure(f"{name} goes with `run`: a sweep runs apps, and writes only to OUT")
    holds_commas = isinstance(field.default, tuple) or "Path" in str(field.type)
    if holds_commas or name in run.MEANS or (name == "CHIP" and _is_file(text)):
        return [text]
    return _split(name, text)


def _is_file(text: str) -> bool:
    try:
        return Path(text).expanduser().is_file()
    except (OSError, RuntimeError):
        return False


def _parameter_axes(text: str) -> Axes:
    axes = {}
    for word in options.parse_value("ARGS", text, options.words):
        name, equals, values = word.partition("=")
        if not equals:
            raise Failure(f"ARGS: '{word}' is not of the form name=value")
        axes[name] = _split(name, values)
    return axes


def _product(axes: Axes) -> Iterator[Given]:
    return (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))


def _chosen_apps(names: list[str], known: dict[str, catalogue.App]) -> list[catalogue.App]:
    chosen = []
    for name in names:
        if name == "all":
            chosen += [app for app in known.values() if not app.microbenchmark]
        elif name in known:
            chosen.append(known[name])
        else:
            raise Failure(f"there is no app '{name}'; {suggest(name, ['all', *known])}")
    return chosen


def _choices(app: catalogue.App, parameters: Axes) -> Axes:
    """For each of the parameters that it has, what it may be: its choices, or any value given."""
    return {
        name: entry["choices"].split() if "choices" in entry else parameters[name]
        for entry in app.parameters
        if (name := entry["parameter"]) in parameters
    }


def _check_parameters(apps: list[catalogue.App], parameters: Axes) -> None:
    """Each parameter, and each value, must suit some app."""
    known = dict.fromkeys(entry["parameter"] for app in apps for entry in app.parameters)
    for name, values in parameters.items():
        if name not in known:
            advice = suggest(name, known) if known else "these apps take none"
            raise Failure(f"unknown parameter '{name}'; {advice}")
        choices = dict.fromkeys(c for app in apps for c in _choices(app, parameters).get(name, []))
        for value in values:
            if value not in choices:
                raise Failure(f"none of the apps has {name}={value}; {suggest(value, choices)}")


def _arguments(app: catalogue.App, parameters: Axes) -> list[Given]:
    """An app is swept over those of the parameters, and of their values, that it has."""
    choices = _choices(app, parameters)
    own = {name: [v for v in parameters[name] if v in choices.get(name, [])] for name in parameters}
    return [
        {"ARGS": shlex.join(map("=".join, values.items()))} if values else {}
        for values in _product({name: own[name] for name in own if own[name]})
    ]


def _expand(given: Given) -> Iterator[Given]:
    if "APP" not in given and "SRC" not in given:
        raise Failure("give APP, as in APP=all; `make list` names the apps")
    axes = {name: _axis(name, given[name]) for name in options.FIELDS if name in given}
    parameters = _parameter_axes(axes.pop("ARGS", [""])[0])
    count = math.prod(map(len, [*axes.values(), *parameters.values()]))
    if count > MOST_RUNS:
        raise Failure(f"the lists make {count:,} combinations; a sweep takes {MOST_RUNS:,} at most")
    names = axes.pop("APP")
    harts = {"HARTS": axes.pop("HARTS")} if "HARTS" in axes else {}

    # What can be refused without a build goes first.
    for each in _product({"APP": names[:1]} | axes | harts):
        options.check_for_run(run.parse(each))
        run.paths(run.parse(each))
    for name in axes.get("CHIP", []):
        chip.load(name)

    with job.built(run.parse(next(_product(axes)))) as built:
        apps = _chosen_apps(names, built.apps())
    _check_parameters(apps, parameters)
    for app in apps:
        for rest, arguments, size in itertools.product(
            _product(axes), _arguments(app, parameters), _product(harts)
        ):
            yield {"APP": app.app} | rest | arguments | size


def _check(given: Given) -> tuple[dict[str, str], int]:
    try:
        with job.built(run.parse(given)) as built:
            built.prepare()
            return run.digests(built), built.plan()
    except Failure as failure:
        where = f"nothing was run, because of {views.describe(run.settings(given))}"
        raise Failure(f"{where}: {failure}" if str(failure) else where, failure.status) from None


def runs(given: Given) -> list[Run]:
    """In the order of the lists, with HARTS changing fastest, and none twice."""
    checked = {}
    found: dict[str, Run] = {}
    for each in _expand(given):
        kind = json.dumps({name: each[name] for name in each if name not in SHAPE})
        if kind not in checked:
            checked[kind] = _check(each)
        planned = Run(each, run.settings(each), *checked[kind])
        found.setdefault(planned.id, planned)
    return list(found.values())
