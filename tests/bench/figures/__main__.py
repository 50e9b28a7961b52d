"""Usage: python -m bench.figures [PART OF A TABLE'S NAME, or plots]"""

import shutil
import sys

from bench import figures
from bench.figures import linux, opencl, runs


def main(only: str = "") -> None:
    for page, name, old in list(figures.printed()):
        if only in name:
            start = f"<!-- figures: {name} -->\n"
            page.write_text(page.read_text().replace(start + old, start + figures.measured(name)))
            print(f"{page.relative_to(runs.ROOT)}: {name}")
    if only in "plots":
        for name, plot in runs.plots().items():
            shutil.copyfile(plot, runs.ROOT / "docs" / name)
    if only in "plots" or only in "linux_comparison":
        linux.draw(runs.ROOT / "docs/linux.png")
    if only in "plots" or only in "opencl_experiment":
        opencl.experiment()
        shutil.copyfile(opencl.PLOT, runs.ROOT / "docs/opencl.png")


main(*sys.argv[1:])
