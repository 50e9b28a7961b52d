"""Lets gdb print the variables that have a copy for each thread, hart or cluster."""

import re
import shlex
from pathlib import Path
from typing import Any

import gdb

Value = Any  # gdb.Value
OFFSETS = {"ant_per_hart": "hart_offset", "ant_per_cluster": "cluster_offset"}  # in struct hart
UNPLACED = (gdb.SYMBOL_LOC_UNRESOLVED, gdb.SYMBOL_LOC_OPTIMIZED_OUT)
# Options, a format, literals, members and scopes are matched only so that they are left alone.
TOKEN = re.compile(
    r"""^\s*-.*?\s--\s | ^\s*/\w+ | "(?:\\.|[^"])*" | '[^']*'
      | (?:\.|->|::|\$|\b(?:struct|union|enum)\b)\s*\w+
      | \b(?P<name>[A-Za-z_]\w*(?:::\w+)*)""",
    re.X,
)


def value_at(address: int, kind: Any) -> Value:
    pointer = kind.pointer()
    return gdb.Value(address % (1 << 8 * pointer.sizeof)).cast(pointer).dereference()


def _thread_local(symbol: Any) -> Value | None:
    """gdb finds these itself only in a process. GCC describes no place for them on RISC-V, so their
    offsets come from the symbol table."""
    frame = gdb.selected_frame()
    if "riscv" not in frame.architecture().name():
        return None
    objfile = shlex.quote(symbol.symtab.objfile.filename)
    table = gdb.execute(f"maintenance print msymbols -objfile {objfile}", to_string=True)
    entry = rf" (0x\w+) {re.escape(symbol.linkage_name)}(?:\.\d+)? section \.t(?:data|bss)\b(.*)"
    found = re.findall(entry, table)
    source = Path(symbol.symtab.filename).name
    found = [(offset, rest) for offset, rest in found if source in rest.split()] or found
    if found[1:]:
        raise gdb.GdbError(f"Several thread-local variables are called {symbol.name}.")
    return (
        value_at(int(frame.read_register("tp")) + int(found[0][0], 16), symbol.type)
        if found
        else None
    )


def _own_copy(name: str) -> Value | None:
    """None for any other name."""
    symbol = gdb.selected_inferior().pid and gdb.lookup_symbol(name)[0]
    if symbol and symbol.addr_class in UNPLACED:
        return _thread_local(symbol)
    if not symbol or symbol.addr_class != gdb.SYMBOL_LOC_STATIC:
        return None
    address = int(symbol.value().address)
    section = re.search(r"in section (\w+)", gdb.execute(f"info symbol {address}", to_string=True))
    if not section or section[1] not in OFFSETS:
        return None
    hart = gdb.parse_and_eval('(struct hart *)$own("hal_self")')
    return value_at(address + int(hart[OFFSETS[section[1]]]), symbol.type)


class Own(gdb.Function):  # type: ignore[misc]
    """$own("name") is the selected thread's, hart's or cluster's copy of a variable."""

    def invoke(self, name: Value) -> Value:
        copy = _own_copy(name.string())
        return gdb.parse_and_eval(name.string()) if copy is None else copy


class Print(gdb.Command):  # type: ignore[misc]
    """Print the value of an expression, with the options and formats of `call`.
    A thread-local, ANT_PER_HART or ANT_PER_CLUSTER variable means the selected hart's copy."""

    def invoke(self, expression: str, from_tty: bool) -> None:
        def own(token: re.Match[str]) -> str:
            name = token["name"]
            return f'$own("{name}")' if name and _own_copy(name) is not None else token[0]

        try:
            gdb.execute(f"call {TOKEN.sub(own, expression)}", from_tty)
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None


Own("own")
Print("print", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
