"""From lists of values to runs, each checked as `antler run` would check it."""

import itertools
import json
import math
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from antler import job
from antler.config import chip, options, table
from antler.config.table import Given, InSweep
from antler.config.values import words
from antler.errors import Failure, suggest
from antler.job import catalogue, request
from antler.sweep import run, views
from antler.sweep.programs import Stage
from antler.sweep.run import Run

MAX_RUNS = 10_000

# The harness checks a job on one hart, so runs that differ only in these need one check.
SHAPE = {"HARTS", "CLUSTERS", "IO_HARTS", "SCRATCH"}

PROGRAM_MEMORY = 256 << 20  # a guess, for how many runs a machine takes at once

# A list in a program's ARGS, ENV or CFLAGS, whose commas are its own. In double braces it is text.
BRACES = re.compile(r"""(\{)?\{([^\s{}"']*,[^\s{}"']*)\}(?(1)\})""")

Axes = dict[str, list[str]]


def _split(name: str, text: str) -> list[str]:
    values = [value.strip() for value in text.split(",")]
    if not all(values):
        raise Failure(f"{name}={text}: the list has an empty value")
    return values


def _brace_lists(text: str) -> list[str]:
    """`-n {1,2}` gives `-n 1` and `-n 2`."""
    parts, end = [], 0
    for match in BRACES.finditer(text):
        parts += [
            [text[end : match.start()]],
            [match[0][1:-1]] if match[1] else match[2].split(","),
        ]
        end = match.end()
    _check_count(math.prod(map(len, parts)))
    return ["".join(each) + text[end:] for each in itertools.product(*parts)]


def _check_count(count: int) -> None:
    if count > MAX_RUNS:
        raise Failure(f"the lists make {count:,} combinations; a sweep takes {MAX_RUNS:,} at most")


def _axis(name: str, text: str) -> list[str]:
    kind = options.FIELDS[name].sweep
    if kind is InSweep.REFUSED:
        is_output = options.FIELDS[name].writes or name == "FORMAT"
        why = "writes only to OUT" if is_output else "does not take it"
        raise Failure(f"{name} goes with `run`: a sweep {why}")
    if kind is not InSweep.LIST or (name in ("CHIP", "PROGRAM", "STDIN") and _is_file(text)):
        return [text]
    return _split(name, text)


def _is_file(text: str) -> bool:
    try:
        return Path(text).expanduser().is_file()
    except (OSError, RuntimeError):
        return False


def _word_axes(option: str, text: str) -> Axes:
    """From words such as arc=9,12."""
    axes = {}
    for word in table.parse_value(option, text, words):
        name, equals, values = word.partition("=")
        if not equals:
            raise Failure(f"{option}: '{word}' is not of the form name=value")
        axes[name] = _split(name, values)
    return axes


def _as_words(values: Given) -> str:
    return shlex.join(map("=".join, values.items()))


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
        {"ARGS": _as_words(values)} if values else {}
        for values in _product({name: own[name] for name in own if own[name]})
    ]


def _axes(given: Given) -> Axes:
    axes = {name: _axis(name, given[name]) for name in options.FIELDS if name in given}
    if "SET" in given:
        keys = _word_axes("SET", given["SET"])
        _check_count(math.prod(map(len, keys.values())))
        axes["SET"] = list(map(_as_words, _product(keys)))
    for name in axes.keys() & {"ARGS", "ENV", "CFLAGS"} if run.is_program(given) else ():
        axes[name] = _brace_lists(given[name])
    return axes


def _expand(given: Given, *others: object) -> Iterator[Given]:
    if "APP" not in given and not run.is_program(given):
        raise Failure("give APP, as in APP=all, or SRC or PROGRAM; `make list` names the apps")
    axes = _axes(given)
    parameters = {} if run.is_program(given) else _word_axes("ARGS", axes.pop("ARGS", [""])[0])
    _check_count(math.prod(map(len, [*axes.values(), *parameters.values()])))
    names = axes.pop("APP", [])
    harts = {"HARTS": axes.pop("HARTS")} if "HARTS" in axes else {}

    # What can be refused without a build goes first.
    first_app = {"APP": names[:1]} if names else {}
    combinations = [run.parse(each) for each in _product(first_app | axes | harts)]
    for each in combinations:
        request.check(each)
        run.paths(each)
    table.check_files(*combinations, *others)
    for name, changes in dict.fromkeys((each.chip, each.set) for each in combinations):
        chip.load(name, changes)
    if not names:
        yield from _product(axes | harts)
        return

    with job.built(run.parse(next(_product(axes)))) as built:
        apps = _chosen_apps(names, built.apps())
    _check_parameters(apps, parameters)
    for app in apps:
        for rest, arguments, size in itertools.product(
            _product(axes), _arguments(app, parameters), _product(harts)
        ):
            yield {"APP": app.app} | rest | arguments | size


def _check(given: Given, asked: Given) -> tuple[dict[str, str], int]:
    try:
        with job.built(run.parse(given)) as built:
            if run.is_program(given):
                built.check_program()
                return run.digests(built), built.options.ram or PROGRAM_MEMORY
            built.prepare()
            return run.digests(built), built.plan()
    except Failure as failure:
        where = f"nothing was run, because of {views.describe(run.settings(asked))}"
        raise Failure(f"{where}: {failure}" if str(failure) else where, failure.status) from None


def runs(given: Given, *others: object, stage: Stage | None = None) -> list[Run]:
    """In the order of the lists, with HARTS changing fastest, and none twice.

    `others` are the values of the command's own options. A program needs a `stage`.
    """
    checked = {}
    found: dict[str, Run] = {}
    for asked in _expand(given, *others):
        each = stage.given(asked) if stage else asked
        kind = json.dumps({name: each[name] for name in each if name not in SHAPE})
        if kind not in checked:
            checked[kind] = _check(each, asked)
        planned = Run(each, run.settings(asked), *checked[kind])
        planned = stage.furnished(planned, asked) if stage else planned
        found.setdefault(planned.id, planned)
    return list(found.values())
