"""The apps in an image, as its own tables describe them."""

import dataclasses
import json
import textwrap
from typing import TYPE_CHECKING

from antler.config.options import CLASSES

if TYPE_CHECKING:  # pyelftools is slow to load
    from antler.elf.image import Elf

PARAMETER_FIELDS = ("parameter", "help", "classes", "choices")


@dataclasses.dataclass
class App:
    app: str
    microbenchmark: bool
    summary: str = ""
    check: str = ""
    input: str = ""
    output: str = ""
    parameters: list[dict[str, str]] = dataclasses.field(default_factory=list)


def parse(listing: str) -> dict[str, App]:
    """Reads what the harness prints for --list."""
    apps: list[App] = []
    for entry in map(json.loads, listing.splitlines()):
        if "app" in entry:
            apps.append(App(**entry))
        else:
            apps[-1].parameters.append(entry)
    return {app.app: app for app in apps}


def read(elf: "Elf") -> dict[str, App]:
    """The same, from an image that cannot be asked; apps/harness/layout.c gives the offsets."""

    def text(pointer: int) -> str:
        return elf.string(elf.word(pointer)) if elf.word(pointer) else ""

    name, micro, *texts, parameters, step = elf.read(elf["harness_layout"], 8)
    fields = elf.read(elf["harness_layout"] + 8, len(PARAMETER_FIELDS))
    found = {}
    for at in map(elf.word, range(elf["ant__apps_start"], elf["ant__apps_end"], elf.word_size)):
        app = App(text(at + name), any(elf.read(at + micro, 1)))
        app.summary, app.check, app.input, app.output = (text(at + offset) for offset in texts)
        entry = elf.word(at + parameters)
        while entry and text(entry + fields[0]):
            values = zip(PARAMETER_FIELDS, (text(entry + n) for n in fields), strict=True)
            app.parameters.append({key: value for key, value in values if value})
            entry += step
        found[app.app] = app
    return found


def _describe_parameter(parameter: dict[str, str]) -> str:
    values = parameter["classes"].split()
    if len(values) > 1:
        values += values[-1:] * (len(CLASSES) - len(values))
    choices = f" ({', '.join(parameter['choices'].split())})" if "choices" in parameter else ""
    return f"{parameter['parameter']}={'/'.join(values)}: {parameter.get('help', '')}{choices}"


def describe(apps: dict[str, App]) -> str:
    lines = [f"A parameter's values are those of the classes {'/'.join(CLASSES)}."]
    for app in apps.values():
        details = [_describe_parameter(parameter) for parameter in app.parameters]
        extras = {"INPUT": app.input, "OUTPUT": app.output, "check": app.check}
        details += [f"{name}: {value}" for name, value in extras.items() if value]
        lines += ["", f"{app.app}: {app.summary}", textwrap.indent("\n".join(details), "    ")]
    return "\n".join(lines)
