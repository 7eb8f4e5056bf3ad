"""Charts of simulated returns."""

import numpy as np

from mdp_core.arrays import Floats
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import INK, MUTED, REWARD, VALUE
from mdp_ui.pictures.scene import Figure
from mdp_ui.studies.sampling import Running

_EPISODES = charts.axis("episodes N", type="log", dtick=1, tickformat="~s")


def mean_traces(running: Running, colour: str, name: str) -> list[charts.Trace]:
    """The running mean in its confidence band."""
    n, mean, margin = running
    outline = np.concatenate([mean[1:] + margin[1:], (mean - margin)[:0:-1]])
    band = charts.line(
        np.concatenate([n[1:], n[:0:-1]]),
        outline,
        colour,
        width=0,
        fill="toself",
        fillcolor=colour,
        opacity=0.18,
    )
    return [band, charts.line(n, mean, colour, name)]


def mean_chart(
    traces: list[charts.Trace], exact: list[float], reach: tuple[float, float]
) -> Figure:
    rules = [
        charts.rule("y", value, colour=MUTED, dash="dash") for value in exact if np.isfinite(value)
    ]
    return charts.chart(traces, _EPISODES, charts.axis("mean return", range=reach), rules)


def estimate_charts(returns: Floats, running: Running, exact: float) -> list[Figure]:
    """The histogram, the running mean, and its error beside sigma / sqrt(N)."""
    known = bool(np.isfinite(exact))
    centre = exact if known else float(returns.mean())
    spread = float(returns.std())
    is_certain = spread <= 1e-9 * np.abs(returns).max()
    margin = max(1.0, 0.01 * abs(returns[0])) * is_certain
    counts, edges = np.histogram(returns, 31, (returns.min() - margin, returns.max() + margin))
    marker = [charts.rule("x", exact, colour=VALUE, dash="dash")] * known
    bars = charts.bars((edges[1:] + edges[:-1]) / 2, counts, REWARD, "episodes")
    histogram = charts.chart(
        [bars], charts.axis("return"), charts.axis("episodes", tickformat="~s"), marker, bargap=0.08
    )

    room = max(1.3 * spread, 1.3 * abs(running.mean[-1] - centre), 1.0 * is_certain)
    mean = mean_chart(mean_traces(running, INK, "mean"), [exact], (centre - room, centre + room))
    if known:
        mean["layout"]["shapes"][0] = charts.rule(
            "y", exact, "exact ", VALUE, "dash", textposition="end", xanchor="right"
        )

    if is_certain or not known:
        words = (
            "These episodes all<br>gave the same return."
            if known
            else "There is no exact value<br>to compare with."
        )
        hidden = charts.axis(visible=False)
        return [
            histogram,
            mean,
            charts.chart([charts.labels([0], [0], [words], MUTED)], hidden, hidden),
        ]
    traces = [
        charts.line(running.n, np.abs(running.mean - exact), INK, "actual", width=1.5),
        charts.line(running.n, spread / np.sqrt(running.n), VALUE, "σ / √N", "dash"),
    ]
    reach = np.log10(spread) + np.array([-0.5 * np.log10(len(returns)) - 1.5, 0.7])
    return [
        histogram,
        mean,
        charts.chart(traces, _EPISODES, charts.axis("error", range=reach, dtick=1, **charts.LOG)),
    ]
