"""`antler bitstream`: `antler image`, for the block RAM of the routed SoC."""

import dataclasses
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from antler import board, options, soc
from antler.errors import Failure
from antler.files import replacing
from antler.soc import bitstream, memory
from antler.standalone import job

# The board's own memory.ld has the simulator's RAM.
ROOM = soc.BLOCK_RAM - memory.ARGUMENTS_MAX
MEMORY_LD = f"MEMORY {{ RAM (rwx) : ORIGIN = {soc.RAM_BASE:#x}, LENGTH = {ROOM} }}\n"


def main(arguments: Sequence[str]) -> int:
    given = options.read_words(arguments, job.OPTIONS)
    if board.load(given.setdefault("BOARD", "vexriscv")).runner != "verilator":
        raise Failure(f"BOARD={given['BOARD']} has no RTL here; BOARD=vexriscv has")
    if "RAM" in given:
        raise Failure(f"RAM: a bitstream has {soc.BLOCK_RAM >> 10}K of block RAM, and no other")
    if "SRC" not in given:
        given.setdefault("APP", "selftest")
    chosen, out, prompt = job.read_request(given)

    with tempfile.TemporaryDirectory(prefix="antler-") as folder:
        work = Path(folder).absolute()
        (work / "memory.ld").write_text(MEMORY_LD)
        chosen = dataclasses.replace(chosen, cflags=(f"-L{work}", *chosen.cflags))
        boot, sizes = job.ImageJob(chosen, work, to_run=False).link(prompt)
        bits, area = bitstream.make(boot.image, soc.cores_for(chosen.harts))
        out.mkdir(parents=True, exist_ok=True)
        for file in bits, boot.image:
            with replacing(out / file.name) as draft:
                shutil.copyfile(file, draft)
    print(f"{out / bits.name}, for the ULX3S 85F, and its image {boot.image.name}")
    print(job.summary(sizes), area, sep="\n\n")
    return 0
