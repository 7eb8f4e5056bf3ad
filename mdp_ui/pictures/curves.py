"""Charts that each belong to one idea: the return, Q, convergence and the update of Q-learning."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools, Floats
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import ACCENT, INK, MUTED, REWARD, RIVAL, VALUE
from mdp_ui.pictures.scene import Figure
from mdp_ui.studies.learning import Updates
from mdp_ui.studies.plans import Route
from mdp_ui.studies.value_rounds import Convergence
from mdp_ui.words.names import action_name, state_name
from mdp_ui.words.numbers import count, fixed, short

_OUTSIDE = {"textposition": "outside", "constraintext": "none"}


def weighing_chart(rewards: Floats, gamma: float) -> Figure:
    """Three rows of bars: reward × weight = what it adds."""
    times = np.arange(len(rewards))
    weights = gamma**times
    reach = (
        1.45 * np.array([min(rewards.min(), 0), max(rewards.max(), 0)]) if rewards.any() else [0, 1]
    )
    rows = (
        ("product", rewards * weights, VALUE, reach),
        ("weight γᵗ", weights, MUTED, [0, 1.45]),
        ("reward", rewards, REWARD, reach),
    )
    traces: list[charts.Trace] = []
    axes: dict[str, Any] = {}
    for name, (title, heights, colour, limits) in zip(("", "2", "3"), rows, strict=True):
        text = [short(round(h, 2)) for h in heights.tolist()] if len(rewards) <= 10 else None
        domain = [len(traces) / 3 + 0.02, (len(traces) + 1) / 3 - 0.02]
        traces.append(
            charts.bars(times, heights, colour, title, text=text, yaxis=f"y{name}", **_OUTSIDE)
        )
        axes[f"yaxis{name}"] = charts.axis(
            title, domain=domain, range=limits, showgrid=False, showticklabels=not text, nticks=3
        )
    x = charts.axis("step t", dtick=1 if len(rewards) <= 12 else None)
    return charts.chart(traces, x, axes.pop("yaxis"), showlegend=False, **axes)


def returns_chart(routes: Sequence[Route], gamma: float, crossings: Sequence[float]) -> Figure:
    gammas, traces = np.linspace(0, 1, 101), []
    for route, colour, dash in zip(routes, (VALUE, RIVAL), ("solid", "dash"), strict=True):
        name = f"{route.title} ({count(len(route.rewards), 'step')})"
        traces.append(charts.line(gammas, route.returns(gammas), colour, name, dash))
        traces.append(charts.dots([gamma], [float(route.returns(gamma))], colour, 12))
    rules = [charts.rule("x", gamma, "", ACCENT, "solid")]
    for at in crossings:
        side = "right" if at > 0.4 else "left"
        rules.append(charts.rule("x", at, f" cross at {fixed(at)} ", INK, xanchor=side))
    x = charts.axis("discount γ", range=[0, 1.01])
    return charts.chart(traces, x, charts.axis("return"), rules)


def q_chart(model: MDP, state: int, q: Floats, best: Bools) -> Figure:
    pairs = model.pairs(state)[:100]
    heights, flags = q[pairs], best[pairs].tolist()
    if len(pairs) <= 5:
        text = [f"{fixed(q[p])}<br>best" if best[p] else fixed(q[p]) for p in pairs]
    else:
        text = ["▾" if is_best else "" for is_best in flags]
    names = [action_name(model, pair, 14) for pair in pairs]
    colours = [VALUE if is_best else MUTED for is_best in flags]
    hover = {"hovertext": names, "hovertemplate": "%{hovertext}: %{y:.4~g}<extra></extra>"}
    bars = charts.bars(np.arange(len(pairs)), heights, colours, text=text, **_OUTSIDE) | hover
    del bars["hoverinfo"]
    low, high = min(heights.min(), 0), max(heights.max(), 0)
    room = 0.3 * (high - low) or 1
    ticks = range(0, len(pairs), -(-len(pairs) // 5))
    x = charts.axis(
        f"action at {state_name(model, state)}",
        tickvals=list(ticks),
        ticktext=[names[tick] for tick in ticks],
        tickangle=0,
    )
    y = charts.axis("Q", range=[low - room if low < 0 else 0, high + room])
    return charts.chart([bars], x, y)


def convergence_chart(
    runs: Sequence[tuple[float, Convergence]], largest: float, tolerance: float, with_error: bool
) -> Figure:
    """Each run is given with its discount. `largest` is R_max."""
    traces, top = [], max(largest, tolerance)
    places = np.unique(np.geomspace(1, 4000, 60).round())
    rounds = [run.rounds for _, run in runs]
    for (gamma, run), colour in zip(runs, (VALUE, RIVAL), strict=True):
        numbers, bound = np.arange(1, run.rounds + 1), largest * gamma ** (places - 1)
        traces += [
            charts.line(numbers, run.changes.clip(1e-300), colour, f"change, γ = {short(gamma)}"),
            charts.line(
                places,
                bound.clip(1e-300),
                colour,
                f"{short(largest)} · {short(gamma)}ᵏ",
                "dash",
                1.5,
            ),
        ]
        if with_error and run.errors is not None:
            traces.append(
                charts.line(numbers, run.errors.clip(1e-300), colour, "true error", "dot")
            )
            top = max(top, run.errors[0])
        if run.converged:
            end = charts.dots([run.rounds], [tolerance], colour, 11)
            place = "bottom left" if run.rounds == min(rounds) else "top right"
            words = charts.labels([run.rounds], [tolerance], [run.rounds], colour, at=place)
            traces.append(end | words | {"mode": "markers+text"})
    longest, settled = max(*rounds, 5) * 1.08, runs[0][1].settled
    side = "left" if settled < longest / 2 else "right"
    rules = [
        charts.rule("y", tolerance, " tolerance", INK),
        charts.rule("x", settled, " last policy change ", ACCENT, xanchor=side),
    ]
    reach = [np.log10(tolerance) - 1.6, np.log10(top) + 1]
    y = charts.axis("largest change", range=reach, **charts.LOG)
    return charts.chart(traces, charts.axis("round (k + 1)", range=[0, longest]), y, rules)


def updates_chart(updates: Updates, exact: float) -> Figure:
    samples = len(updates.targets)
    size = 9 if samples < 30 else 5
    traces = [
        charts.dots(np.arange(1, samples + 1), updates.targets, REWARD, size, "sampled targets"),
        charts.line(np.arange(samples + 1), updates.estimates, ACCENT, "estimate of Q"),
    ]
    low, high = min(updates.possible.min(), 0), max(updates.possible.max(), 0)
    room = 0.12 * (high - low) or 1
    rule = charts.rule(
        "y", exact, "exact backup ", VALUE, "dash", textposition="end", xanchor="right"
    )
    x = charts.axis("samples", range=[0, max(samples, 10) * 1.02])
    return charts.chart(traces, x, charts.axis("Q", range=[low - room, high + room]), [rule])
