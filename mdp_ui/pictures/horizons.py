"""Charts of a value as the horizon grows."""

from collections.abc import Sequence

import numpy as np

from mdp_core.arrays import Floats
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import INK, REWARD, RIVAL, VALUE
from mdp_ui.pictures.scene import Figure
from mdp_ui.studies.horizons import Countdown
from mdp_ui.words.numbers import fixed


def countdown_chart(found: Countdown, names: Sequence[str], moves: int) -> Figure:
    """Each stretch with the same best actions is a band, under their `names`."""
    values, longest = found.values, len(found.values)
    low, high = min(*values, 0), max(*values, 0)
    room = (high - low) or 1
    bands, names_in_bands = [], []
    for place, ((first, last, _), name) in enumerate(zip(found.stretches, names, strict=True)):
        bands.append(charts.band(first - 0.5, last + 0.5, RIVAL if place % 2 else VALUE))
        share = (last - first + 1) / longest
        if share >= 0.04:
            is_flat = share >= len(name) / 45
            flat: charts.Trace = {"textposition": "top center", "yanchor": "top"}
            words = flat if is_flat else {"textposition": "middle center", "textangle": -90}
            frame = {"opacity": 1, "fillcolor": "rgba(0,0,0,0)"}
            label = words | {"text": name, "font": {"color": INK, "weight": 700}}
            names_in_bands.append(bands[-1] | frame | {"label": label})
    traces = [charts.line(np.arange(1, longest + 1), values, VALUE, "value")]
    x = charts.axis("moves left", range=[0.5, longest + 0.5])
    y = charts.axis("value", range=[low - 0.05 * room, high + 0.2 * room])
    return charts.chart(traces, x, y, bands + names_in_bands) | {
        "marker": [moves, values[moves - 1]]
    }


def _towards(gain: float, x: Floats, y: Floats, x_axis: charts.Trace, title: str) -> Figure:
    low, high = min(np.nanmin(y), gain, 0), max(np.nanmax(y), gain, 0)
    room = 0.15 * (high - low) or 1
    side = "top" if np.nanmean(y[: len(y) // 2]) > gain else "bottom"  # Away from the curve.
    rule = charts.rule("y", gain, f" gain {fixed(gain)}", REWARD, "dash", yanchor=side)
    y_axis = charts.axis(title, range=[low - room, high + room])
    return charts.chart([charts.line(x, y, VALUE, title)], x_axis, y_axis, [rule])


def per_step_chart(totals: Floats, gain: float) -> Figure:
    moves = np.arange(1.0, len(totals) + 1)
    x = charts.axis("moves k", range=[0, len(totals)])
    return _towards(gain, moves, totals / moves, x, "best total / k")


def scaled_chart(gammas: Floats, scaled: Floats, gain: float) -> Figure:
    x = charts.axis("discount γ", range=[0, 1.02])
    return _towards(gain, gammas, scaled, x, "(1 − γ) V*")
