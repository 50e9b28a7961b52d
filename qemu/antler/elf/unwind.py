"""Walks a stack, by the call frame information of its functions."""

import bisect
import functools
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from elftools.dwarf.callframe import FDE, CFARule, RegisterRule

from antler.elf import prologue
from antler.elf.image import Elf

MAX_CALLS = 64
RA, SP, FP = 1, 2, 8  # DWARF's numbers for RISC-V's registers
PC = 0  # in the frame of a trap
# pyelftools refuses the augmentation "S" of a trap's frame. The next field gets longer instead.
WITHOUT_SIGNAL_MARK = rb"(\xff{4}[\x01\x03])S\0\x01", b"\\1\0\x81\0"

Row = dict[Any, Any]  # of pyelftools: the rule for "cfa", and one for each saved register


class Registers(NamedTuple):
    pc: int
    ra: int
    sp: int
    fp: int


class Rules:
    def __init__(self, elf: Elf) -> None:
        self._elf = elf

    @functools.cached_property
    def _functions(self) -> list[Any]:
        dwarf = self._elf.file.get_dwarf_info(relocate_dwarf_sections=False)
        if dwarf.debug_frame_sec:
            section: Any = dwarf.debug_frame_sec.stream
            section.seek(0)
            section.write(re.sub(*WITHOUT_SIGNAL_MARK, section.getvalue()))
        entries = dwarf.CFI_entries() if dwarf.has_CFI() else []
        entries += dwarf.EH_CFI_entries() if dwarf.has_EH_CFI() else []  # C++ has its rules here
        described = [e for e in entries if isinstance(e, FDE) and e["initial_location"]]
        return sorted(described, key=lambda entry: entry["initial_location"])

    def _from_prologue(self, pc: int) -> Row | None:
        """Most of glibc has no call frame information."""
        function = self._elf.symbol_at(pc)
        if not function or self._elf.file["e_machine"] != "EM_RISCV" or self._elf.word_size != 8:
            return None
        frame = prologue.frame(self._elf.code(function.start, pc))
        if not frame.size:
            return None
        saved = {n: RegisterRule(RegisterRule.OFFSET, at) for n, at in frame.saved.items()}
        return {"cfa": CFARule(FP, 0) if frame.has_pointer else CFARule(SP, frame.size), **saved}

    def at(self, pc: int) -> Row | None:
        """How the code at `pc` has saved its caller's registers."""
        at = bisect.bisect(self._functions, pc, key=lambda entry: entry["initial_location"]) - 1
        function = self._functions[at] if at >= 0 else None
        if not function or pc >= function["initial_location"] + function["address_range"]:
            return self._from_prologue(pc)
        rows = [row for row in function.get_decoded().table if row["pc"] <= pc]
        return rows[-1] if rows else None


def walk(
    registers: Registers,
    read: Callable[[int], int | None],
    rules_at: Callable[[int], Row | None],
    has_called: Callable[[int, int], bool],
) -> Iterator[tuple[int, int | None]]:
    """An address within each call, the innermost first, and the stack pointer there.

    `has_called` is for code without rules: whether `ra` can be its caller. Once it has made a call
    of its own, `ra` leads back into it; and it may keep anything there.
    """
    pc = registers.pc
    known: dict[int, int | None] = {RA: registers.ra, SP: registers.sp, FP: registers.fp}
    for _ in range(MAX_CALLS):
        yield pc, known[SP]
        if rules := rules_at(pc):
            base = known.get(rules["cfa"].reg)
            if base is None:
                return
            known[SP] = frame = base + rules["cfa"].offset
            for register in (PC, RA, SP, FP):
                rule = rules.get(register)
                if rule and rule.type == RegisterRule.OFFSET:
                    known[register] = read(frame + rule.arg)
                elif rule and rule.type == RegisterRule.UNDEFINED:
                    known[register] = None
        if interrupted := known.pop(PC, None):
            pc = interrupted
            continue
        if not (back := known[RA]) or not (rules or has_called(back, pc)):
            return
        pc, known[RA] = back - 1, None  # a return address belongs to the line after the call
