"""PROFILE: from the model's counts by address to tables by name."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from antler.analysis.records import Window, place_name
from antler.analysis.symbols import Symbols
from antler.analysis.tables import percent, table
from antler.elf.image import Symbol

IDLE = Symbol(0, 0, "(idle)")
USES = ("execution", "stalls", "waiting")
MISSES = ("l1_misses", "l2_misses", "coherence_misses", "fetch_misses")
MAX_FUNCTIONS = 15  # in text; JSON has all
MAX_ROWS = 10
MAX_SOURCES = 3
# In the order of hal/events.h.
EVENTS = (
    *("switch", "exit", "lock", "unlock", "contend", "wait", "wake", "send", "receive"),
    *("allocate", "free", "task_begin", "task_end"),
)

Entry = dict[str, Any]
Key = TypeVar("Key")


def _misses_by(window: Window, key: Callable[[int, int], Key]) -> dict[Key, Counter[str]]:
    """`key` takes the instruction that missed, and the program's that led to it."""
    misses: dict[Key, Counter[str]] = defaultdict(Counter)
    for address, line, *counts in window.rows["miss"]:
        misses[key(address, line)].update(dict(zip(MISSES, counts, strict=True)))
    return misses


def _misses(window: Window, symbols: Symbols) -> list[Entry]:
    misses = _misses_by(window, lambda _, line: (symbols.line(line), symbols.at(line).name))
    return [
        {"source": source, "function": function} | {kind: counts[kind] for kind in MISSES}
        for (source, function), counts in sorted(
            misses.items(),
            key=lambda item: (-item[1]["l1_misses"] - item[1]["fetch_misses"], item[0]),
        )
    ]


def _functions(window: Window, symbols: Symbols) -> list[Entry]:
    cycles: dict[Symbol, Counter[str]] = defaultdict(Counter)
    for address, execution, stalls in window.rows["code"]:
        cycles[symbols.at(address)].update(execution=execution, stalls=stalls)
    for line, _, waiting, _ in window.rows["wait"]:
        cycles[symbols.at(line) if line else IDLE].update(waiting=waiting)
    misses = _misses_by(window, lambda address, _: symbols.at(address))
    program = [function.start for function in cycles if symbols.is_programs(function.start)]
    names = {f: symbols.at(f.start, program).name if f.size else f.name for f in cycles}
    return [
        {"function": names[function], "file": symbols.file(function)}
        | {use: cycles[function][use] for use in USES}
        | {kind: misses[function][kind] for kind in MISSES}
        for function in sorted(cycles, key=lambda function: (-cycles[function].total(), function))
    ]


def _waits(window: Window, symbols: Symbols) -> list[Entry]:
    cycles: Counter[tuple[str, str]] = Counter()
    for line, callee, waiting, _ in window.rows["wait"]:
        if line:
            cycles[symbols.callee(line, callee), symbols.line(line)] += waiting
    return [
        {"in": name, "source": source, "cycles": n} for (name, source), n in cycles.most_common()
    ]


def _sources(cycles: Counter[str]) -> list[str]:
    return [source for source, _ in cycles.most_common(MAX_SOURCES)]


def _locks(window: Window, symbols: Symbols, clusters: int) -> list[Entry]:
    cycles: Counter[tuple[int, int]] = Counter()
    waits: Counter[int] = Counter()
    sources: dict[int, Counter[str]] = defaultdict(Counter)
    for address, place, line, waiting, count in window.rows["lock"]:
        cycles[address, place] += waiting
        waits[address] += count
        sources[address][symbols.line(line)] += waiting
    return [
        {
            "address": f"{address:#x}",
            "place": place_name(place, clusters),
            "variables": symbols.variables(address, 1),
            "cycles": waiting,
            "waits": waits[address],
            "sources": _sources(sources[address]),
        }
        for (address, place), waiting in cycles.most_common(MAX_ROWS)
    ]


