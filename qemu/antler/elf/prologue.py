"""Finds an RV64 function's stack frame from its instructions, as GCC writes them."""

import dataclasses
from collections.abc import Iterator

RA, SP, FP = 1, 2, 8


@dataclasses.dataclass
class Frame:
    size: int = 0
    saved: dict[int, int] = dataclasses.field(default_factory=dict)  # offsets from its top
    has_pointer: bool = False  # s0 points to its top


def _bits(word: int, *fields: tuple[int, int, int], signed: int = 0) -> int:
    """Each field is its highest bit, its lowest, and where that goes. `signed` is the width."""
    value = sum((word >> low & (2 << high - low) - 1) << to for high, low, to in fields)
    return value - (value >> signed - 1 << signed) if signed else value


def _compressed(word: int) -> tuple[str, int, int] | None:
    kind, rd = word & 0xE003, word >> 7 & 31
    small = _bits(word, (12, 12, 5), (6, 2, 0), signed=6)
    if kind == 0x0001 and rd == SP:
        return "addi", SP, small
    if kind == 0x6001 and rd == SP:
        fields = (12, 12, 9), (6, 6, 4), (5, 5, 6), (4, 3, 7), (2, 2, 5)
        return "addi", SP, _bits(word, *fields, signed=10)
    if kind == 0x6001:
        return "lui", rd, small << 12
    if kind == 0x0000 and not word & 0x1C:
        return "addi", FP, _bits(word, (12, 11, 4), (10, 7, 6), (6, 6, 2), (5, 5, 3))
    if kind == 0xE002:
        return "sd", word >> 2 & 31, _bits(word, (12, 10, 3), (9, 7, 6))
    return ("add", word >> 2 & 31, 0) if word & 0xFF83 == 0x9102 else None


def _full_size(word: int) -> tuple[str, int, int] | None:
    rd, rs2, immediate = word >> 7 & 31, word >> 20 & 31, _bits(word, (31, 20, 0), signed=12)
    if word & 0xFF07F == 0x10013:
        return "addi", rd, immediate
    if word & 0xFF07F == 0x13023:
        return "sd", rs2, _bits(word, (31, 25, 5), (11, 7, 0), signed=12)
    if word & 0x7F == 0x37:
        return "lui", rd, _bits(word, (31, 12, 12), signed=32)
    if word & 0x707F == 0x13 and word >> 15 & 31 == rd:
        return "increment", rd, immediate
    return ("add", rs2, 0) if word & 0xFE0FFFFF == 0x10133 else None


def _steps(code: bytes) -> Iterator[tuple[str, int, int]]:
    """The operations on sp, and on constants for it, each with a register and a number."""
    at = 0
    while at < len(code):
        size = 4 if code[at] & 3 == 3 else 2
        word = int.from_bytes(code[at : at + size], "little")
        if step := (_full_size if size == 4 else _compressed)(word):
            yield step
        at += size


def frame(code: bytes) -> Frame:
    """After that much of a function has run. The epilogues in it were on other paths."""
    found, constants = Frame(), dict[int, int]()
    for operation, register, number in _steps(code):
        if operation == "addi" and register == SP and number < 0:
            found.size -= number
        elif operation == "addi" and register == FP and FP in found.saved:
            found.has_pointer |= number == found.size
        elif operation == "sd" and register in (RA, FP) and found.size:
            found.saved.setdefault(register, number - found.size)
        elif operation == "lui":
            constants[register] = number
        elif operation == "increment" and register in constants:
            constants[register] += number
        elif operation == "add":
            found.size -= min(constants.pop(register, 0), 0)
    return found
