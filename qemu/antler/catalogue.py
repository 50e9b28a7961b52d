"""The apps in an image, as its own tables describe them."""

import dataclasses
import json
import textwrap

from antler.options import CLASSES


@dataclasses.dataclass
class App:
    app: str
    microbenchmark: bool
    summary: str = ""
    check: str = ""
    input: str | None = None
    output: str | None = None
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
