"""Numbers, names and tables as HTML.

Names may come from a reader's own table. They are escaped here, and go only into HTML and Plotly
labels. Markdown never sees one, except through `as_markdown`.
"""

import html
import math
import re
from collections.abc import Collection, Hashable, Iterable, Sequence

from mdp_core import MDP

LONGEST_NAME = 40


def fixed(value: float, digits: int = 3) -> str:
    """A number to so many decimals, or in powers of ten where decimals would hide it."""
    if not math.isfinite(value):
        return "no limit" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if abs(value) >= 1e7 or 0 < abs(value) < 0.5 * 10**-digits:
        text = f"{value:.{1 if digits > 2 else 0}e}".replace("e-0", "e-").replace("e+0", "e")
    else:
        text = f"{value + 0.0:.{digits}f}"
    return text.replace("-", "−").replace("+", "")


def short(value: float) -> str:
    """A setting or a reward, with no trailing zeros."""
    text = f"{value + 0.0:.6g}"
    if len(text.partition(".")[2]) > 4 and f"{value:.7g}" != text:
        text = f"{value:.4g}" if abs(value) >= 1 else f"{value:.3g}"
    return text.replace("e-0", "e-").replace("-", "−")


def signed(value: float) -> str:
    return "+" * bool(value > 0) + short(value)


def percent(chance: float) -> str:
    if 1e-12 < chance < 0.00005 or 0.99995 < chance < 1 - 1e-12:
        return "under 0.01%" if chance < 0.5 else "over 99.99%"
    digits = 2 if chance < 0.1 or chance > 0.99 else 1
    return f"{100 * chance:.{digits}f}".rstrip("0").rstrip(".") + "%"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def listed(items: Sequence[str], joiner: str = "and", most: int = 6) -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def superscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def escape(text: Hashable, longest: int = 10_000) -> str:
    text = str(text)
    return html.escape(text if len(text) <= longest else text[: longest - 1] + "…", quote=False)


def state_name(model: MDP, state: int, longest: int = LONGEST_NAME) -> str:
    return escape(model.states[state], longest)


def action_name(model: MDP, pair: int, longest: int = LONGEST_NAME) -> str:
    return escape(model.action_of(pair), longest)


def as_markdown(name: Hashable) -> str:
    """A name for a widget's label. Anything but plain words goes in an inert code span."""
    text = " ".join(str(name).split())[:LONGEST_NAME]
    if re.fullmatch(r"[^\W_]+( [+−]?[^\W_]+)*", text):
        return text
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text.replace(':material/', ':material∕')} {fence}"


def plain(markup: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<br>", " ")))


def span(kind: str, text: str) -> str:
    """Text in the colour of its `kind`: probability, reward, value or muted. Or a `secret`."""
    return f'<span class="{kind}">{text}</span>'


def value_text(value: float, digits: int = 3) -> str:
    return span("value", f"<b>{fixed(value, digits)}</b>")


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    align: str = "",
    marked: Collection[int] = (),
    spare: float = 0,
) -> str:
    """`align` has an l or r for each column. Rows in `marked` stand out.

    A table scrolls once it is as high as a picture, less `spare` lines.
    """
    sides = [' class="right"' * (side == "r") for side in align.ljust(len(header), "l")]

    def line(cells: Iterable[object], tag: str) -> str:
        return "".join(
            f"<{tag}{side}>{cell}</{tag}>" for side, cell in zip(sides, cells, strict=True)
        )

    classes = {False: "<tr>", True: '<tr class="marked">'}
    body = "".join(f"{classes[i in marked]}{line(row, 'td')}</tr>" for i, row in enumerate(rows))
    room = f' style="--spare: {spare}rem"' * bool(spare)
    return (
        f'<div class="sheet" tabindex="0"{room}><table><thead><tr>{line(header, "th")}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )


def figures(items: Iterable[tuple[str, str]]) -> str:
    """A row of headline numbers, each under its label."""
    cells = "".join(f"<div><dt>{label}</dt><dd>{number}</dd></div>" for label, number in items)
    return f'<dl class="figures">{cells}</dl>'
