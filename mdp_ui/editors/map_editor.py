"""Paint a grid, or type it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mdp_core import Grid, MDPError, write_map
from mdp_core.files.numbers import Numbers, number_text
from mdp_core.grid import Cell
from mdp_core.remarks import quoted, unreachable_states
from mdp_ui.editors import downloads, map_edits, naming, outcome, painting
from mdp_ui.editors.map_edits import change, grid_of
from mdp_ui.session import own_worlds
from mdp_ui.session.visit import Visit
from mdp_ui.stage import controls, sentences, undoing
from mdp_ui.stage.parts import Box, Button, Choice, Download, Parts, Row, TextBox, row, split
from mdp_ui.stage.pictures import picture
from mdp_ui.stage.value_table import value_table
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


def describe(view: View) -> Parts:
    visit, grid = view.visit, grid_of(view.world)
    typed = visit.work["map"].shown.typed
    text = links.unpack_text(typed) if typed else write_map(grid).rstrip("\n")
    box = TextBox(
        "The map as text. You can paste from a spreadsheet.", text,
        partial(map_edits.retype, visit), map_edits.LONGEST_TEXT, lines=7, name="map text",
    )  # fmt: skip
    scene, trouble = outcome.solved_scene(view)
    targets = [(c, r, [r, c]) for r, c in np.ndindex(grid.height, grid.width)]
    figure = view.draw(scene) | {"targets": targets, "isPaintable": True}
    board = picture(figure, "Your map, with its values and best actions.", partial(_paint, visit))
    parts = [
        split([board], [*_tools(view, grid), box], look="map-editor"),
        Box(_verdict(view, typed and map_edits.fault_in(text), trouble)),
    ]
    if view.presenting:
        return parts
    as_shown = f"{text}\n" if typed else write_map(grid)
    files = [
        Download("Map", "map.txt", as_shown.encode),
        *(() if trouble else downloads.results(view)),
    ]
    return [
        *parts,
        naming.boxes(grid.about, partial(map_edits.rename, visit), is_disabled=bool(typed)),
        Row(files, name="files"),
        controls.upload(view, "Upload a map", partial(map_edits.read_file, visit)),
        None if trouble else value_table(view),
    ]


def _verdict(view: View, typing_fault: str, trouble: MDPError | None) -> Parts:
    model, history = view.model, view.visit.work["map"]
    if fault := history.refusal or typing_fault:
        problem = sentences.problem(f"{fault} Your last good map is kept.")
        return [problem, outcome.cancel_refusal(history)]
    if trouble:
        sentence = sentences.refusal(trouble)
    else:
        worth = f"The start is worth {value_text(view.setting.start_value)}."
        sentence = sentences.say(view, worth, outcome.whereabouts(view, "map"))
    unreachable = unreachable_states(model.unreachable, model.states[model.start])
    remarks = sentences.remarks([*history.shown.remarks, *unreachable])
    return [sentence, remarks, outcome.invitation(view)]


def _tools(view: View, grid: Grid) -> Parts:
    visit = view.visit
    kind, brush = controls.tied_choice(view, "Brush", "brush", BRUSHES, USUAL_BRUSH)

    def set_reward(pays: float) -> None:
        visit.address.put(pays=None if pays == USUAL_REWARD else pays)

    def set_rows(rows: float) -> None:
        change(visit, lambda grid: painting.resize(grid, int(rows), grid.width))

    def set_columns(columns: float) -> None:
        change(visit, lambda grid: painting.resize(grid, grid.height, int(columns)))

    reward = _number_box(
        visit, "Reward", _reward(visit), -LARGEST_REWARD, LARGEST_REWARD, set_reward
    )
    start_from = partial(_start_from, visit)
    return [
        replace(brush, shows_label=True),
        row(
            replace(reward, is_disabled=kind not in ("terminal", "bonus")),
            _size_box(visit, "row", grid.height, set_rows),
            _size_box(visit, "column", grid.width, set_columns),
        ),
        row(
            Choice("Start from", STARTS, "", start_from, placeholder="Start from…"),
            *undoing.buttons(visit.work["map"], "map", partial(own_worlds.show_own, visit, "map")),
        ),
    ]


def _size_box(visit: Visit, noun: str, size: int, resize: Callable[[float], None]) -> Box:
    def step(sign: str, to: int, hint: str) -> Button:
        fits = 1 <= to <= custom.MAX_SIDE
        return Button(sign, partial(resize, to), name=hint, hint=hint, is_disabled=not fits)

    parts = [
        _number_box(visit, f"{noun.capitalize()}s", size, 1, custom.MAX_SIDE, resize),
        step("−", size - 1, f"Remove a {noun}"),
        step("+", size + 1, f"Add a {noun}"),
    ]
    return Box(parts, look="row stepper")


def _number_box(
    visit: Visit, label: str, value: float, low: float, high: float, act: Callable[[float], None]
) -> TextBox:
    """If `value` is an int, it takes only whole numbers."""
    is_whole = isinstance(value, int)

    def take(text: str) -> None:
        try:
            number = Numbers(all_cells=list).read(text)
        except ValueError:
            number = math.nan
        if low <= number <= high and (number.is_integer() or not is_whole):
            act(number)
        else:
            rule = f"Type a {'whole ' * is_whole}number from {low:,.0f} to {high:,.0f}."
            visit.effects.notice = f"{label} can't be {quoted(text)}. {rule}"

    return TextBox(label, number_text(float(value)), take, look="number")


def _reward(visit: Visit) -> float:
    return visit.address.number("pays", USUAL_REWARD, -LARGEST_REWARD, LARGEST_REWARD)


def _paint(visit: Visit, stroke: Sequence[tuple[int, int]]) -> None:
    brushes = {
        "floor": painting.FLOOR,
        "wall": Cell("wall"),
        "start": painting.START,
        "terminal": Cell("terminal", _reward(visit)),
        "bonus": Cell("floor", _reward(visit)),
    }
    brush = brushes[visit.address.option("brush", list(BRUSHES), USUAL_BRUSH)]
    change(visit, lambda grid: painting.paint(grid, stroke, brush))


def _start_from(visit: Visit, key: str) -> None:
    if world := catalogue.WORLDS.get(key):
        change(visit, partial(_like, world), Setting.default(world))
    else:
        change(visit, lambda _: painting.blank(5, 6))


def _like(world: World, before: Grid) -> Grid:
    """A world's grid, under the convention that the reader had."""
    return grid_of(world.conventions.under(before.terminals) if world.conventions else world)