def _lines(window: Window, symbols: Symbols, clusters: int) -> list[Entry]:
    sources: dict[int, Counter[str]] = defaultdict(Counter)
    for address, line, stalls in window.rows["source"]:
        sources[address][symbols.line(line)] += stalls
    return [
        {
            "address": f"{address:#x}",
            "place": place_name(place, clusters),
            "variables": symbols.variables(address, size),
            "cycles": cycles,
            "false_sharing": false_cycles,
            "accesses": accesses,
            "sources": _sources(sources[address]),
        }
        for address, place, size, cycles, false_cycles, accesses in window.rows["line"]
    ]


def summary(window: Window, symbols: Symbols, clusters: int) -> Entry:
    traffic = sorted(window.rows["traffic"], key=lambda row: (-row[2], row))
    return {
        "functions": _functions(window, symbols),
        "misses": _misses(window, symbols),
        "waits": _waits(window, symbols),
        "locks": _locks(window, symbols, clusters),
        "lines": _lines(window, symbols, clusters),
        "traffic": [
            {"from": place_name(source, clusters), "to": place_name(to, clusters), "bytes": size}
            for source, to, size in traffic
        ],
        "events": dict(zip(EVENTS, window.rows["events"][0], strict=True)),
    }


def _what(entry: Entry) -> str:
    return ", ".join(entry["variables"]) or f"{entry['address']} in {entry['place']}"


def _top_functions(functions: list[Entry]) -> list[Entry]:
    rest = functions[MAX_FUNCTIONS:]
    sums = {use: sum(entry[use] for entry in rest) for use in (*USES, *MISSES)}
    others = {"function": f"({len(rest)} more)", "file": ""} | sums
    return functions[:MAX_FUNCTIONS] + [others] * bool(rest)


def _traffic_rows(traffic: list[Entry]) -> list[list[str]]:
    """The three kinds in all, and the busiest pairs of clusters."""
    pairs = [entry for entry in traffic if "DRAM" not in (entry["from"], entry["to"])]
    kinds = {
        "DRAM to all clusters": [entry for entry in traffic if entry["from"] == "DRAM"],
        "all clusters to DRAM": [entry for entry in traffic if entry["to"] == "DRAM"],
        "between all clusters": pairs,
    }
    kinds |= {f"  {entry['from']} to {entry['to']}": [entry] for entry in pairs[: MAX_ROWS // 2]}
    return [[f"{sum(e['bytes'] for e in of):,}", name] for name, of in kinds.items() if of]


def as_text(profile: Entry) -> str:
    """Shares are of all harts' cycles."""
    whole = sum(entry[use] for entry in profile["functions"] for use in USES) or 1

    def share(cycles: int) -> str:
        return percent(cycles / whole) if cycles else "-"

    kinds = [kind for kind in MISSES if any(e[kind] for e in profile["misses"])]
    functions = [
        [
            share(sum(e[use] for use in USES)),
            *(share(e[use]) for use in USES),
            *(f"{e[kind]:,}" for kind in kinds),
            e["function"],
            e["file"],
        ]
        for e in _top_functions(profile["functions"])
    ]
    misses = [
        [*(f"{e[kind]:,}" for kind in kinds), e["source"], e["function"]]
        for e in profile["misses"][:MAX_ROWS]
    ]
    waits = [[share(e["cycles"]), e["in"], e["source"]] for e in profile["waits"][:MAX_ROWS]]
    locks = [
        [share(e["cycles"]), f"{e['waits']:,}", _what(e), ", ".join(e["sources"])]
        for e in profile["locks"]
    ]
    lines = [
        [share(e["cycles"]), share(e["false_sharing"]), _what(e), ", ".join(e["sources"])]
        for e in profile["lines"]
    ]
    return "\n\n".join(
        table(["all", *USES, *kinds, "function", "file"], functions, 4 + len(kinds))
        + table([*kinds, "missed at", "function"], misses, len(kinds))
        + table(["waiting", "in", "called at"], waits, 1)
        + table(["waiting", "times", "lock", "taken at"], locks, 2)
        + table(["stalls", "false sharing", "contended line", "touched at"], lines, 2)
        + table(["bytes", "traffic"], _traffic_rows(profile["traffic"]), 1)
    )
