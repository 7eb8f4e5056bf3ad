"""Charts of a value as the horizon grows."""

from collections.abc import Sequence

import numpy as np

from mdp_core.arrays import Floats
from mdp_plots import charts
from mdp_plots.colours import INK, REWARD, RIVAL, VALUE
from mdp_plots.numbers import fixed
from mdp_plots.scene import Figure

# A name that is too long for its band is turned, and goes to the end that the curve leaves free.
_FLAT: charts.Trace = {"textposition": "top center", "yanchor": "top"}
_TURNED: charts.Trace = {"textangle": -90, "yanchor": "middle", "padding": 0}
_HANGING = _TURNED | {"textposition": "top center", "xanchor": "right"}
_STANDING = _TURNED | {"textposition": "bottom center", "xanchor": "left"}


def countdown_chart(
    values: Sequence[float], stretches: Sequence[tuple[int, int, str]], moves: int
) -> Figure:
    """A value by moves left. Each stretch (first, last, its best actions) is a named band."""
    longest = len(values)
    low, high = min(*values, 0), max(*values, 0)
    room = (high - low) or 1
    bands, names_in_bands = [], []
    for place, (first, last, name) in enumerate(stretches):
        bands.append(charts.band(first - 0.5, last + 0.5, RIVAL if place % 2 else VALUE))
        share = (last - first + 1) / longest
        if share >= 0.04:
            is_low = values[(first + last) // 2 - 1] < low + 0.6 * room
            words = _FLAT if share >= len(name) / 45 else _HANGING if is_low else _STANDING
            frame = {"opacity": 1, "fillcolor": "rgba(0,0,0,0)"}
            label = words | {"text": name, "font": {"color": INK, "weight": 700}}
            names_in_bands.append(bands[-1] | frame | {"label": label})
    traces = [charts.line(np.arange(1, longest + 1), values, VALUE, "value")]
    x = charts.axis("moves left", range=[0.5, longest + 0.5])
    y = charts.axis(
        "value", range=[low - 0.05 * room, high + 0.2 * room], showgrid=False, zeroline=False
    )
    return charts.chart(traces, x, y, bands + names_in_bands) | {
        "marker": [moves, values[moves - 1]]
    }


def _towards(gain: float, x: Floats, y: Floats, x_axis: charts.Trace, title: str) -> Figure:
    low, high = min(np.nanmin(y), gain, 0), max(np.nanmax(y), gain, 0)
    room = 0.15 * (high - low) or 1
    curve = charts.line(x, y, VALUE, title) | {"showlegend": False}
    limit = charts.line(x_axis["range"], [gain, gain], REWARD, f"gain {fixed(gain)}", "dash", 1.5)
    y_axis = charts.axis(title, range=[low - room, high + room])
    return charts.chart([curve, limit], x_axis, y_axis, showlegend=True)


def per_step_chart(totals: Floats, gain: float) -> Figure:
    moves = np.arange(1.0, len(totals) + 1)
    x = charts.axis("moves k", range=[0, len(totals)])
    return _towards(gain, moves, totals / moves, x, "best total / k")


def scaled_chart(gammas: Floats, scaled: Floats, gain: float) -> Figure:
    x = charts.axis("discount γ", range=[0, 1.02])
    return _towards(gain, gammas, scaled, x, "(1 − γ) V*")
