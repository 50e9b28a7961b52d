"""What an image's ELF file says, and the same image in the forms that loaders take."""

import hashlib
import io
import struct
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from antler.catalogue import App

IDENTITY_SIZE = 16
PARAMETER_FIELDS = ("parameter", "help", "classes", "choices")


class Elf:
    def __init__(self, file: Path) -> None:
        self._elf = ELFFile(io.BytesIO(file.read_bytes()))
        self._word = self._elf.elfclass // 8
        self._symbols: Any = self._elf.get_section_by_name(".symtab")
        loaded = [s for s in self._elf.iter_segments("PT_LOAD") if s["p_filesz"]]
        self.start: int = min(segment["p_paddr"] for segment in loaded)
        self.flat = bytearray(max(s["p_paddr"] + s["p_filesz"] for s in loaded) - self.start)
        for segment in loaded:
            at = segment["p_paddr"] - self.start
            self.flat[at : at + segment["p_filesz"]] = segment.data()

    def __getitem__(self, symbol: str) -> int:
        if not (found := self._symbols and self._symbols.get_symbol_by_name(symbol)):
            raise KeyError(symbol)
        return int(found[0]["st_value"])

    def _bytes(self, address: int, size: int) -> bytes:
        return bytes(self.flat[address - self.start : address - self.start + size])

    def _pointer(self, address: int) -> int:
        return int.from_bytes(self._bytes(address, self._word), "little")

    def _text(self, address: int) -> str | None:
        """The string that the pointer there points to."""
        if not (text := self._pointer(address)):
            return None
        return self._bytes(text, self.flat.index(0, text - self.start) + self.start - text).decode()

    def value(self, symbol: str) -> int:
        """Of a constant that is a word wide."""
        return self._pointer(self[symbol])

    def identity(self) -> str:
        return self._bytes(self["ant__identity"], IDENTITY_SIZE).decode()

    def sign(self, file: Path) -> None:
        """Gives the image its own digest to tell, here and in its file."""
        address = self["ant__identity"]
        digest = hashlib.sha256(self.flat).hexdigest()[:IDENTITY_SIZE].encode()
        self.flat[address - self.start : address - self.start + IDENTITY_SIZE] = digest
        with file.open("r+b") as stream:
            stream.seek(next(self._elf.address_offsets(address)))
            stream.write(digest)

    def apps(self) -> dict[str, App]:
        """As the harness would list them; apps/harness/layout.c gives the offsets."""
        name, micro, *texts, parameters, step = self._bytes(self["harness_layout"], 8)
        fields = self._bytes(self["harness_layout"] + 8, len(PARAMETER_FIELDS))
        found = {}
        for entry in range(self["ant__apps_start"], self["ant__apps_end"], self._word):
            at = self._pointer(entry)
            summary, check, reads, writes = (self._text(at + offset) for offset in texts)
            is_micro = any(self._bytes(at + micro, 1))
            app = App(self._text(at + name) or "", is_micro, summary or "", check or "")
            app.input, app.output = reads, writes
            at = self._pointer(at + parameters)
            while at and self._pointer(at + fields[0]):
                values = zip(PARAMETER_FIELDS, (self._text(at + f) for f in fields), strict=True)
                app.parameters.append({key: value for key, value in values if value})
                at += step
            found[app.app] = app
        return found

    def sizes(self) -> dict[str, int]:
        """They add up to the image's share of RAM."""
        marks = {
            "runtime's code": self["boot_runtime_end"],
            "program's code": self["boot_library_start"],
            "libraries' code": self["boot_code_end"],
            "constants and data": self["boot_bss_start"],
            "zeroed data, boot stack": self["boot_image_end"],
        }
        starts = [self["boot_image_start"], *marks.values()]
        return {
            name: end - start for (name, end), start in zip(marks.items(), starts, strict=False)
        }

    def as_hex(self) -> str:
        """For Verilog's $readmemh: a 32-bit word a line."""
        padded = self.flat + bytes(-len(self.flat) % 4)
        return "".join(f"{word:08x}\n" for (word,) in struct.iter_unpack("<I", padded))
