"""A static Linux executable for RISC-V: whether Antler can run it, and how it is loaded."""

import dataclasses
from typing import NamedTuple

from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

USER_END = 1 << 38  # as in runtime/linux/abi.h
PAGE = 4096
MAX_SEGMENTS = 32
MAX_STACK = 1 << 30
PIE_BASE = 0x10_0000_0000  # where a position-independent one is loaded
READ, WRITE, EXECUTE = 1, 2, 4  # as mmap() has them; ELF's are in the reverse order
RVE, QUAD_FLOAT = 0x8, 0x6  # in e_flags
COMPILER = "riscv64-linux-gnu-gcc -static"


class Segment(NamedTuple):
    address: int
    size: int
    offset: int
    file_size: int
    protection: int


@dataclasses.dataclass(frozen=True)
class Layout:
    entry: int
    headers: int  # the address of the program headers
    header_count: int
    stack_protection: int
    segments: list[Segment]


def load_bias(elf: ELFFile) -> int:
    """What is added to each of the file's addresses."""
    return PIE_BASE if elf["e_type"] == "ET_DYN" and elf["e_machine"] == "EM_RISCV" else 0


def _protection(flags: int) -> int:
    return READ * bool(flags & 4) | WRITE * bool(flags & 2) | EXECUTE * bool(flags & 1)


def _check_kind(elf: ELFFile) -> None:
    if elf.elfclass != 64 or not elf.little_endian:
        raise ValueError(f"it is not a 64-bit RISC-V program; build it with {COMPILER}")
    if elf["e_type"] not in ("ET_EXEC", "ET_DYN"):
        raise ValueError("it is not an executable")
    if any(elf.iter_segments("PT_INTERP")):
        raise ValueError("it is linked dynamically; link it with -static")
    for dynamic in elf.iter_segments("PT_DYNAMIC"):
        if isinstance(dynamic, DynamicSegment) and not any(
            dynamic.iter_tags("DT_DEBUG")
        ):  # which a linker gives only to executables
            raise ValueError("it is a shared library; link a program with -static")
    if elf["e_flags"] & RVE or elf["e_flags"] & QUAD_FLOAT == QUAD_FLOAT:
        raise ValueError("its ABI is not for RV64GC; build it with -march=rv64gc -mabi=lp64d")


def _check_segments(segments: list[Segment], entry: int, file_size: int) -> None:
    end = PAGE
    for each in segments:
        if each.address < end or each.file_size > min(each.size, max(file_size - each.offset, 0)):
            raise ValueError("the file is cut short, or damaged")
        end = each.address + each.size
    if not any(e.protection & EXECUTE and 0 <= entry - e.address < e.size for e in segments):
        raise ValueError("the file is damaged: its entry point is not in its code")
    if end > USER_END - 2 * MAX_STACK:
        raise ValueError(f"it is linked up to {end:#x}, and Sv39 ends at {USER_END:#x}")
    if len(segments) > MAX_SEGMENTS:
        raise ValueError(f"it has {len(segments)} segments, and the limit is {MAX_SEGMENTS}")
    if 0x8000_0000 <= entry < 0x8100_0000:
        raise ValueError("it is a bare-metal program without Antler; build it with antler-cc")


def layout(elf: ELFFile) -> Layout:
    """Raises ValueError with what is wrong, and the cure."""
    _check_kind(elf)
    bias = load_bias(elf)
    segments = [
        Segment(
            e["p_vaddr"] + bias,
            e["p_memsz"],
            e["p_offset"],
            e["p_filesz"],
            _protection(e["p_flags"]),
        )
        for e in elf.iter_segments("PT_LOAD")
        if e["p_memsz"]
    ]
    entry, headers = elf["e_entry"] + bias, elf["e_phoff"]
    _check_segments(segments, entry, elf.stream_len)
    loaded = (
        e.address + headers - e.offset for e in segments if 0 <= headers - e.offset < e.file_size
    )
    stack = (_protection(each["p_flags"]) for each in elf.iter_segments("PT_GNU_STACK"))
    return Layout(entry, next(loaded, 0), elf["e_phnum"], next(stack, 0) | READ | WRITE, segments)
