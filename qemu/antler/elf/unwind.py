"""Walks a stack, by the image's call frame information."""

import bisect
import functools
from collections.abc import Callable
from typing import Any

from elftools.dwarf.callframe import FDE, RegisterRule

from antler.elf.image import Elf

MAX_CALLS = 64
RA, SP, FP = 1, 2, 8  # DWARF's numbers for RISC-V's registers


class Unwinder:
    def __init__(self, elf: Elf) -> None:
        self._elf = elf

    @functools.cached_property
    def _functions(self) -> list[Any]:
        dwarf = self._elf.file.get_dwarf_info(relocate_dwarf_sections=False)
        entries = dwarf.CFI_entries() if dwarf.has_CFI() else []
        entries += dwarf.EH_CFI_entries() if dwarf.has_EH_CFI() else []  # C++ has its rules here
        described = [e for e in entries if isinstance(e, FDE) and e["initial_location"]]
        return sorted(described, key=lambda entry: entry["initial_location"])

    def _rules(self, pc: int) -> dict[Any, Any] | None:
        """How the code at `pc` has saved its caller's registers."""
        at = bisect.bisect(self._functions, pc, key=lambda entry: entry["initial_location"]) - 1
        function = self._functions[at] if at >= 0 else None
        if not function or pc >= function["initial_location"] + function["address_range"]:
            return None
        rows = [row for row in function.get_decoded().table if row["pc"] <= pc]
        return rows[-1] if rows else None

    def _has_called(self, back: int, pc: int) -> bool:
        """For code without rules. Once it has made a call of its own, `ra` leads back into it; and
        it may keep anything there."""
        caller = self._elf.symbol_at(back - 1)
        is_code = back <= self._elf.addresses.get("boot_code_end", back)
        return bool(caller) and is_code and caller != self._elf.symbol_at(pc)

    def unwind(
        self, pc: int, ra: int, sp: int, fp: int, read: Callable[[int], int | None]
    ) -> list[int]:
        """An address within each call, the innermost first."""
        calls = [pc]
        known: dict[int, int | None] = {RA: ra, SP: sp, FP: fp}
        while len(calls) < MAX_CALLS:
            if rules := self._rules(calls[-1]):
                base = known.get(rules["cfa"].reg)
                if base is None:
                    break
                known[SP] = frame = base + rules["cfa"].offset
                for register in (RA, FP):
                    rule = rules.get(register)
                    if rule and rule.type == RegisterRule.OFFSET:
                        known[register] = read(frame + rule.arg)
                    elif rule and rule.type == RegisterRule.UNDEFINED:
                        known[register] = None
            if not (back := known[RA]) or not (rules or self._has_called(back, calls[-1])):
                break
            calls.append(back - 1)  # a return address belongs to the line after the call
            known[RA] = None
        return calls
