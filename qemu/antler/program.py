"""Users' programs: whether a file is one, and what a run of it took."""

import mmap
import re
import struct
from pathlib import Path

from antler.paths import version

EXECUTABLE = 2
MARK = re.compile(rb"\0Antler ([0-9][\w.]*) for ([^\0]+)\0")  # from runtime/report/summary.c
MACHINES = {3: "x86", 40: "Arm", 62: "x86-64", 183: "AArch64", 243: "RISC-V"}
HEADERS = {1: "<16xHH12xI10xHH", 2: "<16xHH20xQ10xHH"}  # by the file's class


def board_of(file: Path) -> str:
    """The board that it was linked for. Raises ValueError with what else the file is."""
    if not file.is_file():
        raise ValueError("it is not a file" if file.exists() else "the file does not exist")
    with file.open("rb") as stream:
        header = stream.read(64)
        if header[:4] != b"\x7fELF" or len(header) < 64 or header[4] not in HEADERS:
            hint = "; give source files as SRC" if file.suffix.lower().startswith(".c") else ""
            raise ValueError(f"it is not an ELF executable{hint}")
        kind, machine, table, entry_size, entries = struct.unpack_from(HEADERS[header[4]], header)
        with mmap.mmap(stream.fileno(), 0, prot=mmap.PROT_READ) as content:
            if header[5] == 1 and table + entry_size * entries > len(content):
                raise ValueError("the file is cut short")
            mark = MARK.search(content)
            built_by, board = (part.decode() for part in mark.groups()) if mark else ("", "")
    if kind < EXECUTABLE:
        raise ValueError("it is an object file; link it with antler-cc")
    if not board:
        what = MACHINES.get(machine, "another machine")
        raise ValueError(f"it is a program for {what} without Antler; build it with antler-cc")
    if built_by != version():
        raise ValueError(f"it was linked with Antler {built_by}, and this is {version()}")
    return board


def summary(said: str, harts: int) -> str:
    cycles, instructions, unit = said.strip().split(maxsplit=2)
    counted = f", {instructions} instructions" if int(instructions) else ""
    return f"antler: {cycles} {unit} on {harts} hart{'s' * (harts > 1)}{counted}"
