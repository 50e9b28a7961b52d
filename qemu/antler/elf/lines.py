"""Functions and source lines for addresses, by the image's debugging information.

pyelftools is slow, so only the compilation unit of an address is read, and little of that.
"""

import bisect
import contextlib
import dataclasses
import functools
import os
import re
import struct
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from elftools.common.exceptions import DWARFError, ELFError
from elftools.dwarf.ranges import BaseAddressEntry

from antler.elf.image import Elf
from antler.paths import ROOT

FUNCTIONS = ("DW_TAG_subprogram", "DW_TAG_inlined_subroutine")
LINKS = {"DW_AT_abstract_origin", "DW_AT_specification"}
UNREADABLE = (ELFError, DWARFError, LookupError, NotImplementedError, struct.error)


@dataclasses.dataclass(frozen=True)
class Frame:
    function: str
    place: str = ""  # file:line
    artificial: bool = False  # an inlined function with that attribute, as in HAL_INLINE

    def __str__(self) -> str:
        return f"at {self.function} ({self.place})" if self.place else f"in {self.function}"


def _value(entry: Any, name: str) -> Any:
    attribute = entry.attributes.get(f"DW_AT_{name}")
    return attribute and attribute.value


def _name(entry: Any) -> str:
    """An inlined or cloned function refers to its definition, and that to its declaration."""
    name = b""
    while entry and not _value(entry, "linkage_name"):
        name = name or _value(entry, "name")
        links = LINKS & entry.attributes.keys()
        entry = entry.get_DIE_from_attribute(min(links)) if links else None
    linked = _value(entry, "linkage_name") if entry else b""
    return bytes(linked if linked.startswith(b"_Z") or not name else name).decode(errors="replace")


def _symbol_name(entry: Any) -> str:
    name = _value(entry, "linkage_name") or _value(entry, "name") or b""
    return name.decode(errors="replace")


def _is_artificial(entry: Any) -> bool:
    """So are C++'s lambdas and implicit members, but those have a `this`."""
    if entry.tag != FUNCTIONS[1]:
        return False
    origin = entry.get_DIE_from_attribute("DW_AT_abstract_origin")
    return bool(_value(origin, "artificial")) and not _value(origin, "object_pointer")


class _Unit:
    def __init__(self, dwarf: Any, offset: int) -> None:
        self._dwarf = dwarf
        self._unit = dwarf.get_CU_at(offset)
        self._top = self._unit.get_top_DIE()
        self._program = dwarf.line_program_for_CU(self._unit)
        self._known_ranges: dict[int, list[range]] = {}

    def _ranges(self, entry: Any) -> Iterator[range]:
        if size := _value(entry, "high_pc"):
            low, is_end = _value(entry, "low_pc"), "addr" in entry.attributes["DW_AT_high_pc"].form
            yield range(low, size if is_end else low + size)
        elif (offset := _value(entry, "ranges")) is not None:
            base = _value(self._top, "low_pc") or 0
            for each in self._dwarf.range_lists().get_range_list_at_offset(offset, self._unit):
                if isinstance(each, BaseAddressEntry):
                    base = each.base_address
                else:
                    start = 0 if each.is_absolute else base
                    yield range(start + each.begin_offset, start + each.end_offset)

    def _holds(self, entry: Any, address: int) -> bool:
        if entry.offset not in self._known_ranges:
            self._known_ranges[entry.offset] = list(self._ranges(entry))
        return any(address in each for each in self._known_ranges[entry.offset])

    def _around(self, entries: Iterable[Any], address: int) -> Iterator[Any]:
        """Those that hold the address, each inside the one before. A block may omit its ranges."""
        for entry in entries:
            if self._holds(entry, address):
                yield entry
                yield from self._around(entry.iter_children(), address)
                return
            if entry.tag == "DW_TAG_lexical_block" and not self._known_ranges[entry.offset]:
                yield from self._around(entry.iter_children(), address)

    def functions(self, address: int) -> list[Any]:
        """The outermost first. A lambda, or an OpenMP region, is described inside another."""
        nested = (entry for entry in self._unit.iter_DIEs() if entry.tag == FUNCTIONS[0])
        scopes = list(self._around(self._top.iter_children(), address))
        return [each for each in scopes or self._around(nested, address) if each.tag in FUNCTIONS]

    def callees(self, address: int) -> set[str]:
        """What the call that ends at the address may be calling. Optimised code describes each
        call. For other code, it may be any function that the unit declares."""
        scopes = self._around(self.functions(address)[:1], address)
        for entry in (child for scope in scopes for child in scope.iter_children()):
            if _value(entry, "call_return_pc") == address + 1 and _value(entry, "call_origin"):
                return {_symbol_name(entry.get_DIE_from_attribute("DW_AT_call_origin"))}
        return self._declared

    @functools.cached_property
    def _declared(self) -> set[str]:
        return {_symbol_name(e) for e in self._top.iter_children() if e.tag == FUNCTIONS[0]}

    def inlined_calls(self, name: str) -> Iterator[str]:
        """Where functions of that name were inlined into others."""

        def is_it(entry: Any) -> bool:
            while not _value(entry, "name") and (links := LINKS & entry.attributes.keys()):
                entry = entry.get_DIE_from_attribute(min(links))
            return bool(_value(entry, "name") == name.encode())

        def search(entry: Any) -> Iterator[str]:
            for child in entry.iter_children():
                if child.tag not in FUNCTIONS or not is_it(child):
                    yield from search(child)
                elif child.tag == FUNCTIONS[1]:
                    yield self.place(_value(child, "call_file"), _value(child, "call_line"))

        return search(self._top)

    def place(self, file: int | None, line: int | None) -> str:
        if file is None or not line:
            return ""
        first = int(self._program["version"] < 5)  # files and folders used to count from 1
        entry = self._program["file_entry"][file - first]
        folder = [*[b""] * first, *self._program["include_directory"]][entry.dir_index]
        whole = os.path.join(_value(self._top, "comp_dir") or b"", folder, entry.name)
        text = whole.decode(errors="backslashreplace").removeprefix(f"{ROOT}/")
        return re.sub(r"^(\./)+|^.*/(?=newlib/libc/)", "", text) + f":{line}"

    @functools.cached_property
    def _rows(self) -> list[Any]:
        rows = (entry.state for entry in self._program.get_entries() if entry.state)
        return sorted(rows, key=lambda row: (row.address, not row.end_sequence))

    def place_of(self, address: int) -> str:
        at = bisect.bisect(self._rows, address, key=lambda row: row.address)
        row = self._rows[at - 1]
        return self.place(row.file, row.line) if at and not row.end_sequence else ""


