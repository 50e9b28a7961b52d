"""Tables of options. A table is a frozen dataclass whose fields are made by `option`.

From it come the command line, the help, the checks on files, and what a sweep does with a value.
"""

import argparse
import dataclasses
import enum
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from antler import files
from antler.config.values import Parser
from antler.errors import Failure, suggest

Table = TypeVar("Table")
Given = dict[str, str]  # values as typed, by the options' names in capitals


class InSweep(enum.Enum):
    LIST = enum.auto()  # it takes values with commas
    ONE = enum.auto()  # its one value may hold commas
    UNRECORDED = enum.auto()  # likewise, and it does not shape the report
    REFUSED = enum.auto()


@dataclasses.dataclass(frozen=True)
class Option:
    default: Any
    parse: Parser
    help: str
    sweep: InSweep = InSweep.LIST
    reads: Callable[[Any], Iterable[Path]] | None = None  # the files that a value stands for
    writes: bool = False  # the value is a file to write
    fills: Mapping[str, files.Recognizer] | None = None  # the value is a folder for these files


def option(default: Any, parse: Parser, help_text: str, **traits: Any) -> Any:
    described = Option(default, parse, help_text, **traits)
    return dataclasses.field(default=default, metadata={"option": described})


def _name(field: dataclasses.Field[Any]) -> str:
    return field.name.rstrip("_").upper()


def options_of(table: Any) -> dict[str, Option]:
    return {_name(field): field.metadata["option"] for field in dataclasses.fields(table)}


def values_of(chosen: Any) -> dict[str, Any]:
    return {_name(field): getattr(chosen, field.name) for field in dataclasses.fields(chosen)}


def help_of(each: Option) -> str:
    return each.help + (f" ({each.default})" if each.default else "")


def _flag(name: str) -> str:
    return "--" + name.lower().replace("_", "-")


def _respelt(arguments: Iterable[str]) -> Iterator[str]:
    """Names come in either case, with - or _. A value may start with a dash, as in CFLAGS."""
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            yield from (word, *rest)
        elif word.startswith("--") and word != "--help":
            name, equals, value = word[2:].partition("=")
            following = value if equals else next(rest, None)
            yield _flag(name) + ("" if following is None else f"={following}")
        else:
            yield word


def split(command: str, arguments: Sequence[str], *tables: Any) -> tuple[Given, list[str]]:
    """The options, and the other words, with any `--`. An empty value is as good as none."""
    known = {name: each for table in tables for name, each in options_of(table).items()}
    parser = argparse.ArgumentParser(
        f"antler {command}", "%(prog)s --name value ...", allow_abbrev=False, exit_on_error=False
    )
    for name, each in known.items():
        parser.add_argument(_flag(name), dest=name, help=help_of(each))
    try:
        found, others = parser.parse_known_args(list(_respelt(arguments)))
    except argparse.ArgumentError as error:
        raise Failure(f"{error.argument_name} needs a value") from None
    for word in others[: [*others, "--"].index("--")]:
        if word.startswith("--"):
            name = word[2:].partition("=")[0].replace("-", "_").upper()
            raise Failure(f"unknown option {name}; {suggest(name, known)}")
    # Before Python 3.13, argparse turns the value `--` into an empty list.
    given = {name: "--" if value == [] else value for name, value in vars(found).items()}
    return {name: value for name, value in given.items() if value}, others


def read(command: str, arguments: Sequence[str], *tables: Any, bare: Sequence[str] = ()) -> Given:
    """Words without a name are the values of the options in `bare`."""
    given, others = split(command, arguments, *tables)
    if extra := others[len(bare) :]:
        raise Failure(f"'{extra[0]}' is not an option: write --name value")
    return dict(zip(bare, others, strict=False)) | given


def parse_value(name: str, text: str, parser: Parser) -> Any:
    try:
        return parser(text)
    except (ValueError, OSError) as error:
        raise Failure(f"{name}={text}: {error}") from None


def parse(table: type[Table], given: Given) -> Table:
    """Takes from `given` those that are this table's."""
    known = options_of(table).items()
    return table(
        *(parse_value(n, given[n], each.parse) if n in given else each.default for n, each in known)
    )


def check_files(*chosen: Any, more_inputs: Iterable[files.Named] = ()) -> None:
    """Refuses these tables' values if a command would lose a file, or could not write one."""
    used = {
        (name, value): known[name]
        for values, known in ((values_of(each), options_of(each)) for each in chosen)
        for name, value in values.items()
        if value and (known[name].reads or known[name].writes or known[name].fills)
    }
    outputs: list[files.Named] = []
    for (name, value), each in used.items():
        if each.writes:
            files.check_writable(name, value)
        if each.fills and value.exists() and not value.is_dir():
            raise Failure(f"{name}={value}: it is not a folder")
        if each.writes or each.fills:
            outputs += [(name, value), *((name, value / file) for file in each.fills or ())]
    if not outputs:
        return
    inputs = [(n, file) for (n, v), each in used.items() if each.reads for file in each.reads(v)]
    files.check_distinct([*inputs, *more_inputs], outputs)
    for (name, value), each in used.items():
        for file, is_ours in (each.fills or {}).items():
            files.check_ours(name, value / file, is_ours)
