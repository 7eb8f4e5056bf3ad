"""Ordinary charts, and the traces that all pictures are made of."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mdp_plots.colours import FAINT, INK, MUTED
from mdp_plots.scene import Figure

Trace = dict[str, Any]
LOG = {"type": "log", "exponentformat": "e"}
#: A chart's lists of at least `MANY` numbers keep `DIGITS` digits: one more than hovering shows.
MANY, DIGITS = 16, 5
#: A point that Plotly leaves a gap at, to draw many curves as one trace.
GAP = complex(np.nan, np.nan)


def _trace(x: Any, y: Any, name: str, more: Trace) -> Trace:
    hover = {"hovertemplate": "%{x}: %{y:.4~g}<extra></extra>"} if name else {"hoverinfo": "skip"}
    return (
        {"type": "scatter", "x": x, "y": y, "name": name, "showlegend": bool(name)} | hover | more
    )


def line(
    x: Any, y: Any, colour: str, name: str = "", dash: str = "solid", width: Any = 2.5, **more: Any
) -> Trace:
    style = {"color": colour, "dash": dash, "width": width}
    return _trace(x, y, name, {"mode": "lines", "line": style, **more})


def filled(outlines: Iterable[Iterable[complex]], colour: str, opacity: float = 1) -> Trace:
    """Polygons, all in one trace. A point is x + yj."""
    points = np.array([at for outline in outlines for at in (*outline, GAP)], complex).round(3)
    x, y = points.real.copy(), points.imag.copy()
    return line(x, y, colour, width=0, fill="toself", fillcolor=colour, opacity=opacity)


def dots(x: Any, y: Any, colour: Any, size: Any = 10, name: str = "", **marker: Any) -> Trace:
    style = {"color": colour, "size": size, "opacity": 1, **marker}
    return _trace(x, y, name, {"mode": "markers", "marker": style, "cliponaxis": False})


def bars(x: Any, y: Any, colour: Any, name: str = "", **more: Any) -> Trace:
    style = {"color": colour, "line": {"width": 0}}
    return _trace(x, y, name, {"type": "bar", "marker": style, "cliponaxis": False, **more})


def labels(
    x: Any,
    y: Any,
    text: Any,
    colour: Any = INK,
    size: Any = None,
    at: Any = "middle center",
    **font: Any,
) -> Trace:
    style = {"color": colour, **({"size": size} if size else {}), **font}
    more = {
        "mode": "text",
        "text": text,
        "textfont": style,
        "textposition": at,
        "cliponaxis": False,
    }
    return _trace(x, y, "", more)


def tag(x: float, y: float, text: str, colour: str, at: str = "top right") -> Trace:
    """A curve's name, beside a point of the curve."""
    words = labels([x], [y], [text], colour, at=at, weight=600)
    # An invisible marker keeps the words off the curve.
    return words | {"mode": "markers+text", "marker": {"size": 9, "opacity": 0}}


def band(low: float, high: float, colour: str) -> Trace:
    """A tinted stretch of the x axis."""
    return {
        "type": "rect", "x0": low, "x1": high, "yref": "paper", "y0": 0, "y1": 1,
        "fillcolor": colour, "opacity": 0.1, "line": {"width": 0}, "layer": "below",
    }  # fmt: skip


def rule(
    axis: str, at: float, text: str = "", colour: str = MUTED, dash: str = "dot", **label: Any
) -> Trace:
    """A line right across the chart, at this place on the "x" or the "y" axis."""
    across = "y" if axis == "x" else "x"
    place = {"textposition": "end", "xanchor": "left", "yanchor": "top"}
    if axis == "y":
        place = {"textposition": "start", "xanchor": "left", "yanchor": "bottom"}
    return {
        "type": "line",
        f"{axis}0": at, f"{axis}1": at,
        f"{across}ref": "paper", f"{across}0": 0, f"{across}1": 1,
        "line": {"color": colour, "dash": dash, "width": 1.5},
        "label": {"text": text, "textangle": 0, "font": {"color": colour}, **place, **label},
    }  # fmt: skip


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6, "font": {"size": "1em"}},
        "gridcolor": FAINT,
        "zerolinecolor": MUTED,
        "fixedrange": True,
        **more,
    }


def _visible_digits(numbers: Any) -> Any:
    """A long run of floats, rounded so that less is sent. Numbers that lie close keep more."""
    if len(numbers) < MANY or (exact := np.asarray(numbers)).dtype != float:
        return numbers
    finite = exact[np.isfinite(exact)]
    if not len(finite) or not (spread := np.ptp(finite)):
        return numbers
    with np.errstate(all="ignore"):
        scale = 10 ** (DIGITS - np.ceil(np.log10(np.minimum(np.abs(exact), spread))))
        rounded = np.rint(exact * scale) / scale
    return np.where(np.isfinite(rounded), rounded, exact)


def chart(
    traces: Sequence[Trace],
    x: dict[str, Any],
    y: dict[str, Any],
    rules: Sequence[Trace] = (),
    **layout: Any,
) -> Figure:
    named = sum(bool(trace.get("showlegend")) for trace in traces)
    has_legend = layout.get("showlegend", named > 1)
    return {
        "data": [trace | {side: _visible_digits(trace[side]) for side in "xy"} for trace in traces],
        "layout": {
            "xaxis": {"showgrid": False, "zeroline": False, "ticks": "outside", "tickcolor": MUTED}
            | x,
            "yaxis": y,
            "shapes": list(rules),
            "showlegend": has_legend,
            "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0, "itemclick": False},
            "margin": {"l": "4.4em", "r": "1em", "t": "2em" if has_legend else "1em", "b": "3.3em"},
            **layout,
        },
    }


def canvas(
    traces: Sequence[Trace], x: Sequence[float], y: Sequence[float], **layout: Any
) -> Figure:
    """A picture with no axes, that keeps its shape. `x` and `y` are its ranges."""
    return {
        "data": list(traces),
        "span": [abs(x[1] - x[0]), abs(y[1] - y[0])],
        "layout": {
            "xaxis": {"range": x, "visible": False, "fixedrange": True},
            "yaxis": {"range": y, "visible": False, "fixedrange": True},
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
            "showlegend": False,
            **layout,
        },
    }
