"""The files that pass to and from the model; qemu/model/analysis/analysis.h describes them."""

import codecs
import collections
import dataclasses
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from antler.analysis.region import Region
from antler.analysis.symbols import Symbols
from antler.config.options import analyses
from antler.runners.boot import Boot

# What ISOLATE takes for control words, in bytes.
SMALL_BLOCK = 256
SMALL_AREA = 4096

WHOLE_RUN = "the whole run"
MAX_NAME = 256  # bytes

# The functions of ISO C whose accesses ISOLATE takes for their caller's.
DATA_FUNCTIONS = (
    *("memcpy", "memmove", "memset", "memcmp", "memchr", "qsort", "bsearch", "strlen", "strnlen"),
    *("strcpy", "strncpy", "strcat", "strncat", "strcmp", "strncmp", "strchr", "strrchr", "strstr"),
)

DEQUE_TOP = "ant__deque_top"
HOOKED = re.compile(r"[A-Za-z_][A-Za-z0-9_]{1,62}")  # the names that CHECK may look for

TRAP_ENTRIES = {"hal_user_trap": 4, "hal_trap_vectors": 48}  # and their bytes

# In the order of hal/device.h.
ACTIVITIES = ("compute", "communication", "runtime", "idle")
MEMORY_COUNTS = (
    *("l1_hits", "l1_misses", "l2_hits", "l2_misses", "coherence_misses", "invalidations"),
    *("writebacks", "prefetches", "fetch_misses", "remote_accesses"),
    *("dram_read_bytes", "dram_write_bytes"),
)

Row = tuple[int, ...]


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error("latin-1", _as_latin_1)


def span_name(kept: bytes) -> str:
    """As the firmware prints it, less a character that the model's limit has cut in two."""
    decoder = codecs.getincrementaldecoder("utf-8")("latin-1")
    return decoder.decode(kept, final=len(kept) < MAX_NAME)


def _declarations(symbols: Symbols) -> Iterator[tuple[str, int, int, int]]:
    """What an observer has to know of the image."""
    at = symbols.addresses
    yield "small", SMALL_BLOCK, SMALL_AREA, 0
    yield "image", at["boot_image_start"], at["boot_image_end"], 0
    yield from (("code", start, end, origin.value) for start, end, origin in symbols.image.code)
    yield from (
        ("trap", at[name], at[name] + n, 0) for name, n in TRAP_ENTRIES.items() if name in at
    )
    yield "setjmp", at.get("__sigsetjmp") or at.get("setjmp", 0), 0, 0
    yield from (("data_function", at[name], 0, 0) for name in DATA_FUNCTIONS if name in at)
    for start, size, _ in symbols.sized:
        is_runtimes = at["boot_bss_start"] <= start < at["boot_bss_end"]  # argv lies in there
        if start >= at["boot_code_end"] and size > SMALL_AREA and not is_runtimes:
            yield "variable", start, start + size, 0


def _libgomp(symbols: Symbols) -> Iterator[tuple[str, int, int, int]]:
    """In a Linux program, these functions stand for the markers of Antler's own OpenMP."""
    at = symbols.addresses
    if "gomp_team_end" in at and (end := symbols.image.symbol_at(at["gomp_team_end"])):
        yield "gomp_start", at.get("gomp_thread_start", 0), at.get("gomp_team_start", 0), 0
        yield "gomp_team_end", end.start, end.start + end.size, 0


def _write_symbols(file: Path, symbols: Symbols) -> None:
    named = [(name, at) for name, at in symbols.addresses.items() if HOOKED.fullmatch(name)]
    named += [(DEQUE_TOP, at) for at in symbols.image.elf.thread_local_offsets(DEQUE_TOP)]
    file.write_text("".join(f"{at} {name}\n" for name, at in named))


def write_request(boot: Boot, symbols: Symbols, region: Region) -> None:
    options = boot.options
    flags = analyses(options) + ["scaling"] * (options.wants_report and not symbols.is_stripped)
    lines = list(_declarations(symbols)) if flags else []
    lines += _libgomp(symbols) if boot.linux_program else ()
    flags += ["accesses"] * bool(set(flags) - {"check"})
    if options.check:
        flags += [*options.check, *["linux"] * bool(boot.linux_program)]
        _write_symbols(boot.work / "symbols", symbols)
    flags += ["observes"] * bool(flags) + ["report"] * options.wants_report
    lines += [(flag, 1, 0, 0) for flag in flags + ["fast_forward"] * options.fast_forward]
    lines += [("region", region.kind.value, 0, 0), *(("entry", at, 0, 0) for at in region.entries)]
    lines += [
        ("marker", pc, event, offset % 2**64) for pc, event, offset in symbols.image.elf.markers()
    ]
    (boot.work / "request").write_text("".join(" ".join(map(str, x)) + "\n" for x in lines))
    (boot.work / "records").write_bytes(b"")


