"""PROFILE: from the model's counts by address to tables by name."""

from collections import Counter, defaultdict
from typing import Any

from antler.analyses.notes import Window, place_name
from antler.analyses.symbols import Symbol, Symbols
from antler.analyses.tables import percent, table

IDLE = Symbol(0, 0, "(idle)")
USES = ("execution", "stalls", "waiting")
MOST_FUNCTIONS = 15  # in text; JSON has all
MOST_ROWS = 10
MOST_SOURCES = 3

Entry = dict[str, Any]


def _functions(window: Window, symbols: Symbols) -> list[Entry]:
    cycles: dict[Symbol, Counter[str]] = defaultdict(Counter)
    for address, execution, stalls in window.rows["code"]:
        cycles[symbols.at(address)].update(execution=execution, stalls=stalls)
    for line, _, waiting, _ in window.rows["wait"]:
        cycles[symbols.at(line) if line else IDLE].update(waiting=waiting)
    symbols.image.look_up([function.start for function in cycles] + _lines_in(window))
    return [
        {"function": function.name, "file": symbols.file(function)}
        | {use: cycles[function][use] for use in USES}
        for function in sorted(cycles, key=lambda function: (-cycles[function].total(), function))
    ]


def _lines_in(window: Window) -> list[int]:
    columns = {"wait": 0, "lock": 2, "source": 1}
    return [row[column] for word, column in columns.items() for row in window.rows[word]]


def _waits(window: Window, symbols: Symbols) -> list[Entry]:
    cycles: Counter[tuple[str, str]] = Counter()
    for line, service, waiting, _ in window.rows["wait"]:
        if line:
            cycles[symbols.at(service or line).name, symbols.line(line)] += waiting
    return [
        {"in": name, "source": source, "cycles": n} for (name, source), n in cycles.most_common()
    ]


def _sources(cycles: Counter[str]) -> list[str]:
    return [source for source, _ in cycles.most_common(MOST_SOURCES)]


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
        for (address, place), waiting in cycles.most_common(MOST_ROWS)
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
        "waits": _waits(window, symbols),
        "locks": _locks(window, symbols, clusters),
        "lines": _lines(window, symbols, clusters),
        "traffic": [
            {"from": place_name(source, clusters), "to": place_name(to, clusters), "bytes": size}
            for source, to, size in traffic
        ],
    }


def _what(entry: Entry) -> str:
    return ", ".join(entry["variables"]) or f"{entry['address']} in {entry['place']}"


def _top_functions(functions: list[Entry]) -> list[Entry]:
    rest = functions[MOST_FUNCTIONS:]
    sums = {use: sum(entry[use] for entry in rest) for use in USES}
    others = {"function": f"({len(rest)} more)", "file": ""} | sums
    return functions[:MOST_FUNCTIONS] + [others] * bool(rest)


def _traffic_rows(traffic: list[Entry]) -> list[list[str]]:
    """The three kinds in all, and the busiest pairs of clusters."""
    pairs = [entry for entry in traffic if "DRAM" not in (entry["from"], entry["to"])]
    kinds = {
        "DRAM to all clusters": [entry for entry in traffic if entry["from"] == "DRAM"],
        "all clusters to DRAM": [entry for entry in traffic if entry["to"] == "DRAM"],
        "between all clusters": pairs,
    }
    kinds |= {f"  {entry['from']} to {entry['to']}": [entry] for entry in pairs[: MOST_ROWS // 2]}
    return [[f"{sum(e['bytes'] for e in of):,}", name] for name, of in kinds.items() if of]


def as_text(profile: Entry) -> str:
    """Shares are of all harts' cycles."""
    whole = sum(entry[use] for entry in profile["functions"] for use in USES) or 1

    def share(cycles: int) -> str:
        return percent(cycles / whole) if cycles else "-"

    functions = [
        [
            share(sum(e[use] for use in USES)),
            *(share(e[use]) for use in USES),
            e["function"],
            e["file"],
        ]
        for e in _top_functions(profile["functions"])
    ]
    waits = [[share(e["cycles"]), e["in"], e["source"]] for e in profile["waits"][:MOST_ROWS]]
    locks = [
        [share(e["cycles"]), f"{e['waits']:,}", _what(e), ", ".join(e["sources"])]
        for e in profile["locks"]
    ]
    lines = [
        [share(e["cycles"]), share(e["false_sharing"]), _what(e), ", ".join(e["sources"])]
        for e in profile["lines"]
    ]
    return "\n\n".join(
        table(["all", *USES, "function", "file"], functions, 4)
        + table(["waiting", "in", "called at"], waits, 1)
        + table(["waiting", "times", "lock", "taken at"], locks, 2)
        + table(["stalls", "false sharing", "contended line", "touched at"], lines, 2)
        + table(["bytes", "traffic"], _traffic_rows(profile["traffic"]), 1)
    )
