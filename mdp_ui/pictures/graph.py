"""Worlds as graphs: circles for states, diamonds for actions, and arrows for chance outcomes."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_ui.pictures import colours
from mdp_ui.pictures.charts import Trace, canvas, dots, labels, line
from mdp_ui.pictures.colours import ACCENT, CELL_INK, INK, MUTED, PROBABILITY, REWARD, VALUE
from mdp_ui.pictures.scene import Figure, Picture, Scene
from mdp_ui.words.names import action_name, state_name
from mdp_ui.words.numbers import percent, short, signed

NAME_LENGTH = 14
NOTE_HEIGHT = 0.55

# Points are complex numbers, x + yj, which keeps the geometry to a line or two.


class Graph(Picture):
    legend = (
        "A circle is a state, where you choose, and a square ends the episode. A diamond is an "
        "action, where chance takes over. Each arrow out of a diamond shows its probability and, "
        "in brackets, its reward."
    )
    action_sign, value_sign = "thick line", "number"
    marks = "The purple ring is the chosen state, and blue rings are where it may lead."
    q_marks = "Each action has its Q-value beside its name. The best are drawn thick."


class Node(NamedTuple):
    state: int
    at: complex
    #: Where its name goes. With none, inside the circle.
    name_at: complex | None = None
    #: A faded repeat of a state that is drawn in full elsewhere.
    is_copy: bool = False
    #: In a tree, the pair whose outcome this is.
    leaf_of: int | None = None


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
    #: Where it comes from before `origin`, if it has an elbow.
    stem: complex | None = None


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
    #: Lines of text under the picture.
    notes: list[str] = field(default_factory=list)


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


def render(model: MDP, scene: Scene, plan: Plan) -> Figure:
    font = f"{plan.font * (1.4 if scene.compact else 1):.2f}u"
    traces = [*_links(model, scene, plan, font), *_states(model, scene, plan, font)]
    notes = [] if scene.compact else plan.notes
    if notes:
        places = [0.1 + (0.1 - NOTE_HEIGHT * line) * 1j for line in range(len(notes))]
        traces.append(labels(*_xy(places), notes, MUTED, font, "middle right"))
    bottom = min(0, 0.3 - NOTE_HEIGHT * len(notes))
    clickable = [node for node in plan.nodes if not model.terminal[node.state]]
    targets = [(node.at.real, node.at.imag, node.state) for node in clickable]
    return canvas(traces, (0, plan.span[0]), (bottom, plan.span[1])) | {"targets": targets}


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
        paths[edge.outcome in taken] += [edge.stem] if edge.stem else []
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
        names = [name if chosen else "" for name, chosen in zip(names, is_strong, strict=True)]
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
        chances = [_brief(model.probability[edge.outcome]) + "\u2009" for edge in plan.edges]
        rewards = ["\u2009" + signed(model.reward[edge.outcome]) for edge in plan.edges]
        traces += [
            labels(x, y, chances, PROBABILITY, font, "middle left"),
            labels(
                x, y, [f"\u2009({paid.strip()})" for paid in rewards], REWARD, font, "middle right"
            ),
        ]
    return traces


def _brief(chance: float) -> str:
    return min(short(chance), short(float(f"{chance:.3g}")), key=len)


def _chances(scene: Scene, plan: Plan) -> list[float]:
    """Each state's chance, on just one of its circles: by choice, one that the chosen action leads
    to.
    """
    chosen = scene.actions
    order = sorted(
        plan.nodes, key=lambda n: n.leaf_of is None or chosen is None or not chosen[n.leaf_of]
    )
    bearer = {node.state: node for node in reversed(order)}
    return [scene.chances.get(node.state, 0) * (bearer[node.state] is node) for node in plan.nodes]


def _states(model: MDP, scene: Scene, plan: Plan, font: str) -> list[Trace]:
    states = [node.state for node in plan.nodes]
    ringed = [
        not node.is_copy
        and (node.leaf_of is None or bool(model.terminal[node.state]))
        and node.state in (*scene.selected, scene.agent)
        for node in plan.nodes
    ]
    opacity = [0.75 if node.is_copy else 1 for node in plan.nodes]
    is_tree = any(node.leaf_of is not None for node in plan.nodes)
    read = [
        node.state in scene.read
        and (
            not is_tree
            or (node.leaf_of is not None and model.pair_state[node.leaf_of] == scene.focus)
        )
        for node in plan.nodes
    ]
    rims = [ACCENT if r else VALUE if v else MUTED for r, v in zip(ringed, read, strict=True)]
    rim = {"color": rims, "width": ["0.02u" if each == MUTED else "0.11u" for each in rims]}
    shape = ["square" if model.terminal[state] else "circle" for state in states]
    scale, low, high = colours.colour_range(scene)
    numbers = [""] * len(states)
    if scene.values is not None:
        values = scene.values[states]
        if scene.values_before is not None:
            is_read = [node.leaf_of is not None for node in plan.nodes]
            values = np.where(is_read, scene.values_before[states], values)
        shade = np.clip(np.nan_to_num(values), low, high)
        fill: Trace = {"colorscale": scale, "cmin": low, "cmax": high}
        if not scene.compact:
            numbers = [scene.label(value) for value in values.tolist()]
    else:
        chances = _chances(scene, plan)
        shade = np.array([0.3 + 0.7 * chance if chance else 0 for chance in chances])
        fill = {"colorscale": colours.COUNTING, "cmin": 0, "cmax": 1.2}
        numbers = [percent(chance, coarse=True) if chance else "" for chance in chances]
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
    names = [state_name(model, state, 11 if scene.compact else NAME_LENGTH) for state in states]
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
