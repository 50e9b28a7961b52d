"""Holds a timeline to the rules of the Trace Event Format, for the phases that Antler writes."""

import json
from collections import defaultdict
from decimal import Decimal

NEEDS = {
    "M": {"name", "args"},
    "X": {"name", "cat", "ts", "dur"},
    "b": {"name", "cat", "ts", "id2"},
    "e": {"name", "cat", "ts", "id2"},
    "s": {"name", "cat", "ts", "id"},
    "f": {"name", "cat", "ts", "id", "bp"},
}
METADATA = {"name": str, "sort_index": int}


def _check_nesting(slices):
    """Two slices of a thread lie apart, or one within the other."""
    ends = []
    for event in sorted(slices, key=lambda event: (event["ts"], -event["dur"])):
        while ends and ends[-1] <= event["ts"]:
            ends.pop()
        ends.append(event["ts"] + event["dur"])
        assert event["dur"] >= 0 and ends[-1] == min(ends), event


def checked_events(file):
    """The events by phase, each with the names of its `process` and `thread`."""
    trace = json.loads(file.read_text(), parse_float=Decimal)
    assert trace["displayTimeUnit"] in ("ms", "ns")
    phases, names, tracks, pairs = defaultdict(list), {}, defaultdict(list), defaultdict(list)
    for event in trace["traceEvents"]:
        assert NEEDS[event["ph"]] <= event.keys() and event.get("ts", 0) >= 0, event
        assert type(event["pid"]) is type(event["tid"]) is int, event
        phases[event["ph"]].append(event)

    for event in phases["M"]:
        owner, key = event["name"].split("_", 1)
        assert owner in ("process", "thread") and type(event["args"][key]) is METADATA[key]
        names[owner, key, event["pid" if owner == "process" else "tid"]] = event["args"][key]
    for event in (event for phase in "Xbesf" for event in phases[phase]):
        event["process"] = names["process", "name", event["pid"]]
        event["thread"] = names.get(("thread", "name", event["tid"]))
        if event["ph"] == "X":
            tracks[event["pid"], event["tid"]].append(event)
        else:
            scoped = event.get("id") or (event["pid"], event["id2"]["local"])
            pairs[event["cat"], event["name"], scoped].append(event)

    for slices in tracks.values():
        _check_nesting(slices)
    for first, second in pairs.values():
        assert first["ph"] + second["ph"] in ("be", "sf") and first["ts"] <= second["ts"], first
    for end in phases["s"] + phases["f"]:  # an arrow is bound to the slice around each end
        slices = tracks[end["pid"], end["tid"]]
        assert any(s["ts"] <= end["ts"] < s["ts"] + s["dur"] for s in slices), end
    return phases
