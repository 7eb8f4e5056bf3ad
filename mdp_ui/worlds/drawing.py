"""Draw a scene in whichever picture suits the world's layout."""

import threading

from cachetools import LRUCache, cached

from mdp_core import Grid
from mdp_plots.board import Board
from mdp_plots.graph import Graph
from mdp_plots.layouts import Floorplan, NumberLine
from mdp_plots.line import NumberLinePicture
from mdp_plots.scene import Figure, Picture, Scene
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World


@cached(LRUCache(48), key=lambda world: world.cache_key, lock=threading.Lock())
def picture_of(world: World) -> Picture:
    """Kept, because a board remembers its walls and seams."""
    match world.layout:
        case Grid():
            return Board(Floorplan.of(world.layout))
        case Floorplan():
            return Board(world.layout)
        case NumberLine():
            return NumberLinePicture(world.layout)
    return Graph()


def draw(setting: Setting, scene: Scene) -> Figure:
    return picture_of(setting.world).draw(setting.model, scene)
