"""Solve many settings of one world at once."""

import math
from collections.abc import Hashable, Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Floats, Ints
from mdp_core.batches import solve_many
from mdp_ui.experiments.episode_outcomes import behaviours_of
from mdp_ui.worlds.behaviour import Behaviour
from mdp_ui.worlds.setting import Setting

#: Outcomes to solve for one picture. It sets how finely larger worlds are swept.
BUDGET = 1_200_000

#: Changes to a setting's dials that can be swept, which leave its states and actions as they are.
Variant = dict[str, float]


class Solved(NamedTuple):
    start_value: float
    values: Floats
    policy: Ints
    #: None if the setting has no answer.
    behaviour: Behaviour | None


def affordable(model: MDP) -> int:
    """How many settings there is time for."""
    return BUDGET // (len(model.reward) * (4 if model.size > 120 else 1))


class BatchSolver:
    """Solves variants of one setting, and remembers what one batch has in common with the next."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self._models: dict[Hashable, MDP] = {(): setting.model}
        self._behaviours: dict[Hashable, Behaviour] = {}

    def solve(
        self, variants: Sequence[Variant], near: Sequence[Solved] = (), classify: bool = True
    ) -> list[Solved]:
        """Solve the variants, in their order.

        It is quicker if `near` gives the result of a similar one for each, and quicker still not
        to `classify` their behaviours, which are then None.
        """
        if not variants:
            return []
        models = list(map(self._model, variants))
        gammas = [each.get("gamma", self.setting.gamma) for each in variants]
        guesses = np.array([each.values for each in near]) if near else None
        values, policies = solve_many(models, gammas, guesses)
        starts = values[:, models[0].start].tolist()
        keys = [
            _chain_key(model, policy) if classify and math.isfinite(start) else None
            for model, policy, start in zip(models, policies, starts, strict=True)
        ]
        new = {key: at for at, key in enumerate(keys) if key and key not in self._behaviours}
        if places := list(new.values()):
            found = behaviours_of(
                self.setting.world, [models[at] for at in places], policies[places]
            )
            self._behaviours.update(zip(new, found, strict=True))
        return list(
            map(Solved, starts, values, policies, map(self._behaviours.get, keys), strict=True)
        )

    def _model(self, variant: Variant) -> MDP:
        """The variant's model. It is kept here, as thousands would flush the shared cache."""
        rules = tuple(change for change in variant.items() if change[0] != "gamma")
        if rules not in self._models:
            self._models[rules] = self.setting.world.build(**self.setting.parameters | dict(rules))
        return self._models[rules]


def _chain_key(model: MDP, policy: Ints) -> bytes:
    """A behaviour depends on where the policy leads, and not on the rewards or the discount."""
    chain = policy.tobytes() + model.next_state.tobytes() + model.probability.tobytes()
    return sha256(chain).digest()
