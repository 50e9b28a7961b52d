"""report.html: one file, with no script, that fetches nothing."""

from collections.abc import Iterator, Sequence

from antler.sweep import loss_page, plots, similarity, views
from antler.sweep.markup import Html, element, folded, image, section, table
from antler.sweep.store import Record

HEAD = """\
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Antler sweep</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 72em; margin: 2em auto; padding: 0 1em }
p, h3, summary, pre { overflow-wrap: anywhere }
h2 { margin: 1.8em 0 .3em }
h3 { margin: 1.6em 0 .4em; font-size: 1em }
img { display: block; max-width: 100%; margin: 1em 0 }
div { overflow-x: auto }
pre { white-space: pre-wrap; margin: .3em 0 1em; padding: .5em .8em; background: #fdf1ec }
details { margin: .5em 0 }
summary { cursor: pointer }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15em .8em; border-bottom: 1px solid #ddd; text-align: right; white-space: pre }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
small { display: block; font-size: .75em }
small, .note { color: #595959 }
.verdict { margin: .4em 0 .8em; padding: .5em .8em; background: #eef5fa }
.swatch { display: inline-block; width: .7em; height: .7em; margin-right: .35em }
.bar { display: flex; width: 13em; height: 1.3em }
.causes :is(th, td) { padding-right: .3em }
.causes :nth-child(2):is(th, td), .lines :nth-child(n + 3):is(th, td) { text-align: left }
.text :is(th, td) { text-align: left }
.text td + td { white-space: normal }
@media (max-width: 40em) {
  body { margin-top: 1em }
  th, td { padding: .15em .45em; font-size: .9em }
  .bar { width: 8em }
}
</style>
<h1>Antler sweep</h1>"""


def _times(entries: Sequence[Record]) -> views.Table:
    labelled = zip(views.labels(entries), entries, strict=True)
    timed = [(label, entry) for label, entry in labelled if "time" in entry and views.cycles(entry)]
    names = list(dict.fromkeys(name for _, entry in timed for name in entry["time"]))
    rows = [["run", *map(views.printable, names), "total"]]
    for label, entry in timed:
        rows.append([label, *map(views.number, [*map(entry["time"].get, names), entry["cycles"]])])
    return rows


def _energies(entries: Sequence[Record]) -> views.Table:
    rows = [["run", "joules", "watts"]]
    for label, entry in zip(views.labels(entries), entries, strict=True):
        if "energy_joules" in entry and views.cycles(entry):
            rows.append([label, f"{entry['energy_joules']:.4g}", f"{entry['power_watts']:.2f}"])
    return rows


def _failures(entries: Sequence[Record]) -> Iterator[str]:
    for label, entry in zip(views.labels(entries), entries, strict=True):
        if views.has_failed(entry):
            so_far = f", after {entry['cycles']:,} cycles" if entry.get("partial") else ""
            yield element("h3", f"{label}: {views.ending(entry)}{so_far}")
            lines = map(views.printable, str(entry["sweep"].get("error", "")).splitlines())
            yield element("pre", "\n".join(lines))
            if "output" in entry["sweep"]:
                kept = element("code", views.word(entry["sweep"]["output"]))
                yield element("p", Html(f"Its output is in {kept}."))


def _settings(entries: Sequence[Record]) -> Iterator[str]:
    """Cycles against each setting that varies, but for HARTS."""
    for axis in (axis for axis in views.axes(entries) if axis != "HARTS"):
        if figure := plots.cycles(entries, axis):
            note = f"Each line joins runs that differ only in {views.printable(axis)}."
            title = f"Cycles against {views.printable(axis)}"
            yield from section(title, note, [image(figure, title)])


def render(entries: Sequence[Record]) -> str:
    speedup = plots.speedup(entries)
    native = any(entry.get("timing") == "native" for entry in entries)
    good = len(entries) - sum(map(views.has_failed, entries))
    programs = any(map(views.is_program, entries))
    passed, span = "verified", "Cycles run from input in DRAM to output in DRAM."
    if programs:
        passed, span = (
            "succeeded",
            "Cycles are those of REGION, the marked regions, or the program.",
        )
    lines = [
        HEAD,
        element("p", f"{good} of {len(entries)} runs {passed}. {views.common(entries)}"),
        *[element("p", "With TIMING=native, cycles are the host's clock.")] * native,
        *section("Failed runs", "The plots leave these out.", _failures(entries)),
        *section(
            "Speed-up",
            "Each line joins runs that differ only in HARTS, and starts from its fewest harts.",
            [image(speedup, "speed-up against the ideal")] if speedup else [],
        ),
        *loss_page.section(entries),
        *_settings(entries),
        *section(
            "Time breakdown",
            "Shares of all harts' cycles. Communication is waiting for DMA, a mailbox, DRAM or the "
            "network; idle is other sleep.",
            (
                image(figure, f"time breakdown of {app}")
                for app, figure in plots.breakdowns([e for e in entries if "scaling" not in e])
            ),
        ),
        *section(
            "Master, slave and communication time",
            "In cycles, after Table III of the CAP Bench paper.",
            [] if programs else table(_times(entries)),
        ),
        *section(
            "Energy",
            "Estimates, from the events that the model counts and the chip file's prices.",
            [
                *(image(figure, "time, energy and power") for figure in plots.energy(entries)),
                *table(_energies(entries)),
            ],
        ),
        *section(
            "Similarity",
            "Apps that lie close have similar instruction mixes, working sets and sharing. Each "
            "axis has its share of the variance, and its two heaviest features.",
            (image(figure, text) for text, figure in similarity.figures(entries)),
        ),
        *section("Runs", span, table(views.summary(entries, with_output=True))),
        *folded(
            "All fields, as in results.csv",
            table([list(map(views.number, row)) for row in views.everything(entries)]),
        ),
    ]
    return "\n".join([*lines, "</html>\n"])
