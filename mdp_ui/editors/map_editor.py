"""Paint a grid, or type it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from mdp_core import Grid, MDPError, read_map, write_map
from mdp_core.grid import Cell
from mdp_core.remarks import unreachable_states
from mdp_ui import plot, sidebar, url
from mdp_ui.editors import files, painting
from mdp_ui.lesson import Lesson, problem
from mdp_ui.pictures.board import Board
from mdp_ui.pictures.scene import Scene
from mdp_ui.setting import Setting
from mdp_ui.text import value_text
from mdp_ui.worlds import custom, saved
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.world import World

BRUSHES = {
    "floor": "Floor",
    "wall": "Wall",
    "start": "Start",
    "terminal": "Terminal",
    "bonus": "Pays on entry",
}
BLANK = "A blank grid"


@dataclass
class Draft:
    undo: deque[str] = field(default_factory=lambda: deque(maxlen=100))
    #: Typed text that could not be read. It stays in its box until it is mended or undone.
    faulty_text: str | None = None
    error: str = ""
    #: What the reader should know about the text or file that was read last.
    remarks: tuple[str, ...] = ()


def _draft() -> Draft:
    draft: Draft = st.session_state.setdefault("_map_draft", Draft())
    return draft


def grid_of(world: World) -> Grid | None:
    return world.picture.grid if isinstance(world.picture, Board) else None


def edited_world(worlds: dict[str, World]) -> World:
    """The reader's map if they have one, or else the grid world that they came from."""
    chosen = sidebar.chosen_world(worlds)
    return worlds.get("map") or (chosen if grid_of(chosen) else worlds["cliff"])


def _current() -> tuple[Setting, Grid]:
    """Read afresh, because several clicks may arrive together."""
    world = edited_world(sidebar.available_worlds()[0])
    grid = grid_of(world)
    assert grid is not None
    return sidebar.read_setting(world), grid


def _save(grid: Grid, setting: Setting) -> None:
    world = custom.map_world(grid)
    saved.save(world, write_map(grid))
    url.put(
        **{
            d.name: None if setting.dials[d.name] == d.default else setting.dials[d.name]
            for d in world.dials
        }
    )


def _change(edit: Callable[[Grid], Grid], setting: Setting | None = None) -> bool:
    """Apply an edit. If it fails, the last good map stays."""
    draft, (now, before) = _draft(), _current()
    try:
        after = edit(before)
    except MDPError as error:
        draft.error = str(error)
        return False
    if draft.faulty_text is None:
        draft.error = ""
    draft.remarks = after.remarks
    if after != before:
        draft.undo.append(write_map(before))
    _save(after, setting or now)
    return True


def _read(data: str | bytes) -> None:
    draft = _draft()
    draft.faulty_text = None
    if not _change(lambda _: read_map(data, custom.MAX_SIDE, custom.MAX_BYTES)) and isinstance(
        data, str
    ):
        draft.faulty_text = data


def _undo() -> None:
    draft = _draft()
    if draft.faulty_text is None and draft.undo:
        _save(read_map(draft.undo.pop()), _current()[0])
    draft.faulty_text, draft.error, draft.remarks = None, "", ()


def _start_from(title: str | None) -> None:
    world = next((world for world in WORLDS.values() if world.title == title), None)
    if world:
        _change(lambda before: grid_of(world) or before, Setting.default(world))
    elif title:
        _change(lambda _: painting.blank(5, 6))


def _tools(grid: Grid) -> Cell:
    """Returns the brush."""
    kind = url.choice("Brush", "brush", BRUSHES, "wall")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pays = url.number_box(
            "Reward",
            "pays",
            5.0,
            -1e6,
            1e6,
            step=1.0,
            format="%g",
            disabled=kind not in ("terminal", "bonus"),
        )
        rows = url.tie(
            "rows", grid.height, lambda n: _change(lambda g: painting.resize(g, n, g.width))
        )
        columns = url.tie(
            "columns", grid.width, lambda n: _change(lambda g: painting.resize(g, g.height, n))
        )
        st.number_input("Rows", 1, custom.MAX_SIDE, grid.height, **rows)
        st.number_input("Columns", 1, custom.MAX_SIDE, grid.width, **columns)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = [BLANK, *(world.title for world in WORLDS.values() if grid_of(world))]
        st.selectbox(
            "Start from",
            titles,
            None,
            placeholder="Start from…",
            label_visibility="collapsed",
            **url.tie("start_from", None, _start_from),
        )
        st.button("Undo", on_click=_undo, disabled=not (_draft().undo or _draft().error))
    brushes = {"floor": painting.FLOOR, "wall": Cell("wall"), "start": painting.START}
    return brushes.get(kind) or Cell("terminal" if kind == "terminal" else "floor", pays)


def show(lesson: Lesson) -> None:
    setting, grid, draft = lesson.setting, _current()[1], _draft()
    picture, panel = st.columns(2, gap="medium")
    with panel:
        brush = _tools(grid)
        text = write_map(grid).rstrip("\n") if draft.faulty_text is None else draft.faulty_text
        st.text_area(
            "The map as text. You can paste from a spreadsheet.",
            text,
            height=170,
            **url.tie("map_text", text, _read),
        )

    def paint(place: list[int]) -> None:
        row, column = place
        _change(
            lambda g: (
                painting.paint(g, row, column, brush) if row < g.height and column < g.width else g
            )
        )

    try:
        scene, trouble = Scene(setting.solution.values, actions=setting.solution.best), ""
    except MDPError as error:
        scene, trouble = Scene(), str(error)
    with picture:
        targets = [(c, r, [r, c]) for r, c in np.ndindex(grid.height, grid.width)]
        plot.show(
            "editor",
            setting.draw(scene) | {"targets": targets},
            "Your map, with its values and best actions.",
            paint,
        )
    if draft.error or trouble:
        problem(f"{draft.error} Your last good map is kept." if draft.error else trouble)
    else:
        lesson.say(
            f"The start is worth {value_text(setting.start_value)}. "
            f"{saved.whereabouts(lesson.world)}",
            secret=False,
        )
    if not draft.error:
        files.show_remarks(
            [
                *draft.remarks,
                *unreachable_states(
                    setting.model.unreachable, setting.model.states[setting.model.start]
                ),
            ]
        )
    if lesson.presenting:
        return
    with st.container(horizontal=True):
        files.offer("Map", "map.txt", lambda: write_map(grid).encode())
        files.offer_results(setting)
    files.upload("Upload a map", _read)
