"""A table of plain text as a LaTeX document."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from mdp_ui.text.exports import Rows, as_number

#: In letters: a cell that wraps, and a row that needs the page turned on its side.
LONG_CELL, LONG_ROW = 45, 95

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵗᵏ", "₀₁₂₃₄₅₆₇₈₉"
_GREEK = (
    "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
    "chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varepsilon varsigma"
)
_SIGNS = (
    "times times surd infty geq leq neq approx in sum cdot uparrow rightarrow downarrow leftarrow"
)
_COMMANDS = zip(
    "αβγδζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩες×✗✓∞≥≤≠≈∈∑·↑→↓←", f"{_GREEK} {_SIGNS}".split(), strict=True
)
_LATEX = {
    **{sign: f"$\\{command}$" for sign, command in _COMMANDS},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),  # These have no command.
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"$_{digit}$" for digit, sign in enumerate(_LOWERED)},
    **{sign: f"${sign}$" for sign in "<>|"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # After a line's end they would be read as options.
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "−": "$-$", "…": r"\ldots{}", "–": "--", "—": "---", "′": "$'$",
    "“": "``", "”": "''", "‘": "`", "’": "'",
}  # fmt: skip
_CYRILLIC = "Ё-ЌЎ-яё-ќўџҐґ"
#: For pdfLaTeX, and for the other engines.
_CYRILLIC_FONTS = (
    r"""\usepackage[T2A,T1]{fontenc}
\DeclareTextFontCommand{\textcyrillic}{\fontencoding{T2A}\selectfont}""",
    r"""\usepackage{fontspec}
\IfFontExistsTF{cmunrm.otf}{\newfontface\cyr{cmunrm.otf}}{\newfontface\cyr{DejaVu Serif}}
\DeclareTextFontCommand{\textcyrillic}{\cyr}""",
)
_PIECE = re.compile(
    rf"(?P<power>[{_RAISED}]+)|\b(?P<symbol>[VQ])_(?P<round>\d+)\b|(?P<cyrillic>[{_CYRILLIC}]+)|.",
    re.DOTALL,
)
#: Whatever pdfLaTeX has no letter for. It has Cyrillic, and nearly all of Europe's Latin letters.
_UNKNOWN = re.compile(rf"[^\n -ž€{_CYRILLIC}]|[ĦħĸĿŀŉŦŧ]")


def _piece(found: re.Match[str]) -> str:
    if found["power"]:
        return f"$^{{{unicodedata.normalize('NFKC', found['power'])}}}$"
    if found["symbol"]:
        return f"${found['symbol']}_{{{found['round']}}}$"
    if found["cyrillic"]:
        return rf"\textcyrillic{{{found[0]}}}"
    return _LATEX.get(found[0], found[0] if found[0].isprintable() else " ")


def _escaped(text: str) -> str:
    return _PIECE.sub(_piece, unicodedata.normalize("NFC", text))


def _stand_in(letter: str) -> str:
    """The letter without its accents if pdfLaTeX has that, or else its code."""
    plain = _escaped(unicodedata.normalize("NFD", letter)[0])
    return f"{{[U+{ord(letter):04X}]}}" if _UNKNOWN.search(plain) else plain


def _fonts(table: str) -> list[str]:
    """The lines of the preamble that let any engine set the table's letters."""
    for_pdflatex, for_others = r"\usepackage[T1]{fontenc}", r"\usepackage{fontspec}"
    if re.search(f"[{_CYRILLIC}]", table):
        for_pdflatex, for_others = _CYRILLIC_FONTS
    stand_ins = [
        rf"\DeclareUnicodeCharacter{{{ord(letter):04X}}}{{{_stand_in(letter)}}}"
        for letter in sorted(set(_UNKNOWN.findall(table)))
    ]
    if stand_ins:
        stand_ins.insert(0, "% To print these, use XeLaTeX or LuaLaTeX with a font that has them.")
    return [r"\ifPDFTeX", for_pdflatex, *stand_ins, r"\else", for_others, r"\fi"]


def latex_table(rows: Rows) -> str:
    """Numbers align right, long working wraps, and the header is repeated on every page."""
    columns = list(zip_longest(*rows, fillvalue=""))
    widths = [max(map(len, cells)) for cells in columns]
    wrapping = sum(width > LONG_CELL for width in widths)

    def alignment(cells: Sequence[str], width: int) -> str:
        if width > LONG_CELL:
            return rf"p{{{0.55 / wrapping:.2f}\linewidth}}"
        return "r" if all(as_number(cell) or cell in ("", "?", "–") for cell in cells[1:]) else "l"

    header, *body = (" & ".join(map(_escaped, row)) + r" \\" for row in rows)
    table = [
        rf"\begin{{longtable}}{{{''.join(map(alignment, columns, widths, strict=True))}}}",
        # Unless this unseen row sets the widths, the header lines up only on a second run.
        " & ".join(_escaped(max(cells, key=len)) for cells in columns) + r" \kill",
        *(r"\hline", header, r"\hline", r"\endhead", *body, r"\hline"),
        r"\end{longtable}",
    ]
    room = LONG_ROW * (0.45 if wrapping else 1)
    is_wide = sum(width + 2 for width in widths if width <= LONG_CELL) > room
    lines = [
        r"\documentclass{article}",
        rf"\usepackage[margin=2cm{',landscape' if is_wide else ''}]{{geometry}}",
        r"\usepackage{iftex,longtable}",
        *_fonts("\n".join(table)),
        r"\begin{document}",
        *table,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
