"""Pieces of HTML. All text enters the page through these, and stays text."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from matplotlib.figure import Figure

from antler.sweep import plots, views

MIN_PIXELS_AN_INCH = 50  # a narrower picture's text is too small to read, so it scrolls instead


class Html(str):
    """A cell that is markup already."""


def element(tag: str, text: str, style: str = "") -> Html:
    opening = f'{tag} class="{style}"' if style else tag
    return Html(f"<{opening}>{text if isinstance(text, Html) else escape(text)}</{tag}>")


def table(rows: Sequence[Sequence[str]], style: str = "") -> list[str]:
    lines = [
        "<tr>" + "".join(element("td" if place else "th", cell) for cell in row) + "</tr>"
        for place, row in enumerate(rows)
    ]
    return [element("div", element("table", Html("\n".join(lines)), style))] if rows[1:] else []


def image(figure: Figure, text: str) -> str:
    data = base64.b64encode(plots.encode(figure, "svg")).decode()
    width = f"min-width: {figure.get_figwidth() * MIN_PIXELS_AN_INCH:.0f}px"
    source = f"data:image/svg+xml;base64,{data}"
    return f'<div><img alt="{escape(views.printable(text))}" style="{width}" src="{source}"></div>'


def swatch(colour: str, text: str) -> Html:
    return Html(f'<span class="swatch" style="background: {colour}"></span>{escape(text)}')


def bar(parts: Iterable[tuple[str, float]]) -> Html:
    """Colours, each with its share."""
    spans = (f'<span style="width: {share:.2%}; background: {c}"></span>' for c, share in parts)
    return element("span", Html("".join(spans)), "bar")


def folded(title: str, parts: Sequence[str], is_open: bool = False) -> list[str]:
    opening = f"<details{' open' * is_open}>"
    return [opening, element("summary", title), *parts, "</details>"] if parts else []


def section(title: str, note: str, parts: Iterable[str]) -> list[str]:
    parts = list(parts)
    return [element("h2", title), element("p", note, "note"), *parts] if parts else []
