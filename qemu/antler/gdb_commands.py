"""gdb's `ant` commands, which read the runtime's state. They run in gdb's own Python."""

from collections.abc import Callable, Iterator
from typing import Any

import gdb

from antler.gdb_variables import value_at
from antler.plurals import harts_that

Value = Any  # gdb.Value
WAITING = {"ant__wait", "ant__try_sleep", "ant__wait_slowly", "ant__spin_wait_in_line"}


class Ant(gdb.Command):  # type: ignore[misc]
    """Antler's harts, heaps, mailboxes and threads."""

    def __init__(self) -> None:
        super().__init__("ant", gdb.COMMAND_STATUS, prefix=True)


Ant()


def command(function: Callable[[str], None]) -> None:
    """Makes `ant NAME` of a function."""
    members = {"__doc__": function.__doc__, "invoke": lambda _, words, __: function(words)}
    type("Command", (gdb.Command,), members)(f"ant {function.__name__}", gdb.COMMAND_STATUS)


def _as(kind: str, address: Value) -> Value:
    return gdb.Value(int(address)).cast(gdb.lookup_type(kind).pointer())


def _chain(first: Value, link: str) -> Iterator[Value]:
    while first:
        yield first
        first = first[link]


def _copy(variable: str, offset: Value) -> Value:
    """A hart's or a cluster's copy of one of the runtime's variables."""
    original = gdb.parse_and_eval(variable)
    return value_at(int(original.address) + int(offset), original.type)


def _clusters() -> Iterator[tuple[Value, list[Value]]]:
    chip, machine = gdb.parse_and_eval("ant__chip"), gdb.parse_and_eval("hal_machine")
    if not gdb.parse_and_eval("ant__dram_heap"):
        raise gdb.GdbError("The chip has not booted yet.")
    for index in range(int(chip["clusters"]) + bool(chip["io_harts"])):
        entry = chip["entries"][index]
        indices = range(int(entry["first_hart"]), int(entry["first_hart"] + entry["harts"]))
        members = [_as("struct hart", machine["harts"][i]) for i in indices]
        yield members[0]["cluster"], members


def _object(what: str, address: Value) -> str:
    for name in _chain(_as("struct name", gdb.parse_and_eval("'names.c'::newest")), "next"):
        if address and int(name["object"]) == int(address):
            return f'{what} "{name["text"].string()}"'
    return f"{what} at {int(address):#x}" if address else what


def _function_at(address: Value) -> Any:
    """Not one that was inlined at its start."""
    block = gdb.block_for_pc(int(address))
    while not block.superblock.is_static:
        block = block.superblock
    return block.function


def _who(thread: Value) -> str:
    hart = thread["hart"]
    primary = thread == hart["primary"].address
    return (
        "" if primary else _object("the thread", thread) + " on "
    ) + f"hart {hart['hal']['index']}"


def _waits(thread: Value) -> str:
    text = "waits for " + _object(thread["wait_name"].string(), thread["wait_object"])
    if thread["wait_owner"] and (owner := thread["wait_owner"].dereference()):
        text += f", which {_who(_as('struct ant__thread', owner))} holds"
    return text


def _places() -> dict[int, str | None]:
    """By hart's id: where it runs, or None if it waits. On the host board, a hart has a pthread for
    each of its threads, and those that wait for their turn are left out."""
    selected, level = gdb.selected_thread(), gdb.selected_frame().level()
    found = {}
    for thread in gdb.selected_inferior().threads():
        thread.switch()
        frames = [gdb.newest_frame()]
        while len(frames) < 12 and (older := frames[-1].older()):
            frames.append(older)
        names = {frame.name() for frame in frames}
        line = frames[0].find_sal()
        source = f" ({line.symtab.filename}:{line.line})" if line.symtab else ""
        place = None if names & WAITING else f"{frames[0].name()}{source}"
        if "riscv" in frames[0].architecture().name():
            found[thread.ptid[1] - 1] = place
        elif (hart := gdb.parse_and_eval("hal_self")) and "await_turn" not in names:
            found[int(hart["id"])] = place
    selected.switch()
    gdb.execute(f"select-frame {level}")
    return found


def _doing(hart: Value, place: str | None) -> str:
    if place:
        return f"runs {place}"
    return _waits(hart["primary"].address) if hart["primary"]["wait_name"] else "waits"


@command
def harts(_: str) -> None:
    """List the harts, grouped by what they run or wait for. Hart N is gdb's thread N+1."""
    places = _places()
    groups: dict[str, dict[int, int]] = {}
    for cluster, members in _clusters():
        for hart in members:
            doing = _doing(hart, places.get(int(hart["hal"]["id"])))
            groups.setdefault(doing, {})[int(hart["hal"]["index"])] = int(cluster["index"])
    for doing, clusters in groups.items():
        first, *others = clusters
        alone = f"hart {first} (cluster {clusters[first]}) {doing}"
        print(harts_that(list(clusters), doing) if others else alone)


def _heap(label: str, heap: Value) -> None:
    peak = max(int(heap["recent_peak"]), int(heap["earlier_peak"]))
    print(f"{label:<14}{int(heap['used']):>12}{peak:>12}{int(heap['size']):>12}")


