"""An excerpt of a model as nodes and labelled links, each with the room that it needs."""

import html
import textwrap
from dataclasses import dataclass, field
from typing import NamedTuple

from mdp_core import MDP
from mdp_plots import excerpts
from mdp_plots.excerpts import Excerpt
from mdp_plots.graphviz import ROOM, TALL_ROOM, Link, Node, Placement, in_a_ring, in_layers
from mdp_plots.names import action_name, escape, state_name
from mdp_plots.numbers import short
from mdp_plots.scene import Scene

#: In lines of text.
LETTER, LEADING, FORK = 0.52, 1.2, 0.8
NAME_WIDTH, ACTION_WIDTH = 10, 9
MOST_CROSSINGS, FEW_LINKS = 4, 20


class Label(NamedTuple):
    """The words on a link, as HTML. Any part may be empty."""

    action: str = ""
    chance: str = ""
    reward: str = ""


class Meaning(NamedTuple):
    """What a link stands for: an action up to its diamond, an outcome, or a bare arrow."""

    pair: int | None
    outcome: int | None
    label: Label


def width_of(markup: str) -> float:
    return LETTER * len(html.unescape(markup))


def _brief(number: float) -> str:
    return min(short(number), short(float(f"{number:.3g}")), key=len)


def _chance(probability: float) -> str:
    """A probability below 1 is never rounded up to 1."""
    brief = _brief(probability)
    return short(probability) if brief == "1" else brief


def _reward(amount: float) -> str:
    return f"(+{_brief(amount)})" if amount > 0 else f"({_brief(amount)})"


def name_lines(model: MDP, state: int) -> list[str]:
    name = html.unescape(state_name(model, state, 2 * NAME_WIDTH))
    return list(map(escape, textwrap.wrap(name, NAME_WIDTH)))


@dataclass
class GraphSpec:
    """What Graphviz is asked to place. The nodes are the states, then the actions' diamonds."""

    excerpt: Excerpt
    room: complex
    names_actions: bool
    nodes: list[Node] = field(default_factory=list)
    #: The pair of each diamond.
    forks: list[int] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    meanings: list[Meaning] = field(default_factory=list)

    @property
    def placement(self) -> Placement:
        nodes, links = tuple(self.nodes), tuple(self.links)
        if self.excerpt.is_ring:
            return in_a_ring(nodes, links, len(self.excerpt.states), self.room)
        return in_layers(nodes, links, self.room)


def _room(label: Label, has_q: bool) -> tuple[float, float]:
    """A label's width and height, with room to spare so that new digits move nothing."""
    chance = max(width_of(label.chance), 1.9) if label.chance else 0
    reward = max(width_of(label.reward) - 0.9, 2.6) if label.reward else 0
    if label.action:
        width = max(width_of(label.action), reward, 4.2 * has_q)
        return width + 0.3, LEADING * (1 + bool(reward) + has_q)
    return chance + reward, LEADING


def _nodes(model: MDP, scene: Scene, excerpt: Excerpt, names_actions: bool) -> list[Node]:
    """A node for each state, with room for its name and for a number and an action under it."""
    action = min(max(len(str(action)) for action in model.actions), ACTION_WIDTH) * LETTER
    nodes = []
    for state in excerpt.states:
        lines = name_lines(model, state)
        width, height = max(map(width_of, lines)), len(lines) + (not scene.compact)
        if names_actions:
            width, height = max(width, action), height + 1
        size = max(width + 0.6 * height - 0.5, LEADING * height + 1.1)
        nodes.append(Node(round(size, 1), is_round=not model.terminal[state]))
    return nodes


def spec_of(model: MDP, scene: Scene, excerpt: Excerpt) -> GraphSpec:
    # In a whole model the thick lines show the actions.
    names_actions = bool(excerpt.note or not excerpt.branches) and scene.actions is not None
    room = TALL_ROOM if scene.is_tall else ROOM
    spec = GraphSpec(excerpt, room, names_actions, _nodes(model, scene, excerpt, names_actions))
    node_of = {state: number for number, state in enumerate(excerpt.states)}

    def join(tail: int, head: int, meaning: Meaning) -> None:
        if scene.hides_chances and meaning.label.chance:
            meaning = meaning._replace(label=meaning.label._replace(chance="?"))
        spec.links.append(Link(tail, head, _room(meaning.label, scene.q is not None)))
        spec.meanings.append(meaning)

    for pair, outcomes in excerpt.branches.items():
        origin, action = node_of[model.pair_state[pair]], action_name(model, pair, 12)
        rewards = set(model.reward[model.outcomes(pair)].tolist())
        # A reward that doesn't depend on the outcome is written once.
        shared = _reward(min(rewards)) if len(rewards) == 1 else ""
        if len(model.outcomes(pair)) == 1:
            there = node_of[model.next_state[outcomes[0]]]
            join(origin, there, Meaning(pair, outcomes[0], Label(action, reward=shared)))
            continue
        if len(model.actions) == 1:  # With no choices, it is drawn as a Markov chain.
            shared = ""
        else:
            join(origin, len(spec.nodes), Meaning(pair, None, Label(action, reward=shared)))
            origin = len(spec.nodes)
            spec.nodes.append(Node(FORK))
            spec.forks.append(pair)
        for outcome in outcomes:
            reward = "" if shared else _reward(model.reward[outcome])
            label = Label(chance=_chance(model.probability[outcome]), reward=reward)
            join(origin, node_of[model.next_state[outcome]], Meaning(pair, outcome, label))
    for tail, head in excerpt.predecessors:
        join(node_of[tail], node_of[head], Meaning(None, None, Label()))
    return spec


def _is_tangled(spec: GraphSpec) -> bool:
    """Whether the links cross far too often even in layers, which suit them best.

    It is judged with blank labels, so that a change of numbers needs no new run of Graphviz.
    """
    if len(spec.links) <= FEW_LINKS:
        return False
    nodes = (Node(FORK),) * len(spec.nodes)
    links = tuple(link._replace(label=(1, 1)) for link in spec.links)
    return in_layers(nodes, links, ROOM).crossings > 2 * MOST_CROSSINGS


def best_spec(model: MDP, scene: Scene) -> GraphSpec:
    """The whole model, in layers or else in a ring, or an excerpt if it is too crowded."""
    is_thumbnail = scene.compact and scene.actions is not None
    whole = None if is_thumbnail else excerpts.whole(model)
    if whole and not _is_tangled(spec := spec_of(model, scene, whole)):
        for is_ring in (False, True):
            spec = spec_of(model, scene, whole._replace(is_ring=True)) if is_ring else spec
            crowding = min(map(spec.placement.crowding, (spec.room, ROOM)))
            if crowding <= 1.1 and spec.placement.crossings <= MOST_CROSSINGS:
                return spec
    for excerpt in excerpts.parts(model, scene):
        spec = spec_of(model, scene, excerpt)
        if spec.placement.crossings <= MOST_CROSSINGS:
            break
    return spec
