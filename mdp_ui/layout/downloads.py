"""Offer each figure and each table that is on the screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

from mdp_plots.names import escape
from mdp_ui.layout import bar
from mdp_ui.layout.article import Dialog
from mdp_ui.stage.parts import Download, Html, Markdown, Native, Row
from mdp_ui.stage.view import View
from mdp_ui.text.exports import CSV_ENCODING, Rows, csv_table, file_name
from mdp_ui.text.latex import latex_table


@dataclass
class OnScreen:
    """As the browser reported them when the dialog was asked for."""

    figures: Sequence[str] = ()
    tables: Sequence[Rows] = ()


def dialog(view: View) -> Dialog:
    on_screen = view.visit.part(OnScreen)
    tables = [*on_screen.tables, *(make() for make in view.tables)]
    about = view.world.title, view.address.page.title
    figure_names = _distinct([file_name(*about, words) for words in on_screen.figures])
    table_names = _distinct([file_name(*about, *rows[0]) for rows in tables])
    parts: list[Native | Html] = [
        *map(_figure, count(), on_screen.figures, figure_names),
        *map(_table, count(1), tables, table_names),
    ]
    return Dialog(
        "Download", parts or [Markdown("This view has no figure and no table.")], "medium"
    )


def _distinct(names: list[str]) -> list[str]:
    return [f"{name}-{n}" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]


def _figure(number: int, words: str, name: str) -> Html:
    attributes = f'class="button" data-to="{number}" data-name="{name}"'
    saves = (
        bar.button("save", kind.upper(), f'{attributes} data-format="{kind}"')
        for kind in ("svg", "png")
    )
    return Html(f'<p class="saves"><span>{escape(words, 90)}</span>{"".join(saves)}</p>')


def _table(number: int, rows: Rows, name: str) -> Row:
    title = Html(f"<span>Table: {escape(', '.join(filter(None, rows[0])), 70)}</span>")
    as_csv = Download("CSV", f"{name}.csv", partial(_csv, rows))
    as_latex = Download("LaTeX", f"{name}.tex", partial(_latex, rows))
    return Row([title, as_csv, as_latex], name=f"saves_{number}")


def _csv(rows: Rows) -> bytes:
    return csv_table(rows).encode(CSV_ENCODING)


def _latex(rows: Rows) -> bytes:
    return latex_table(rows).encode()
