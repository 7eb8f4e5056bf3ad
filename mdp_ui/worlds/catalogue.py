"""The built-in worlds, as the menu groups them. To add one, declare it and list it here."""

from mdp_ui.worlds.builtin import grids
from mdp_ui.worlds.builtin.dice import DICE
from mdp_ui.worlds.builtin.forest import FOREST
from mdp_ui.worlds.builtin.gambler import GAMBLER
from mdp_ui.worlds.builtin.inventory import INVENTORY
from mdp_ui.worlds.builtin.racecar import RACECAR
from mdp_ui.worlds.builtin.tram import TRAM
from mdp_ui.worlds.custom import EXTRA_COST
from mdp_ui.worlds.grids import TERMINALS_DIAL

#: Each world comes with the course or the book that a student would know it from.
GROUPS = {
    "Grids with a danger": {
        grids.CLIFF: "The course's own",
        grids.FOUR_BY_THREE: "Russell and Norvig; CS188",
        grids.VOLCANO: "CS221",
        grids.FROZEN_LAKE: "Gymnasium",
        grids.CLIFF_WALKING: "Sutton and Barto 6.6",
    },
    "Other ways to a goal": {
        grids.CORNERS: "Sutton and Barto 4.1",
        DICE: "CS221",
        TRAM: "CS221",
        GAMBLER: "Sutton and Barto 4.3",
    },
    "Going on for ever": {
        RACECAR: "CS188",
        grids.TELEPORTS: "Sutton and Barto 3.5",
        FOREST: "MDP Toolbox",
        INVENTORY: "Puterman",
    },
}
WORLDS = {world.key: world for group in GROUPS.values() for world in group}
DEFAULT = grids.CLIFF
DIAL_NAMES = {EXTRA_COST.name, *(dial.name for world in WORLDS.values() for dial in world.dials)}
#: All the parameters that belong to a world.
SETTINGS = {*DIAL_NAMES, TERMINALS_DIAL.name}
