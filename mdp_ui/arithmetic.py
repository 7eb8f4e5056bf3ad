"""Bellman backups written out in full, from the same terms that the solver adds up."""

from collections.abc import Iterable

import numpy as np

from mdp_core import MDP, q_values, terms
from mdp_core.arrays import Bools, Floats
from mdp_core.bellman import Term
from mdp_ui.text import action_name, fixed, listed, short, span, table

MOST_TERMS = 8
MOST_ACTIONS = 60
LEGEND = (
    f"{span('probability', 'probability')} × ({span('reward', 'reward')} + γ × "
    f"{span('value', 'next value')})"
)


def bracket(reward: float, gamma: float, next_value: str) -> str:
    return f"({span('reward', short(reward))} + {short(gamma)} × {span('value', next_value)})"


def written_sum(
    model: MDP, gamma: float, values: Floats, pair: int, digits: int = 3, unknown: int | None = None
) -> str:
    """The value of the state `unknown` is written as V."""

    def written(part: Term) -> str:
        onward = fixed(part.next_value, digits) if part.next_value else "0"
        inside = bracket(part.reward, gamma, "V" if part.next_state == unknown else onward)
        return span("term", f"{span('probability', short(part.probability))} {inside}")

    parts = terms(model, values, pair)
    rest = [f"{len(parts) - MOST_TERMS} more terms"] * (len(parts) > MOST_TERMS)
    return " + ".join([*map(written, parts[:MOST_TERMS]), *rest])


def backup_table(
    model: MDP,
    gamma: float,
    values: Floats,
    pairs: Iterable[int],
    marked: Bools | None = None,
    digits: int = 3,
    spare: float = 0,
) -> str:
    """A row of arithmetic for each action. A long list is sorted, best first."""
    q, pairs = q_values(model, gamma, values), list(pairs)
    if len(pairs) > 6:
        pairs.sort(key=lambda pair: (marked is not None and not marked[pair], -q[pair]))
    rows = [
        (
            span("term", action_name(model, pair)),
            written_sum(model, gamma, values, pair, digits),
            span("secret", fixed(q[pair])),
        )
        for pair in pairs[:MOST_ACTIONS]
    ]
    if len(pairs) > MOST_ACTIONS:
        rows.append(("…", f"and {len(pairs) - MOST_ACTIONS:,} more, none of them better", ""))
    stand_out = [] if marked is None else np.flatnonzero(marked[pairs]).tolist()
    return table(("Action", LEGEND, "Q"), rows, "llr", stand_out, spare)


def best_names(model: MDP, best: Bools, state: int, joiner: str = "and", most: int = 6) -> str:
    names = [action_name(model, pair) for pair in model.pairs(state) if best[pair]]
    if len(names) == model.action_count[state] > 1:
        return "any action" if joiner == "or" else "all actions"
    return listed(names, joiner, most)
