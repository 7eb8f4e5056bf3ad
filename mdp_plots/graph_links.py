"""A graph's arrows, diamonds and labels, and a policy's traffic along them."""

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools, Floats
from mdp_plots.charts import GAP, Trace, dots, labels, line
from mdp_plots.colours import ACCENT, INK, MUTED, PROBABILITY, REWARD, VALUE
from mdp_plots.diagram import Diagram
from mdp_plots.graph_spec import FORK, Arrow, GraphSpec
from mdp_plots.graph_text import tinted
from mdp_plots.placement import UNIT, size, xy
from mdp_plots.scene import Scene
from mdp_plots.traffic import busiest, ribbons

#: In lines: the busiest link's stream, and the thinnest.
WIDEST, THINNEST = 1.3, 0.1


def diagram_of(model: MDP, scene: Scene, spec: GraphSpec, marked: Bools) -> Diagram:
    placement, count = spec.placement, len(spec.states)
    paths: dict[bool, list[complex]] = {False: [], True: []}
    texts, tints = [], []
    for arrow, curve, stroke in zip(spec.arrows, placement.curves, placement.strokes, strict=True):
        is_marked = bool(marked[list(arrow.outcomes)].any())
        paths[is_marked] += [*stroke, GAP]
        if arrow.head < count:
            paths[is_marked] += [*_arrowhead(curve), GAP]
        else:
            tints.append(ACCENT if is_marked else MUTED)
        texts.append(_words(model, scene, arrow, is_marked, spec.is_narrow))
    traces = [
        *([] if scene.traffic is None else [_stream(spec, scene.traffic)]),
        line(*xy(paths[False]), MUTED, width=size(0.08)),
        # A thick line would hide a thin stream.
        line(*xy(paths[True]), ACCENT, width=size(0.19 if scene.traffic is None else 0.1)),
        dots(*xy(placement.places[count:]), tints, size(FORK), symbol="diamond"),
        labels(*xy(at for at, _ in placement.labels), texts, INK, size(1)),
    ]

    def way(outcome: int) -> list[complex]:
        curves = zip(spec.arrows, placement.curves, strict=True)
        return [point for arrow, curve in curves if outcome in arrow.outcomes for point in curve]

    nodes, places = spec.nodes[:count], placement.places[:count]
    low, high = placement.low, placement.high
    return Diagram(spec.states, nodes, places, traces, low, high, way, placement.labels)


def _arrowhead(curve: list[complex]) -> list[complex]:
    tip = curve[-1]
    behind = next((point for point in reversed(curve) if abs(point - tip) > 0.3), curve[0])
    back = 0.55 * (behind - tip) / abs(behind - tip)
    return [tip + back * (1 + 0.5j), tip, tip + back * (1 - 0.5j)]


def _words(model: MDP, scene: Scene, arrow: Arrow, is_marked: bool, is_narrow: bool) -> str:
    numbers = filter(None, [tinted(arrow.chance, PROBABILITY), tinted(arrow.reward, REWARD)])
    action = f"<b>{arrow.action}</b>" if is_marked and arrow.action else arrow.action
    lines = [action, ("<br>" if is_narrow else " ").join(numbers)]
    if scene.q is not None and action:
        q = scene.q[model.outcome_pair[arrow.outcomes[0]]]
        lines.append(tinted(f"Q {scene.label(q)}", VALUE))
    return "<br>".join(filter(None, lines))


def _stream(spec: GraphSpec, traffic: Floats) -> Trace:
    moves = np.array([traffic[list(arrow.outcomes)].sum() for arrow in spec.arrows])
    shown = busiest(moves)
    widths = np.maximum(WIDEST * moves[shown] / moves.max(initial=0), THINNEST)
    curves = [[point / UNIT for point in spec.placement.curves[link]] for link in shown]
    return ribbons(curves, widths / UNIT, ACCENT, 0.3)