@command
def heaps(_: str) -> None:
    """List the heaps, and the bytes in use in each. A hart's is left out until it has been used."""
    print(f"{'heap':<14}{'used':>12}{'peak':>12}{'size':>12}")
    for cluster, members in _clusters():
        _heap(
            f"cluster {cluster['index']}", _copy("ant__cluster_heap", members[0]["cluster_offset"])
        )
        for hart in members:
            if (heap := _copy("ant__hart_heap", hart["hart_offset"]))["recent_peak"]:
                _heap(f"  hart {hart['hal']['index']}", heap)
    _heap("DRAM", gdb.parse_and_eval("ant__dram_heap"))


@command
def mailboxes(_: str) -> None:
    """List the mailboxes, with the messages in each."""
    for cluster, members in _clusters():
        boxes = _copy("'mailbox.c'::mailboxes", members[0]["cluster_offset"])
        for box in _chain(boxes["first"], "sibling"):
            slots = int(box["mask"]) + 1
            credits = int(box["credits"].cast(gdb.lookup_type("long")))
            blocked = f", {-credits} senders blocked" if credits < 0 else ""
            name = _object("the mailbox", box)
            print(
                f"cluster {cluster['index']}: {name}: {slots - max(credits, 0)} of {slots}{blocked}"
            )


def _ring(last: Value) -> list[int]:
    """The running thread, and then those that are ready."""
    ring: list[int] = []
    for thread in _chain(last["next"], "next"):
        if int(thread) in ring:
            break
        ring.append(int(thread))
    return ring


@command
def threads(_: str) -> None:
    """List the threads, with what each waits for."""
    places = _places()
    for _cluster, members in _clusters():
        for hart in members:
            running, *ready = _ring(hart["run_queue"]["last"])
            for thread in _chain(hart["run_queue"]["threads"], "sibling"):
                if int(thread) in ready:
                    doing = "is ready"
                elif int(thread) == running and places.get(int(hart["hal"]["id"])):
                    doing = "runs"
                else:
                    doing = _waits(thread)
                function = _function_at(_as("struct ant_thread", thread)["function"])
                print(f"{_who(thread)}, {function}(), {doing}")
    queue = _copy("'scheduler.c'::global_queue", gdb.parse_and_eval("ant__chip.root_offset"))
    for thread in _chain(_as("struct ant__thread", queue["first"]), "next"):
        print(f"{_object('the thread', thread)} is in the global queue")


USER_REGISTERS = [
    "pc",
    "ra",
    "sp",
    "gp",
    "tp",
    "t0",
    "t1",
    "t2",
    "fp",
    "s1",
    "a0",
    "a1",
    "a2",
    "a3",
    "a4",
    "a5",
    "a6",
    "a7",
]
USER_REGISTERS += [*(f"s{n}" for n in range(2, 12)), "t3", "t4", "t5", "t6"]
RESUMING = ("continue", "next", "step", "nexti", "stepi", "finish", "until", "advance", "detach")

_kernel_registers: dict[Any, dict[str, int]] = {}  # by gdb's thread, while `ant user` shows others


def _swap_registers(values: dict[str, int]) -> dict[str, int]:
    gdb.newest_frame().select()
    before = {name: int(gdb.parse_and_eval(f"(long)${name}")) for name in values}
    for name, value in values.items():
        gdb.execute(f"set var ${name} = {value}")
    gdb.execute("maintenance flush register-cache", to_string=True)
    return before


def _user_frame() -> Value:
    frame = gdb.newest_frame()
    while frame and frame.name() != "hal_user_trap":
        frame = frame.older()
    if not frame:
        raise gdb.GdbError("This hart is not in a system call or a fault of a Linux program.")
    return _as("struct hal_user_frame", frame.read_register("sp"))


@command
def user(_: str) -> None:
    """Show the Linux program's registers and memory on a hart in the kernel, until it goes on."""
    saved = _user_frame()["registers"]["x"]
    values = {name: int(saved[n]) for n, name in enumerate(USER_REGISTERS)} | {"priv": 0}
    _kernel_registers[gdb.selected_thread()] = _swap_registers(values)
    gdb.execute("frame")


@command
def kernel(_: str) -> None:
    """Undo `ant user`, on all harts."""
    selected = gdb.selected_thread()
    while _kernel_registers:
        thread, values = _kernel_registers.popitem()
        thread.switch()
        _swap_registers(values)
        selected.switch()


for resuming in RESUMING:
    gdb.execute(f"define hook-{resuming}\nant kernel\nend")


@command
def start(where: str) -> None:
    """Run from reset to `main`, or to the `app`'s kernel. A failure will stop in gdb too."""
    gdb.Breakpoint("ant__failed", internal=True)
    first = gdb.Breakpoint("main" if where == "main" else "ant__span_begin", internal=True)
    first.silent = where != "main"
    gdb.execute("continue" if gdb.selected_inferior().pid else "run")
    arrived = first.hit_count
    first.delete()
    if arrived and where != "main":
        kernel = _function_at(gdb.parse_and_eval("harness.app->run"))
        gdb.Breakpoint(source=kernel.symtab.filename, function=kernel.name, temporary=True)
        gdb.execute("continue")
