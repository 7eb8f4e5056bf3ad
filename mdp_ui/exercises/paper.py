"""The facts that a question has to give, for it to be worked on paper."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Floats, Ints
from mdp_plots import names
from mdp_plots.names import IN_FULL
from mdp_plots.numbers import short, signed
from mdp_ui.exercises.forms import exponent
from mdp_ui.text.markup import span, table
from mdp_ui.worlds.setting import Setting

#: In one state, for its backup to be done by hand.
MOST_OUTCOMES = 12

# On paper, nothing shows the rest of a shortened name.
state_name = partial(names.state_name, longest=IN_FULL)
action_name = partial(names.action_name, longest=IN_FULL)


def outcome_counts(model: MDP) -> Ints:
    return np.diff(model.first_outcome[model.first_pair])


def landings(model: MDP, pairs: Sequence[int]) -> list[int]:
    return sorted({int(model.next_state[o]) for pair in pairs for o in model.outcomes(pair)})


def decimals(guesses: Floats) -> int:
    """How many it takes to write one-digit guesses."""
    return max(0, -exponent(guesses.max()))


def values_list(
    model: MDP, values: Floats, pairs: Sequence[int], unknown: Collection[int] = ()
) -> str:
    """The values of the states that these pairs can reach."""
    listing = "; ".join(
        f"V({state_name(model, state)})&nbsp;=&nbsp;"
        + ("?" if state in unknown else span("value", short(values[state])))
        + (" (terminal)" if model.terminal[state] else "")
        for state in landings(model, pairs)
    )
    return f"<p>{listing}</p>"


def actions_list(model: MDP, state: int) -> str:
    offered = ", ".join(action_name(model, pair) for pair in model.pairs(state))
    return f"<p>The actions there: {offered}.</p>"


def outcomes_table(setting: Setting, pairs: Sequence[int], unknown: Collection[int]) -> str:
    """Empty if the world's rules give the outcomes. The `unknown` ones show no probability."""
    if setting.rules or not pairs:
        return ""
    model = setting.model
    states = len({model.pair_state[pair] for pair in pairs})
    rows = [
        (
            (f"{state_name(model, model.pair_state[pair])}: " if states > 1 else "")
            + action_name(model, pair),
            state_name(model, model.next_state[o]),
            "?" if o in unknown else short(model.probability[o]),
            signed(model.reward[o]),
        )
        for pair in pairs
        for o in model.outcomes(pair)
    ]
    return table(("Action", "Lands in", "Probability", "Reward"), rows, "llrr")
