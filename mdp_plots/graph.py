"""Worlds as graphs: circles for states, diamonds for chance, and arrows for outcomes."""

from collections.abc import Iterable

import numpy as np

from mdp_core import MDP
from mdp_plots import colours, excerpts
from mdp_plots.charts import Trace, canvas, dots, labels, line
from mdp_plots.colours import ACCENT, CELL_INK, INK, MUTED, PROBABILITY, REWARD, VALUE
from mdp_plots.graph_spec import (
    ACTION_WIDTH,
    FORK,
    GraphSpec,
    Meaning,
    best_spec,
    name_lines,
    width_of,
)
from mdp_plots.graphviz import GAP, Placement
from mdp_plots.names import action_name, state_name
from mdp_plots.numbers import percent
from mdp_plots.scene import Figure, Picture, Scene

#: Lines of text in one unit of the figure. A click counts within half a unit of a state.
UNIT = 4.5
FONT = f"{1 / UNIT:.3f}u"
#: In lines. A small graph is given margins, so that its text doesn't grow too large.
LEAST_WIDTH = 25
MOST_FAINT_LINKS = 24


class Graph(Picture):
    legend = (
        "A circle is a state, and a square ends the episode. Each action is a line with its name. "
        "If chance has a say, it forks at a diamond, and each branch shows its probability. "
        "Rewards are in brackets. Where there is no room for all that, a faint arrow shows "
        "only where a state can lead, each state names its action, and a click shows its outcomes."
    )
    action_sign, value_sign = "thick line", "number"
    marks = "The purple ring is the chosen state, and blue rings are where it may lead."
    q_marks = "Each action that is drawn has its Q-value under its name. The best are thick."

    def can_pick_any_state(self, model: MDP) -> bool:
        return model.size <= excerpts.MOST_STATES

    def draw(self, model: MDP, scene: Scene) -> Figure:
        spec = best_spec(model, scene)
        placement = spec.placement
        traces = [*_links(model, scene, spec, placement), *_states(model, scene, spec, placement)]
        if spec.excerpt.is_ring and spec.excerpt.note and not scene.compact:
            traces.insert(0, _other_links(model, spec, placement))
        low, high = complex(-0.4, -0.4), placement.corner + complex(0.4, 0.4)
        if note := spec.excerpt.note:
            low -= 1.5j
            place = complex(placement.corner.real / 2, low.imag + 0.7)
            traces.append(labels(*_xy([place]), [note], MUTED, FONT))
        least = max(
            LEAST_WIDTH / 1.4 if scene.compact else LEAST_WIDTH, width_of(spec.excerpt.note)
        )
        margin = max(least - (high - low).real, 0) / 2
        targets = [
            (place.real / UNIT, place.imag / UNIT, state)
            for state, place in zip(spec.excerpt.states, placement.places, strict=False)
            if not model.terminal[state]
        ]
        figure = canvas(traces, *_xy([low - margin, high + margin]))
        return figure | {"targets": targets, "lines": UNIT * figure["span"][0]}


def _xy(points: Iterable[complex]) -> tuple[list[float], list[float]]:
    scaled = (np.array(list(points), complex) / UNIT).round(3)
    return scaled.real.tolist(), scaled.imag.tolist()


def _size(lines: float) -> str:
    return f"{lines / UNIT:.3f}u"


def _tinted(text: str, colour: str) -> str:
    return text and f'<span style="color:{colour}">{text}</span>'


def _with_head(curve: list[complex]) -> list[complex]:
    tip = curve[-1]
    behind = next((point for point in reversed(curve) if abs(point - tip) > 0.3), curve[0])
    back = 0.55 * (behind - tip) / abs(behind - tip)
    return [*curve, tip + back * (1 + 0.5j), tip, tip + back * (1 - 0.5j)]


def _words(scene: Scene, meaning: Meaning, is_strong: bool) -> str:
    action, chance, reward = meaning.label
    if not action:
        return f"{_tinted(chance, PROBABILITY)} {_tinted(reward, REWARD)}".strip()
    lines = [f"<b>{action}</b>" if is_strong else action, _tinted(reward, REWARD)]
    if scene.q is not None and meaning.pair is not None:
        lines.append(_tinted(f"Q {scene.label(scene.q[meaning.pair])}", VALUE))
    return "<br>".join(filter(None, lines))


