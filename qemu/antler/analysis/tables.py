"""Findings as text."""

from collections.abc import Sequence

WIDEST = 72  # a longer cell, such as a C++ template's name, widens only its own row


def percent(share: float) -> str:
    return f"{share:.1%}"


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], figures: int) -> list[str]:
    """The first columns are figures, set to the right. Without rows there is no table."""
    columns = zip(headings, *rows, strict=True)
    widths = [max(len(cell) for cell in column if len(cell) <= WIDEST) for column in columns]

    def line(row: Sequence[str]) -> str:
        cells = enumerate(zip(row, widths, strict=True))
        return "  ".join(c.rjust(w) if i < figures else c.ljust(w) for i, (c, w) in cells).rstrip()

    return ["\n".join(map(line, [headings, *rows]))] if rows else []
