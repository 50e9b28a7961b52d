"""Turns the firmware's traces into source lines, by the image's debugging information."""

import itertools
import re
from collections.abc import Iterable

from antler.elf.lines import Frame
from antler.elf.loaded import Image
from antler.elf.unwind import Registers
from antler.plurals import harts_that

OURS = re.compile(r"(runtime|hal|boot)/")
WAITING = re.compile(r"hal/|runtime/kernel/(wait|scheduler|spinlock)|$")
REPORTING = re.compile(
    r"runtime/kernel/(panic|deadlock)\.c|hal/riscv/cpu\.h|hal/boards/host/faults\.c"
    r"|runtime/libc/cxx/terminate\.cpp"
)
CXX_HEADER = re.compile(r"libstdc\+\+|/include/c\+\+/")
UNCAUGHT = re.compile(r"(?<=: uncaught exception of type )[\w.$]+")  # see libc/cxx/terminate.cpp


def _split(calls: Iterable[int], image: Image) -> tuple[list[Frame], list[Frame]]:
    """The runtime's frames that the program was calling, and the program's own."""
    found = [
        (f, call) for call in calls for f in image.frames(call) if not REPORTING.match(f.place)
    ]
    frames = [frame for frame, _ in found]
    ours = (OURS.match(f.place) if f.place else not image.is_programs(call) for f, call in found)
    inner = frames[: len(list(itertools.takewhile(bool, ours)))]
    return inner, [frame for frame in frames[len(inner) :] if not OURS.match(frame.place)]


def _lines(frames: list[Frame]) -> list[str]:
    lines = []
    for frame, group in itertools.groupby(frames):
        times = len(list(group))
        lines.append(f"    {frame}" + (f", {times} times or more" if times > 1 else ""))
    return lines


def own_frames(calls: list[int], image: Image) -> tuple[str, list[str]]:
    """The program's innermost line, and its frames; or else the runtime's, if there are no others.
    Of the frames in C++'s headers, only one that the program itself has called stays."""
    inner, outer = _split(calls, image)
    frames = outer or inner
    own = [i for i, frame in enumerate(frames) if not CXX_HEADER.search(frame.place)]
    kept = [frames[i] for i in [own[0] - 1, *own] if i >= 0] if own else frames
    first = frames[own[0]] if own else None
    return first.place or first.function if first else "", [line.strip() for line in _lines(kept)]


def _calls(kind: str, words: list[str], image: Image) -> list[int]:
    """From a line of hal_trace_print()."""
    if kind == "calls":
        return [int(word, 16) for word in words]
    registers = Registers(*(int(word, 16) for word in words[:4]))
    mask = (1 << 8 * image.elf.word_size) - 1
    pairs = (word.split("=") for word in words[4:])
    stack = {registers.sp + int(offset, 16) & mask: int(value, 16) for offset, value in pairs}
    return image.unwind(registers, stack.get)


def _merged(entries: Iterable[tuple[str, list[str]]]) -> str:
    """Harts that say the same are named together, and so are threads without names."""
    groups: dict[tuple[str, ...], list[tuple[int, str]]] = {}
    for heading, lines in entries:
        match = re.match(r"(the thread at \w+ on )?hart (\d+) ", heading)
        who = "threads on " * bool(match and match[1])
        key = (who, heading[match.end() :], *lines) if match else (heading, "", *lines)
        groups.setdefault(key, []).append((int(match[2]) if match else -1, heading))
    text = []
    for (who, doing, *lines), members in groups.items():
        harts = sorted({hart for hart, _ in members})
        count = f"{len(members)} " * bool(who)
        together = count + who + harts_that(harts, doing)
        text += [together if members[1:] and doing else members[0][1], *lines]
    return "\n".join(text) + "\n"


def _type_name(mangled: str, image: Image) -> str:
    return image.demangled("_ZTS" + mangled).removeprefix("typeinfo name for ")


def explain(fault: str, image: Image) -> str:
    entries: list[tuple[str, list[str]]] = []
    for line in fault.splitlines():
        if entries and re.fullmatch(r"    (stack( \w+){4}( \w+=\w+)*|calls( \w+)*)", line):
            kind, *words = line.split()
            heading, lines = entries[-1]
            inner, outer = _split(_calls(kind, words, image), image)
            lines += _lines(inner + outer if heading.startswith("antler: ") else outer)
        else:
            entries.append((UNCAUGHT.sub(lambda found: _type_name(found[0], image), line, 1), []))
    return _merged(entries)


def _location(calls: list[int], image: Image) -> tuple[str, list[str]]:
    """One function stands for the runtime, so that harts which wait alike look alike."""
    inner, outer = _split(calls, image)
    whole = [frames[-1] for call in calls if (frames := image.frames(call))]
    name = next((f.function for f in whole if f in inner and not WAITING.match(f.place)), None)
    if name == "ant__work_for_ever":
        return "is idle", []
    return f"is in {name or (outer[0].function if outer else 'unknown code')}", _lines(outer)


def describe_harts(calls: dict[int, list[int]], image: Image) -> str:
    places = {hart: _location(calls[hart], image) for hart in sorted(calls)}
    return _merged((f"hart {hart} {where}", lines) for hart, (where, lines) in places.items())
