"""CHECK's findings, with names for their addresses."""

from collections.abc import Iterator
from typing import Any

from antler.analysis.records import Reader, Row
from antler.analysis.symbols import Symbols
from antler.elf import backtrace
from antler.plurals import counted

Finding = dict[str, Any]

# In the order of qemu/model/check/check.h.
KINDS = {
    "race": "a race",
    "missing_release": "a missing fence: the flag is written with no release, so there is a race",
    "missing_acquire": "a missing fence: the flag is read with no acquire, so there is a race",
    "lock_order": "locks are taken in opposite orders",
    "unawaited_dma": "a DMA transfer is never waited for",
    "use_after_free": "a use after free",
    "overrun": "an access outside its block",
    "double_free": "a double free",
    "leak": "a leak",
}
ACTIONS = (
    *("reads", "updates atomically", "writes", "reads by DMA", "writes by DMA", "frees"),
    *("allocates", "locks", "starts it"),
)
ROLES = {
    "missing_release": ("", "", "writes the flag", "reads the flag"),
    "missing_acquire": ("", "", "writes the flag", "reads the flag"),
    "lock_order": ("takes one", "while it holds another", "takes a lock", "while it holds the one"),
}


def _access(row: Row, symbols: Symbols) -> Finding:
    action, hart, thread, *calls = row
    line, frames = backtrace.own_frames(calls, symbols.image)
    return {
        "action": ACTIONS[action],
        "hart": hart,
        "thread": f"{thread:#x}" if thread else None,
        "line": line,
        "backtrace": frames,
    }


def _variable(address: int, size: int, records: Reader, symbols: Symbols) -> str | None:
    for hart, (bottom, top) in records.stacks.items():
        if bottom <= address < top:
            return f"hart {hart}'s stack"
    return next(map(symbols.image.demangled, symbols.variables(address, size)), None)


def _only_tries(rows: list[Row], symbols: Symbols) -> bool:
    """ant_try_lock() is inlined, and the model cannot tell it from ant_lock()."""
    frames = (frame for row in rows[::2] for frame in symbols.image.frames(row[3]))
    return any(frame.function == "ant_try_lock" for frame in frames)


def _named(records: Reader, symbols: Symbols) -> Iterator[Finding]:
    for (number, address, size, start, block_size), *rows in records.findings:
        kind = list(KINDS)[number]
        if kind == "lock_order" and _only_tries(rows, symbols):
            continue
        accesses = [_access(row, symbols) for row in rows]
        block = {"address": f"{start:#x}", "size": block_size, "offset": address - start}
        if accesses and accesses[0]["action"] == "allocates":  # no code allocates OpenCL's buffers
            block["allocated"] = accesses.pop(0)
        where = {"block": block} if start else {}
        for access, role in zip(accesses, ROLES.get(kind, ()), strict=False):
            access["action"] = role or access["action"]
        variable = None if where else _variable(address, size, records, symbols)
        found = {"kind": kind, "address": f"{address:#x}", "size": size, "variable": variable}
        yield found | where | {"accesses": accesses}


def findings(records: Reader, symbols: Symbols) -> list[Finding]:
    """One for each kind and set of source lines."""
    distinct: dict[Any, Finding] = {}
    for found in _named(records, symbols):
        accesses = found["accesses"][:2] or [found.get("block", {}).get("allocated", {"line": ""})]
        distinct.setdefault((found["kind"], frozenset(a["line"] for a in accesses)), found)
    return list(distinct.values())


def _place(found: Finding) -> str:
    kind, size = found["kind"], found["size"]
    block, variable = found.get("block"), found["variable"]
    if kind == "unawaited_dma":
        return ""
    if kind == "lock_order":
        return f" ({variable or found['address']})"
    if block and kind in ("leak", "double_free"):
        return f" of a block of {size} bytes"
    where = f"offset {block['offset']} of a block of {block['size']}" if block else found["address"]
    return f": {counted(size, 'byte')} at {where}{f', in {variable}' if variable else ''}"


def as_text(found: Finding) -> str:
    lines = [f"antler: CHECK: {KINDS[found['kind']]}{_place(found)}"]
    for access in filter(None, [*found["accesses"], found.get("block", {}).get("allocated")]):
        thread = f"the thread at {access['thread']} on " * bool(access["thread"])
        lines += [f"  {thread}hart {access['hart']} {access['action']}"]
        lines += [f"    {frame}" for frame in access["backtrace"]]
    return "\n".join(lines) + "\n"
