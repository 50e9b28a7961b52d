"""Antler's runtime beside glibc and libgomp, from one source on one chip."""

from pathlib import Path

from antler.sweep import plots
from bench.figures.runs import comparison

HARTS = 16, 64, 256
POLICIES = "", "active", "passive"  # the first leaves OMP_WAIT_POLICY unset
CONSTRUCTS = {
    "region": "An empty parallel region",
    "barrier": "A barrier",
    "task": "A task",
    "lock": "A contended lock",
    "malloc": "`malloc` and `free`",
}
GRAINS = 100, 1000, 10_000, 100_000


def best_of_libgomp(harts: int, work: str) -> tuple[float, str]:
    return min((comparison(harts, policy)[work], policy) for policy in POLICIES)


def draw(file: Path) -> None:
    with plots.style():
        figure = plots.Figure(figsize=(9, 3.6), layout="constrained")
        ratios, loops = figure.subplots(1, 2)
        for work, label in CONSTRUCTS.items():
            each = [best_of_libgomp(n, work)[0] / comparison(n)[work] for n in HARTS]
            ratios.loglog(HARTS, each, "o-", label=label.replace("`", ""))
        ratios.axhline(1, color="grey", linewidth=0.8)
        ratios.set(xlabel="harts", ylabel="glibc and libgomp's cycles over Antler's")
        ratios.set_xticks(HARTS, map(str, HARTS))
        ratios.set_xticks([], minor=True)
        for n in HARTS:
            ours = [grain / comparison(n)[str(grain)] for grain in GRAINS]
            theirs = [grain / best_of_libgomp(n, str(grain))[0] for grain in GRAINS]
            (line,) = loops.semilogx(GRAINS, ours, "o-", label=f"Antler, {n} harts")
            loops.semilogx(GRAINS, theirs, "o--", color=line.get_color(), label=f"libgomp, {n}")
        loops.set(xlabel="a loop's grain: cycles of work a hart", ylabel="efficiency")
        for axes in (ratios, loops):
            axes.legend(fontsize="small")
        file.write_bytes(plots.encode(figure, "png"))
