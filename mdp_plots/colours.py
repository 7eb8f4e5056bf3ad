"""The colours of the figures. Each means the same thing in all of them.

Those written var(...) follow the theme, and are defined in mdp_ui/styles/base.css.
"""

from typing import Any

from mdp_plots.scene import Scene

INK, MUTED, FAINT, PAPER = "var(--ink)", "var(--muted)", "var(--faint)", "var(--paper)"
PROBABILITY, REWARD, VALUE = "var(--probability)", "var(--reward)", "var(--value)"
#: What the reader has chosen; and the second of two things that are being compared.
ACCENT, RIVAL = "var(--accent)", "var(--rival)"
#: What those are outside the app.
LIGHT_THEME = {
    INK: "#1c2230", MUTED: "#5b6475", FAINT: "#e3e6ec", PAPER: "#ffffff",
    PROBABILITY: "#07715c", REWARD: "#a34d00", VALUE: "#1a5cc0",
    ACCENT: "#6336c9", RIVAL: "#b8307a",
}  # fmt: skip

# Cells and nodes keep their colours in both themes, and are light enough for dark writing.
CELL_INK, CELL_ACCENT, CELL_PROBABILITY, CELL_REWARD = "#16203a", "#6d2fe0", "#8fdcc8", "#8a4500"
CELL_VALUE, CELL_CHANGE, CELL_FALL = "#0b3f94", "#b8307a", "#f08a6c"
DARK_CELL_VALUE = "#a9cdf9"
FLOOR, WALL, PRIZE, PENALTY, NOTHING = "#eef0f4", "#485062", "#f6c453", "#a3341f", "#aab3c2"
#: The cliff's face, and the depths below it.
ROCK, DEPTHS = "#c9a47e", "#3d110a"
#: Red to blue through neutral, which readers with any common colour blindness can tell apart.
LOSS, GAIN, OFTEN = "#e9897a", "#5d9fe3", "#4fbfa3"
DIVERGING = [[0, LOSS], [0.5, FLOOR], [1, GAIN]]
COUNTING = [[0, FLOOR], [1, OFTEN]]
REGIONS = ["#bcd9f5", "#fbe3a6", "#f5b9a5", "#d6c9f3", "#b5e3d2", "#f3c6df", "#d9d3c3", "#cfd4dc"]


def colour_range(scene: Scene) -> tuple[list[Any], float, float]:
    """The colour scale for the scene's values, and the numbers at its two ends."""
    if scene.quantity == "visits":
        return COUNTING, 0, scene.limit
    if scene.quantity == "loss":
        return [[0, FLOOR], [1, LOSS]], 0, scene.limit
    return DIVERGING, -scene.limit, scene.limit
