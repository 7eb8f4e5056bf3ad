"""Charts of simulated returns."""

import numpy as np

from mdp_core.arrays import Floats
from mdp_core.simulation import RunningMean
from mdp_plots import charts
from mdp_plots.colours import INK, MUTED, REWARD, VALUE
from mdp_plots.scene import Figure

_EPISODES = charts.axis("episodes N", type="log", dtick=1, tickformat="~s")


def _mean_traces(running: RunningMean) -> list[charts.Trace]:
    """The running mean in its confidence band."""
    n, mean, margin = running
    x, y = np.append(n[1:], n[:0:-1]), np.append((mean + margin)[1:], (mean - margin)[:0:-1])
    band = charts.line(x, y, INK, width=0, fill="toself", fillcolor=INK, opacity=0.18)
    return [band, charts.line(n, mean, INK, "mean")]


def _is_certain(returns: Floats) -> bool:
    return bool(returns.std() <= 1e-9 * np.abs(returns).max())


def estimate_charts(returns: Floats, running: RunningMean, exact: float) -> list[Figure]:
    """The histogram, and the running mean."""
    is_known, is_certain = bool(np.isfinite(exact)), _is_certain(returns)
    margin = max(1.0, 0.01 * abs(returns[0])) if is_certain else 0
    # The bins reach the value, or returns far from it would be drawn as a hairline.
    shown = np.append(returns, exact) if is_known else returns
    counts, edges = np.histogram(returns, 31, (shown.min() - margin, shown.max() + margin))
    bars = charts.bars((edges[1:] + edges[:-1]) / 2, counts, REWARD, "episodes")
    side = "right" if exact > edges.mean() else "left"
    marks = [charts.rule("x", exact, " value ", VALUE, "dash", xanchor=side)] if is_known else []
    tally = charts.axis(
        "episodes", tickformat="~s", range=[0, 1.2 * counts.max(initial=5)], nticks=6
    )
    histogram = charts.chart([bars], charts.axis("return"), tally, marks, bargap=0.08)

    centre = exact if is_known else float(returns.mean())
    room = max(1.3 * returns.std(), 1.3 * abs(running.mean[-1] - centre), margin)
    far_end = {"textposition": "end", "xanchor": "right"}
    marks = [charts.rule("y", exact, "value ", VALUE, "dash", **far_end)] if is_known else []
    mean = charts.axis("average return", range=[centre - room, centre + room])
    return [histogram, charts.chart(_mean_traces(running), _EPISODES, mean, marks)]


def error_chart(returns: Floats, running: RunningMean, exact: float) -> Figure:
    """The running mean's error, beside sigma / sqrt(N)."""
    if _is_certain(returns):
        words = "These episodes all gave the same return."
        hidden = charts.axis(visible=False)
        return charts.chart([charts.labels([0], [0], [words], MUTED)], hidden, hidden)
    traces = [
        charts.line(running.n, np.abs(running.mean - exact), INK, "actual", width=1.5),
        charts.line(running.n, returns.std() / np.sqrt(running.n), VALUE, "σ / √N", "dash"),
    ]
    reach = np.log10(returns.std()) + np.array([-0.5 * np.log10(len(returns)) - 1.5, 0.7])
    return charts.chart(traces, _EPISODES, charts.axis("error", range=reach, dtick=1, **charts.LOG))
