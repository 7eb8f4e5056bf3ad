"""The files that the map editor and the table editor offer."""

import threading
from collections.abc import Callable, Sequence

import numpy as np
from cachetools import LRUCache, cached

from mdp_core import MDP, Solution
from mdp_core.files.writing import write_results, write_table, write_workbook
from mdp_ui.editors.zips import zipped
from mdp_ui.stage.parts import Download
from mdp_ui.stage.view import View
from mdp_ui.text.exports import CSV_ENCODING
from mdp_ui.worlds import custom, links

#: The most characters that a number is written with, and its comma.
NUMBER_WIDTH = 25
#: Room for a title, a story and the header.
HEADING_BYTES = 2000


def csv_file(label: str, stem: str, write: Callable[[], str], most_bytes: int = 0) -> Download:
    """It comes in a zip if it could be over the limit for uploads."""

    def make() -> bytes:
        return write().encode(CSV_ENCODING, "replace")

    if most_bytes > custom.LARGEST_UPLOAD:
        return Download(
            f"{label} (zipped CSV)", f"{stem}.zip", lambda: zipped(f"{stem}.csv", make())
        )
    return Download(f"{label} (CSV)", f"{stem}.csv", make)


def table(packed: str) -> Download:
    def write() -> str:
        return write_table(custom.table_model(packed))

    return csv_file("Table", "table", write, HEADING_BYTES + _unpacked_size(packed))


@cached(LRUCache(32), key=links.digest, lock=threading.Lock())
def _unpacked_size(packed: str) -> int:
    return len(links.unpack(packed))


def results(view: View) -> list[Download]:
    def solved() -> tuple[Solution, dict[str, float]]:
        return view.setting.but().solution, view.setting.parameters

    most_bytes = _largest_results(view.model, [view.gamma, *view.setting.parameters.values()])
    return [
        csv_file("Results", "results", lambda: write_results(*solved()), most_bytes),
        Download("Results (xlsx)", "results.xlsx", lambda: write_workbook(*solved())),
    ]


def _largest_results(model: MDP, settings: Sequence[float]) -> int:
    """A bound on the bytes of `write_results`, which is too slow to run just for its size."""
    states, actions = (
        np.array([len(name.encode()) + name.count('"') + 4 for name in map(str, names)])
        for names in (model.states, model.actions)
    )
    action = actions[model.pair_action]
    best_actions = np.bincount(model.pair_state, action)[model.pair_state]  # They may all tie.
    ends = states[model.outcome_state] + states[model.next_state]
    names = ends + (action + best_actions)[model.outcome_pair]
    # Probability, reward, Q and value; the settings; and the format's number.
    numbers = 4 * NUMBER_WIDTH + len(repr(settings)) + 3
    return HEADING_BYTES + int(names.sum()) + len(names) * numbers
