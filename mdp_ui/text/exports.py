"""A table of working, for a spreadsheet or for LaTeX. Its cells are plain text."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from mdp_core.files.numbers import DECIMAL
from mdp_core.files.writing import as_csv

#: The first is the header.
Rows = Sequence[Sequence[str]]
#: The byte-order mark tells Excel that names in any script are UTF-8.
CSV_ENCODING = "utf-8-sig"

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵗᵏ", "₀₁₂₃₄₅₆₇₈₉"
_LATEX = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"$_{digit}$" for digit, sign in enumerate(_LOWERED)},
    **{sign: f"${sign}$" for sign in "<>|"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # After a line's end they would be read as options.
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "−": "$-$", "×": r"$\times$", "γ": r"$\gamma$", "α": r"$\alpha$",
    "π": r"$\pi$", "✗": r"$\times$", "ε": r"$\varepsilon$",
    "∞": r"$\infty$", "…": r"\ldots{}", "–": "--", "′": "$'$", "✓": r"$\surd$",
    "“": "``", "”": "''",
}  # fmt: skip
_PIECE = re.compile(rf"(?P<power>[{_RAISED}]+)|\b(?P<symbol>[VQ])_(?P<round>\d+)\b|.", re.DOTALL)


def _as_number(cell: str) -> str | None:
    typed = cell.replace("−", "-")
    return typed if DECIMAL.fullmatch(typed) else None


def csv_table(rows: Rows) -> str:
    return as_csv([_as_number(cell) or cell for cell in row] for row in rows)


def _latex_piece(found: re.Match[str]) -> str:
    if found["power"]:
        return f"$^{{{normalize('NFKC', found['power'])}}}$"
    if found["symbol"]:
        return f"${found['symbol']}_{{{found['round']}}}$"
    return _LATEX.get(found[0], found[0])


def latex_table(rows: Rows) -> str:
    """A LaTeX table that needs no package. Numbers align right, and long working wraps."""

    def column(cells: Sequence[str]) -> str:
        if max(map(len, cells), default=0) > 45:
            return r"p{0.55\linewidth}"
        return "r" if all(_as_number(cell) or cell in ("", "?", "–") for cell in cells) else "l"

    header, *body = (
        " & ".join(_PIECE.sub(_latex_piece, cell) for cell in row) + r" \\" for row in rows
    )
    columns = "".join(column([row[place] for row in rows[1:]]) for place in range(len(rows[0])))
    lines = [f"\\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", ""])
