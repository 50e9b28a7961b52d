"""CHARACTERIZE: from the model's counts to shares."""

from typing import Any

from antler.analysis.records import Window
from antler.analysis.tables import percent, table

# In the order of `enum sort`.
SORTS = ("integer", "multiply", "float", "vector", "load", "store", "atomic", "branch", "jump")
TITLES = {
    "mix": "instruction mix",
    "miss_ratio": "misses of a hart's cache of",
    "sharing": "sharing",
}


def _share(part: int, whole: int) -> float:
    return round(part / whole, 6) if whole else 0.0


def _size_name(size: int) -> str:
    return f"{size >> 20}M" if size >> 20 else f"{size >> 10}K"


def summary(window: Window) -> dict[str, Any]:
    rows = window.rows
    mix = rows["mix"][0]
    size, reads, writes = rows["touched"][0]
    shared_size, shared_reads, shared_writes = rows["among_harts"][0]
    accesses = reads + writes
    return {
        "mix": {sort: _share(count, sum(mix)) for sort, count in zip(SORTS, mix, strict=True)},
        "footprint_bytes": size,
        "miss_ratio": {_size_name(cache): _share(n, accesses) for cache, n in rows["misses"]},
        "sharing": {
            "lines": _share(shared_size, size),
            "reads": _share(shared_reads, reads),
            "writes": _share(shared_writes, writes),
            "across_clusters": _share(sum(rows["among_clusters"][0][1:]), accesses),
            "outside_scratch": _share(rows["far"][0][0], accesses),
        },
    }


def as_text(character: dict[str, Any]) -> str:
    parts = []
    for group, title in TITLES.items():
        rows = [[percent(share), name] for name, share in character[group].items()]
        parts += table(["share", title], rows, 1)
    return "\n\n".join([*parts, f"the harts touched {character['footprint_bytes']:,} bytes"])
