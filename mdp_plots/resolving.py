"""Give a figure real colours and sizes in pixels, as the app's pane.js does in the browser."""

import re
from typing import Any

from mdp_plots.charts import Trace, dots
from mdp_plots.colours import ACCENT, INK, LIGHT_THEME, PAPER
from mdp_plots.scene import Figure

#: In pixels: the most room that a figure takes, a line of text, and the smallest legible text.
WIDTH, HEIGHT, EM, SMALLEST_TEXT = 720, 620, 16, 9
#: The shape of a figure that has no `span`.
CHART_SHAPE = 16, 10
#: Text in a graph has little room to grow.
MOST_ENLARGED = 1.15

_SIZE = re.compile(r"([\d.]+)(u|em)")
_SIZE_KEYS = {"size", "width", "l", "r", "t", "b"}
_COLOUR_IN_TEXT = re.compile(r'(?<=<span style="color:)var\(--\w+\)')


def for_plotly(figure: Figure) -> dict[str, Any]:
    """The `data` and `layout` for `plotly.graph_objects.Figure`, in the light theme.

    The figure's `marker` becomes a trace and its `key` an annotation. What serves only for
    clicking is left out. The figure itself is not changed.
    """
    across, down = figure.get("span", CHART_SHAPE)
    scale = min(WIDTH / across, HEIGHT / down)
    width, height = round(scale * across), round(scale * down)
    pixels = {"u": width / across if "span" in figure else width, "em": EM}
    smallest: float = SMALLEST_TEXT
    if "lines" in figure:
        smallest = min(smallest, MOST_ENLARGED * width / figure["lines"])

    traces = [trace for trace in figure["data"] if "z" in trace or len(trace["x"])]
    if "marker" in figure:
        x, y = figure["marker"]
        traces.append(dots([x], [y], ACCENT, 14))
    data = _resolved(traces, pixels)
    for trace in data:
        _keep_legible(trace, smallest)

    look = {
        "template": "none",
        "font": {"size": EM, "color": INK},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "dragmode": False,
        "hovermode": "closest",
    }
    layout = _resolved(look | figure["layout"] | {"width": width, "height": height}, pixels)
    if key := figure.get("key"):
        room = round(1.4 * EM * len(key))
        layout["height"] += room
        layout["margin"]["t"] += room
        place = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "yanchor": "bottom"}
        layout["annotations"] = [
            *layout.get("annotations", ()),
            {"text": "<br>".join(key), "align": "left", "showarrow": False, **place},
        ]
    return {"data": data, "layout": layout}


def _resolved(value: Any, pixels: dict[str, float], key: str = "") -> Any:
    """A copy of `value`, which stands under `key`. A state may be named "2em", so keys matter."""
    if isinstance(value, dict):
        return {name: _resolved(item, pixels, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_resolved(item, pixels, key) for item in value]
    if not isinstance(value, str):
        return value
    if key.endswith("color") and value.startswith("var("):
        return LIGHT_THEME[value]
    if key in _SIZE_KEYS and (size := _SIZE.fullmatch(value)):
        return float(size[1]) * pixels[size[2]]
    return _COLOUR_IN_TEXT.sub(lambda found: LIGHT_THEME[found[0]], value)


def _keep_legible(trace: Trace, smallest: float) -> None:
    """Enlarge text that is a little too small, and hide text that is much too small."""
    size = trace.get("textfont", {}).get("size")
    # The arrows of a large board are all that it shows, and have no room to grow.
    if isinstance(size, int | float) and trace.get("meta") != "symbols":
        trace["textfont"]["size"] = max(size, smallest)
        if size < 0.62 * smallest:
            trace["visible"] = False
