"""Findings as text."""

from collections.abc import Sequence


def percent(share: float) -> str:
    return f"{share:.1%}"


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], figures: int) -> list[str]:
    """The first columns are figures, set to the right. Without rows there is no table."""
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]

    def line(row: Sequence[str]) -> str:
        cells = enumerate(zip(row, widths, strict=True))
        return "  ".join(c.rjust(w) if i < figures else c.ljust(w) for i, (c, w) in cells).rstrip()

    return ["\n".join(map(line, [headings, *rows]))] if rows else []
