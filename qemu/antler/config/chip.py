"""Chip files: TOML that overrides the parameters in qemu/chips/default.toml."""

import dataclasses
import itertools
import re
import tomllib
import zlib
from collections.abc import Sequence
from pathlib import Path

from antler.config.chip_rules import Values, conflicts, value_fault
from antler.config.values import path
from antler.errors import Failure, suggest
from antler.formats.text import BLOCK, blocks
from antler.paths import CHIPS

FORMAT = 1  # a file may say `format = 1`; one that does not is of format 1

NOT_THE_MODELS = ("cluster.harts", "cluster.scratch", "link.latency", "link.bytes_per_cycle")


@dataclasses.dataclass(frozen=True)
class Chip:
    name: str
    values: Values
    crc32: str | None = None  # of the values that a user's file and SET change

    def model_arguments(self) -> list[str]:
        return [f"{key}={value}" for key, value in self.values.items() if key not in NOT_THE_MODELS]


def _flatten(table: dict[str, object], prefix: str = "") -> dict[str, object]:
    flat = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat.update(_flatten(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = value
    return flat


def _line_of(text: str, key: str) -> int:
    """The first line by which the text has set that key; tomllib keeps no places."""
    lines = text.split("\n")
    for count in (n for n, line in enumerate(lines, 1) if "=" in line or "]" in line):
        try:
            if key in _flatten(tomllib.loads("\n".join(lines[:count]))):
                return count
        except tomllib.TOMLDecodeError:
            continue
    return len(lines)


def _read(file: Path) -> tuple[str, dict[str, object]]:
    try:
        pieces = (block.text for block in itertools.islice(blocks(file), 2))
        text = file.read_text("utf-8") if file.parent == CHIPS else "".join(pieces)
        if len(text) >= BLOCK:
            raise ValueError("it is too long for a chip file")
        return text, _flatten(tomllib.loads(text))
    except OSError as error:
        raise Failure(f"CHIP={file}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Failure(f"CHIP={file} is not TOML: {error}") from None
    except ValueError as error:
        raise Failure(f"CHIP={file}: {error}") from None


def _fault(key: str, value: object, known: Values) -> str | None:
    if key == "format":
        ours = type(value) is int and value == FORMAT
        return None if ours else f"this Antler reads chip files of format {FORMAT}"
    if key not in known:
        return f"unknown key {key}; {suggest(key, known)}"
    return value_fault(key, value)


def _apply(file: Path, default: Values) -> Values:
    text, changes = _read(file)
    for key, value in changes.items():
        if fault := _fault(key, value, default):
            raise Failure(f"{file}:{_line_of(text, key)}: {fault}")
    values = default | {
        k: v for k, v in changes.items() if k in default and isinstance(v, int | str)
    }
    for keys, fault in conflicts(values, default, changes):
        line = max(_line_of(text, key) for key in changes if key.startswith(keys))
        raise Failure(f"{file}:{line}: {fault}")
    return values


def _override(values: Values, settings: Sequence[str], default: Values) -> Values:
    values = dict(values)
    for key, _, text in (word.partition("=") for word in settings):
        if key not in default:
            named = [known for known in default if known.partition(".")[2] == key]
            advice = f"did you mean {' or '.join(named)}?" if named else suggest(key, default)
            raise Failure(f"SET: unknown key {key}; {advice}")
        values[key] = int(text) if re.fullmatch(r"[0-9]{1,18}", text) else text.strip('"')
        if fault := value_fault(key, values[key]):
            lists = "; only a sweep takes a list" * ("," in text)
            raise Failure(f"SET: {key}={text}: {fault.removesuffix(', without quotes')}{lists}")
    for _, fault in conflicts(values, default, [word.partition("=")[0] for word in settings]):
        raise Failure(f"SET={' '.join(settings)}: {fault}")
    return values


def load(name: str, settings: Sequence[str] = ()) -> Chip:
    """`name` is a shipped preset's, or a file's. `settings` are SET's words."""
    shipped = _read(CHIPS / "default.toml")[1]
    default = {key: value for key, value in shipped.items() if isinstance(value, int | str)}
    presets = {file.stem: file for file in CHIPS.glob("*.toml")}
    if name in presets and not settings:
        return Chip(name, _apply(presets[name], default))
    file = presets.get(name, path(name))
    if not file.exists():
        raise Failure(f"CHIP={name}: no such file, nor one of the presets: {', '.join(presets)}")
    values = _override(_apply(file, default), settings, default)
    changed = "".join(f"{k}={v}\n" for k, v in sorted(values.items()) if v != default[k])
    return Chip(file.stem, values, f"{zlib.crc32(changed.encode()):08x}")
