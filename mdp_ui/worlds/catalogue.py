"""The built-in worlds, in the order of the picker. To add one, declare it and list it here."""

from mdp_ui.worlds.custom import EXTRA_COST
from mdp_ui.worlds.grids import CLIFF, CORNERS, FOUR_BY_THREE, FROZEN_LAKE, VOLCANO
from mdp_ui.worlds.others import DICE, FOREST, GAMBLER, TRAM

WORLDS = {
    world.key: world
    for world in (CLIFF, DICE, TRAM, VOLCANO, FOUR_BY_THREE, CORNERS, FROZEN_LAKE, GAMBLER, FOREST)
}
DEFAULT = CLIFF
DIAL_NAMES = {EXTRA_COST.name, *(dial.name for world in WORLDS.values() for dial in world.dials)}
