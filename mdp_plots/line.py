"""Numbered states along a line: their values above it, and their best actions below."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Floats, Ints
from mdp_plots import colours
from mdp_plots.charts import GAP, Trace, axis, bars, chart, dots, filled, labels, line
from mdp_plots.colours import ACCENT, INK, MUTED, PROBABILITY, REWARD, RIVAL, VALUE
from mdp_plots.layouts import NumberLine
from mdp_plots.numbers import percent
from mdp_plots.scene import Figure, Picture, Scene, scale_of
from mdp_plots.tracks import Track, agent_trace, track
from mdp_plots.traffic import busiest

FEW = 12
#: Of the busiest arc, in the units of the panel, which is 1.6 high.
THICKEST = 0.2
#: One of the stacked parts of the figure: its share of the height, its y axis and its traces.
Panel = tuple[int, dict[str, Any], list[Trace]]


@lru_cache(maxsize=8)
def _numbers(names: tuple[Hashable, ...]) -> list[int]:
    """The number that ends each name, as in "stop 5"."""
    return [int(str(name).split()[-1]) for name in names]


@dataclass(frozen=True)
class NumberLinePicture(Picture):
    layout: NumberLine
    legend = (
        "The states stand in a row, by their numbers. A square ends the episode, an arc is a "
        "move, and a dotted arc a move that may come next. "
        "Where there are bars, they show each state's value, with its action as a dot below."
    )
    action_sign, value_sign = "dot", "bar"
    marks = "The purple band is the chosen state, and blue bands are where it may lead."
    q_marks = "The upper bars are the values, and the dots are the best actions."

    def draw(self, model: MDP, scene: Scene) -> Figure:
        x = np.array(_numbers(model.states))
        panels = []
        if scene.values is not None and not scene.compact:
            panels.append(self._values(model, scene, scene.values, x))
        has_traffic = scene.traffic is not None
        if scene.actions is not None and not scene.chances and not (scene.compact and has_traffic):
            panels.append(self._actions(model, scene, np.flatnonzero(scene.actions), x))
        if (
            not panels
            or has_traffic
            or scene.agent is not None
            or (len(scene.route) and len(panels) < 2 and not scene.compact)
        ):
            panels.append(self._walk(model, scene, x))

        # The panels share the x axis, and are stacked by weight with the first on top.
        traces, axes, top = [], {}, 1.0
        total = sum(weight for weight, _, _ in panels)
        for number, (weight, y_axis, panel) in enumerate(panels):
            name, bottom = str(len(panels) - number).replace("1", ""), top - weight / total
            axes[f"yaxis{name}"] = y_axis | {"domain": [max(bottom + 0.07 * bool(name), 0), top]}
            traces += [trace | {"yaxis": f"y{name}"} for trace in panel]
            top = bottom
        margin = 0.5 + model.size / 60
        x_axis = axis(
            "" if scene.compact else self.layout.state_title,
            range=[x.min() - margin, x.max() + margin],
        )
        if model.size <= FEW and not scene.compact:
            x_axis["dtick"] = 1
        bands = self._bands(x[list(scene.selected)], ACCENT) + self._bands(
            x[list(scene.read)], VALUE
        )
        figure = chart(traces, x_axis, axes.pop("yaxis"), bands, **axes)
        margins = {"t": "1em", "l": "3.6em" if scene.compact else "4.4em"}
        if scene.compact:
            margins |= {"t": "0.3em", "b": "1.8em"}
        if len(panels) == 1 and panels[0][1].get("visible") is False:
            margins["l"] = "1em"
        figure["layout"] |= {"showlegend": False, "margin": figure["layout"]["margin"] | margins}
        if scene.values is None and len(panels) == 1 and not scene.compact:
            figure["span"] = [10, 6 if scene.agent is None else 5]  # One panel needs less height.
        places = [(at, None, state) for state, at in enumerate(x.tolist())]
        return figure | {
            "places": places,
            "targets": [places[state] for state in model.live],
            "tracks": [self._track(model, outcome, x) for outcome in scene.moves],
        }

    def _track(self, model: MDP, outcome: int, x: Ints) -> Track:
        start, end = x[model.outcome_state[outcome]], x[model.next_state[outcome]]
        if model.action_of(model.outcome_pair[outcome]) != self.layout.tram_action:
            return track(_arc(start, end, int(np.ptp(x)), points=7))
        if start == end:
            return track([start], "stall")
        return track(_arc(start, end, int(np.ptp(x))), "ride")

    def _bands(self, places: Iterable[int], colour: str) -> list[Trace]:
        """A band behind each place. Neighbours share a band, since shapes are slow to draw."""
        runs = [list(run) for _, run in groupby(enumerate(sorted(places)), lambda p: p[1] - p[0])]
        band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "line": {"width": 0}}
        look = {"fillcolor": colour, "opacity": 0.22, "layer": "below"}
        return [band | look | {"x0": run[0][1] - 0.5, "x1": run[-1][1] + 0.5} for run in runs]

    def _values(self, model: MDP, scene: Scene, values: Floats, x: Ints) -> Panel:
        shown = values[model.live]
        limit = max(scene.limit, scale_of(shown) if shown.any() else 0)
        height = np.clip(np.nan_to_num(shown), -limit, limit)
        positive = colours.colour_range(scene)[0][-1][1]
        trace = bars(
            x[model.live], height, np.where(height < 0, colours.LOSS, positive).tolist(), "bars"
        )
        if model.size <= FEW:
            text = [scene.label(value, coarse=True) for value in shown.tolist()]
            trace |= {"text": text, "textposition": "outside", "constraintext": "none"}
        # The rewards say which way the bars will grow, so the axis holds still in a film.
        signs = np.append(height, model.reward if scene.quantity == "value" else 1)
        low = -1.2 * limit if signs.min() < 0 else 0
        # A bar of 0 has its label above it, even where all the others hang down.
        high = 0.2 * limit if low and signs.max() <= 0 else 1.2 * limit
        changed = list(scene.changed)
        size = "0.6em" if model.size <= FEW else "0.3em"
        marks = dots(x[changed], [high] * len(changed), RIVAL, size, symbol="triangle-down")
        return 5, axis(scene.quantity, range=[low, high]), [trace, marks]

    def _actions(self, model: MDP, scene: Scene, pairs: Ints, x: Ints) -> Panel:
        states, actions = model.pair_state[pairs], model.pair_action[pairs]
        if len(model.actions) <= 4:
            ticks: dict[str, Any] = {
                "tickvals": list(range(len(model.actions))),
                "ticktext": model.actions,
            }
            weight, y, y_axis = 2, actions, axis(range=[-0.6, len(model.actions) - 0.4], **ticks)
        else:
            heights = np.array(_numbers(model.actions))
            weight, y = 5, heights[actions]
            y_axis = axis(self.layout.action_title, range=[0, heights.max() * 1.06])
        size = "0.9em" if model.size <= FEW else "0.33em"
        if scene.compact:
            size = "0.45em" if model.size <= FEW else "0.2em"
        chosen = dots(x[states], y, INK, size, "actions")
        if not len(pairs):  # Plotly leaves out an axis that has no trace.
            chosen = line(x[:1], [0], INK)
        return weight, y_axis | {"zeroline": False}, [chosen]

    def _walk(self, model: MDP, scene: Scene, x: Ints) -> Panel:
        size = "1em" if model.size <= 2 * FEW else "0.3em"
        ends = np.flatnonzero(model.terminal)
        traces = [
            line([x.min(), x.max()], [0, 0], MUTED, width=1.5),
            dots(x[model.live], np.zeros(len(model.live)), MUTED, size),
            dots(x[ends], np.zeros(len(ends)), REWARD, "1.1em", symbol="square"),
        ]
        if scene.traffic is not None:
            traces.insert(0, _traffic(model, scene.traffic, x))
        route = list(scene.route)
        if scene.agent is not None and model.action_count[scene.agent] <= 4:
            onward = model.next_state[model.outcome_state == scene.agent]
            offered = _arcs(x, np.full(len(onward), scene.agent), onward, MUTED)
            traces.append(offered | {"line": {"color": MUTED, "dash": "dot", "width": 1.5}})
        traces.append(_arcs(x, model.outcome_state[route], model.next_state[route], ACCENT))
        landing = [state for state, chance in scene.chances.items() if chance >= 0.005]
        if landing:
            heights = [scene.chances[state] for state in landing]
            traces.append(bars(x[landing], heights, PROBABILITY, width=0.5 + model.size / 80))
            text = [percent(height) for height in heights]
            if len(landing) <= 4:
                traces.append(
                    labels(x[landing], heights, text, PROBABILITY, at="top center", weight=700)
                )
        if scene.agent is not None:
            traces.append(agent_trace(complex(x[scene.agent]), "2.2em"))
        lowest = -0.15 if landing and not route else -0.65
        return 4, axis(range=[lowest, 1.2], visible=False), traces


def _arc(start: int, end: int, width: int, raised: float = 0, points: int = 17) -> list[complex]:
    """Hops forward go over the line and hops back go under it. Staying put is a small loop."""
    turn = np.linspace(0, np.pi, points)
    if start == end:
        across, height = start + (0.015 + raised / 12) * width * np.sin(2 * turn), -0.25 - raised
    else:
        across = (start + end) / 2 - (end - start) / 2 * np.cos(turn)
        reach = min(abs(end - start) / width, 0.6) ** 0.6
        height = 1.3 * reach + raised if end > start else -0.55 * reach - raised
    return list(across + 1j * height * np.sin(turn))


def _arcs(x: Ints, sources: Ints, targets: Ints, colour: str) -> Trace:
    hops = dict.fromkeys(zip(x[sources], x[targets], strict=True))
    points = np.array([at for hop in hops for at in (*_arc(*hop, int(np.ptp(x))), GAP)], complex)
    return line(points.real.round(3), points.imag.round(3), colour)


def _traffic(model: MDP, traffic: Floats, x: Ints) -> Trace:
    """Each hop is a crescent, as thick at its top as the moves that it carries."""
    outcomes, width, crescents = busiest(traffic), int(np.ptp(x)), []
    starts, ends = x[model.outcome_state[outcomes]], x[model.next_state[outcomes]]
    thicknesses = np.maximum(THICKEST * traffic[outcomes] / traffic.max(), THICKEST / 20)
    for start, end, thickness in zip(starts, ends, thicknesses, strict=True):
        points = 17 if len(outcomes) <= 4 * FEW else 5 if abs(end - start) > 2 else 3
        inner, outer = (_arc(start, end, width, by / 2, points) for by in (-thickness, thickness))
        crescents.append([*outer, *reversed(inner[1:-1])])
    return filled(crescents, ACCENT, 0.5)
