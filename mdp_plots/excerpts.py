"""Which of a model's states, actions and outcomes a graph has room for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_core.bellman import first_marked
from mdp_plots.names import state_name
from mdp_plots.scene import Scene

#: Up to this many, every state is drawn.
MOST_STATES = 14
#: The most outcomes to draw of a whole model, and of a part of one.
MOST_OUTCOMES, MOST_IN_PART = 32, 12
MOST_ACTIONS, MOST_NEIGHBOURS, MOST_PREDECESSORS = 5, 6, 3
THUMBNAIL_STATES = 6

#: The outcomes to draw, by their pairs.
Branches = dict[int, list[int]]


class Excerpt(NamedTuple):
    states: Sequence[int]
    branches: Branches
    #: Bare arrows, each from a state to one that it can lead to.
    predecessors: tuple[tuple[int, int], ...] = ()
    #: HTML: what has been left out.
    note: str = ""
    #: Whether the states stand in a ring, where they stay put as the links change.
    is_ring: bool = False


def whole(model: MDP) -> Excerpt | None:
    if model.size > MOST_STATES or len(model.reward) > MOST_OUTCOMES:
        return None
    branches = {pair: list(model.outcomes(pair)) for pair in range(model.pair_count)}
    return Excerpt(range(model.size), branches)


def parts(model: MDP, scene: Scene) -> Iterator[Excerpt]:
    """Excerpts, largest first. They have all the states if those are few, or else just some."""
    focus = _focus(model, scene)
    if scene.compact and scene.actions is not None:
        first = dict.fromkeys([model.start, *model.live[:THUMBNAIL_STATES].tolist()])
        note = f"Only {THUMBNAIL_STATES} of {model.size:,} states"
        is_cut = len(model.live) > THUMBNAIL_STATES
        yield Excerpt(list(first)[:THUMBNAIL_STATES], {}, note=note if is_cut else "", is_ring=True)
    elif model.size > MOST_STATES:
        yield _around(model, scene, model.start if focus is None else focus)
    else:
        for branches, note in _among_all_states(model, scene, focus):
            yield Excerpt(range(model.size), branches, note=note, is_ring=True)


def _among_all_states(
    model: MDP, scene: Scene, focus: int | None
) -> Iterator[tuple[Branches, str]]:
    """Outcomes to draw, each set with its note: a policy's, then a state's, then an action's."""
    if focus is None and scene.actions is not None:
        pairs = first_marked(model, scene.actions)[model.live]
        branches = {pair: list(model.outcomes(pair)) for pair in pairs[pairs >= 0].tolist()}
        if 0 < sum(map(len, branches.values())) <= MOST_IN_PART:
            yield branches, "Only the outcomes of the policy"
    elif focus is None and len(scene.route):
        branches = {}
        for outcome in list(dict.fromkeys(scene.route))[:MOST_IN_PART]:
            branches.setdefault(int(model.outcome_pair[outcome]), []).append(int(outcome))
        yield branches, "Only the moves of the route"
    focus = model.start if focus is None else focus
    branches = _branches(model, scene, focus)
    yield branches, f"Only {_outcomes_of(model, focus, branches)}"
    if scene.actions is not None and (taken := [p for p in branches if scene.actions[p]]):
        branches = {taken[0]: branches[taken[0]]}
        yield branches, f"Only {_outcomes_of(model, focus, branches)}"


def _focus(model: MDP, scene: Scene) -> int | None:
    focus = scene.focus if scene.agent is None else scene.agent
    if focus is not None and model.terminal[focus]:
        return int(model.outcome_state[scene.route[-1]]) if len(scene.route) else None
    return focus


def _branches(model: MDP, scene: Scene, state: int, most: int = MOST_IN_PART) -> Branches:
    """At most `most` of a state's outcomes, preferring chosen actions and likely outcomes."""
    pairs, chosen = list(model.pairs(state)), scene.actions
    if len(pairs) <= MOST_ACTIONS and (model.outcome_state == state).sum() <= most:
        return {pair: list(model.outcomes(pair)) for pair in pairs}
    pairs = sorted(sorted(pairs, key=lambda pair: chosen is not None and not chosen[pair])[:3])
    likely = (sorted(model.outcomes(pair), key=lambda o: -model.probability[o]) for pair in pairs)
    return {pair: each[: most // len(pairs)] for pair, each in zip(pairs, likely, strict=True)}


def _outcomes_of(model: MDP, state: int, branches: Branches) -> str:
    shown, all_of_them = sum(map(len, branches.values())), (model.outcome_state == state).sum()
    some = "the" if shown == all_of_them else f"{shown} of the {all_of_them:,}"
    return f"{some} outcomes of {state_name(model, state, 16)}"


def _around(model: MDP, scene: Scene, focus: int) -> Excerpt:
    def landings(branches: Branches) -> list[int]:
        outcomes = [outcome for some in branches.values() for outcome in some]
        return list(dict.fromkeys(model.next_state[outcomes].tolist()))

    branches = _branches(model, scene, focus)
    if len(landings(branches)) > MOST_NEIGHBOURS + 1:
        branches = _branches(model, scene, focus, MOST_NEIGHBOURS)
    states = list(dict.fromkeys([focus, *landings(branches)]))
    before = np.unique(model.outcome_state[model.next_state == focus]).tolist()
    predecessors = [state for state in before if state not in states][:MOST_PREDECESSORS]
    note = f"Of {model.size:,} states, only {_outcomes_of(model, focus, branches)}"
    return Excerpt(states + predecessors, branches, tuple((s, focus) for s in predecessors), note)
