"""Which column of a table is which: from its header, or as the user says."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mdp_core.errors import ModelError
from mdp_core.files.names import PADDING
from mdp_core.files.numbers import looks_numeric
from mdp_core.files.sources import Cells, Line
from mdp_core.remarks import quoted, some

COLUMNS = ("state", "action", "next_state", "probability", "reward")
#: The columns that a table may leave out, and what every row then holds in them.
IMPLIED = {"action": "continue", "probability": "1"}
#: A table needs at least one of these.
AMOUNTS = ("reward", "cost")
#: The column that carries a table's format, in any but the first.
FORMAT_COLUMN = "cliffside_format"
NEWEST_FORMAT = 2
#: In downloaded results, the discount that they are for.
DISCOUNT_COLUMN = "gamma"
_SPELLINGS = {
    "state": "state states s from fromstate currentstate source",
    "action": "action actions a",
    "next_state": (
        "nextstate nextstates next s' state' sprime snext s2 to tostate newstate successor"
    ),
    "probability": "probability probabilities prob p t transitionprobability chance",
    "reward": "reward rewards r",
    "cost": "cost costs",
    "done": "done isdone terminated terminal",
    FORMAT_COLUMN: "cliffsideformat",
}
_MEANING_OF = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_APOSTROPHES = str.maketrans("’′‘`´", "'''''")
_DECORATION = re.compile(r"\(.*\)|\[.*\]|[^\w']|_")
#: The header is looked for in this many rows and columns.
SAMPLE_ROWS, SAMPLE_COLUMNS = 100, 200

#: Header names or positions from 1, in the order of `COLUMNS`, and perhaps that of `done`. 0 stands
#: for a column that the table leaves out.
Columns = Sequence[str | int]


@dataclass(frozen=True)
class ColumnLayout:
    """Where the header is, and the position of each column that means something."""

    #: 0 if there is no header.
    header_row: int
    #: A title for every column. With no header, all are empty.
    header: Cells
    places: dict[str, int]
    #: In a matrix, the columns that each hold the probability of the next state in their title.
    next_states: tuple[int, ...] = ()

    def title(self, place: int) -> str:
        """How a message refers to a column."""
        is_named = place < len(self.header) and self.header[place]
        return f"column {quoted(self.header[place]) if is_named else place + 1}"


class ColumnsError(ModelError):
    """The file is a table, but only its author knows which column is which."""

    def __init__(self, message: str, guess: ColumnLayout, sample: list[Line]) -> None:
        super().__init__(message)
        self.guess, self.sample = _widened(guess, sample), sample


def _widened(layout: ColumnLayout, sample: list[Line]) -> ColumnLayout:
    """The layout, with an empty title added for each column that has cells but no title."""
    rows = [row for number, row in sample if number > layout.header_row]
    untitled = max(map(len, rows), default=0) - len(layout.header)
    return replace(layout, header=[*layout.header, *[""] * untitled])


def meaning(cell: str) -> str | None:
    return _MEANING_OF.get(_DECORATION.sub("", cell[:60].lower().translate(_APOSTROPHES)))


def filled(row: Cells) -> Cells:
    return [text for cell in row if (text := cell.strip(PADDING))]


def looks_like_transition(row: Cells) -> bool:
    cells = filled(row[:SAMPLE_COLUMNS])
    return len(cells) >= len(COLUMNS) and sum(map(looks_numeric, cells)) >= 2


def columns_named(row: Cells, columns: Columns | None = None) -> int:
    """How many of the five columns a row names. 0 if it is a transition such as s,a,s2,1,4."""
    row = row[:SAMPLE_COLUMNS]
    if columns is not None:
        return sum(_named_place(row, entry) is not None for entry in columns[: len(COLUMNS)])
    meanings = {"reward" if found == "cost" else found for found in map(meaning, row)}
    count = len(meanings & set(COLUMNS))
    return 0 if count < len(COLUMNS) and looks_like_transition(row) else count


def clarity(sample: list[Line], columns: Columns | None) -> tuple[int, int]:
    """How much like a table these rows are: by their header first, and then by their cells."""
    named = max((columns_named(row, _names_among(columns)) for _, row in sample), default=0)
    return named if named > 2 else 0, sum(looks_like_transition(row) for _, row in sample)


def find_layout(layout: ColumnLayout, sample: list[Line], columns: Columns | None) -> ColumnLayout:
    """What the columns under a header mean. Raises a `ColumnsError` if the user has to say."""
    places: dict[str, list[int]] = {}
    for place, title in enumerate(layout.header[:SAMPLE_COLUMNS]):
        if found := meaning(title):
            places.setdefault(found, []).append(place)
    layout = replace(layout, places={name: at[0] for name, at in places.items() if len(at) == 1})
    if columns is not None:
        return _as_told(layout, columns, sample)

    missing = [c for c in COLUMNS if c not in places and (c != "reward" or "cost" not in places)]
    if layout.places:
        spare = _spare_columns(layout, sample)
        # A column that may be left out is missing only if an unrecognised one could be it.
        could_be = {
            "action": spare,
            "probability": [c for c in spare if any(map(looks_numeric, c))],
        }
        missing = [name for name in missing if could_be.get(name, True)]
    repeated = [name for name in (*COLUMNS, "cost", "done") if len(places.get(name, ())) > 1]
    if not layout.header_row:
        problem = "No header row was found."
    elif len(missing) == len(COLUMNS):
        problem = f"Row {layout.header_row}: the header was not recognised."
    elif missing:
        problem = f"Row {layout.header_row}: no column was recognised as {', '.join(missing)}."
    elif repeated:
        problem = f"Row {layout.header_row}: more than one column means {repeated[0]}."
    else:
        return layout
    width = len(_widened(layout, sample).header)
    if width < min(len(COLUMNS), len(layout.places) + len({*missing} - {*IMPLIED})):
        raise ModelError(f"{problem} A table needs at least state, next_state and reward.")
    raise ColumnsError(f"{problem} Say which column is which.", layout, sample)


def _spare_columns(layout: ColumnLayout, sample: list[Line]) -> list[Cells]:
    """The cells of each unrecognised column that most rows fill, other than pandas' index."""
    rows = [row for number, row in sample if number > layout.header_row and len(filled(row)) > 1]
    places = set(range(bool(not layout.header[0]), SAMPLE_COLUMNS)) - {*layout.places.values()}
    columns = (filled([row[place] for row in rows if place < len(row)]) for place in places)
    return [cells for cells in columns if 2 * len(cells) > len(rows)]


