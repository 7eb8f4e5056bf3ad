"""Offer each figure and each table that is on the screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from mdp_plots.names import escape
from mdp_ui.layout import bar
from mdp_ui.layout.article import Dialog
from mdp_ui.stage.parts import Download, Html, Markdown, Native, Row
from mdp_ui.stage.view import View
from mdp_ui.text.exports import CSV_ENCODING, Rows, csv_table, latex_table


@dataclass
class OnScreen:
    """As the browser reported them when the dialog was asked for."""

    figures: Sequence[str] = ()
    tables: Sequence[Rows] = ()


def dialog(view: View) -> Dialog:
    on_screen = view.visit.part(OnScreen)
    tables = [*on_screen.tables, *(make() for make in view.tables)]
    parts: list[Native | Html] = [
        *(_figure(number, name) for number, name in enumerate(on_screen.figures)),
        *(_table(number, rows) for number, rows in enumerate(tables, 1)),
    ]
    return Dialog(
        "Download", parts or [Markdown("This view has no figure and no table.")], "medium"
    )


def _figure(number: int, name: str) -> Html:
    saves = (
        bar.button("save", kind.upper(), f'class="button" data-to="{number}" data-format="{kind}"')
        for kind in ("svg", "png")
    )
    return Html(f'<p class="saves"><span>{escape(name, 90)}</span>{"".join(saves)}</p>')


def _table(number: int, rows: Rows) -> Row:
    title = Html(f"<span>Table: {escape(', '.join(filter(None, rows[0])), 70)}</span>")
    as_csv = Download("CSV", f"table-{number}.csv", partial(_csv, rows))
    as_latex = Download("LaTeX", f"table-{number}.tex", partial(_latex, rows))
    return Row([title, as_csv, as_latex], name=f"saves_{number}")


def _csv(rows: Rows) -> bytes:
    return csv_table(rows).encode(CSV_ENCODING)


def _latex(rows: Rows) -> bytes:
    return latex_table(rows).encode()