class Totals(NamedTuple):
    cycles: int
    instructions: int
    dma_bytes: int
    picojoules: int
    hart_cycles: dict[str, int]
    main_cycles: dict[str, int]
    memory: dict[str, int]


def _totals(row: Row) -> Totals:
    """From a struct hal_device_counters."""
    cycles, instructions, dma_bytes, low, high, *rest = row
    numbers = iter(rest)
    harts, main, memory = (
        {name: next(numbers) for name in names} for names in (ACTIVITIES, ACTIVITIES, MEMORY_COUNTS)
    )
    return Totals(cycles, instructions, dma_bytes, high << 64 | low, harts, main, memory)


class Mark(NamedTuple):
    """A marked region that has ended."""

    number: int  # in the order in which they began
    depth: int
    name: str
    totals: Totals


class Program(NamedTuple):
    """The whole run."""

    cycles: int
    serial_cycles: int
    instructions: int
    harts_used: int


@dataclasses.dataclass(frozen=True, eq=False)
class Window:
    name: str
    is_marked: bool
    is_partial: bool
    spans: int
    serial_cycles: int
    totals: Totals
    marks: list[Mark]
    rows: dict[str, list[Row]]

    @property
    def cycles(self) -> int:
        return self.totals.cycles

    def is_of(self, name: str, cycles: int) -> bool:
        is_cut = "name" in self.rows and len(self.rows["name"][0]) >= MAX_NAME
        return self.cycles == cycles and self.name == (name[: len(self.name)] if is_cut else name)


def place_name(place: int, clusters: int) -> str:
    if place > clusters:
        return "I/O cluster"
    return f"cluster {place - 1}" if place else "DRAM"


class Reader:
    """Reads the records, while the model may still be writing them."""

    def __init__(self, work: Path, region: str | None = None) -> None:
        self.clusters = 0  # that compute
        self.cluster_of: dict[int, int] = {}
        self.spans: list[tuple[str, int, int]] = []
        self.has_marks = False
        self.windows: list[Window] = []
        self.program: Program | None = None
        self.violation: Row = ()
        self.calls: Row = ()
        self.stacks: dict[int, Row] = {}  # each hart's bottom and top
        self.findings: list[list[Row]] = []  # CHECK's, each with its accesses
        self.has_more_findings = False
        self.finished = False
        self._file = work / "records"
        self._offset = 0
        self._finding: list[Row] = []
        self._region = region or WHOLE_RUN
        self._marks: list[Mark] = []
        self._rows: dict[str, list[Row]] = collections.defaultdict(list)
        self._skipped: list[Window] = []

    def _close_window(self, spans: int, serial_cycles: int, is_partial: int) -> Window:
        rows, self._rows = self._rows, collections.defaultdict(list)
        marks, self._marks = sorted(self._marks), []
        is_marked = "name" in rows
        self.has_marks |= is_marked
        name = span_name(bytes(rows["name"][0])) if is_marked else self._region
        label = name + " (partial)" * is_partial
        self.spans += [(label, start, end) for start, end in rows.pop("span", ())]
        totals = _totals(rows.pop("totals")[0])
        self.windows.append(
            Window(name, is_marked, bool(is_partial), spans, serial_cycles, totals, marks, rows)
        )
        return self.windows[-1]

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
                    case "mark":
                        name = span_name(bytes(self._rows.pop("name")[0]))
                        totals = _totals(self._rows.pop("totals")[0])
                        self._marks.append(Mark(row[0], row[1], name, totals))
                    case "discard":
                        self._rows.clear()
                    case "program":
                        self.program = Program(*row)
                    case "clusters":
                        self.clusters = row[0]
                    case "hart":
                        self.cluster_of[row[0]], self.stacks[row[0]] = row[1], row[2:]
                    case "finding" | "action":
                        self._finding.append(row)
                    case "found":
                        self.findings.append(self._finding)
                        self._finding = []
                    case "more_findings":
                        self.has_more_findings = True
                    case "violation":
                        self.violation = row
                    case "calls":
                        self.calls = row
                    case "finished":
                        self.finished = True
                    case _:
                        self._rows[word].append(row)
        return None

    def take(self, name: str, cycles: int) -> Window | None:
        """The window of that span. A nested span has none; nor have those that overlap."""
        for window in self._skipped:
            if window.is_of(name, cycles):
                self._skipped.remove(window)
                return window
        while later := self._next_window():
            if later.is_of(name, cycles):
                return later
            self._skipped.append(later)
        return None

    def read_all(self) -> None:
        self._skipped += iter(self._next_window, None)

    def take_rest(self) -> list[Window]:
        self.read_all()
        return self._skipped
