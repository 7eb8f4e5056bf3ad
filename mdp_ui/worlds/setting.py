"""A world with all its dials set: what every lesson starts from."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from mdp_core import MDP, Solution, UnboundedError, solve
from mdp_core.arrays import Floats, Ints
from mdp_core.solution import ExactSolution
from mdp_plots.numbers import short
from mdp_ui.cache import cached
from mdp_ui.worlds.world import World


@dataclass(frozen=True, eq=False)
class Setting:
    world: World
    gamma: float
    parameters: dict[str, float]

    @classmethod
    def default(cls, world: World) -> Setting:
        return cls(world, float(world.gamma), {p.name: p.default for p in world.parameters})

    def but(self, **changes: float) -> Setting:
        gamma = changes.pop("gamma", self.gamma)
        return Setting(self.world, gamma, self.parameters | changes)

    @property
    def dials(self) -> dict[str, float]:
        return {"gamma": self.gamma, **self.parameters}

    @cached_property
    def cache_key(self) -> Hashable:
        return self.world.cache_key, self.gamma, *sorted(self.parameters.items())

    @cached_property
    def model(self) -> MDP:
        return _model(self.but(gamma=0))

    @cached_property
    def solution(self) -> Solution:
        """Raises an `MDPError` where there is no finite answer."""
        values, policy = _optimum(self)
        if policy is None:
            return Solution(self.model, self.gamma, values)
        return ExactSolution(self.model, self.gamma, values, policy)

    @property
    def has_answer(self) -> bool:
        try:
            return self.solution is not None
        except UnboundedError:
            return False

    @property
    def start_value(self) -> float:
        return float(self.solution.values[self.model.start])

    @property
    def rules(self) -> str:
        return self.world.rules(**self.parameters)

    def describe(self, *names: str) -> str:
        """The named dials, or all of them, in words."""
        dials = (self.world.dial(name) for name in names or self.dials)
        return ", ".join(f"{dial.word} {short(self.dials[dial.name])}" for dial in dials)


@cached
def _model(setting: Setting) -> MDP:
    return setting.world.build(**setting.parameters)


@cached
def _optimum(setting: Setting) -> tuple[Floats, Ints | None]:
    """The parts of the solution that hold no model, so that the cache stays small."""
    found = solve(setting.model, setting.gamma).exact
    return found.values, found.optimal_policy if isinstance(found, ExactSolution) else None
