"""Colours, tables and headline numbers, as HTML."""

import html
import re
from collections.abc import Collection, Iterable, Sequence
from urllib.parse import urlencode

from mdp_plots.numbers import fixed


def plain(markup: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<br>", " ")))


def span(kind: str, text: str) -> str:
    """Text in the colour of its `kind`: probability, reward, value or muted."""
    return f'<span class="{kind}">{text}</span>'


def page_link(text: str, page: str, step: str = "", world: str = "", attributes: str = "") -> str:
    """It opens within the visit. Its own address is for opening it in a new tab."""
    query = urlencode({name: value for name, value in (("world", world), ("step", step)) if value})
    address = html.escape(f"./{page}?{query}".removesuffix("?"))
    target = f'data-do="open" data-page="{page}"' + (f' data-step="{step}"' if step else "")
    return f'<a href="{address}" {target} {attributes}>{text}</a>'


def value_text(value: float, digits: int = 3) -> str:
    return span("value", f"<b>{fixed(value, digits)}</b>")


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    align: str = "",
    marked: Collection[int] = (),
) -> str:
    """`align` has an l or r for each column. Rows in `marked` stand out."""
    sides = [' class="right"' if side == "r" else "" for side in align.ljust(len(header), "l")]

    def line(cells: Iterable[object], tag: str) -> str:
        return "".join(
            f"<{tag}{side}>{cell}</{tag}>" for side, cell in zip(sides, cells, strict=True)
        )

    classes = {False: "<tr>", True: '<tr class="marked">'}
    body = "".join(f"{classes[i in marked]}{line(row, 'td')}</tr>" for i, row in enumerate(rows))
    return (
        '<div class="sheet" tabindex="0"><table>'
        f"<thead><tr>{line(header, 'th')}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def figures(items: Iterable[tuple[str, str]]) -> str:
    """A row of headline numbers, each under its label."""
    cells = "".join(f"<div><dt>{label}</dt><dd>{number}</dd></div>" for label, number in items)
    return f'<dl class="figures">{cells}</dl>'
