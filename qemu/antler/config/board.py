"""Boards, as their board.toml describes them to the host."""

import dataclasses
import re
import shlex
import tomllib
from pathlib import Path
from typing import Any

from antler.errors import Failure, suggest
from antler.paths import BOARDS, ROOT

PLACEHOLDERS = ("elf", "bin", "hex", "harts", "folder")
PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")
KINDS = {str: "a string", int: "a whole number above 0", bool: "true or false", dict: "a table"}


@dataclasses.dataclass(frozen=True)
class Board:
    name: str
    folder: Path  # absolute, or under ROOT
    runner: str = "command"  # one of antler.runners.NAMES
    run: str = ""  # for that runner
    most_harts: int = 512
    why_most_harts: str = ""
    most_ram: int = 1 << 62
    fixed_ram: bool = False  # it has most_ram, which is not sized from the job
    vector: bool = False  # its harts may have RVV 1.0, so its images hold the apps' rvv.S
    clustered: bool = False  # its SoC has 8 cores in two clusters
    defaults: dict[str, str] = dataclasses.field(default_factory=dict)  # of options, as typed

    def command(self, **values: str) -> list[str]:
        """`run`, with its placeholders filled in."""
        values["folder"] = str(ROOT / self.folder)
        return [PLACEHOLDER.sub(lambda m: values[m[1]], word) for word in shlex.split(self.run)]


def _check(values: dict[str, Any]) -> None:
    usual = dataclasses.asdict(Board("", Path()))
    del usual["name"], usual["folder"]
    for key, value in values.items():
        if key not in usual:
            raise ValueError(f"unknown key {key}; {suggest(key, usual)}")
        if type(value) is not type(usual[key]) or (type(value) is int and value < 1):
            raise ValueError(f"{key} must be {KINDS[type(usual[key])]}")
    for name, value in values.get("defaults", {}).items():
        if not isinstance(value, str):
            raise ValueError(f'a default is a string, as one would type it: {name} = "{value}"')
    try:
        words = shlex.split(values.get("run", "true"))
    except ValueError as error:
        raise ValueError(f"run: {str(error).lower()}") from None
    if not words or ("run" in values and values.get("runner", Board.runner) != Board.runner):
        raise ValueError("run must be a command, and does not go with a runner")
    for name in PLACEHOLDER.findall(" ".join(words)):
        if name not in PLACEHOLDERS:
            raise ValueError(f"run: unknown placeholder {{{name}}}; {suggest(name, PLACEHOLDERS)}")


def _check_folder(name: str, folder: Path) -> None:
    if odd := re.search(r"[^\w/.+@,-]", str(folder)):
        raise Failure(f"BOARD={name}: make cannot build in {folder}, whose path has {odd[0]!r}")
    if not (folder / "board.mk").is_file():
        raise Failure(f"BOARD={name}: it has no board.mk; start from a copy of {BOARDS}/template")


def load(name: str) -> Board:
    """`name` is a shipped board's, or a folder's."""
    shipped = sorted(file.parent.name for file in BOARDS.glob("*/board.toml"))
    folder = BOARDS / name if name in shipped else Path(name).expanduser().resolve()
    if not (folder / "board.toml").is_file():
        advice = "it has no board.toml" if folder.is_dir() else suggest(name, shipped)
        raise Failure(f"BOARD={name}: no such board; {advice}")
    if name not in shipped:
        _check_folder(name, folder)
    try:
        values = tomllib.loads((folder / "board.toml").read_text())
        _check(values)
    except ValueError as error:
        raise Failure(f"{folder / 'board.toml'}: {error}") from None
    board = Board(folder.name, folder.relative_to(ROOT) if name in shipped else folder, **values)
    implied = {"HARTS": str(board.most_harts)} if board.most_harts < 64 else {}
    return dataclasses.replace(board, defaults=implied | board.defaults)


def _shipped(name: str) -> str | None:
    return name if any(folder.name == name for folder in BOARDS.iterdir()) else None


def stock_soc(name: str) -> str | None:
    """The shipped board for the SoCs that LiteX builds around that one's cores, if any."""
    return _shipped(f"litex-{name}")


def stand_in(name: str) -> str | None:
    """The shipped board that runs that one's instructions under the chip model, if any."""
    return _shipped(f"{name}-model")
