"""Charts that each belong to one idea: the return, Q, convergence and the update of Q-learning."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools, Floats
from mdp_core.convergence import Convergence
from mdp_core.returns import Route, lead
from mdp_plots import charts
from mdp_plots.colours import ACCENT, INK, MUTED, REWARD, RIVAL, VALUE
from mdp_plots.names import action_name, state_name
from mdp_plots.numbers import at_most, count, fixed, short
from mdp_plots.scene import Figure

#: The episodes that a curve of rewards averages over.
SMOOTHING = 10
_OUTSIDE = {"textposition": "outside", "constraintext": "none"}


def weighing_chart(rewards: Floats, gamma: float, with_products: bool) -> Figure:
    """Three rows of bars: reward × weight = what it adds."""
    times = np.arange(len(rewards))
    weights = gamma**times
    ends = np.array([min(rewards.min(), 0), max(rewards.max(), 0)])
    # A short bar's number needs as much room as a long one's.
    reach = ends + 0.7 * np.abs(ends).max() * np.sign(ends) if rewards.any() else [0, 1]
    rows = (
        ("product", rewards * weights if with_products else np.empty(0), VALUE, reach),
        ("weight", weights, MUTED, [0, 1.7]),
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


def returns_chart(first: Route, second: Route, gamma: float, crossings: Sequence[float]) -> Figure:
    """Each stretch of γ has the colour of the route that wins it.

    Where neither return is ever negative the scale is logarithmic, or at a small γ both would lie
    flat on the axis.
    """
    gammas, traces = np.linspace(0, 1, 101), []
    curves = np.array([first.returns(gammas), second.returns(gammas)])
    for route, curve, colour in zip((first, second), curves, (VALUE, RIVAL), strict=True):
        name = f"{route.title} ({count(len(route.rewards), 'step')})"
        traces.append(
            charts.line(gammas, curve, colour, name, "solid" if route is first else "dash")
        )
        traces.append(charts.dots([gamma], [float(route.returns(gamma))], colour, 12))
    shapes = [charts.rule("x", gamma, "", ACCENT, "solid")]
    for low, high in pairwise([0, *crossings, 1]):
        if ahead := int(lead(first, second, (low + high) / 2)):
            shapes.append(charts.band(low, high, VALUE if ahead > 0 else RIVAL))
    for at in crossings:
        side = "right" if at > 0.4 else "left"
        shapes.append(charts.rule("x", at, f" cross at {fixed(at)} ", INK, xanchor=side))
    y = charts.axis("return")
    if (curves[:, 1:] > 0).all() and curves.max() > 100 * curves[:, 20].min():
        reach = np.log10([curves[:, 15].max() / 8, 2 * curves.max()])
        y = charts.axis("return (log scale)", type="log", range=reach, dtick=1)
    return charts.chart(traces, charts.axis("discount γ", range=[0, 1.01]), y, shapes)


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
    """Each run is given with its discount. `largest` is the bound on the first change.

    One run's curves are named where they lie. The names of two would collide, so they get a legend.
    """
    longest = max(5, *(run.rounds for _, run in runs)) * 1.4
    errors = [run.errors[0] for _, run in runs if with_error and run.errors is not None]
    top, floor = max(largest, tolerance, *errors), tolerance / 40
    traces, compares = [], len(runs) > 1
    for (gamma, run), colour in zip(runs, (VALUE, RIVAL), strict=False):
        numbers, rounds = np.arange(1, run.rounds + 1), np.linspace(1, longest, 50)
        change = f"change at γ {short(gamma)}"
        bound = f"bound {at_most(largest, 4)}·{short(gamma)}ᵏ"
        if compares:
            change, bound = f"γ {short(gamma)}", "bound"
        # The last number is how far down the chart the curve's name stands.
        curves = [
            (numbers, run.changes, "solid", change, 0.72),
            (rounds, largest * gamma ** (rounds - 1), "dash", bound, 0.2),
        ]
        if with_error and run.errors is not None:
            curves.append((numbers, run.errors, "dot", "true error", 0.52))
        for x, y, dash, name, depth in curves:
            is_main = dash == "solid"
            is_listed = compares and (is_main or colour == VALUE)
            legend = {"showlegend": is_listed, "legendrank": 1 if is_main else 2}
            traces.append(charts.line(x, y.clip(1e-300), colour, name, dash) | legend)
            if not compares:
                level = top * (tolerance / top) ** depth
                at = min(np.count_nonzero(y > level), np.count_nonzero(x < 0.62 * longest) - 1)
                side = "bottom left" if is_main and x[at] > 0.25 * longest else "top right"
                height = y[at] if y[at] > floor else level
                traces.append(charts.tag(float(x[at]), height, name, colour, side))
        # An empty trace holds the place of a missing one, so that the others need not be resent.
        nothing = charts.dots([], [], colour)
        stop = charts.dots([run.rounds], [tolerance], colour, 11)
        traces.append(stop if run.converged else nothing)
        if not compares:
            # A curve that plunges off the chart would cut through a name on its left.
            has_room = run.rounds > longest / 2 and run.changes[-1] > tolerance / 3
            side = "bottom left" if has_room else "bottom right"
            words = charts.tag(run.rounds, tolerance, f"stops at {run.rounds}", colour, side)
            traces.append(words if run.converged else nothing)
            # A mark on the curve, since a rule right across would cut the names.
            height, name = max(run.changes[run.settled - 1], tolerance), "last change of policy"
            traces.append(charts.dots([run.settled], [height], ACCENT, 13, name, symbol="diamond"))
    rules = [charts.rule("y", tolerance, " tolerance", INK, yanchor="top")]
    y_axis = charts.axis("largest change", range=np.log10([floor, 20 * top]), **charts.LOG)
    x_axis = charts.axis("round (k + 1)", range=[0, longest])
    return charts.chart(traces, x_axis, y_axis, rules, showlegend=True)


def guess_chart(starts: Sequence[float], exact: float, reach: float) -> Figure:
    """The start's guess, sweep by sweep. `reach` is the size of the largest first guess."""
    traces = [
        charts.line(np.arange(len(starts)), starts, ACCENT, "guess"),
        charts.dots([0], starts[:1], ACCENT, 12),
    ]
    rules, reach = [], max(reach, *map(abs, starts))
    if np.isfinite(exact):
        far_end = {"textposition": "end", "xanchor": "right"}
        rules.append(charts.rule("y", exact, "true value ", VALUE, "dash", **far_end))
        reach = max(reach, abs(exact))
    y = charts.axis("guess at the start", range=[-1.1 * reach, 1.1 * reach])
    return charts.chart(traces, charts.axis("sweep", range=[0, max(len(starts) - 1, 1)]), y, rules)


