"""Fills in the table that runtime/libc/cxx/find_fde.c searches."""

import struct
from collections.abc import Iterator
from pathlib import Path

from elftools.elf.elffile import ELFFile

HEAD = struct.Struct("<IIiI")  # an FDE's length, its CIE, and its function's place and size
PLACE = 8  # the place counts from its own field
ENTRY = struct.Struct("<ii")


def _entries(rules: bytes) -> Iterator[tuple[int, int]]:
    """Each function's offset from the section, and its FDE's."""
    at = 0
    while at + HEAD.size <= len(rules):
        length, cie, place, size = HEAD.unpack_from(rules, at)
        if length and cie and size:
            yield at + PLACE + place, at
        at += 4 + length


def write(image: Path) -> None:
    with image.open("r+b") as stream:
        elf = ELFFile(stream)
        rules, index = map(elf.get_section_by_name, (".eh_frame", ".fde_index"))
        if rules and index:
            entries = sorted(_entries(rules.data()))
            stream.seek(index["sh_offset"])
            stream.write(
                struct.pack("<i", len(entries)) + b"".join(ENTRY.pack(*e) for e in entries)
            )
