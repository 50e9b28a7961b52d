"""Turns the firmware's traces into source lines, by the image's debugging information."""

import bisect
import dataclasses
import functools
import itertools
import re
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Protocol

from elftools.dwarf.callframe import FDE, RegisterRule
from elftools.elf.elffile import ELFFile

from antler.paths import ROOT

MOST_CALLS = 64
RA, SP, FP = 1, 2, 8  # DWARF's numbers for RISC-V's registers
OURS = re.compile(r"(runtime|hal|boot)/")
WAITING = re.compile(r"hal/|runtime/(sync/wait\.h|threads/scheduler\.c)|$")
REPORTING = re.compile(r"runtime/debug/|hal/riscv/cpu\.h|hal/boards/host/faults\.c")


@dataclasses.dataclass(frozen=True)
class Frame:
    function: str
    place: str = ""  # file:line

    def __str__(self) -> str:
        return f"at {self.function} ({self.place})" if self.place else f"in {self.function}"


class Linked(Protocol):
    @property
    def image(self) -> Path: ...
    @property
    def toolchain(self) -> str: ...


class Image:
    def __init__(self, boot: Linked) -> None:
        self._boot = boot
        self._elf = ELFFile.load_from_path(str(boot.image))
        self._frames: dict[int, list[Frame]] = {}
        self.word_size: int = self._elf.elfclass // 8

    @functools.cached_property
    def _functions(self) -> list[Any]:
        dwarf = self._elf.get_dwarf_info()
        entries = dwarf.CFI_entries() if dwarf.has_CFI() else []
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

    def unwind(
        self, pc: int, ra: int, sp: int, fp: int, read: Callable[[int], int | None]
    ) -> list[int]:
        """An address within each call, the innermost first."""
        calls = [pc]
        known: dict[int, int | None] = {RA: ra, SP: sp, FP: fp}
        while len(calls) < MOST_CALLS:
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
            # Without rules, this is a leaf or a wild jump: `ra` is right, if it is the first.
            if not (back := known[RA]):
                break
            calls.append(back - 1)  # a return address belongs to the line after the call
            known[RA] = None
        return calls

    def look_up(self, addresses: Iterable[int]) -> None:
        """Readies their frames. Many addresses take hardly longer than one."""
        new = sorted(set(addresses) - self._frames.keys())
        if not new:
            return
        command = [self._boot.toolchain + "addr2line", "-Cafie", str(self._boot.image)]
        asked = "".join(f"{address:x}\n" for address in new)
        done = subprocess.run(
            command, input=asked, capture_output=True, text=True, errors="replace"
        )
        answers = re.split(r"(?m)^0x[0-9a-f]+\n", done.stdout)[1:] or [""] * len(new)
        for address, lines in zip(new, answers, strict=True):
            pairs = zip(*[iter(lines.splitlines())] * 2, strict=True)
            self._frames[address] = [
                Frame(function, _place(place)) for function, place in pairs if function != "??"
            ]

    def frames(self, address: int) -> list[Frame]:
        """The function there, and those that it was inlined into."""
        if address not in self._frames:
            self.look_up([address])
        return self._frames[address]


def _place(text: str) -> str:
    text = text.partition(" (discriminator")[0].removeprefix(f"{ROOT}/")
    text = re.sub(r"^(\./)+|^.*/(?=newlib/libc/)", "", text)
    return "" if "?" in text else text


def _split(calls: Iterable[int], image: Image) -> tuple[list[Frame], list[Frame]]:
    """The runtime's frames that the program was calling, and the program's own."""
    frames = [frame for call in calls for frame in image.frames(call)]
    frames = [frame for frame in frames if not REPORTING.match(frame.place)]
    inner = list(itertools.takewhile(lambda f: OURS.match(f.place) or not f.place, frames))
    return inner, [frame for frame in frames[len(inner) :] if not OURS.match(frame.place)]


def _lines(frames: list[Frame]) -> list[str]:
    lines = []
    for frame, group in itertools.groupby(frames):
        times = len(list(group))
        lines.append(f"    {frame}" + (f", {times} times or more" if times > 1 else ""))
    return lines


def _calls(kind: str, words: list[str], image: Image) -> list[int]:
    """From a line of hal_trace_print()."""
    if kind == "calls":
        return [int(word, 16) for word in words]
    pc, ra, sp, fp = (int(word, 16) for word in words[:4])
    mask = (1 << 8 * image.word_size) - 1
    pairs = (word.split("=") for word in words[4:])
    stack = {sp + int(offset, 16) & mask: int(value, 16) for offset, value in pairs}
    return image.unwind(pc, ra, sp, fp, stack.get)


def _ranges(numbers: list[int]) -> str:
    runs = [list(g) for _, g in itertools.groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return ", ".join(str(r[0][1]) + (f" to {r[-1][1]}" if r[1:] else "") for r in runs)


def _merged(entries: Iterable[tuple[str, list[str]]]) -> str:
    """Harts that say the same are named together."""
    harts: dict[tuple[str, ...], list[int]] = {}
    for heading, lines in entries:
        if match := re.match(r"hart (\d+) ", heading):
            harts.setdefault((heading[match.end() :], *lines), []).append(int(match[1]))
        else:
            harts[heading, *lines] = []
    text = []
    for (heading, *lines), numbers in harts.items():
        if numbers[1:]:
            plural = re.sub(r"^is\b", "are", re.sub(r"^waits\b", "wait", heading))
            heading = f"harts {_ranges(numbers)} {plural}"
        elif numbers:
            heading = f"hart {numbers[0]} {heading}"
        text += [heading, *lines]
    return "\n".join(text) + "\n"


def explain(fault: str, image: Image) -> str:
    entries: list[tuple[str, list[str]]] = []
    for line in fault.splitlines():
        if entries and re.fullmatch(r"    (stack( \w+){4}( \w+=\w+)*|calls( \w+)*)", line):
            kind, *words = line.split()
            heading, lines = entries[-1]
            inner, outer = _split(_calls(kind, words, image), image)
            lines += _lines(inner + outer if heading.startswith("antler: ") else outer)
        else:
            entries.append((line, []))
    return _merged(entries)


def _whereabouts(calls: list[int], image: Image) -> tuple[str, list[str]]:
    """One function stands for the runtime, so that harts which wait alike look alike."""
    inner, outer = _split(calls, image)
    whole = [frames[-1] for call in calls if (frames := image.frames(call))]
    name = next((f.function for f in whole if f in inner and not WAITING.match(f.place)), None)
    if name == "ant__work_for_ever":
        return "is idle", []
    return f"is in {name or (outer[0].function if outer else 'unknown code')}", _lines(outer)


def whereabouts(calls: dict[int, list[int]], image: Image) -> str:
    places = {hart: _whereabouts(calls[hart], image) for hart in sorted(calls)}
    return _merged((f"hart {hart} {where}", lines) for hart, (where, lines) in places.items())
