"""Whether a file is a program that antler-cc has linked, or one for Linux."""

import re
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.descriptions import describe_e_machine
from elftools.elf.elffile import ELFFile

from antler.elf import linux
from antler.paths import version

MARK = re.compile(rb"(?:^|\0)Antler ([0-9][\w.]*) for ([^\0]+)\0")  # from runtime/libc/summary.c
MACHINES = {"EM_386": "x86", "EM_X86_64": "x86-64"}  # where the usual name is not ELF's


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)]


def board_of(file: Path) -> str | None:
    """The board that it was linked for, or None for Linux. Raises ValueError with what else the
    file is."""
    if not file.is_file():
        raise ValueError("it is not a file" if file.exists() else "the file does not exist")
    with file.open("rb") as stream:
        if not stream.peek().startswith(b"\x7fELF"):
            hint = "; give source files as SRC" if file.suffix.lower().startswith(".c") else ""
            raise ValueError(f"it is not an ELF executable{hint}")
        try:
            elf = ELFFile(stream)
            if elf["e_shoff"] + elf["e_shentsize"] * elf["e_shnum"] > elf.stream_len:
                raise ELFError
            comment = elf.get_section_by_name(".comment")
            mark = comment and MARK.search(comment.data())
            if not mark and elf["e_machine"] == "EM_RISCV" and elf["e_type"] != "ET_REL":
                linux.layout(elf)
                return None
        except (ELFError, OverflowError, MemoryError, OSError, LookupError):
            raise ValueError("the file is cut short, or damaged") from None
    if elf["e_type"] == "ET_REL":
        raise ValueError("it is an object file; link it with antler-cc")
    if not mark:
        what = MACHINES.get(elf["e_machine"]) or describe_e_machine(elf["e_machine"])
        raise ValueError(
            f"it is a program for {what}; build it with antler-cc, or with {linux.COMPILER}"
        )
    built_by, board = (part.decode() for part in mark.groups())
    # The model refuses an older image that it cannot run.
    if _numbers(built_by) > _numbers(version()):
        raise ValueError(f"it was linked with Antler {built_by}, and this is {version()}")
    return board
