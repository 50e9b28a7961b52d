"""Words that depend on a number. gdb's Python imports this too."""

import itertools
import re


def counted(number: int, noun: str, ending: str = "s") -> str:
    return f"{number} {noun}{ending * (number != 1)}"


def harts_that(harts: list[int], doing: str) -> str:
    """Such as "harts 1 to 3, 7 wait", from sorted harts and "waits"."""
    runs = [list(run) for _, run in itertools.groupby(enumerate(harts), lambda p: p[1] - p[0])]
    ranges = ", ".join(str(run[0][1]) + (f" to {run[-1][1]}" if run[1:] else "") for run in runs)
    plural = re.sub(r"^is\b", "are", re.sub(r"^(wait|run)s\b", r"\1", doing))
    return f"hart{'s' * (len(harts) > 1)} {ranges} {plural}"
