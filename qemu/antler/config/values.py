"""Parsers for the values of options. Each raises ValueError with what would be right."""

import contextlib
import math
import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}

Parser = Callable[[str], Any]


def whole(low: int, high: int) -> Parser:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", text) or not low <= int(text) <= high:
            raise ValueError(f"it must be a whole number from {low} to {high}")
        return int(text)

    return parse


def _bytes_in(text: str) -> int | None:
    match = re.fullmatch(r"([0-9]{1,18})([KMG]?)", text.upper())
    return int(match[1]) * UNITS[match[2]] if match else None


def size(low: str, high: str) -> Parser:
    def parse(text: str) -> int:
        value = _bytes_in(text)
        if value is None or not (_bytes_in(low) or 0) <= value <= (_bytes_in(high) or 0):
            raise ValueError(f"it must be a number of bytes from {low} to {high}")
        return value

    return parse


def one_of(*choices: str) -> Parser:
    def parse(text: str) -> str:
        if text not in choices:
            raise ValueError("choose from: " + ", ".join(choices))
        return text

    return parse


def flag(text: str) -> bool:
    return bool(one_of("0", "1")(text) == "1")


def vector_bits(text: str) -> int:
    return int(one_of("128", "256", "512", "1024")(text))


def seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) < math.inf:
        raise ValueError("it must be a positive number of seconds")
    return float(text)


def path(text: str) -> Path:
    return Path(text).expanduser() if text.startswith("~/") else Path(text)


def folder(text: str) -> Path:
    if not path(text).is_dir():
        raise ValueError("there is no such folder")
    return path(text)


def readable(text: str) -> Path:
    if not path(text).exists() or path(text).is_dir():
        raise ValueError("it is a folder" if path(text).is_dir() else "the file does not exist")
    if not os.access(path(text), os.R_OK):
        raise ValueError("no permission to read it")
    return path(text)


def file_list(split: Callable[[str], list[str]]) -> Parser:
    """A list of files. Text that names one file as it stands is not split."""

    def parse(text: str) -> tuple[Path, ...]:
        paths = (path(text),) if path(text).exists() else tuple(map(path, split(text)))
        for each in paths:
            if not each.exists() or each.is_dir():
                problem = "is a folder" if each.is_dir() else "does not exist"
                raise ValueError(f"{each if len(paths) > 1 else 'the file'} {problem}")
        return paths

    return parse


def words(text: str) -> tuple[str, ...]:
    return tuple(shlex.split(text))


def variables(text: str) -> tuple[str, ...]:
    """The last value of a name counts, as in a shell."""
    for word in words(text):
        if not re.match(r"[^=]+=", word):
            raise ValueError(f"'{word}' is not of the form NAME=value")
    return tuple({word.partition("=")[0]: word for word in words(text)}.values())


def settings(text: str) -> tuple[str, ...]:
    keys = [word.partition("=")[0] for word in words(text)]
    for word, key in zip(words(text), keys, strict=True):
        if not re.fullmatch(r"[^=]+=.+", word):
            raise ValueError(f"'{word}' is not of the form section.key=value")
        if keys.count(key) > 1:
            raise ValueError(f"{key} is set twice")
    return words(text)


def column_spans(text: str) -> tuple[str, ...]:
    for span in (spans := text.replace(",", " ").split() or [""]):
        match = re.fullmatch(r"([1-9][0-9]{0,8})(?:-([0-9]{0,9}))?", span)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise ValueError("it must list columns, counted from 1, as in 2,4-6,9-")
    return tuple(spans)


def black_and_white(text: str) -> tuple[float, float]:
    with contextlib.suppress(ValueError):
        black, white = map(float, text.split(":"))
        if black != white and math.isfinite(white - black):
            return black, white
    raise ValueError("it must be the values of black and of white, as in 0:4095")


def commas(text: str) -> list[str]:
    return text.split(",")


def checks(text: str) -> tuple[str, ...]:
    return tuple(map(one_of("race", "memory", "leaks"), commas(text)))


def time_slice(text: str) -> int:
    cycles: int = whole(0, 10**9)(text)
    if 0 < cycles < 1000:
        raise ValueError("a switch takes hundreds of cycles: give 1000 or more, or 0 for never")
    return cycles
