"""Show the first rows of a file, and let the reader say which column is which."""

from dataclasses import dataclass, field
from functools import partial

from mdp_core.files.columns import COLUMNS, IMPLIED, SAMPLE_COLUMNS, ColumnLayout, filled
from mdp_plots.names import escape
from mdp_ui.editors import table_edits
from mdp_ui.editors.table_draft import Unclear, showable
from mdp_ui.session.visit import Visit
from mdp_ui.stage.parts import Box, Button, Choice, Parts, Toggle, row
from mdp_ui.stage.sentences import problem
from mdp_ui.text.markup import table
from mdp_ui.worlds.links import digest

#: By the column's usual name.
LABELS = {
    "state": "State",
    "action": "Action",
    "next_state": "Next state",
    "probability": "Probability",
    "reward": "Reward",
    "done": "Ends the episode",
}
SHOWN_ROWS = 5


@dataclass
class _Picks:
    """What the reader has chosen so far, for the file with this digest."""

    file: str = ""
    #: Each column's position from 1, or 0 if the file has no such column.
    positions: dict[str, int] = field(default_factory=dict)
    are_costs: bool = False

    def choose(self, name: str, position: str) -> None:
        self.positions[name] = int(position)

    def call_costs(self, are_costs: bool) -> None:
        self.are_costs = are_costs

    @property
    def columns(self) -> tuple[int, ...]:
        """As the readers take them."""
        return tuple(
            -position if name == "reward" and self.are_costs else position
            for name, position in self.positions.items()
        )


def _first_guess(layout: ColumnLayout) -> dict[str, int]:
    """The columns that were recognised, with the others filling the gaps in order."""
    known = {"reward": layout.places["cost"]} if "cost" in layout.places else {}
    known |= layout.places
    others = [
        place
        for place in range(min(len(layout.header), SAMPLE_COLUMNS))
        if place not in known.values()
    ]
    unknown = [name for name in COLUMNS if name not in known]
    for name in reversed(IMPLIED):
        if name in unknown and len(unknown) > len(others):
            unknown.remove(name)
    known |= zip(unknown, others, strict=False)
    return {name: known[name] + 1 if name in known else int(_is_needed(name)) for name in LABELS}


def _is_needed(name: str) -> bool:
    return name in COLUMNS and name not in IMPLIED


def describe(visit: Visit, unclear: Unclear) -> Box:
    history, layout, picks = visit.work["table"], unclear.guess, visit.part(_Picks)
    if picks.file != digest(history.shown.file):
        picks.file, picks.positions = digest(history.shown.file), _first_guess(layout)
        picks.are_costs = "cost" in layout.places and "reward" not in layout.places
    header = list(map(showable, layout.header[:SAMPLE_COLUMNS]))
    titles = [f"{n}: {title[:40]}" if title else f"Column {n}" for n, title in enumerate(header, 1)]
    rows = [
        [escape(showable(cell), 40) for cell in [*cells, *[""] * len(header)][: len(header)]]
        for number, cells in unclear.sample
        if number > layout.header_row and filled(cells)
    ]

    def menu(name: str) -> Choice:
        options = {} if _is_needed(name) else {"0": "No such column"}
        options |= {str(position): title for position, title in enumerate(titles, 1)}
        chosen = str(picks.positions[name])
        return Choice(LABELS[name], options, chosen, partial(picks.choose, name), shows_label=True)

    used = [position for position in picks.positions.values() if position]
    is_repeated = len({*used}) < len(used)
    read = partial(table_edits.name_columns, visit, picks.columns)
    parts: Parts = [
        problem(history.refusal or unclear.message),
        table([escape(title) for title in titles], rows[:SHOWN_ROWS]),
        row(*map(menu, LABELS)),
        Toggle("The rewards are costs", picks.are_costs, picks.call_costs),
        row(
            Button("Read the table", read, is_disabled=is_repeated, look="primary"),
            Button("Cancel", partial(table_edits.cancel, visit), is_single=True),
            '<p class="note">One column is chosen twice.</p>' if is_repeated else None,
        ),
    ]
    return Box(parts, look="column-picker")
