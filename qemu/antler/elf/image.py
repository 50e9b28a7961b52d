"""An image's symbols and contents."""

import bisect
import functools
import io
import struct
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

NO_ADDRESS = (4, 6)  # STT_FILE and STT_TLS
EXECUTABLE = 4  # SHF_EXECINSTR


class Symbol(NamedTuple):
    start: int
    size: int
    name: str


def hex_words(data: bytes | bytearray) -> str:
    """For Verilog's $readmemh: a 32-bit word a line."""
    padded = data + bytes(-len(data) % 4)
    return "".join(f"{word:08x}\n" for (word,) in struct.iter_unpack("<I", padded))


class Elf:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = ELFFile(io.BytesIO(path.read_bytes()))
        self.word_size: int = self.file.elfclass // 8
        self._segments = list(self.file.iter_segments("PT_LOAD"))
        self.start: int = min(each["p_paddr"] for each in self._segments if each["p_filesz"])
        self.end: int = max(each["p_paddr"] + each["p_memsz"] for each in self._segments)

    @functools.cached_property
    def _symbols(self) -> list[Symbol]:
        """pyelftools would take a second for a program with glibc."""
        table: Any = self.file.get_section_by_name(".symtab")
        if not table:
            return []
        names = table.stringtable.data()
        if self.word_size == 8:
            rows = struct.iter_unpack("<IBxHQQ", table.data())
        else:
            rows = (
                (n, i, s, at, size)
                for n, at, size, i, s in struct.iter_unpack("<3IBxH", table.data())
            )
        return [
            Symbol(start, size, names[name : names.find(0, name)].decode(errors="replace"))
            for name, info, section, start, size in rows
            if section and info & 15 not in NO_ADDRESS
        ]

    def thread_local_offsets(self, name: str) -> list[int]:
        """Such variables have no address, and so are in none of the lists of symbols."""
        table: Any = self.file.get_section_by_name(".symtab")
        return [symbol["st_value"] for symbol in table.get_symbol_by_name(name) or ()]

    @functools.cached_property
    def _code_sections(self) -> list[Any]:
        return [each for each in self.file.iter_sections() if each["sh_flags"] & EXECUTABLE]

    def is_code(self, address: int) -> bool:
        return any(0 <= address - e["sh_addr"] < e["sh_size"] for e in self._code_sections)

    def code(self, start: int, end: int) -> bytes:
        self.file.stream.seek(next(self.file.address_offsets(start), 0))
        return bytes(self.file.stream.read(end - start))

    @functools.cached_property
    def addresses(self) -> dict[str, int]:
        """Of the symbols that are defined. If a name is both local and global, the latter's."""
        return {symbol.name: symbol.start for symbol in self._symbols}

    @functools.cached_property
    def sized(self) -> list[Symbol]:
        """Functions and variables, by address."""
        return sorted(symbol for symbol in self._symbols if symbol.size)

    def __getitem__(self, symbol: str) -> int:
        return self.addresses[symbol]

    def symbol_at(self, address: int) -> Symbol | None:
        index = bisect.bisect(self.sized, address, key=lambda symbol: symbol.start)
        symbol = self.sized[index - 1] if index else None
        return symbol if symbol and address < symbol.start + symbol.size else None

    def markers(self) -> list[tuple[int, ...]]:
        """Each one's address, event and offset, as hal/events.h describes them."""
        section = self.file.get_section_by_name(".antler.events")
        entry = "<IIi" if self.word_size == 4 else "<QQq"
        return list(struct.iter_unpack(entry, section.data() if section else b""))

    @functools.cached_property
    def flat(self) -> bytearray:
        """What a loader puts in RAM, from `start` on."""
        flat = bytearray()
        for segment in sorted(self._segments, key=lambda each: each["p_paddr"]):
            if segment["p_filesz"]:
                flat += bytes(segment["p_paddr"] - self.start - len(flat)) + segment.data()
        return flat

    def _in_flat(self, address: int) -> int:
        """The data of an image in ROM is loaded at another address than it is used at."""
        moved = (
            e["p_paddr"] - e["p_vaddr"]
            for e in self._segments
            if 0 <= address - e["p_vaddr"] < e["p_memsz"]
        )
        return address + next(moved, 0) - self.start

    def read(self, address: int, size: int) -> bytes:
        at = self._in_flat(address)
        return bytes(self.flat[at : at + size])

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, self.word_size), "little")

    def string(self, address: int) -> str:
        at = self._in_flat(address)
        return self.flat[at : self.flat.index(0, at)].decode(errors="replace")

    def write(self, address: int, data: bytes) -> None:
        """Here, and in its file."""
        at = self._in_flat(address)
        self.flat[at : at + len(data)] = data
        with self.path.open("r+b") as stream:
            stream.seek(next(self.file.address_offsets(address)))
            stream.write(data)
