"""What the SoC's RAM holds at reset."""

import struct
from pathlib import Path

from elftools.elf.elffile import ELFFile

from antler import soc
from antler.errors import Failure

ARGUMENTS_MAX = 2048  # HAL_ARGUMENTS_MAX; they lie at the end of RAM


def hex_words(data: bytes) -> str:
    return "".join(
        f"{word:08x}\n" for (word,) in struct.iter_unpack("<I", data + bytes(-len(data) % 4))
    )


def load(image: Path, ram: int) -> tuple[int, bytes]:
    """The entry, which is where RAM starts, and the bytes from there on."""
    with image.open("rb") as file:
        elf = ELFFile(file)
        entry, data = elf["e_entry"], b""
        if entry not in (soc.RAM_BASE, soc.CACHED_RAM_BASE):
            raise Failure(f"the image starts at {entry:#x}, but the SoC's RAM at {soc.RAM_BASE:#x}")
        for segment in elf.iter_segments("PT_LOAD"):
            start = segment["p_paddr"] - entry
            if (end := start + segment["p_memsz"] + ARGUMENTS_MAX) > ram:
                raise Failure(f"the image needs {-(-end >> 10)} KiB of RAM; there are {ram >> 10}")
            data = data.ljust(start, b"\0") + segment.data()
    return entry, data


def write(file: Path, image: Path, ram: int, arguments: str) -> int:
    """Writes the file that the simulator reads, and returns the entry."""
    if len(arguments) >= ARGUMENTS_MAX:
        raise Failure(f"ARGS is too long: with ENV, this board has room for {ARGUMENTS_MAX} bytes")
    if ram % 4:
        raise Failure(f"RAM={ram}: it must be a whole number of words")
    entry, data = load(image, ram)
    place = f"@{(ram - ARGUMENTS_MAX) // 4:x}\n"
    file.write_text(hex_words(data) + place + hex_words(arguments.encode()))
    return entry
