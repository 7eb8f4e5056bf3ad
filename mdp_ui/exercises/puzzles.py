"""Design puzzles: find settings that produce a given behaviour. They are checked by solving."""

import re
from typing import NamedTuple

from mdp_ui.cache import cached
from mdp_ui.setting import Setting
from mdp_ui.studies.behaviour import NO_ANSWER, atlas, behaviour


class Puzzle(NamedTuple):
    goal: str
    pattern: str
    #: Settings that solve it, in words.
    solution: str

    def is_solved(self, setting: Setting) -> bool:
        return bool(re.search(self.pattern, behaviour(setting)))


@cached
def puzzles(usual: Setting) -> list[Puzzle]:
    """The world's own puzzles, or else the commonest behaviours that its defaults don't give."""
    across, *others = (dial for dial in usual.world.dials if dial.swept)
    found: dict[str, list[dict[str, float]]] = {}
    for up in others:
        regions = atlas(usual, across, up)
        for y, row in zip(regions.y, regions.behaviours, strict=True):
            for x, name in zip(regions.x, row, strict=True):
                found.setdefault(name, []).append({across.name: x, up.name: y})
    names = sorted(found, key=lambda name: -len(found[name]))
    goals = usual.world.puzzles or {
        name: f"^{re.escape(name)}$" for name in names if name not in (NO_ANSWER, behaviour(usual))
    }
    examples = {
        goal: next(found[name] for name in names if re.search(pattern, name))
        for goal, pattern in list(goals.items())[:3]
    }
    return [
        Puzzle(goal, goals[goal], usual.but(**some[len(some) // 2]).describe())
        for goal, some in examples.items()
    ]
