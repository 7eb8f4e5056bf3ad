"""Graphs and heatmaps in a real font, on a laptop and a phone."""

import pytest

from mdp_core import MDP, write_table
from mdp_ui.worlds import links
from tests.browser.driving import jump_to, parameters
from tests.browser.test_looks import COLLISIONS
from tests.plots import diagrams

NAMED = [diagrams.CORRIDOR, diagrams.RIVER, diagrams.TOWNS, diagrams.MACHINE]
SMALLEST_TEXT = """pane => Math.min(...[...pane.querySelectorAll(".textpoint text")]
    .map(text => parseFloat(text.style.fontSize)))"""


@pytest.mark.parametrize("width", [1366, 390])
def test_text_is_large_enough_and_never_collides(page, go, width):
    page.set_viewport_size({"width": width, "height": 768})
    go("start")
    for rows in [*NAMED, *map(diagrams.random_rows, range(6))]:
        table = links.pack(write_table(MDP.from_rows(rows)))
        for view in ("bellman?step=q", "sweep?step=one"):
            jump_to(page, f"/{view}&world=table&table={table}")
            pane = page.locator(".pane.shaped:visible").first
            assert pane.evaluate(COLLISIONS) == [], (view, rows[0])
            assert pane.evaluate(SMALLEST_TEXT) >= 10


def test_a_heatmap_is_clicked_by_its_states_and_its_rows(page, go):
    go("bellman?step=q&world=inventory")
    cells = {"0.75 (+7)": 1, "0.25 (+14)": 2, "0.25 (+13)": 3, "0.25 (−10)": 0, "0.25 (−8)": 1}
    for text, stock in ({"stock 327.5": 3} | cells | {"25.4": 2}).items():
        box = page.locator(".pane.shaped text", has_text=text).first.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert parameters(page)["state"] == f"stock {stock}"
