"""The manual's tables of modelled figures. `make figures` measures them again, and rewrites them.

A page holds a table between the lines `<!-- figures: NAME -->` and `<!-- end -->`. NAME is a
function in tables.py.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from bench.figures import tables
from bench.figures.runs import ROOT

BLOCK = re.compile(r"(?<=<!-- figures: )(\w+) -->\n(.*?)(?=<!-- end -->)", re.S)


def printed() -> Iterator[tuple[Path, str, str]]:
    """Each table's page, name and text."""
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        for name, text in BLOCK.findall(page.read_text()):
            yield page, name, text


def measured(name: str) -> str:
    header, *rows = getattr(tables, name)()
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    return "".join(line.replace("|  |", "| |").replace("|  |", "| |") + "\n" for line in lines)