def find_header(sample: list[Line], columns: Columns | None, separator: str) -> ColumnLayout:
    """The row that names the columns or, failing that, the one above the first transition."""
    names = _names_among(columns)
    number, row = max(sample, key=lambda line: columns_named(line[1], names))
    if columns_named(row, names) < (len(names) if names else 3):
        rows = [line for line in sample if len(filled(line[1])) >= len(COLUMNS) - 1] or sample
        first = next((i for i, line in enumerate(rows) if _is_data(line[1])), 0)
        width = Counter(len(cells) for _, cells in rows[first:]).most_common(1)[0][0]
        below = {cell for _, cells in rows[first:] for cell in cells}
        headers = [line for line in rows[:first] if _could_head(line[1], below, width)]
        if not headers:
            return ColumnLayout(0, [""] * width, {})
        number, row = headers[-1]
    # NumPy's savetxt begins a header with "# ".
    header = row[1:] if separator == " " and row[0] == "#" else row
    return ColumnLayout(number, [title.strip(PADDING) for title in header], {})


def _is_counting(row: Cells) -> bool:
    """Whether a row is 0, 1, 2, ..., which pandas writes as the header of unnamed columns."""
    return filled(row) == [str(place) for place in range(len(filled(row)))]


def _is_data(row: Cells) -> bool:
    return looks_like_transition(row) and not _is_counting(row)


def _could_head(row: Cells, below: set[str], width: int) -> bool:
    """Whether a row could be a header: all words, and none of them used in the rows below."""
    titles = {*filled(row)}
    is_new = titles.isdisjoint(below)
    has_numbers = any(map(looks_numeric, filled(row)[: len(COLUMNS)]))
    is_words = len(titles) >= len(COLUMNS) and is_new and not has_numbers
    return abs(len(row) - width) <= 1 and (is_words or _is_counting(row))


def _names_among(columns: Columns | None) -> Columns | None:
    names = [entry for entry in columns or () if _position(entry) is None]
    return names or None


def leaves_out(columns: Columns | None) -> bool:
    """Whether the user says that the table has fewer than the five columns."""
    return 0 in map(_position, (columns or ())[: len(COLUMNS)])


def _position(entry: str | int) -> int | None:
    text = str(entry).strip().removeprefix("-")
    return int(text) if text.isdecimal() and len(text) < 9 else None


def _named_place(header: Cells, entry: str | int) -> int | None:
    titles = [title.strip(PADDING + "#") for title in header]
    for name in (str(entry).strip(), str(entry).strip().removeprefix("-")):
        for fold in (str, str.casefold):  # An exact match comes first: s and S may both be there.
            if fold(name) in (folded := list(map(fold, titles))):
                return folded.index(fold(name))
    return None


def _as_told(layout: ColumnLayout, columns: Columns, sample: list[Line]) -> ColumnLayout:
    def refuse(message: str) -> ColumnsError:
        return ColumnsError(message, layout, sample)

    if len(columns) not in (len(COLUMNS), len(COLUMNS) + 1):
        raise refuse(f"Give five columns, in the order {', '.join(COLUMNS)}.")
    places, header = dict[str, int](), _widened(layout, sample).header
    for name, entry in zip((*COLUMNS, "done"), columns, strict=False):
        position = _position(entry)
        if position == 0 and name in (*IMPLIED, "done"):
            continue
        place = _named_place(layout.header, entry) if position is None else position - 1
        if place is None or not 0 <= place < len(header):
            titles = filled(header)
            found = some(map(quoted, titles), len(titles)) or f"{len(header)} columns"
            raise refuse(f"There is no column {quoted(entry)} to use as {name}, only {found}.")
        if place in places.values():
            raise refuse(f"{quoted(entry)} is given twice. Each column can mean only one thing.")
        is_cost = str(entry).strip().startswith("-") or meaning(header[place]) == "cost"
        places["cost" if name == "reward" and is_cost else name] = place
    for name in (FORMAT_COLUMN,) if len(columns) > len(COLUMNS) else ("done", FORMAT_COLUMN):
        if name in layout.places and layout.places[name] not in places.values():
            places.setdefault(name, layout.places[name])
    return ColumnLayout(
        layout.header_row, header[: max(len(layout.header), max(places.values()) + 1)], places
    )
