"""Chip files: TOML that overrides the parameters in qemu/chips/default.toml."""

import dataclasses
import itertools
import tomllib
import zlib
from pathlib import Path

from antler.errors import Failure, suggest
from antler.options import path
from antler.paths import CHIPS
from antler.text import BLOCK, blocks

FORMAT = 1  # a file may say `format = 1`; one that does not is of format 1

ANY_DELAY = (0, 1_000_000)
COST = (1, 10_000)
RANGES = {
    "clock.mhz": (1, 100_000),
    "core": COST,
    "core.wrong_guess": (0, 10_000),
    "vector.bits_per_cycle": (8, 16_384),
    "delay": (0, 10_000),
    "fetch.size": (0, 1 << 26),
    "fetch.line": (4, 4096),
    "bus": (0, 10_000),
    "cluster.harts": (1, 512),
    "cluster.scratch": (1, 1 << 30),
    "network.bytes_per_cycle": (1, 16_384),
    "dram.bytes_per_cycle": (1, 16_384),
    "dram.write_bytes_per_cycle": (0, 16_384),
    "cache.size": (8, 1 << 26),
    "cache.ways": (1, 64),
    "cache.line": (8, 4096),
    "model.quantum": (1, 1_000_000),
}
FIRMWARE_KEYS = ("cluster.harts", "cluster.scratch")


@dataclasses.dataclass(frozen=True)
class Chip:
    name: str
    values: dict[str, int]  # by section.key
    crc32: str | None = None  # of the values that a user's file changes

    def model_arguments(self) -> list[str]:
        return [f"{key}={value}" for key, value in self.values.items() if key not in FIRMWARE_KEYS]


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
        text = "".join(block.text for block in itertools.islice(blocks(file), 2))
        if len(text) >= BLOCK:
            raise ValueError("it is too long for a chip file")
        return text, _flatten(tomllib.loads(text))
    except OSError as error:
        raise Failure(f"CHIP={file}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Failure(f"CHIP={file} is not TOML: {error}") from None
    except ValueError as error:
        raise Failure(f"CHIP={file}: {error}") from None


def _fault(key: str, value: object, known: dict[str, int]) -> str | None:
    if key == "format":
        ours = type(value) is int and value == FORMAT
        return None if ours else f"this Antler reads chip files of format {FORMAT}"
    if key not in known:
        return f"unknown key {key}; {suggest(key, known)}"
    least, most = RANGES.get(key) or RANGES.get(key.split(".")[0], ANY_DELAY)
    if type(value) is not int or not least <= value <= most:
        quotes = ", without quotes" if isinstance(value, str) else ""
        return f"{key} must be a whole number from {least} to {most}{quotes}"
    return None


def _cache_fault(values: dict[str, int]) -> str | None:
    line = values["cache.line"]
    sets, rest = divmod(values["cache.size"], line * values["cache.ways"])
    if line.bit_count() != 1 or sets.bit_count() != 1 or rest:
        return "cache.line, and cache.size / (cache.line x cache.ways), must be powers of two"
    return None


def _fetch_fault(values: dict[str, int]) -> str | None:
    line, size = values["fetch.line"], values["fetch.size"]
    if line.bit_count() != 1 or size.bit_count() > 1 or 0 < size < line:
        return "fetch.line and fetch.size must be powers of two, and the size a line or more"
    return None


def _bus_fault(values: dict[str, int]) -> str | None:
    if not values["bus.word"] and any(v for key, v in values.items() if key.startswith("bus.")):
        return "there is no bus unless bus.word is 1 or more"
    return None


# What must hold between the keys of a section.
RULES = {"cache.": _cache_fault, "fetch.": _fetch_fault, "bus.": _bus_fault}


def _apply(file: Path, values: dict[str, int]) -> dict[str, int]:
    text, changes = _read(file)
    for key, value in changes.items():
        if fault := _fault(key, value, values):
            raise Failure(f"{file}:{_line_of(text, key)}: {fault}")
    values = values | {k: v for k, v in changes.items() if k in values and isinstance(v, int)}
    for section, rule in RULES.items():
        if fault := rule(values):
            line = max(_line_of(text, key) for key in changes if key.startswith(section))
            raise Failure(f"{file}:{line}: {fault}")
    return values


def load(name: str) -> Chip:
    """`name` is a shipped preset's, or a file's."""
    default = {k: v for k, v in _read(CHIPS / "default.toml")[1].items() if isinstance(v, int)}
    presets = {file.stem: file for file in CHIPS.glob("*.toml")}
    if name in presets:
        return Chip(name, _apply(presets[name], default))
    if not path(name).exists():
        raise Failure(f"CHIP={name}: no such file, nor one of the presets: {', '.join(presets)}")
    values = _apply(path(name), default)
    changed = "".join(f"{k}={v}\n" for k, v in sorted(values.items()) if v != default[k])
    return Chip(path(name).stem, values, f"{zlib.crc32(changed.encode()):08x}")
