"""Parts of formulas, in LaTeX. style.css maps the three colour names to those of the theme.

A page's Markdown has each of these by name, as in @P.
"""


def probability(latex: str) -> str:
    return rf"\textcolor{{teal}}{{{latex}}}"


def reward(latex: str) -> str:
    return rf"\textcolor{{chocolate}}{{{latex}}}"


def value(latex: str) -> str:
    return rf"\textcolor{{royalblue}}{{{latex}}}"


#: Colours, as in @value{V(s)}.
COLOURS = {
    "probability": r"\textcolor{teal}",
    "reward": r"\textcolor{chocolate}",
    "value": r"\textcolor{royalblue}",
}
PARTS = {
    "P": probability(r"P(s' \mid s, a)"),
    "R": reward("R(s, a, s')"),
    "R_MAX": reward(r"R_{\max}"),
    # Short enough to stand beside a picture.
    "SUM": r"\textstyle\sum_{s'} " + probability("P"),
}
