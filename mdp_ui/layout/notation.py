"""The notation, beside that of the books and courses that the worlds come from."""

from mdp_ui.layout.article import Dialog
from mdp_ui.stage.parts import Markdown

BOOKS = ("Here", "Sutton and Barto", "Russell and Norvig", "CS188", "CS221", "Puterman")
#: In LaTeX, for each of the books. An empty one has no symbol that is in common use there.
SYMBOLS = {
    "A state, and the next": ("s,\\ s'", "s,\\ s'", "s,\\ s'", "s,\\ s'", "s,\\ s'", "s,\\ j"),
    "Transition probability": (
        "P(s' \\mid s, a)", "p(s' \\mid s, a)", "P(s' \\mid s, a)", "T(s, a, s')", "T(s, a, s')",
        "p(j \\mid s, a)",
    ),
    "Reward": (
        "R(s, a, s')", "r(s, a, s')", "R(s),\\ R(s, a, s')", "R(s, a, s')",
        "\\text{Reward}(s, a, s')", "r(s, a)",
    ),
    "Discount": ("\\gamma", "\\gamma", "\\gamma", "\\gamma", "\\gamma", "\\lambda"),
    "Return": ("G", "G_t", "U_h", "U", "u", ""),
    "Policy": ("\\pi(s)", "\\pi(a \\mid s)", "\\pi(s)", "\\pi(s)", "\\pi(s)", "d(s),\\ \\pi"),
    "A policy's value": ("V^\\pi", "v_\\pi", "U^\\pi", "V^\\pi", "V_\\pi", "v^\\pi_\\lambda"),
    "Optimal value": ("V^*", "v_*", "U", "V^*", "V_\\text{opt}", "v^*_\\lambda"),
    "Optimal Q-value": ("Q^*", "q_*", "Q", "Q^*", "Q_\\text{opt}", ""),
    "Value after k rounds": ("V_k", "v_k", "U_i", "V_k", "V^{(t)}_\\text{opt}", "v^n"),
    "Reward per step": ("g", "r(\\pi)", "", "", "", "g"),
    "Step size": ("\\alpha", "\\alpha", "\\alpha", "\\alpha", "\\eta", ""),
}  # fmt: skip
WORDS = """
Other books say *utility* for return, *end* or *absorbing* state for terminal state, *iteration* for
round or sweep, *Bellman update* for backup, and *learning rate* for step size. A *living reward* is
minus the step cost, and *noise* is the slip.

**If your book's values differ,** check how its terminal cells pay. On a grid, that is under More
settings. Russell and Norvig's third edition pays $R(s)$ for being in a state, and their fourth
$R(s, a, s')$ for a move.
"""


def dialog() -> Dialog:
    rows = [
        f"| {meaning} | {' | '.join(f'${each}$' if each else '' for each in symbols)} |"
        for meaning, symbols in SYMBOLS.items()
    ]
    table = "\n".join([f"| | {' | '.join(BOOKS)} |", "|---" * (len(BOOKS) + 1) + "|", *rows])
    return Dialog("Notation", [Markdown(table), Markdown(WORDS)], "large")
