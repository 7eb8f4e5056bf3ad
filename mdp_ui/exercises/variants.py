"""Give each variant of a homework its own chances and rewards."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import count

import numpy as np

from mdp_core import MDP, Grid
from mdp_ui.exercises.draws import Draws
from mdp_ui.worlds import custom, grids
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter, World

#: A reward is multiplied by so many tenths: from 0.5 to 1.5.
TENTHS = 5, 16


class _UncachedSetting(Setting):
    """A hundred models that are used once would push everybody else's out of the cache."""

    @cached_property
    def model(self) -> MDP:
        return self.world.build(**self.parameters)


def chance_dials(world: World) -> list[Parameter]:
    return [dial for dial in world.parameters if dial.on_paper and not dial.is_reward]


def _round_chances(dial: Parameter) -> list[float]:
    low, high = (round(100 * end(dial.on_paper)) for end in (min, max))
    return [percent / 100 for percent in range(low, high + 1, 2)]


def _varied_table(model: MDP, draws: Draws) -> MDP:
    """An action's first two outcomes trade whole percents, up to half of the smaller chance."""
    amounts, places = np.unique(model.reward, return_inverse=True)
    reward = (amounts * draws.integers(*TENTHS, len(amounts)) / 10)[places]
    first = model.first_outcome[:-1][np.diff(model.first_outcome) > 1]
    chance = model.probability.copy()
    most = (50 * np.minimum(chance[first], chance[first + 1]) + 1e-6).astype(np.intp)
    traded = (draws.integers(0, 2**30, len(first)) % (2 * most + 1) - most) / 100
    chance[first] += traded
    chance[first + 1] -= traded
    return replace(model, probability=chance, reward=reward)


def _varied(setting: Setting, draws: Draws, chances: dict[str, float]) -> Setting:
    def vary(amount: float) -> float:
        return float(f"{amount * draws.integer(*TENTHS) / 10:.12g}")

    world = setting.world
    amounts = {d.name: setting.parameters[d.name] for d in world.parameters if d.is_reward}
    rewards = {key: vary(amount) for key, amount in {**amounts, **world.rewards}.items()}
    if isinstance(world.layout, Grid):
        world = grids.with_rewards(world, world.layout, cache(vary))  # Equal cells stay equal.
    elif not setting.rules:
        world = custom.with_model(world, _varied_table(setting.model, draws))
    parameters = setting.parameters | chances | rewards
    return _UncachedSetting(world, setting.gamma, parameters)


def variants(setting: Setting, seed: str) -> Iterator[Setting]:
    """The chances are dealt out in turn, so that each is used about equally often."""
    draws, dealt = Draws(seed, "world"), {}
    for dial in chance_dials(setting.world):
        chances = _round_chances(dial)
        dealt[dial.name] = draws.sample(chances, len(chances))
    for number in count():
        own = {name: chances[number % len(chances)] for name, chances in dealt.items()}
        yield _varied(setting, draws, own)
