"""What graphs and heatmaps have in common: states as nodes, and the figure around them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools
from mdp_plots import colours
from mdp_plots.charts import Trace, canvas, dots, filled, labels
from mdp_plots.colours import CELL_ACCENT, CELL_INK, MUTED, VALUE
from mdp_plots.graph_text import LEADING, chosen_text, name_lines, width_of
from mdp_plots.names import IN_FULL, state_name
from mdp_plots.numbers import percent
from mdp_plots.placement import UNIT, Label, Node, nearest_in, size, xy
from mdp_plots.scene import Figure, Scene
from mdp_plots.tracks import Track, agent_trace, track

#: In lines. A small picture is given margins, so that its text doesn't grow too large.
LEAST_WIDTH, LEAST_THUMBNAIL_WIDTH = 25, 16
#: In lines: the agent's size, and the room around a picture that has no agent.
AGENT, MARGIN = 1.5, 0.6


class Diagram(NamedTuple):
    """All but the states themselves, which `finished` adds. Lengths are in lines of text."""

    states: Sequence[int]
    nodes: Sequence[Node]
    places: Sequence[complex]
    traces: list[Trace]
    #: Two opposite corners.
    low: complex
    high: complex
    #: The points that an outcome passes between its two states.
    way: Callable[[int], Sequence[complex]]
    #: Those that the agent must keep off.
    labels: Sequence[Label] = ()
    #: Lines of HTML, to stand under the picture.
    notes: Sequence[str] = ()
    #: Other places where a click picks a state.
    targets: Sequence[tuple[complex, int]] = ()
    names_actions: bool = False


def marked_outcomes(model: MDP, scene: Scene) -> Bools:
    """Those of the chosen actions, or of the route. Given both, only a game shows its route."""
    if scene.actions is None or (scene.agent is not None and len(scene.route)):
        return np.isin(np.arange(len(model.reward)), scene.route)
    return scene.actions[model.outcome_pair]


def finished(model: MDP, scene: Scene, diagram: Diagram) -> Figure:
    around = (MARGIN if scene.agent is None else 1) * (1 + 1j)
    low, high = diagram.low - around, diagram.high + around
    notes = (low + high).real / 2 + 1j * (low.imag - 0.5 - LEADING * np.arange(len(diagram.notes)))
    low -= 1j * LEADING * len(notes)
    least = LEAST_THUMBNAIL_WIDTH if scene.compact else LEAST_WIDTH
    margin = max(max([least, *map(width_of, diagram.notes)]) - (high - low).real, 0) / 2
    traces = [*diagram.traces, labels(*xy(notes), list(diagram.notes), MUTED, size(1))]
    traces += _states(model, scene, diagram)
    stands = {
        state: at if scene.agent is None else _agent_place(node, at, diagram.labels)
        for state, node, at in zip(diagram.states, diagram.nodes, diagram.places, strict=True)
    }
    if scene.agent in stands:
        traces.append(agent_trace(stands[scene.agent] / UNIT, size(AGENT)))
    figure = canvas(traces, *xy([low - margin, high + margin]))

    def listed(places: Sequence[tuple[complex, int]]) -> list[tuple[float, float, int]]:
        return list(zip(*xy(at for at, _ in places), (state for _, state in places), strict=True))

    places = list(zip(diagram.places, diagram.states, strict=True))
    live = [(at, state) for at, state in places if not model.terminal[state]]
    return figure | {
        "places": listed(places),
        "targets": listed([*live, *diagram.targets]),
        "tracks": [_track(model, diagram, stands, outcome) for outcome in scene.moves],
        "lines": UNIT * figure["span"][0],
    }


def _agent_place(node: Node, at: complex, boxes: Sequence[Label]) -> complex:
    """At the state's upper left, clear of its words, unless another corner is clearer of labels."""
    reach = (node.size / 2 + 0.45) / 2**0.5 if node.is_round else node.size / 2 + 0.25

    def clearance(spot: complex) -> float:
        return min([AGENT / 2, *(abs(nearest_in(*box, spot) - spot) for box in boxes)])

    return max(
        (at + reach * corner for corner in (-1 + 1j, 1 + 1j, -1 - 1j, 1 - 1j)), key=clearance
    )


def _track(model: MDP, diagram: Diagram, stands: dict[int, complex], outcome: int) -> Track:
    here, there = int(model.outcome_state[outcome]), int(model.next_state[outcome])
    if here not in stands or there not in stands:
        return track([])
    return track(np.array([stands[here], *diagram.way(outcome), stands[there]]) / UNIT)


def _marks(scene: Scene, diagram: Diagram) -> list[Trace]:
    """A blue ring around each state that is read, and a folded corner on each that has changed."""
    drawn = list(zip(diagram.states, diagram.nodes, diagram.places, strict=True))
    read = [(node, at) for state, node, at in drawn if state in scene.read]
    rings = dots(
        *xy(at for _, at in read), VALUE, [size(node.size + 0.75) for node, _ in read],
        symbol=[f"{_shape(node)}-open" for node, _ in read], line={"width": size(0.2)},
    )  # fmt: skip
    corners = []
    for state, node, at in drawn:
        if state in scene.changed:
            tip, side = at + (1 + 1j) * node.size / 2, 0.36 * node.size if node.is_round else 0.8
            corners.append(np.array([tip - side, tip, tip - 1j * side]) / UNIT)
    return [rings, filled(corners, colours.CELL_CHANGE)]


def _shape(node: Node) -> str:
    return "circle" if node.is_round else "square"


def _states(model: MDP, scene: Scene, diagram: Diagram) -> list[Trace]:
    states, nodes = list(diagram.states), diagram.nodes
    is_selected = [state in (*scene.selected, scene.agent) for state in states]
    rim = {
        "color": [CELL_ACCENT if each else MUTED for each in is_selected],
        "width": [size(0.3 if each else 0.07) for each in is_selected],
    }
    if scene.values is not None:
        scale, low, high = colours.colour_range(scene)
        shade = np.clip(np.nan_to_num(scene.values[states]), low, high)
        numbers = ["" if scene.compact else scene.label(v) for v in scene.values[states].tolist()]
    else:
        scale, low, high = colours.COUNTING, 0, 1.2
        chances = [scene.chances.get(state, 0) for state in states]
        shade = np.array([0.3 + 0.7 * chance if chance else 0 for chance in chances])
        numbers = [percent(chance, coarse=True) if chance else "" for chance in chances]
    x, y = xy(diagram.places)
    shapes = dots(
        x, y, shade, [size(node.size) for node in nodes], line=rim,
        symbol=list(map(_shape, nodes)), colorscale=scale, cmin=low, cmax=high,
    )  # fmt: skip
    hover = {"hoverinfo": "text", "hovertext": [state_name(model, s, IN_FULL) for s in states]}
    texts = []
    for state, number in zip(states, numbers, strict=True):
        lines = [*(f"<b>{line}</b>" for line in name_lines(model, state, len(states))), number]
        if diagram.names_actions and (action := chosen_text(model, scene, state)):
            lines.append(f"<i>{action}</i>")
        texts.append("<br>".join(filter(None, lines)))
    return [shapes | hover, *_marks(scene, diagram), labels(x, y, texts, CELL_INK, size(1))]
