"""What the SoC's RAM holds at reset."""

from pathlib import Path

from antler import soc
from antler.elf.image import Elf, hex_words
from antler.errors import Failure

ARGUMENTS_MAX = 2048  # HAL_ARGUMENTS_MAX; they lie at the end of RAM


def load(image: Path, ram: int) -> tuple[int, bytes]:
    """The entry, which is where RAM starts, and the bytes from there on."""
    elf = Elf(image)
    if elf.start not in (soc.RAM_BASE, soc.CACHED_RAM_BASE):
        raise Failure(f"the image starts at {elf.start:#x}, but the SoC's RAM at {soc.RAM_BASE:#x}")
    if (end := elf.end - elf.start + ARGUMENTS_MAX) > ram:
        raise Failure(f"the image needs {-(-end >> 10)} KiB of RAM; there are {ram >> 10}")
    return elf.start, bytes(elf.flat)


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