class Lines:
    def __init__(self, elf: Elf, toolchain: str) -> None:
        self._elf = elf
        self._toolchain = toolchain
        self._unit = functools.cache(lambda offset: _Unit(self._dwarf, offset))
        self.demangled = functools.cache(lambda name: self.demangle([name])[0])
        self.frames = functools.cache(self._frames)

    @functools.cached_property
    def _dwarf(self) -> Any:
        return self._elf.file.get_dwarf_info(relocate_dwarf_sections=False)

    @functools.cached_property
    def _spans(self) -> list[tuple[int, int, int]]:
        """From .debug_aranges. pyelftools would stop at a function that the linker has dropped."""
        section: Any = self._dwarf.debug_aranges_sec
        data, at, spans = section.stream.getvalue() if section else b"", 0, []
        pair = "<II" if self._elf.word_size == 4 else "<QQ"
        while at < len(data):
            length, _, unit = struct.unpack_from("<IHI", data, at)
            pairs = struct.iter_unpack(pair, data[at + 16 : at + 4 + length])
            spans += [(start, start + size, unit) for start, size in pairs if start and size]
            at += 4 + length
        return sorted(spans)

    def demangle(self, names: Sequence[str]) -> list[str]:
        mangled = [name for name in names if name.startswith("_Z")]
        if not mangled:
            return list(names)
        command = [self._toolchain + "c++filt"]
        done = subprocess.run(command, input="\n".join(mangled), capture_output=True, text=True)
        plain = dict(zip(mangled, done.stdout.splitlines(), strict=False))
        return [plain.get(name, name) for name in names]

    def inlined_calls(self, name: str, is_wanted: Callable[[int], bool]) -> list[str]:
        """Where a function was inlined, in the units that have code at a wanted address."""
        places: list[str] = []
        for offset in {unit for start, _, unit in self._spans if is_wanted(start)}:
            with contextlib.suppress(*UNREADABLE):
                places += self._unit(offset).inlined_calls(name)
        return places

    def _unit_at(self, address: int) -> _Unit:
        start, end, offset = self._spans[bisect.bisect(self._spans, (address + 1,)) - 1]
        if not start <= address < end:
            raise LookupError
        return self._unit(offset)

    @property
    def describes_any(self) -> bool:
        return bool(self._spans)

    def describes(self, address: int) -> bool:
        at = bisect.bisect(self._spans, (address + 1,))
        return bool(at) and address < self._spans[at - 1][1]

    def callees(self, address: int) -> set[str]:
        with contextlib.suppress(*UNREADABLE):
            return self._unit_at(address).callees(address)
        return set()

    def _frames(self, address: int) -> list[Frame]:
        """The function there, and those that it was inlined into."""
        frames, place = [], ""
        with contextlib.suppress(*UNREADABLE):
            unit = self._unit_at(address)
            place = unit.place_of(address)
            for entry in reversed(unit.functions(address)):
                frames.append(Frame(self.demangled(_name(entry)), place, _is_artificial(entry)))
                place = unit.place(_value(entry, "call_file"), _value(entry, "call_line"))
        if not frames and (symbol := self._elf.symbol_at(address)):
            return [Frame(self.demangled(symbol.name), place)]
        return frames
