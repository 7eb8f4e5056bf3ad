"""Draw a scene in whichever picture suits the world's layout."""

from functools import lru_cache

from mdp_core import Grid
from mdp_ui.pictures.board import Board
from mdp_ui.pictures.diagram import Diagram
from mdp_ui.pictures.line import Line
from mdp_ui.pictures.scene import Figure, Picture, Scene
from mdp_ui.pictures.tree import Tree
from mdp_ui.worlds.layouts import NumberLine, Placed
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World


def picture_of(world: World) -> Picture:
    if isinstance(world.layout, Grid):
        return _board(world)
    if isinstance(world.layout, NumberLine):
        return Line(world.layout)
    if isinstance(world.layout, Placed):
        return Diagram(world.layout)
    return Tree()


@lru_cache(maxsize=32)
def _board(world: World) -> Board:
    """Kept, because a board remembers its walls and seams."""
    assert isinstance(world.layout, Grid)
    return Board(world.layout)


def draw(setting: Setting, scene: Scene) -> Figure:
    return picture_of(setting.world).draw(setting.model, scene)
