"""Worlds as graphs: circles for states, diamonds for actions, and arrows for chance outcomes."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_ui.pictures import colours
from mdp_ui.pictures.charts import Trace, canvas, dots, labels, line
from mdp_ui.pictures.colours import ACCENT, CELL_INK, INK, MUTED, PROBABILITY, REWARD
from mdp_ui.pictures.scene import Figure, Picture, Scene
from mdp_ui.text import action_name, short, signed, state_name

# Points are complex numbers, x + yj, which keeps the geometry to a line or two.


class Node(NamedTuple):
    state: int
    at: complex
    #: Where its name goes. With none, inside the circle.
    name_at: complex | None = None
    #: A faded repeat of a state that is drawn in full elsewhere.
    is_copy: bool = False


class Fork(NamedTuple):
    pair: int
    origin: complex
    at: complex
    label_at: complex


class Edge(NamedTuple):
    outcome: int
    origin: complex
    end: complex
    bend: float = 0.0
    #: How far along the arrow its label sits.
    label_along: float = 0.5


@dataclass
class Plan:
    span: tuple[float, float]
    radius: float
    font: float
    nodes: list[Node] = field(default_factory=list)
    forks: list[Fork] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    #: Plain arrows, from states that lead here.
    feeders: list[tuple[complex, complex]] = field(default_factory=list)
    notes: list[tuple[complex, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Diagram(Picture):
    """A small world whose author has placed every state and action."""

    span: tuple[float, float]
    states: Mapping[Hashable, tuple[float, float]]
    #: By (state, action): x and y, then the offset of the label.
    actions: Mapping[tuple[Hashable, Hashable], tuple[float, float, float, float]]
    #: By (state, action, next state): how far the arrow bows to its left.
    bends: Mapping[tuple[Hashable, Hashable, Hashable], float]
    #: By (action, next state): where to draw that state again, for these arrows to end at.
    copies: Mapping[tuple[Hashable, Hashable], tuple[float, float]] = field(default_factory=dict)

    def draw(self, model: MDP, scene: Scene) -> Figure:
        nodes = [Node(model.index[name], complex(*at)) for name, at in self.states.items()]
        nodes += [
            Node(model.index[name], complex(*at), is_copy=True)
            for (_, name), at in self.copies.items()
        ]
        plan = Plan(self.span, 0.78, 0.3 + self.span[0] / 150, nodes)
        for pair, state in enumerate(model.pair_state):
            name, action = model.states[state], model.action_of(pair)
            x, y, right, up = self.actions[name, action]
            fork = complex(x, y)
            plan.forks.append(
                Fork(pair, complex(*self.states[name]), fork, fork + complex(right, up))
            )
            for outcome in model.outcomes(pair):
                target = model.states[model.next_state[outcome]]
                end = complex(*self.copies.get((action, target), self.states[target]))
                bend = self.bends.get((name, action, target), 0)
                plan.edges.append(Edge(outcome, fork, end, bend, 0.42))
        return _render(model, scene, plan)


class Tree(Picture):
    """Any model, unrolled one step. A large one shows the neighbourhood of a single state."""

    ROWS, ROW_HEIGHT = 10, 0.9

    def draw(self, model: MDP, scene: Scene) -> Figure:
        whole = len(model.reward) <= self.ROWS
        focus = next(s for s in (scene.agent, scene.focus, model.start) if s is not None)
        if model.terminal[focus]:
            focus = int(model.outcome_state[scene.route[-1]]) if len(scene.route) else model.start
        branches = {
            int(s): self._branches(model, scene, s) for s in (model.live if whole else [focus])
        }
        rows = sum(len(outcomes) for forks in branches.values() for outcomes in forks.values())
        height = max(rows, 6) * self.ROW_HEIGHT + 0.7
        state_x, fork_x, end_x = (1.1, 3.4, 7.6) if whole else (3.2, 5.2, 8.6)
        plan = Plan((end_x + 2.4, height), 0.42, 0.31)
        spacing = (height - 0.7) / rows
        heights = iter(height - 0.35 - spacing * (np.arange(rows) + 0.5))
        for state, forks in branches.items():
            ends = {
                pair: [complex(end_x, next(heights)) for _ in outcomes]
                for pair, outcomes in forks.items()
            }
            here = complex(state_x, np.mean([end.imag for some in ends.values() for end in some]))
            plan.nodes.append(Node(state, here, here + 0.62j))
            for pair, outcomes in forks.items():
                fork = complex(fork_x, np.mean(ends[pair]).imag)
                plan.forks.append(Fork(pair, here, fork, fork + 0.36j))
                for outcome, end in zip(outcomes, ends[pair], strict=True):
                    plan.edges.append(Edge(outcome, fork, end, 0, 0.6))
                    plan.nodes.append(Node(int(model.next_state[outcome]), end, end + 0.52))
        if not whole:
            self._add_context(model, plan, focus, rows)
        return _render(model, scene, plan)

    def _branches(self, model: MDP, scene: Scene, state: int) -> dict[int, list[int]]:
        """The actions and outcomes that there is room for: the chosen and the likely ones first."""
        pairs, chosen = list(model.pairs(state)), scene.actions
        total = model.first_outcome[pairs[-1] + 1] - model.first_outcome[pairs[0]]
        if total <= self.ROWS:
            return {pair: list(model.outcomes(pair)) for pair in pairs}
        pairs = sorted(sorted(pairs, key=lambda pair: chosen is not None and not chosen[pair])[:3])
        return {
            pair: sorted(model.outcomes(pair), key=lambda o: -model.probability[o])[
                : self.ROWS // len(pairs)
            ]
            for pair in pairs
        }

    def _add_context(self, model: MDP, plan: Plan, focus: int, rows: int) -> None:
        before = np.unique(model.outcome_state[model.next_state == focus])
        before = before[before != focus][:4]
        here, height = plan.nodes[0].at, plan.span[1]
        for place, state in enumerate(before):
            at = complex(1.0, here.imag + 1.35 * ((len(before) - 1) / 2 - place))
            plan.nodes.append(Node(int(state), at, at + 0.62j))
            plan.feeders.append((at, here))
        left_out = int((model.outcome_state == focus).sum()) - rows
        note = f"1 of {model.size:,} states" + f"; {left_out:,} outcomes not drawn" * bool(left_out)
        plan.notes.append((complex(0.1, min(0.2, height)), note))


def _xy(points: Collection[complex]) -> tuple[list[float], list[float]]:
    return [round(p.real, 3) for p in map(complex, points)], [
        round(p.imag, 3) for p in map(complex, points)
    ]


GAP = complex(np.nan, np.nan)
_ALONG = np.linspace(0, 1, 41)


def _arrow(origin: complex, end: complex, bend: float, radius: float) -> list[complex]:
    """A curve that stops at the rim of the circle at `end`, with its head."""
    control = (origin + end) / 2 + 1j * bend * (end - origin)
    curve = (1 - _ALONG) ** 2 * origin + 2 * _ALONG * (1 - _ALONG) * control + _ALONG**2 * end
    curve = curve[np.abs(curve - end) > radius + 0.08]
    back = (curve[-1] - end) / abs(curve[-1] - end)
    tip = end + back * (radius + 0.05)
    shaft = [*curve[:: 2 if bend else len(curve)], tip]
    return [*shaft, tip + 0.2 * back * (1 + 0.5j), tip, tip + 0.2 * back * (1 - 0.5j), GAP]


def _edge_label_at(edge: Edge, font: float) -> complex:
    along = edge.end - edge.origin
    outward = 1j * along / abs(along) * (np.sign(edge.bend) or np.sign(along.real))
    on_curve = edge.origin + along * edge.label_along + 0.5j * edge.bend * along
    # Text is wider than it is tall, so it needs more room beside a steep arrow.
    clearance = font * (1.9 * abs(outward.real) + 0.85 * abs(outward.imag))
    return complex(on_curve + clearance * outward)


def _render(model: MDP, scene: Scene, plan: Plan) -> Figure:
    font = f"{plan.font * (1.4 if scene.compact else 1):.2f}u"
    traces = [*_links(model, scene, plan, font), *_states(model, scene, plan, font)]
    if plan.notes and not scene.compact:
        places, text = zip(*plan.notes, strict=True)
        traces.append(labels(*_xy(places), text, MUTED, font, "middle right"))
    clickable = [node for node in plan.nodes if not model.terminal[node.state]]
    targets = [(node.at.real, node.at.imag, node.state) for node in clickable]
    return canvas(traces, (0, plan.span[0]), (0, plan.span[1])) | {"targets": targets}


def _links(model: MDP, scene: Scene, plan: Plan, font: str) -> list[Trace]:
    """Chosen actions and the route taken are drawn thick, and the rest thin."""
    taken = set() if scene.compact and scene.actions is not None else set(scene.route)
    strong = {int(model.outcome_pair[outcome]) for outcome in taken}
    if not taken and scene.actions is not None:
        strong = {fork.pair for fork in plan.forks if scene.actions[fork.pair]}
        taken = {edge.outcome for edge in plan.edges if model.outcome_pair[edge.outcome] in strong}
    paths: dict[bool, list[complex]] = {False: [], True: []}
    for fork in plan.forks:
        paths[fork.pair in strong] += [fork.origin, fork.at, GAP]
    for edge in plan.edges:
        paths[edge.outcome in taken] += _arrow(edge.origin, edge.end, edge.bend, plan.radius)
    for origin, end in plan.feeders:
        paths[False] += _arrow(origin, end, 0, plan.radius)

    names = [action_name(model, fork.pair, 12) for fork in plan.forks]
    if scene.q is not None:
        names = [
            f"{name} {scene.label(scene.q[f.pair])}"
            for name, f in zip(names, plan.forks, strict=True)
        ]
    is_strong = [fork.pair in strong for fork in plan.forks]
    if scene.compact:
        names = [name * chosen for name, chosen in zip(names, is_strong, strict=True)]
    tint, weight = (
        [ACCENT if s else MUTED for s in is_strong],
        [700 if s else 400 for s in is_strong],
    )
    traces = [
        line(*_xy(paths[False]), MUTED, width="0.022u"),
        line(*_xy(paths[True]), ACCENT, width="0.06u"),
        dots(*_xy([fork.at for fork in plan.forks]), tint, "0.24u", symbol="diamond"),
        labels(*_xy([fork.label_at for fork in plan.forks]), names, INK, font, weight=weight),
    ]
    if not scene.compact:
        x, y = _xy([_edge_label_at(edge, plan.font) for edge in plan.edges])
        chances = [
            short(round(model.probability[edge.outcome], 3)) + "\u2009" for edge in plan.edges
        ]
        rewards = ["\u2009" + signed(model.reward[edge.outcome]) for edge in plan.edges]
        traces += [
            labels(x, y, chances, PROBABILITY, font, "middle left"),
            labels(
                x, y, [f"\u2009({paid.strip()})" for paid in rewards], REWARD, font, "middle right"
            ),
        ]
    return traces


def _states(model: MDP, scene: Scene, plan: Plan, font: str) -> list[Trace]:
    states = [node.state for node in plan.nodes]
    ringed = [not n.is_copy and n.state in (*scene.selected, scene.agent) for n in plan.nodes]
    opacity = [0.75 if node.is_copy else 1 for node in plan.nodes]
    rim = {
        "color": [ACCENT if r else MUTED for r in ringed],
        "width": [f"{0.11 if r else 0.02}u" for r in ringed],
    }
    shape = ["square" if model.terminal[state] else "circle" for state in states]
    scale, low, high = colours.colour_range(scene)
    numbers = [""] * len(states)
    if scene.values is not None:
        shade = np.clip(np.nan_to_num(scene.values[states]), low, high)
        fill: Trace = {"colorscale": scale, "cmin": low, "cmax": high}
        numbers = [scene.label(scene.values[state]) * (not scene.compact) for state in states]
    else:
        shade = np.array(
            [0.3 + 0.7 * scene.chances[s] if s in scene.chances else 0 for s in states]
        )
        fill = {"colorscale": colours.COUNTING, "cmin": 0, "cmax": 1.2}
        numbers = [f"{scene.chances[s]:.0%}" if s in scene.chances else "" for s in states]
    x, y = _xy([node.at for node in plan.nodes])
    circles = dots(
        x, y, shade, f"{2 * plan.radius}u", symbol=shape, line=rim, opacity=opacity, **fill
    )
    hover = {"hoverinfo": "text", "hovertext": [state_name(model, state, 200) for state in states]}

    inside = plan.nodes[0].name_at is None
    numbers = [
        "again" if node.is_copy and not scene.compact else text
        for text, node in zip(numbers, plan.nodes, strict=True)
    ]
    lifts = [0.2j * bool(inside and number) for number in numbers]
    name_places = [
        node.name_at or node.at + lift for node, lift in zip(plan.nodes, lifts, strict=True)
    ]
    sides = [
        "middle right" if (node.name_at or node.at).real > node.at.real else "middle center"
        for node in plan.nodes
    ]
    names = [state_name(model, state, 9 if scene.compact else 14) for state in states]
    return [
        circles | hover,
        labels(*_xy(name_places), names, CELL_INK if inside else INK, font, sides, weight=600),
        labels(
            *_xy([node.at - lift for node, lift in zip(plan.nodes, lifts, strict=True)]),
            numbers,
            CELL_INK,
            font,
        ),
    ]
