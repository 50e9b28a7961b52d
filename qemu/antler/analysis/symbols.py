"""Names for the image's addresses."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from antler.elf.image import Symbol
from antler.elf.loaded import Image
from antler.errors import Failure

CLONE = re.compile(r"\.(constprop|isra|part|cold|lto_priv)\b.*|\.\d+$")  # GCC's suffixes
UNKNOWN = Symbol(0, 0, "unknown code")


def _plain(symbol: Symbol) -> Symbol:
    return symbol._replace(name=CLONE.sub("", symbol.name))


class Symbols:
    """Reads the symbol table only when it is asked for a name."""

    def __init__(
        self,
        image: Path,
        toolchain: str,
        linux_program: Path | None = None,
        modules: Sequence[Path] = (),
    ) -> None:
        self.image = Image(image, toolchain, linux_program, modules)
        self.is_programs = self.image.is_programs

    @property
    def addresses(self) -> dict[str, int]:
        return self.image.addresses

    @property
    def is_stripped(self) -> bool:
        return self.image.is_stripped

    @functools.cached_property
    def sized(self) -> list[Symbol]:
        return [_plain(symbol) for symbol in self.image.sized]

    @functools.cached_property
    def _names(self) -> dict[int, set[str]]:
        names: dict[int, set[str]] = defaultdict(set)
        for symbol in self.sized:
            names[symbol.start].add(symbol.name)
        return names

    def require(self, who_needs: str) -> None:
        if self.is_stripped:
            raise Failure(
                f"{who_needs} the image's symbols: take -s out of CFLAGS, and do not strip"
            )

    def at(self, address: int, callers: Iterable[int] = ()) -> Symbol:
        """Of a function's aliases, it takes one that those callers use, or else the original."""
        symbol = _plain(self.image.symbol_at(address) or UNKNOWN)
        names = self._names[symbol.start]
        if len(names) < 2:
            return symbol._replace(name=self.image.demangled(symbol.name))
        names = names & set().union(*map(self.image.callees, callers)) or names
        original = self.image.frames(symbol.start)[-1].function
        name = original if original in names else min(names)
        return symbol._replace(name=self.image.demangled(name))

    def callee(self, line: int, function: int) -> str:
        """What the program calls at `line` to get to `function`, which may be 0."""
        inlined = list(itertools.takewhile(lambda f: f.artificial, self.image.frames(line)))
        return inlined[-1].function if inlined else self.at(function or line, [line]).name

    def variables(self, address: int, size: int) -> list[str]:
        """Those that lie in that range, each with its offset if it starts before."""
        return [
            symbol.name + (f"+{address - symbol.start}" if symbol.start < address else "")
            for symbol in self.sized
            if symbol.start < address + size and address < symbol.start + symbol.size
        ]

    def line(self, address: int) -> str:
        """The program's own, if the runtime's code was inlined there."""
        frames = self.image.frames(address)
        return next((f.place for f in frames if not f.artificial), "") or self.at(address).name

    def file(self, function: Symbol) -> str:
        frames = self.image.frames(function.start) if function.size else []
        return frames[-1].place.rpartition(":")[0] if frames else ""
