"""The files that pass to and from the model; qemu/model/analyses/analyses.h describes them."""

import collections
import dataclasses
import re
from collections.abc import Iterator
from pathlib import Path

from antler.analyses.symbols import Symbols
from antler.boot import Boot
from antler.options import analyses

# What ISOLATE takes for control words, in bytes.
SMALL_BLOCK = 256
SMALL_AREA = 4096

WHOLE_RUN = "the whole run"
LONGEST_NAME = 256  # bytes

# In the order of `enum role`, from 1.
ROLES = (
    r"ant_mailbox_(try_)?send",
    r"ant_mailbox_(try_)?receive",
    r"ant_fair_lock|ant_mutex_lock",
    r"ant__lock_wait",
    r"mem(cpy|move|set|cmp|chr)|str(n?(cpy|cat|cmp|len)|r?chr|str)|qsort|bsearch",
)

Row = tuple[int, ...]


def write_request(boot: Boot, symbols: Symbols) -> None:
    options, at = boot.options, symbols.addresses
    lines = [(name, 1, 0) for name in analyses(options)]
    lines += [
        ("whole_run", int(options.runs_a_program), 0),
        ("small", SMALL_BLOCK, SMALL_AREA),
        ("image", at["boot_image_start"], at["boot_image_end"]),
        ("program", at["boot_runtime_end"], at["boot_library_start"]),
        ("library", at["boot_library_start"], at["boot_code_end"]),
    ]
    for role, pattern in enumerate(map(re.compile, ROLES), 1):
        lines += [("role", at[name], role) for name in at if pattern.fullmatch(name)]
    for symbol in symbols.sized:
        ours = symbol.name.startswith(("hal_", "ant__"))  # argv lies in one of these
        if symbol.start >= at["boot_code_end"] and symbol.size > SMALL_AREA and not ours:
            lines.append(("variable", symbol.start, symbol.start + symbol.size))
    (boot.work / "request").write_text("".join(f"{word} {a} {b}\n" for word, a, b in lines))
    (boot.work / "notes").write_bytes(b"")


@dataclasses.dataclass(frozen=True)
class Window:
    name: str
    start: int
    end: int
    rows: dict[str, list[Row]]

    @property
    def cycles(self) -> int:
        return self.end - self.start


def place_name(place: int, clusters: int) -> str:
    if place > clusters:
        return "I/O cluster"
    return f"cluster {place - 1}" if place else "DRAM"


class Reader:
    """Reads the notes, while the model may still be writing them."""

    def __init__(self, work: Path) -> None:
        self.clusters = 0  # that compute
        self.cluster_of: dict[int, int] = {}
        self.spans: list[tuple[str, int, int]] = []
        self.has_spans = False
        self.breach: Row = ()
        self.calls: Row = ()
        self.finished = False
        self._file = work / "notes"
        self._offset = 0
        self._rows: dict[str, list[Row]] = collections.defaultdict(list)
        self._passed_over: list[Window] = []

    def _close_window(self, start: int, end: int) -> Window:
        rows, self._rows = self._rows, collections.defaultdict(list)
        self.has_spans |= "name" in rows
        name = bytes(rows["name"][0]).decode(errors="replace") if "name" in rows else WHOLE_RUN
        self.spans.append((name, start, end))
        return Window(name, start, end, rows)

    def _next_window(self) -> Window | None:
        with self._file.open("rb") as stream:
            stream.seek(self._offset)
            while (line := stream.readline()).endswith(b"\n"):
                self._offset += len(line)
                word, *numbers = line.decode().split()
                row = tuple(map(int, numbers))
                match word:
                    case "window":
                        return self._close_window(*row)
                    case "clusters":
                        self.clusters = row[0]
                    case "hart":
                        self.cluster_of[row[0]] = row[1]
                    case "breach":
                        self.breach = row
                    case "calls":
                        self.calls = row
                    case "finished":
                        self.finished = True
                    case _:
                        self._rows[word].append(row)
        return None

    def take(self, name: str, cycles: int) -> Window | None:
        """The window of that span. A nested span has none; nor have those that overlap."""
        name = name.encode()[:LONGEST_NAME].decode(errors="replace")
        for window in self._passed_over:
            if (window.name, window.cycles) == (name, cycles):
                self._passed_over.remove(window)
                return window
        while later := self._next_window():
            if (later.name, later.cycles) == (name, cycles):
                return later
            self._passed_over.append(later)
        return None

    def take_rest(self) -> Iterator[Window]:
        yield from self._passed_over
        yield from iter(self._next_window, None)
