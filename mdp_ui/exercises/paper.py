"""Numbers that suit pencil and paper, and the facts that a question has to give.

Worksheets are reprinted from their seeds, so these choices and the order of draws must not change.
"""

from collections.abc import Collection
from functools import partial

import numpy as np

from mdp_core import MDP, evaluate_policy, terms
from mdp_core.arrays import Floats, Ints
from mdp_ui.exercises.forms import NoQuestionError
from mdp_ui.words import names
from mdp_ui.words.markup import span, table
from mdp_ui.words.names import IN_FULL
from mdp_ui.words.numbers import short, signed
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

DISCOUNTS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
#: In one state, for its backup to be done by hand.
MOST_OUTCOMES = 12

# On paper, nothing shows the rest of a shortened name.
state_name = partial(names.state_name, longest=IN_FULL)
action_name = partial(names.action_name, longest=IN_FULL)


def round_numbers(world: World, rng: np.random.Generator) -> dict[str, float]:
    return {p.name: float(rng.choice(p.on_paper)) for p in world.parameters if p.on_paper}


def paper_setting(world: World, seed: int) -> Setting:
    """Round numbers, and a γ that can't be mistaken for one of the probabilities."""
    rng = np.random.default_rng([seed, 0])
    chosen = round_numbers(world, rng)
    setting = Setting.default(world).but(**chosen)
    chances = np.append(setting.model.probability, list(chosen.values()))
    for candidates in (DISCOUNTS, np.arange(51, 100) / 100, np.arange(5001, 10_000) / 10_000):
        for gamma in rng.permutation(candidates):
            if not np.isclose(chances, gamma, rtol=0, atol=1e-9).any():
                return setting.but(gamma=float(gamma))
    return setting


def outcome_counts(model: MDP) -> Ints:
    return np.diff(model.first_outcome[model.first_pair])


def some_state(model: MDP, rng: np.random.Generator, choices: int = 1) -> int:
    """One with at least so many actions if there is one, and with few enough outcomes for paper."""
    outcomes = outcome_counts(model)[model.live]
    enough = model.action_count[model.live] >= min(choices, model.action_count.max())
    small = outcomes <= max(MOST_OUTCOMES, outcomes[enough].min())
    return int(rng.choice(model.live[enough & small]))


def guesses(model: MDP, rng: np.random.Generator) -> Floats:
    return np.where(model.terminal, 0.0, rng.integers(1, 10, model.size))


def finite_values(model: MDP, gamma: float, policy: Ints) -> Floats:
    """A policy's values, to two decimals."""
    values = evaluate_policy(model, gamma, policy)
    if gamma == 1 and not (np.abs(values) < 1000 * model.reward_bound).all():  # It hardly ends.
        raise NoQuestionError
    return values.round(2)


def values_table(
    setting: Setting, values: Floats, pairs: list[int], unknown: Collection[int] = ()
) -> str:
    """The values of the states that these actions can reach; and their outcomes, if no rules give
    those.
    """
    model = setting.model
    reached = sorted({part.next_state for pair in pairs for part in terms(model, values, pair)})
    listing = "; ".join(
        f"V({state_name(model, state)})&nbsp;=&nbsp;"
        + ("?" if state in unknown else span("value", short(values[state])))
        + (" (terminal)" if model.terminal[state] else "")
        for state in reached
    )
    return f"<p>{listing}</p>" + outcomes_table(setting, pairs)


def outcomes_table(setting: Setting, pairs: list[int], hidden: int | None = None) -> str:
    model = setting.model
    states = len({*model.pair_state[pairs].tolist()})
    rows = [
        (
            (f"{state_name(model, model.pair_state[pair])}: " if states > 1 else "")
            + action_name(model, pair),
            state_name(model, model.next_state[o]),
            "?" if o == hidden else short(model.probability[o]),
            signed(model.reward[o]),
        )
        for pair in pairs
        for o in model.outcomes(pair)
    ]
    return (
        ""
        if setting.rules
        else table(("Action", "Lands in", "Probability", "Reward"), rows, "llrr", spare=10)
    )
