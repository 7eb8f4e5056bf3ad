"""Paint a grid, or type it."""

import numpy as np
import streamlit as st

from mdp_core import Grid, write_map
from mdp_core.grid import Cell
from mdp_core.remarks import unreachable_states
from mdp_ui.editors import map_edits, naming, painting
from mdp_ui.editors.map_edits import change, grid_of
from mdp_ui.editors.outcome import solved_scene, whereabouts
from mdp_ui.session import own_worlds
from mdp_ui.session.visit import Visit
from mdp_ui.stage import controls, files, plot, sentences, undoing, value_table
from mdp_ui.stage.view import View
from mdp_ui.text.markup import value_text
from mdp_ui.worlds import catalogue, custom, links
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

BRUSHES = {
    "floor": "Floor",
    "wall": "Wall",
    "start": "Start",
    "terminal": "Terminal",
    "bonus": "Pays on entry",
}
USUAL_BRUSH, USUAL_REWARD, LARGEST_REWARD = "wall", 5.0, 1e6
STARTS = {"blank": "A blank grid"} | {
    key: world.title for key, world in catalogue.WORLDS.items() if isinstance(world.layout, Grid)
}


def _like(world: World, before: Grid) -> Grid:
    """A world's grid, under the convention that the reader had."""
    return grid_of(world.conventions.under(before.terminals) if world.conventions else world)


def _start_from(visit: Visit, key: str | None) -> None:
    if world := catalogue.WORLDS.get(key or ""):
        change(visit, lambda before: _like(world, before), Setting.default(world))
    elif key:
        change(visit, lambda _: painting.blank(5, 6))


def _paint(visit: Visit, stroke: list[tuple[int, int]]) -> None:
    """The brush is read now, since it may have changed along with the stroke."""
    kind = visit.address.option("brush", list(BRUSHES), USUAL_BRUSH)
    pays = visit.address.number("pays", USUAL_REWARD, -LARGEST_REWARD, LARGEST_REWARD)
    brushes = {
        "floor": painting.FLOOR,
        "wall": Cell("wall"),
        "start": painting.START,
        "terminal": Cell("terminal", pays),
        "bonus": Cell("floor", pays),
    }
    change(visit, lambda grid: painting.paint(grid, stroke, brushes[kind]))


def _tools(view: View, grid: Grid) -> None:
    visit = view.visit
    kind = controls.choice(view, "Brush", "brush", BRUSHES, USUAL_BRUSH, label_visibility="visible")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.number_box(
            view,
            "Reward",
            "pays",
            USUAL_REWARD,
            -LARGEST_REWARD,
            LARGEST_REWARD,
            step=1.0,
            format="%g",
            disabled=kind not in ("terminal", "bonus"),
        )
        rows = controls.tie(
            visit,
            "rows",
            grid.height,
            lambda n: change(visit, lambda g: painting.resize(g, n, g.width)),
        )
        columns = controls.tie(
            visit,
            "columns",
            grid.width,
            lambda n: change(visit, lambda g: painting.resize(g, g.height, n)),
        )
        st.number_input("Rows", 1, custom.MAX_SIDE, grid.height, **rows)
        st.number_input("Columns", 1, custom.MAX_SIDE, grid.width, **columns)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Start from",
            STARTS,
            None,
            STARTS.__getitem__,
            placeholder="Start from…",
            label_visibility="collapsed",
            **controls.tie(visit, "start_from", None, lambda key: _start_from(visit, key)),
        )
        undoing.buttons(visit.work["map"], "map", lambda: own_worlds.show_own(visit, "map"))


def show(view: View) -> None:
    visit, model, grid = view.visit, view.model, grid_of(view.world)
    history = visit.work["map"]
    typed = history.shown.typed
    text = links.unpack_text(typed) if typed else write_map(grid).rstrip("\n")
    picture, panel = st.columns(2, gap="medium")
    with panel:
        _tools(view, grid)
        st.text_area(
            "The map as text. You can paste from a spreadsheet.",
            text,
            height=170,
            **controls.tie(visit, "map_text", text, lambda new: map_edits.retype(visit, new)),
        )
    scene, trouble = solved_scene(view)
    with picture:
        targets = [(c, r, [r, c]) for r, c in np.ndindex(grid.height, grid.width)]
        plot.show(
            view,
            "editor",
            view.draw(scene) | {"targets": targets, "isPaintable": True},
            "Your map, with its values and best actions.",
            lambda stroke: _paint(visit, stroke),
        )
    if fault := history.refusal or (typed and map_edits.fault_in(text)):
        sentences.problem(f"{fault} Your last good map is kept.")
    else:
        if trouble:
            sentences.refusal(trouble)
        else:
            worth = f"The start is worth {value_text(view.setting.start_value)}."
            sentences.say(view, worth, whereabouts(view, "map"))
        unreachable = unreachable_states(model.unreachable, model.states[model.start])
        sentences.remarks([*history.shown.remarks, *unreachable])
    if view.presenting:
        return
    naming.show(view, lambda part, text: map_edits.rename(visit, part, text), disabled=bool(typed))
    with st.container(horizontal=True):
        files.offer("Map", "map.txt", lambda: write_map(grid).encode())
        if not trouble:
            files.offer_results(view)
    files.upload(view, "Upload a map", lambda data: map_edits.read_file(visit, data))
    if not trouble:
        value_table.show(view, rows=10)
