"""Name a policy's behaviour in a world with no story, from its traffic."""

from typing import NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_core.numerics.graphs import steps_to
from mdp_plots.names import action_name, listed
from mdp_ui.worlds.behaviour import Flow, TrafficHabit
from mdp_ui.worlds.routes import LONG_WAY, widest_stream

MOST_ACTIONS = 3


class Choices(NamedTuple):
    """The actions that carry traffic out of states that offer a choice."""

    #: The one that carries over half of it, if any does.
    main: int | None
    #: Those that carry the rest. None if they are too many to name.
    others: tuple[int, ...] | None


def _choices(flow: Flow) -> Choices:
    model = flow.model
    is_chosen = model.action_count[model.outcome_state] > 1
    used = np.bincount(model.pair_action[model.outcome_pair], flow.traffic * is_chosen)
    main = int(used.argmax()) if used.max() > (0.5 + 1e-9) * used.sum() else None
    others = tuple(action for action in np.flatnonzero(used).tolist() if action != main)
    return Choices(main, others if len(others) + (main is not None) <= MOST_ACTIONS else None)


def _choosing(model: MDP, choices: Choices) -> str:
    def name(action: int) -> str:
        return f"“{action_name(model, int(np.argmax(model.pair_action == action)))}”"

    main, others = choices
    if main is None:
        if others is None:
            return "mixes many actions"
        return f"mixes {listed(list(map(name, others)))}" if others else "has no choice to make"
    if others:
        return f"mostly chooses {name(main)}, sometimes {listed(list(map(name, others)), 'or')}"
    return f"{'mostly' if others is None else 'always'} chooses {name(main)}"


def _choices_words(model: MDP, choices: Choices, end: str) -> str:
    choosing = _choosing(model, choices)
    if not model.terminal.any():
        return f"{choosing}, in the long run"
    return f"{choosing}, and most often ends at {end}" if end else f"{choosing}, and may never end"


def _is_long_way(flow: Flow) -> bool | Choices:
    if not flow.goal:
        return _choices(flow)
    model, stream = flow.model, widest_stream(flow)
    is_end = np.isin(np.arange(model.size), list(flow.goal))
    shortest = steps_to(is_end, model.outcome_state, model.next_state)[model.start]
    return bool(len(stream) >= shortest + LONG_WAY)


def _way_words(model: MDP, key: bool | Choices, end: str) -> str:
    if isinstance(key, Choices):
        return _choices_words(model, key, end)
    return f"takes the long way round to {end}" if key else f"takes a short way to {end}"


BY_ACTIONS = TrafficHabit(_choices, _choices_words)
#: For a table whose states are cells, where the names of the actions say little.
BY_WAY = TrafficHabit(_is_long_way, _way_words)
