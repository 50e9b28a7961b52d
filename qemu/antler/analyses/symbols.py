"""Names for the image's addresses."""

import bisect
import re
import subprocess
from typing import NamedTuple

from antler import backtrace
from antler.boot import Boot
from antler.errors import Failure

CLONE = re.compile(r"\.(constprop|isra|part|cold|lto_priv)\b.*|\.\d+$")  # GCC's suffixes


class Symbol(NamedTuple):
    start: int
    size: int
    name: str


UNKNOWN = Symbol(0, 0, "unknown code")


class Symbols:
    def __init__(self, boot: Boot) -> None:
        command = [boot.toolchain + "nm", "--defined-only", "-nS", str(boot.image)]
        listing = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
        rows = [line.split() for line in listing.splitlines()]
        self.image = backtrace.Image(boot)
        self.addresses = {row[-1]: int(row[0], 16) for row in rows}
        self.sized = [
            Symbol(int(row[0], 16), int(row[1], 16), CLONE.sub("", row[3]))
            for row in rows
            if len(row) == 4
        ]
        if "boot_library_start" not in self.addresses:
            raise Failure("the analyses need the image's symbols: take -s out of CFLAGS")

    def at(self, address: int) -> Symbol:
        index = bisect.bisect(self.sized, address, key=lambda symbol: symbol.start)
        symbol = self.sized[index - 1] if index else UNKNOWN
        return symbol if address < symbol.start + symbol.size else UNKNOWN

    def variables(self, address: int, size: int) -> list[str]:
        """Those that lie in that range, each with its offset if it starts before."""
        return [
            symbol.name + (f"+{address - symbol.start}" if symbol.start < address else "")
            for symbol in self.sized
            if symbol.start < address + size and address < symbol.start + symbol.size
        ]

    def line(self, address: int) -> str:
        """The program's own, if the runtime's code was inlined there."""
        places = [frame.place for frame in self.image.frames(address) if frame.place]
        own = [place for place in places if not backtrace.OURS.match(place)]
        return (own or places[-1:] or [self.at(address).name])[0]

    def file(self, function: Symbol) -> str:
        frames = self.image.frames(function.start) if function.size else []
        return frames[-1].place.rpartition(":")[0] if frames else ""
