"""What each action in the map editor does to the reader's map."""

from collections.abc import Callable
from dataclasses import replace

from mdp_core import Grid, MDPError, read_map
from mdp_core.files.sources import ForeignFileError
from mdp_ui.session import own_worlds
from mdp_ui.session.history import Version
from mdp_ui.session.visit import Visit
from mdp_ui.stage.view import read_setting
from mdp_ui.worlds import catalogue, custom, links
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

#: In characters. It is far more than the largest map needs. The box cuts a paste off there.
LONGEST_TEXT = 200_000


def edited_world(visit: Visit) -> World:
    """The reader's map if they have one, or else the grid world that they came from."""
    world = own_worlds.find(visit, "map") or catalogue.WORLDS.get(visit.address.world)
    world = world if world and isinstance(world.layout, Grid) else catalogue.DEFAULT
    return own_worlds.in_convention(visit, world)


def grid_of(world: World) -> Grid:
    assert isinstance(world.layout, Grid)
    return world.layout


def _commit(visit: Visit, make: Callable[[Version], Version], setting: Setting | None) -> None:
    """The map keeps the dials that were on screen, or takes those of `setting`."""
    own_worlds.drop_broken_links(visit)
    history, world = visit.work["map"], edited_world(visit)
    dials = (setting or read_setting(visit.address, world)).dials
    if world.key != "map":  # So that Undo leads back to the built-in grid.
        history.linked = custom.pack_map(grid_of(world))
    history.push(make(history.shown))
    own_worlds.show_own(visit, "map")
    for dial in edited_world(visit).dials:
        value = dials[dial.name]
        visit.address.put(**{dial.name: None if value == dial.default else value})


def change(visit: Visit, edit: Callable[[Grid], Grid], setting: Setting | None = None) -> None:
    """If the edit is refused, everything stays as it is."""
    try:
        grid = edit(grid_of(edited_world(visit)))
    except MDPError as error:
        visit.work["map"].refusal = str(error)
    else:
        _commit(visit, lambda _: Version(custom.pack_map(grid), remarks=grid.remarks), setting)
        visit.address.put(terminals=None)  # The map's text says it now.


def rename(visit: Visit, part: str, text: str) -> None:
    change(visit, lambda grid: replace(grid, about=grid.about._replace(**{part: text})))


def read(data: str | bytes) -> Grid:
    return read_map(data, custom.MAX_SIDE, custom.MAX_BYTES)


def read_file(visit: Visit, data: bytes) -> None:
    try:
        grid = read(data)
    except MDPError as error:
        hint = " A table goes in step 2." if isinstance(error, ForeignFileError) else ""
        visit.work["map"].refusal = f"The file was not taken. {error}{hint}"
    else:
        change(visit, lambda _: grid)


def retype(visit: Visit, text: str) -> None:
    """Text that can't be read stays in its box, beside the last good map."""
    if fault_in(text):
        _commit(visit, lambda before: replace(before, typed=links.pack(text)), None)
    else:
        change(visit, lambda _: read(text))


def fault_in(text: str) -> str:
    if len(text) >= LONGEST_TEXT:
        return "The text is too long for this box, and has been cut short. Upload it as a file."
    try:
        read(text)
    except MDPError as error:
        return str(error)
    return ""
