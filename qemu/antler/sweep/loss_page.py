"""The part of report.html that says why a program or an app stops scaling."""

from collections.abc import Iterator, Sequence

from antler.sweep import losses, markup, plots, views
from antler.sweep.markup import element
from antler.sweep.store import Record

NOTE = (
    "The tables split all harts' cycles by cause. With ideal scaling their sum would stay the "
    "same, so the verdict names the causes that grow."
)
MEANINGS = {
    "useful": "running the program's code and the C library",
    "serial": "idle while only one thread has work",
    "imbalance": "idle at a barrier or a join, or for lack of a task, while others work",
    "locks": "waiting for a lock or a critical section",
    "memory": "stalled on a cache miss, DRAM or the network",
    "runtime": "starting threads and tasks, and sharing out work",
}
MIN_SHARE = 0.002  # of all harts' cycles, for a source line to be listed

Named = list[tuple[str, Record]]


def _colour(cause: str) -> str:
    return plots.CAUSES.get(cause, plots.COLOURS[-1])


def _causes(heading: str, runs: Named) -> list[str]:
    causes = list(dict.fromkeys(cause for _, entry in runs for cause in losses.split(entry)))
    names = (markup.swatch(_colour(cause), views.word(cause)) for cause in causes)
    rows = [[heading, "share", "cycles", *names]]
    for name, entry in runs:
        parts = {cause: losses.split(entry).get(cause, 0) for cause in causes}
        total = sum(parts.values())
        bar = markup.bar((_colour(cause), parts[cause] / total) for cause in causes)
        cells = (
            markup.Html(f"{cycles / total:.0%}" + element("small", views.number(cycles)))
            for cycles in parts.values()
        )
        rows.append([name, bar, views.number(entry["cycles"]), *cells])
    return markup.table(rows, "causes")


def _lines(entry: Record) -> list[str]:
    parts, texts = losses.split(entry), entry["sweep"].get("lines", {})
    total = sum(parts.values())
    rows = [["cause", "share", "where", "line"]]
    for cause, found in sorted(losses.sources(entry).items(), key=lambda each: -parts[each[0]]):
        for row in (row for row in found if row["cycles"] >= MIN_SHARE * total):
            names = filter(None, map(views.word, (row["source"], row["function"])))
            where = " in ".join(dict.fromkeys(names))
            text = views.word(texts.get(row["source"], ""))
            name = markup.swatch(_colour(cause), views.word(cause))
            rows.append(
                [name, f"{row['cycles'] / total:.1%}", where, text and element("code", text)]
            )
    return markup.table(views.without_empty_columns(rows), "lines")


def _group(label: str, verdict: str, heading: str, runs: Named, shown: Record) -> Iterator[str]:
    yield from (element("h3", label), element("p", verdict, "verdict"), *_causes(heading, runs))
    for name, entry in runs:
        title = f"Top source lines, {heading}={name}" if runs[1:] else "Top source lines"
        yield from markup.folded(title, _lines(entry), entry is shown)


def _groups(entries: Sequence[Record]) -> Iterator[str]:
    axis = views.main_axis(entries)
    series = views.series(entries, axis)
    for label, runs in series.items():
        names = views.ticks(runs, axis)
        if axis == "HARTS":
            shown, verdict = runs[-1], losses.scaling_verdict(runs)
        else:
            shown = max(runs, key=lambda entry: entry["cycles"])
            verdict = f"It is slowest with {axis}={names[runs.index(shown)]}. "
            verdict += losses.run_verdict(shown)
        yield from _group(label, verdict, axis, list(zip(names, runs, strict=True)), shown)
    in_series = {id(entry) for runs in series.values() for entry in runs}
    for label, entry in zip(views.labels(entries), entries, strict=True):
        if id(entry) not in in_series:
            alone = [(str(entry["harts"]), entry)]
            yield from _group(label, losses.run_verdict(entry), "HARTS", alone, entry)


def section(entries: Sequence[Record]) -> list[str]:
    split = [
        entry for entry in entries if views.cycles(entry) and any(losses.split(entry).values())
    ]
    parts = list(_groups(split))
    if any("scaling" in entry for entry in split):
        rows = [[markup.swatch(_colour(cause), cause), text] for cause, text in MEANINGS.items()]
        parts += markup.folded("The causes", markup.table([["cause", "a hart is"], *rows], "text"))
    return markup.section("Why does it stop scaling?", NOTE, parts)