def sweep_chart(
    points: Sequence[float],
    starts: Sequence[float],
    changes: Sequence[float],
    flips: Sequence[float],
    word: str,
) -> Figure:
    """The start's value along a dial, with a mark for each change of policy and of behaviour."""
    low, high = points[0], points[-1]
    places = [at for at in changes if low <= at <= high]
    ticks = charts.dots(
        places, [0.04] * len(places), RIVAL, 11, "policy changes", symbol="triangle-up"
    )
    rules = [x for at in flips if low <= at <= high for x in (at, at, None)]
    traces = [
        charts.line(points, starts, VALUE, "start value"),
        ticks | {"yaxis": "y2", "hovertemplate": "%{x:.4f}<extra></extra>"},
        charts.line(
            rules, [0, 1, None] * (len(rules) // 3), INK, "behaviour flips", "dot", 1.5, yaxis="y2"
        ),
    ]
    marks = charts.axis(range=[0, 1], overlaying="y", visible=False)
    x = charts.axis(word, range=[low - (high - low) / 80, high + (high - low) / 80])
    return charts.chart(traces, x, charts.axis("start value"), yaxis2=marks)


def updates_chart(
    targets: Floats, estimates: Sequence[float], possible: Floats, exact: float
) -> Figure:
    """Sampled targets, and the estimate of Q that they move. The axis spans all `possible` ones."""
    samples = len(targets)
    size = 9 if samples < 30 else 5
    traces = [
        charts.dots(np.arange(1, samples + 1), targets, REWARD, size, "sampled targets"),
        charts.line(np.arange(samples + 1), estimates, ACCENT, "estimate of Q"),
    ]
    low, high = min(possible.min(), 0), max(possible.max(), 0)
    room = 0.12 * (high - low) or 1
    rule = charts.rule(
        "y", exact, "exact backup ", VALUE, "dash", textposition="end", xanchor="right"
    )
    x = charts.axis("samples", range=[0, max(samples, 10) * 1.02])
    return charts.chart(traces, x, charts.axis("Q", range=[low - room, high + room]), [rule])


def rewards_chart(q_learning: Floats, sarsa: Floats, runs: int) -> Figure:
    """Each learner's reward by episode. The first are far worse, and run off the chart."""
    traces, last = [], len(sarsa)
    for name, rewards, colour in ("Q-learning", q_learning, RIVAL), ("SARSA", sarsa, VALUE):
        means = np.convolve(rewards, np.ones(SMOOTHING) / SMOOTHING, "valid")
        traces.append(charts.line(np.arange(SMOOTHING, last + 1), means.round(1), colour, name))
    late = [rewards[-last // 5 :].mean() for rewards in (q_learning, sarsa)]
    reach = [min(2 * min(late), -100), max(1.2 * max(late), 0)]
    which = f"average of {runs} runs" if runs > 1 else "one run"
    x = charts.axis(f"episode ({which})", range=[0, last])
    return charts.chart(traces, x, charts.axis("reward", range=reach))
