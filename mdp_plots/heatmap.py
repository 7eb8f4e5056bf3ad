"""A model as a heatmap of P for each action. A row is where a move is from, and a column where to.

The heatmaps are stacked, and the states stand once above them all, as they would in a graph.
"""

import numpy as np

from mdp_plots import colours
from mdp_plots.charts import GAP, Trace, bars, labels, line
from mdp_plots.colours import ACCENT, CELL_ACCENT, CELL_INK, CELL_REWARD, INK, MUTED, REWARD, VALUE
from mdp_plots.diagram import Diagram, marked_outcomes
from mdp_plots.graph_text import tinted
from mdp_plots.heatmap_spec import ROW, Heatmap
from mdp_plots.placement import UNIT, size, xy

#: Pale enough for a reward to be read on it.
SHADES = [[0, colours.FLOOR], [1, colours.CELL_PROBABILITY]]


def diagram_of(heatmap: Heatmap) -> Diagram:
    model = heatmap.model
    actions, names, *_ = heatmap.margins
    widest = heatmap.widest_node
    # Where the columns are narrower than the states, every other state stands higher.
    lifts = (1.5, 1.5 + 1.05 * widest) if heatmap.column < widest + 0.3 else (0.6, 0.6)
    places = [
        complex(heatmap.column_x(state), lifts[place % 2] + widest / 2)
        for place, state in enumerate(heatmap.states)
    ]
    ticks = [point for at in places for point in (at, at.real, GAP)]
    traces = [
        _shading(heatmap),
        line(*xy(ticks), MUTED, width=size(0.07)),
        line(*xy(_outlines(heatmap)), CELL_ACCENT, width=size(0.22)),
        _words(heatmap),
    ]
    low = complex(-actions - names, min(heatmap.row_y.values()) - ROW / 2)
    high = complex(heatmap.right, max(at.imag for at in places) + widest / 2)

    def way(outcome: int) -> list[complex]:
        """Down to its row, along to its cell, and up that column."""
        pair, ends = int(model.outcome_pair[outcome]), (model.outcome_state, model.next_state)
        return [heatmap.centre(pair, end[outcome]) for end in ends if pair in heatmap.row_y]

    # A click goes to the nearest target, so they lie as close along a row as the rows do.
    along = np.arange(-names + ROW / 2, heatmap.right, ROW).tolist()
    targets = [
        (complex(x, y), int(model.pair_state[pair]))
        for pair, y in heatmap.row_y.items()
        for x in along
    ]
    targets += [(heatmap.column_x(s) + 1j, s) for s in heatmap.states if not model.terminal[s]]
    diagram = Diagram(heatmap.states, heatmap.nodes, places, traces, low, high, way)
    return diagram._replace(notes=_notes(heatmap), targets=targets)


def _notes(heatmap: Heatmap) -> list[str]:
    model, rows = heatmap.model, len(heatmap.pairs)
    reward = "reward" if heatmap.has_rewards else "expected reward"
    notes = [f"A cell has the probability. The {reward} is in brackets."]
    if len(heatmap.states) < model.size or rows < model.pair_count:
        columns = f"{len(heatmap.states)} of {model.size:,} states"
        some = f"{columns} and " if len(heatmap.states) < model.size else ""
        notes.append(f"Only {some}{rows} of {model.pair_count:,} rows are shown.")
    return notes


def _shading(heatmap: Heatmap) -> Trace:
    """Bars, which stay sharp in an SVG, as Plotly's heatmap does not."""
    model, hides = heatmap.model, heatmap.scene.hides_chances
    every = [(pair, state) for pair in heatmap.pairs for state in heatmap.states]
    shades = [
        round(0.12 + 0.88 * (0.3 if hides else model.probability[outcomes].sum()), 2)
        if (outcomes := heatmap.cells.get(cell))
        else 0
        for cell in every
    ]
    left, y = xy(heatmap.centre(*cell) - heatmap.column / 2 + 0.06 for cell in every)
    lengths = [round((heatmap.column - 0.12) / UNIT, 3)] * len(every)
    trace = bars(lengths, y, shades, base=left, width=(ROW - 0.12) / UNIT, orientation="h")
    trace["marker"] |= {"colorscale": SHADES, "cmin": 0, "cmax": 1}
    return trace


def _outlines(heatmap: Heatmap) -> list[complex]:
    """Around each row whose outcomes are all marked, and around any other marked cell."""
    model, width = heatmap.model, heatmap.width
    marked = marked_outcomes(model, heatmap.scene)
    chosen = heatmap.scene.actions
    rows = [p for p in heatmap.pairs if chosen is not None and marked[model.outcomes(p)].all()]
    boxes = [(complex(width / 2, heatmap.row_y[pair]), width) for pair in rows]
    boxes += [
        (heatmap.centre(pair, state), heatmap.column)
        for (pair, state), outcomes in heatmap.cells.items()
        if pair not in rows and marked[outcomes].any()
    ]
    corners = (-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)
    return [at + complex(x * wide, y * ROW) / 2 for at, wide in boxes for x, y in corners]


def _bold(text: str, is_bold: bool = True) -> str:
    return f"<b>{text}</b>" if is_bold else text


def _words(heatmap: Heatmap) -> Trace:
    model, scene = heatmap.model, heatmap.scene
    actions, names, rewards, q = heatmap.margins
    action_x, name_x = -names - actions / 2, -names / 2
    reward_x, q_x = heatmap.width + rewards / 2, heatmap.width + rewards + q / 2
    words = [
        (complex(action_x, 0.7), "action", MUTED),
        (complex(name_x, 0.7), "from", MUTED),
        (complex(-1.2 - heatmap.widest_node / 4, 2.6), "to →", MUTED),
        *[(complex(reward_x, 0.7), "reward", MUTED)] * bool(rewards),
        *[(complex(q_x, 0.7), "Q", VALUE)] * bool(q),
    ]
    for cell, (chance, reward) in zip(heatmap.cells, heatmap.numbers, strict=True):
        text = f"{chance} {tinted(reward, CELL_REWARD)}".strip()
        words.append((heatmap.centre(*cell), text, CELL_INK))
    for row, (pair, y) in enumerate(heatmap.row_y.items()):
        is_selected = model.pair_state[pair] in (*scene.selected, scene.agent)
        name = _bold(heatmap.row_names[row], is_selected)
        words.append((complex(name_x, y), name, ACCENT if is_selected else INK))
        if row in heatmap.action_names:
            words.append((complex(action_x, y), _bold(heatmap.action_names[row]), INK))
        if rewards:
            words.append((complex(reward_x, y), heatmap.row_rewards[row], REWARD))
        if scene.q is not None:
            is_best = scene.actions is not None and scene.actions[pair]
            words.append((complex(q_x, y), _bold(scene.label(scene.q[pair]), is_best), VALUE))
    places, texts, inks = zip(*words, strict=True)
    return labels(*xy(places), list(texts), list(inks), size(1))
