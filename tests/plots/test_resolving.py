"""Plotly accepts every kind of figure, with the sizes and colours that the browser would use."""

import re
from copy import deepcopy

import numpy as np
import plotly.graph_objects as go
import pytest

from mdp_core import MDP, read_map, solve
from mdp_plots import charts, colours
from mdp_plots.board import Board
from mdp_plots.graph import Graph
from mdp_plots.layouts import Floorplan
from mdp_plots.resolving import for_plotly
from mdp_plots.scene import Scene
from mdp_ui.paths import style_sheet
from mdp_ui.worlds import routes
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.drawing import draw
from mdp_ui.worlds.setting import Setting

QUICK = ("cliff", "tram", "racecar")


def accepted(figure):
    """Plotly's own figure. It raises for any property or value that it doesn't know."""
    made = go.Figure(for_plotly(figure))
    assert made.data
    assert "var(--" not in made.to_json()
    return made


def scenes(model, gamma):
    best, start = solve(model, gamma), model.start
    route = routes.wander(model, best.policy)
    landings = model.next_state[model.outcomes(best.policy[start])].tolist()
    return [
        Scene(),
        Scene(best.values, actions=best.best, route=route, selected=[start], read=landings),
        Scene(best.values, actions=best.best, q=best.q, focus=start),
        Scene(best.values, actions=best.best, route=route, compact=True),
        Scene(np.full(model.size, -np.inf), quantity="loss"),
        Scene(chances=dict.fromkeys(landings, 1 / len(landings)), route=route, agent=start),
    ]


@pytest.mark.parametrize(
    "key", [key if key in QUICK else pytest.param(key, marks=pytest.mark.slow) for key in WORLDS]
)
def test_boards_lines_and_graphs(key):
    setting = Setting.default(WORLDS[key])
    for scene in scenes(setting.model, setting.gamma):
        accepted(draw(setting, scene))


def test_a_large_board():
    grid = read_map("S" + " ." * 39 + "\n" + ". # " * 19 + ". +1")
    for scene in scenes(grid.model(0.1), 0.9)[1:3]:
        accepted(Board(Floorplan.of(grid)).draw(grid.model(0.1), scene))


def test_sizes_and_colours_get_their_real_values():
    words = charts.labels([0], [0], ["2em"], colours.VALUE, "0.25u")
    marks = charts.dots([0, 1], [0, 1], [colours.INK, "#123456"], ["2em", 7])
    figure = charts.canvas([words, marks, charts.line([], [], colours.INK)], (0, 10), (0, 5))
    before = deepcopy(figure)
    made = accepted(figure)
    assert figure == before
    assert (made.layout.width, made.layout.height) == (720, 360)
    words, marks = made.data
    assert (words.text, words.textfont.size, words.textfont.color) == (("2em",), 18, "#1a5cc0")
    assert (marks.marker.size, marks.marker.color) == ((32, 7), ("#1c2230", "#123456"))


def test_a_chart_is_one_unit_wide_and_shows_its_marker_and_key():
    chart = charts.chart([charts.line([0], [0], colours.INK, width="0.01u")], {}, {})
    made = accepted(chart | {"marker": [3, 4], "key": ["(a) one", "(b) two"]})
    assert made.data[0].line.width == pytest.approx(7.2)
    assert (made.data[1].x, made.data[1].y) == ((3,), (4,))
    assert made.layout.annotations[0].text == "(a) one<br>(b) two"


def test_small_text_is_enlarged_or_hidden():
    traces = [charts.labels([0], [0], ["a"], size=size) for size in ("0.5em", "0.2em")]
    small, tiny = accepted(charts.canvas(traces, (0, 1), (0, 1))).data
    assert (small.textfont.size, small.visible, tiny.visible) == (9, None, False)


def test_a_name_that_looks_like_a_colour_stays_text():
    model = MDP.from_rows([("var(--x)", "go", "end", 1, 1)])
    assert "var(--x)" in go.Figure(for_plotly(Graph().draw(model, Scene()))).data[-1].text[0]


def test_the_light_theme_is_that_of_the_style_sheet():
    declared = re.findall(r"(--\w+): light-dark\((#\w+),", style_sheet("base"))
    assert colours.LIGHT_THEME.items() <= {(f"var({name})", colour) for name, colour in declared}
