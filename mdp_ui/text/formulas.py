"""Parts of formulas, in LaTeX. base.css maps the three colour names to those of the theme.

A page's Markdown has each of these by name, as in @P.
"""

#: Colours, as in @value{V(s)}.
COLOURS = {
    "probability": r"\textcolor{teal}",
    "reward": r"\textcolor{chocolate}",
    "value": r"\textcolor{royalblue}",
}
PARTS = {
    "P": r"\textcolor{teal}{P(s' \mid s, a)}",
    "R": r"\textcolor{chocolate}{R(s, a, s')}",
    "R_MAX": r"\textcolor{chocolate}{R_{\max}}",
    # Short enough to stand beside a picture.
    "SUM": r"\textstyle\sum_{s'} \textcolor{teal}{P}",
}
