"""An excerpt of a model as nodes and labelled links, each with the room that it needs."""

import html
import textwrap
from dataclasses import dataclass, field
from typing import NamedTuple

from mdp_core import MDP
from mdp_plots import excerpts
from mdp_plots.excerpts import Excerpt
from mdp_plots.graphviz import ROOM, TALL_ROOM, Layout, Link, Node, in_a_ring, in_layers
from mdp_plots.names import action_name, escape, state_name
from mdp_plots.numbers import short
from mdp_plots.scene import Scene

#: In lines of text.
LETTER, LEADING, FORK = 0.52, 1.2, 0.8
NAME_WIDTH, ACTION_WIDTH = 10, 9
MOST_CROSSINGS = 4


class Label(NamedTuple):
    """HTML. Any part may be empty."""

    action: str = ""
    chance: str = ""
    reward: str = ""


class Wire(NamedTuple):
    """What a link stands for: an action up to its diamond, an outcome, or a bare arrow."""

    pair: int | None
    outcome: int | None
    label: Label


def width_of(markup: str) -> float:
    return LETTER * len(html.unescape(markup))


def _brief(number: float) -> str:
    return min(short(number), short(float(f"{number:.3g}")), key=len)


def _chance(probability: float) -> str:
    """Only what is certain is 1."""
    brief = _brief(probability)
    return short(probability) if brief == "1" else brief


def _reward(amount: float) -> str:
    return f"(+{_brief(amount)})" if amount > 0 else f"({_brief(amount)})"


def name_lines(model: MDP, state: int) -> list[str]:
    name = html.unescape(state_name(model, state, 2 * NAME_WIDTH))
    return list(map(escape, textwrap.wrap(name, NAME_WIDTH)))


@dataclass
class Wiring:
    """The states come first among the nodes, and the actions' diamonds after them."""

    excerpt: Excerpt
    room: complex
    names_actions: bool
    nodes: list[Node] = field(default_factory=list)
    #: The pair of each diamond.
    forks: list[int] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    wires: list[Wire] = field(default_factory=list)

    @property
    def layout(self) -> Layout:
        nodes, links = tuple(self.nodes), tuple(self.links)
        if self.excerpt.is_ring:
            return in_a_ring(nodes, links, len(self.excerpt.states), self.room)
        return in_layers(nodes, links, self.room)


def _room(label: Label, has_q: bool) -> tuple[float, float]:
    """Numbers get more than they need, so that nothing moves as a dial changes their digits."""
    chance = max(width_of(label.chance), 1.9) if label.chance else 0
    reward = max(width_of(label.reward) - 0.9, 2.6) if label.reward else 0
    if label.action:
        width = max(width_of(label.action), reward, 4.2 * has_q)
        return width + 0.3, LEADING * (1 + bool(reward) + has_q)
    return chance + reward, LEADING


def _nodes(model: MDP, scene: Scene, excerpt: Excerpt, names_actions: bool) -> list[Node]:
    """Each has room for its name, and for any number and action under that."""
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


def wired(model: MDP, scene: Scene, excerpt: Excerpt) -> Wiring:
    # In a whole model the thick lines show the actions.
    names_actions = bool(excerpt.note or not excerpt.branches) and scene.actions is not None
    room = TALL_ROOM if scene.is_tall else ROOM
    wiring = Wiring(excerpt, room, names_actions, _nodes(model, scene, excerpt, names_actions))
    node_of = {state: number for number, state in enumerate(excerpt.states)}

    def join(tail: int, head: int, wire: Wire) -> None:
        if scene.hides_chances and wire.label.chance:
            wire = wire._replace(label=wire.label._replace(chance="?"))
        wiring.links.append(Link(tail, head, _room(wire.label, scene.q is not None)))
        wiring.wires.append(wire)

    for pair, outcomes in excerpt.branches.items():
        origin, action = node_of[model.pair_state[pair]], action_name(model, pair, 12)
        rewards = set(model.reward[model.outcomes(pair)].tolist())
        # A reward that doesn't depend on the outcome is written once.
        shared = _reward(min(rewards)) if len(rewards) == 1 else ""
        if len(model.outcomes(pair)) == 1:
            there = node_of[model.next_state[outcomes[0]]]
            join(origin, there, Wire(pair, outcomes[0], Label(action, reward=shared)))
            continue
        if len(model.actions) == 1:  # With no choices, it is drawn as a Markov chain.
            shared = ""
        else:
            join(origin, len(wiring.nodes), Wire(pair, None, Label(action, reward=shared)))
            origin = len(wiring.nodes)
            wiring.nodes.append(Node(FORK))
            wiring.forks.append(pair)
        for outcome in outcomes:
            reward = "" if shared else _reward(model.reward[outcome])
            label = Label(chance=_chance(model.probability[outcome]), reward=reward)
            join(origin, node_of[model.next_state[outcome]], Wire(pair, outcome, label))
    for tail, head in excerpt.feeders:
        join(node_of[tail], node_of[head], Wire(None, None, Label()))
    return wiring


def best_wiring(model: MDP, scene: Scene) -> Wiring:
    """The whole model, in layers or else in a ring, unless that would be a tangle."""
    is_thumbnail = scene.compact and scene.actions is not None
    if not is_thumbnail and (whole := excerpts.whole(model)):
        for is_ring in (False, True):
            wiring = wired(model, scene, whole._replace(is_ring=is_ring))
            crowding = min(map(wiring.layout.crowding, (wiring.room, ROOM)))
            if crowding <= 1.1 and wiring.layout.crossings <= MOST_CROSSINGS:
                return wiring
    for excerpt in excerpts.parts(model, scene):
        wiring = wired(model, scene, excerpt)
        if wiring.layout.crossings <= MOST_CROSSINGS:
            break
    return wiring
