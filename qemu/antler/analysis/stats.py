"""STATS: each hart's counters, and each link's."""

from collections.abc import Iterator
from typing import Any

from antler.analysis.records import ACTIVITIES, MEMORY_COUNTS, Reader, Window, place_name
from antler.analysis.tables import percent, table

MEMORY = MEMORY_COUNTS[:-2]  # DRAM's bytes are the whole chip's
COUNTERS = ("instructions", "mispredictions", *ACTIVITIES, *MEMORY)
# In the order of `enum queue`: its kind, and its two ends.
QUEUES = (
    ("port", "{cluster}", "router {to}"),
    ("port", "router {source}", "{to_cluster}"),
    ("link", "router {source}", "router {to}"),
    ("link", "crossbar", "router {to}"),
    ("dram", "DRAM", "network"),
    ("dram", "network", "DRAM"),
)

Entry = dict[str, Any]


def _harts(window: Window, reader: Reader, ideal: bool) -> Iterator[Entry]:
    for index, *counts in window.rows["counters"]:
        entry = {"hart": index, "cluster": reader.cluster_of[index]}
        for name, count in zip(COUNTERS, counts, strict=True):
            if not ideal or name == "instructions" or name in ACTIVITIES:
                entry[name] = count
        yield entry


def _links(window: Window, clusters: int) -> Iterator[Entry]:
    for queue, source, to, rate, size, waits in window.rows["queue"]:
        cluster, to_cluster = (place_name(end + 1, clusters) for end in (source, to))
        kind, start, end = (
            text.format(source=source, to=to, cluster=cluster, to_cluster=to_cluster)
            for text in QUEUES[queue]
        )
        entry: Entry = {"kind": kind, "from": start, "to": end, "bytes": size}
        if rate:  # else it never contends
            entry["utilization"] = round(size / rate / max(window.cycles, 1), 6)
            entry["wait_cycles"] = waits
        yield entry


def summary(window: Window, reader: Reader, ideal: bool) -> Entry:
    return {
        "harts": list(_harts(window, reader, ideal)),
        "links": list(_links(window, reader.clusters)),
    }


def as_text(stats: Entry) -> str:
    """Without the counters that are 0 on every hart, and the links that carried nothing."""
    harts = stats["harts"]
    names = [name for name in harts[0] if name not in COUNTERS or any(h[name] for h in harts)]
    links = [
        [
            f"{e['bytes']:,}",
            percent(e["utilization"]) if "utilization" in e else "-",
            f"{e['wait_cycles']:,}" if "wait_cycles" in e else "-",
            e["from"],
            e["to"],
        ]
        for e in stats["links"]
        if e["bytes"]
    ]
    return "\n\n".join(
        table(names, [[f"{hart[name]:,}" for name in names] for hart in harts], len(names))
        + table(["bytes", "utilization", "wait_cycles", "from", "to"], links, 3)
    )
