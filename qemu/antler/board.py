"""Boards, as their board.toml describes them to the host."""

import dataclasses
import tomllib
from pathlib import Path

from antler.errors import Failure, suggest
from antler.paths import BOARDS, ROOT


@dataclasses.dataclass(frozen=True)
class Board:
    name: str
    folder: Path  # absolute, or under ROOT
    runner: str  # a module of antler.runners
    most_harts: int = 512
    why_most_harts: str = ""
    most_ram: int = 1 << 62
    fixed_ram: bool = False  # it has most_ram, which is not sized from the job
    defaults: dict[str, str] = dataclasses.field(default_factory=dict)  # of options, as typed


def load(name: str) -> Board:
    """`name` is a shipped board's, or a folder's."""
    shipped = sorted(file.parent.name for file in BOARDS.glob("*/board.toml"))
    folder = BOARDS / name if name in shipped else Path(name).expanduser().resolve()
    if not (folder / "board.toml").is_file():
        advice = "it has no board.toml" if folder.is_dir() else suggest(name, shipped)
        raise Failure(f"BOARD={name}: no such board; {advice}")
    try:
        values = tomllib.loads((folder / "board.toml").read_text())
        return Board(folder.name, folder.relative_to(ROOT) if name in shipped else folder, **values)
    except (tomllib.TOMLDecodeError, UnicodeError, TypeError) as error:
        raise Failure(f"{folder / 'board.toml'}: {error}") from None
