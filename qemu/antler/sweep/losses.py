"""Why a run stops scaling: the causes of its lost cycles, their source lines, and a verdict."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from antler.plurals import counted
from antler.sweep import views
from antler.sweep.store import Record

# As a sentence names them. A program's report has the first six, and an app's `hart_cycles`.
CAUSES = {
    "useful": "extra work",
    "serial": "serial code",
    "imbalance": "imbalance",
    "locks": "waiting for locks",
    "memory": "waiting for memory",
    "runtime": "the runtime",
    "compute": "extra work",
    "communication": "communication",
    "idle": "idle harts",
}
WORK = ("useful", "compute")
SCALES_WELL = 0.8  # of the ideal speed-up
WORTH_NAMING = 0.15  # of the lost cycles
LONGEST_LINE = 120  # characters of source


def split(entry: Record) -> dict[str, int]:
    """All harts' cycles, by cause."""
    return dict(entry.get("scaling") or entry.get("hart_cycles", {}))


def sources(entry: Record) -> dict[str, list[Record]]:
    return dict(entry.get("scaling_sources", {}))


def source_lines(entry: Record, files: Mapping[Path, bytes]) -> dict[str, str]:
    """The text at each FILE:LINE that the report names, where that is one of the files."""
    found = {}
    for place in (row["source"] for rows in sources(entry).values() for row in rows):
        name, _, number = place.rpartition(":")
        tail = os.path.normpath("/" + name)
        texts = [text for file, text in files.items() if str(file).endswith(tail)]
        if len(texts) == 1 and number.isdecimal() and int(number):
            for line in texts[0].splitlines()[int(number) - 1 : int(number)]:
                found[place] = " ".join(line.decode("utf-8-sig", "replace").split())[:LONGEST_LINE]
    return found


def _harts(count: int) -> str:
    return counted(count, "hart")


def _place(entry: Record, cause: str) -> str:
    for row in sources(entry).get(cause, [])[:1]:
        source, function = views.word(row["source"]), views.word(row["function"])
        if not function:  # no line of the program, but words in brackets
            return f" {source}"
        return f", most of all {f'at {source} ' * (source != function)}in {function}"
    return ""


def _causes(entry: Record, lost: Mapping[str, int]) -> list[str]:
    ranked = sorted((cause for cause in lost if lost[cause] > 0), key=lambda cause: -lost[cause])
    total = sum(lost[cause] for cause in ranked)
    named = ranked[:1] + [cause for cause in ranked[1:2] if lost[cause] >= WORTH_NAMING * total]
    said = [
        f"{opening} {CAUSES.get(cause, views.word(cause))}: "
        f"{lost[cause] / total:.0%}{unit}{_place(entry, cause)}."
        for cause, opening, unit in zip(
            named, ("The main cause is", "Next is"), (" of the lost cycles", ""), strict=False
        )
    ]
    if "serial" in named and entry.get("region") == "all":
        said.append("If that is set-up, REGION=parallel leaves it out.")
    return said


def _unused_harts(entry: Record) -> list[str]:
    used, harts = entry.get("harts_used"), views.compute_harts(entry)
    if used == 1 and harts > 1:
        return ["Only one hart had work: build with -fopenmp, or pass {harts} as the thread count."]
    return [f"Only {_harts(used)} had work."] if used and used < harts else []


def scaling_verdict(runs: Sequence[Record]) -> str:
    """For runs that differ only in HARTS, fewest first.

    What a cause costs on the fewest harts too does not bend the curve, so only its growth counts.
    """
    first, last = runs[0], runs[-1]
    few, many = views.compute_harts(first), views.compute_harts(last)
    gain, ideal = first["cycles"] / last["cycles"], many / few
    said = [f"From {few} to {_harts(many)} the speed-up is {gain:.1f}, of an ideal {ideal:.3g}."]
    if gain >= SCALES_WELL * ideal:
        return " ".join(["It scales well.", *said])
    if (best := min(runs, key=lambda entry: entry["cycles"])) is not last:
        said.append(f"It is fastest on {_harts(views.compute_harts(best))}.")
    growth = {cause: cycles - split(first).get(cause, 0) for cause, cycles in split(last).items()}
    return " ".join([*said, *_unused_harts(last), *_causes(last, growth)])


def run_verdict(entry: Record) -> str:
    """For a run with none on fewer harts to set it against."""
    parts, harts = split(entry), _harts(views.compute_harts(entry))
    lost = {cause: cycles for cause, cycles in parts.items() if cause not in WORK}
    share = 1 - sum(lost.values()) / sum(parts.values())
    said = f"On {harts}, {share:.0%} of the cycles do the work, and the rest are lost."
    return " ".join([said, *_unused_harts(entry), *_causes(entry, lost)])
