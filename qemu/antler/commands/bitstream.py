"""`antler bitstream`: `antler image`, for the block RAM of the routed SoC."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from antler import files, runners, soc
from antler.commands import image
from antler.config import table, values
from antler.config.options import Options
from antler.errors import Failure
from antler.job import link
from antler.job.standalone import ImageJob
from antler.soc import bitstream, memory

# The board's own memory.ld has the simulator's RAM.
ROOM = soc.BLOCK_RAM - memory.ARGUMENTS_MAX
MEMORY_LD = f"MEMORY {{ RAM (rwx) : ORIGIN = {soc.RAM_BASE:#x}, LENGTH = {ROOM} }}\n"


def _is_bitstream(file: Path) -> bool:
    """Ours is for this part, and lies beside its image."""
    return b"LFE5U-85F" in file.read_bytes()[:64] and link.is_image(file.with_suffix(".elf"))


FILES = {"antler.elf": link.is_image, "antler.bit": _is_bitstream}


@dataclasses.dataclass(frozen=True)
class BitstreamOptions(image.ImageOptions):
    out: Path = table.option(Path("image"), values.path, "the folder to write", fills=FILES)


def main(arguments: Sequence[str]) -> int:
    given = table.read("bitstream", arguments, Options, BitstreamOptions)
    if not runners.capabilities(given.setdefault("BOARD", "vexriscv")).rtl:
        raise Failure(f"BOARD={given['BOARD']} has no RTL here; BOARD=vexriscv has")
    if "RAM" in given:
        raise Failure(f"RAM: a bitstream has {soc.BLOCK_RAM >> 10}K of block RAM, and no other")
    if "SRC" not in given:
        given.setdefault("APP", "selftest")
    own = table.parse(BitstreamOptions, given)
    chosen = image.checked(given, own)

    with files.temporary_folder() as work:
        (work / "memory.ld").write_text(MEMORY_LD)
        chosen = dataclasses.replace(chosen, cflags=(f"-L{work}", *chosen.cflags))
        boot, sizes = ImageJob(chosen, work, to_run=False).link(own.prompt)
        bits, area = bitstream.make(boot.image, soc.cores_for(chosen.harts))
        image.save([boot.image, bits], own.out)
    print(f"{own.out / bits.name}, for the ULX3S 85F, and its image {boot.image.name}")
    print(image.summary(sizes), area, sep="\n\n")
    return 0