def _links(model: MDP, scene: Scene, spec: GraphSpec, placement: Placement) -> list[Trace]:
    """The chosen actions or the route are drawn thick. Given both, only a game shows its route."""
    route = set(scene.route if scene.actions is None or scene.agent is not None else ())
    pairs = set(model.outcome_pair[list(route)].tolist())
    if not route and scene.actions is not None:
        pairs = {pair for pair in spec.excerpt.branches if scene.actions[pair]}
    paths: dict[bool, list[complex]] = {False: [], True: []}
    texts = []
    for meaning, curve in zip(spec.meanings, placement.curves, strict=True):
        is_stem = meaning.pair is not None and meaning.outcome is None
        is_strong = meaning.pair in pairs and (is_stem or not route or meaning.outcome in route)
        paths[is_strong] += [*(curve if is_stem else _with_head(curve)), GAP]
        texts.append(_words(scene, meaning, is_strong))
    tints = [ACCENT if pair in pairs else MUTED for pair in spec.forks]
    forks = placement.places[len(spec.excerpt.states) :]
    return [
        line(*_xy(paths[False]), MUTED, width=_size(0.08)),
        line(*_xy(paths[True]), ACCENT, width=_size(0.19)),
        dots(*_xy(forks), tints, _size(FORK), symbol="diamond"),
        labels(*_xy(placement.labels), texts, INK, FONT),
    ]


def _other_links(model: MDP, spec: GraphSpec, placement: Placement) -> Trace:
    """Faint arrows for where the other states can lead, if those are few."""
    is_left_out = ~np.isin(model.outcome_pair, list(spec.excerpt.branches))
    ends = model.outcome_state[is_left_out].tolist(), model.next_state[is_left_out].tolist()
    links = {(tail, head) for tail, head in zip(*ends, strict=True) if tail != head}
    points: list[complex] = []
    for tail, head in sorted(links) if len(links) <= MOST_FAINT_LINKS else ():
        start, end = placement.places[tail], placement.places[head]
        rim = (start - end) / abs(start - end) * (spec.nodes[head].size / 2 + 0.1)
        points += [*_with_head([start, end + rim]), GAP]
    return line(*_xy(points), MUTED, width=_size(0.07), opacity=0.3)


def _state_words(model: MDP, scene: Scene, spec: GraphSpec, state: int, number: str) -> str:
    lines = [*(f"<b>{line}</b>" for line in name_lines(model, state)), number]
    if spec.names_actions and scene.actions is not None:
        pairs = [pair for pair in model.pairs(state) if scene.actions[pair]]
        if pairs:
            more = ", …" if pairs[1:] else ""
            lines.append(f"<i>{action_name(model, pairs[0], ACTION_WIDTH - len(more))}{more}</i>")
    return "<br>".join(filter(None, lines))


def _states(model: MDP, scene: Scene, spec: GraphSpec, placement: Placement) -> list[Trace]:
    states = list(spec.excerpt.states)
    rims = [
        ACCENT
        if state in (*scene.selected, scene.agent)
        else VALUE
        if state in scene.read
        else MUTED
        for state in states
    ]
    rim = {"color": rims, "width": [_size(0.07 if each == MUTED else 0.3) for each in rims]}
    if scene.values is not None:
        scale, low, high = colours.colour_range(scene)
        shade = np.clip(np.nan_to_num(scene.values[states]), low, high)
        numbers = ["" if scene.compact else scene.label(v) for v in scene.values[states].tolist()]
    else:
        scale, low, high = colours.COUNTING, 0, 1.2
        chances = [scene.chances.get(state, 0) for state in states]
        shade = np.array([0.3 + 0.7 * chance if chance else 0 for chance in chances])
        numbers = [percent(chance, coarse=True) if chance else "" for chance in chances]
    x, y = _xy(placement.places[: len(states)])
    nodes = spec.nodes[: len(states)]
    shapes = dots(
        x, y, shade, [_size(node.size) for node in nodes], line=rim,
        symbol=["circle" if node.is_round else "square" for node in nodes],
        colorscale=scale, cmin=low, cmax=high,
    )  # fmt: skip
    hover = {"hoverinfo": "text", "hovertext": [state_name(model, state, 200) for state in states]}
    texts = [
        _state_words(model, scene, spec, state, number)
        for state, number in zip(states, numbers, strict=True)
    ]
    return [shapes | hover, labels(x, y, texts, CELL_INK, FONT)]
