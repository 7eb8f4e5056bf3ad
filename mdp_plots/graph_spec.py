"""A model, or a policy, as nodes and labelled links, each with the room that it needs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_plots.arcs import in_a_ring, in_a_row
from mdp_plots.graph_text import (
    LEADING,
    REWARD_WIDTH,
    chance_text,
    reward_text,
    shared_reward,
    state_nodes,
    width_of,
)
from mdp_plots.graphviz import in_layers
from mdp_plots.names import action_name
from mdp_plots.neighbours import in_order, nearest, row_order
from mdp_plots.placement import ROOM, TALL_ROOM, Link, Node, Placement
from mdp_plots.scene import Scene

#: A diamond's size, in lines of text.
FORK = 0.8
#: A whole model that has more than these is a tangle.
MOST_STATES, MOST_OUTCOMES, MOST_CROSSINGS = 14, 36, 3
#: In a ring: the most labels; and the most states of a larger model, and in a thumbnail.
MOST_LABELS, PART_STATES, THUMBNAIL_STATES = 14, 8, 6
#: In lines.
RING_ROOM, THUMBNAIL_ROOM = 38 + 42j, 22 + 22j


class Arrow(NamedTuple):
    """A link: an action up to its diamond, or outcomes. Its words are HTML, and may be empty."""

    tail: int
    head: int
    outcomes: Sequence[int]
    action: str = ""
    chance: str = ""
    reward: str = ""


class GraphSpec(NamedTuple):
    #: The nodes are these states, and then the actions' diamonds.
    states: Sequence[int]
    nodes: Sequence[Node]
    arrows: Sequence[Arrow]
    placement: Placement
    #: Whether a reward stands under its probability, for lack of width.
    is_narrow: bool = False


def _links(
    arrows: Sequence[Arrow], has_q: bool, is_narrow: bool = False, spill: float = 0
) -> tuple[Link, ...]:
    """A label has room for new digits. A reward may `spill` into the gaps that Graphviz leaves."""
    links = []
    for tail, head, _, action, chance, reward in arrows:
        numbers = [max(width_of(chance), 2.1)] * bool(chance)
        numbers += [max(width_of(reward), REWARD_WIDTH if spill else 2.2) - spill] * bool(reward)
        widths = numbers if is_narrow or len(numbers) < 2 else [sum(numbers) + 0.2]
        if action:
            widths += [1.05 * width_of(action) + 0.2, *[4.0] * has_q]
        links.append(Link(tail, head, complex(max(widths, default=0), LEADING * len(widths))))
    return tuple(links)


def _every_arrow(model: MDP, scene: Scene, states: Sequence[int]) -> list[Arrow]:
    """Diamonds are numbered after the states. A reward that all outcomes share is written once."""
    arrows, fork = [], len(states)
    for pair in range(model.pair_count):
        tail, outcomes = states.index(model.pair_state[pair]), model.outcomes(pair)
        heads = [states.index(state) for state in model.next_state[outcomes].tolist()]
        action, shared = action_name(model, pair, 12), shared_reward(model, outcomes)
        if len(outcomes) == 1:
            arrows.append(Arrow(tail, heads[0], outcomes, action, reward=shared))
            continue
        if len(model.actions) == 1:  # With no choices, it is drawn as a Markov chain.
            shared = ""
        else:
            arrows.append(Arrow(tail, fork, outcomes, action, reward=shared))
            tail, fork = fork, fork + 1
        for outcome, head in zip(outcomes, heads, strict=True):
            chance = chance_text(scene, model.probability[outcome])
            reward = "" if shared else reward_text(model.reward[outcome])
            arrows.append(Arrow(tail, head, [outcome], chance=chance, reward=reward))
    return arrows


def _nodes(model: MDP, scene: Scene, states: Sequence[int], arrows: list[Arrow]) -> list[Node]:
    forks = sum(arrow.head >= len(states) for arrow in arrows)
    return [*state_nodes(model, scene, states), *[Node(FORK)] * forks]


def _row(model: MDP, scene: Scene) -> GraphSpec | None:
    """States that lead only to their neighbours, each with one action above it and one below."""
    if model.size < 4 or model.action_count.max() > 2 or not (states := row_order(model)):
        return None
    arrows = _every_arrow(model, scene, states)
    nodes = _nodes(model, scene, states, arrows)

    def is_above(arrow: Arrow) -> bool:
        if len(model.actions) == 1:
            return arrow.head >= arrow.tail
        pair = model.outcome_pair[arrow.outcomes[0]]
        offered = model.pair_action[model.pairs(model.pair_state[pair])]
        return bool(model.pair_action[pair] == offered.min())

    links = _links(arrows, scene.q is not None, is_narrow=True)
    sides = tuple(1 if is_above(arrow) else -1 for arrow in arrows)
    placement = in_a_row(tuple(nodes), links, model.size, sides)
    if placement is None or placement.crowding(ROOM) > 1.025:
        return None
    return GraphSpec(states, nodes, arrows, placement, is_narrow=True)


def whole(model: MDP, scene: Scene) -> GraphSpec | None:
    """Every outcome, in a row or in layers. None if that would be a tangle, or too large."""
    if model.size > MOST_STATES or len(model.reward) > MOST_OUTCOMES:
        return None
    if row := _row(model, scene):
        return row
    states = range(model.size)
    arrows = _every_arrow(model, scene, states)
    nodes = tuple(_nodes(model, scene, states, arrows))
    # First with blank labels, so that a tangle needs no new run of Graphviz when a dial is turned.
    bare = tuple(Link(arrow.tail, arrow.head, 1 + 1j) for arrow in arrows)
    if in_layers(nodes, bare, ROOM).crossings > MOST_CROSSINGS:
        return None
    for room in (TALL_ROOM, ROOM) if scene.is_tall else (ROOM,):
        placement = in_layers(nodes, _links(arrows, scene.q is not None, spill=0.8), room)
        if placement.crowding(room) <= 1 and placement.crossings <= MOST_CROSSINGS:
            return GraphSpec(states, nodes, arrows, placement)
    return None


def ring_states(model: MDP, scene: Scene, first: Sequence[int]) -> list[int]:
    """As many as a ring has room for, beginning with these."""
    most = model.size if model.size <= MOST_STATES else PART_STATES
    states = nearest(model, first, THUMBNAIL_STATES if scene.compact else most)
    room = THUMBNAIL_ROOM if scene.compact else RING_ROOM
    while len(states) > 2 and ring(model, scene, states, []).placement.crowding(room) > 1:
        states.pop()
    return in_order(model, states)


def ring(model: MDP, scene: Scene, states: Sequence[int], outcomes: Sequence[int]) -> GraphSpec:
    """Some outcomes, with one arrow for all that join the same two states, and no diamonds."""
    between: dict[tuple[int, int], list[int]] = {}
    for outcome in outcomes:
        ends = model.outcome_state[outcome], model.next_state[outcome]
        between.setdefault((states.index(ends[0]), states.index(ends[1])), []).append(outcome)
    nodes = tuple(state_nodes(model, scene, states, names_actions=True))
    bare = [Arrow(*ends, some) for ends, some in between.items()]
    choices = [bare]
    if not scene.compact and len(bare) == len(outcomes) <= MOST_LABELS:
        pairs = np.unique(model.outcome_pair[list(outcomes)])
        # A state names its action, unless it has none or several to name.
        is_named = scene.actions is not None and len(set(model.pair_state[pairs])) == len(pairs)
        labelled = [
            arrow._replace(
                action="" if is_named else action_name(model, model.outcome_pair[outcome], 12),
                chance=chance_text(scene, model.probability[outcome]),
                reward=reward_text(model.reward[outcome]),
            )
            for arrow, outcome in zip(bare, outcomes, strict=True)
        ]
        choices = [labelled, [arrow._replace(reward="") for arrow in labelled], bare]
    return next(
        GraphSpec(states, nodes, arrows, placement)
        for arrows in choices
        if (placement := in_a_ring(nodes, _links(arrows, False), not scene.compact))
    )
