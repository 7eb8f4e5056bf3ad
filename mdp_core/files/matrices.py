"""Tables with a column for each next state, as operations research books print them.

    keep,good,bad,reward          state,action,good,bad,reward
    good,0.6,0.4,5                good,keep,0.6,0.4,5
    bad,0,1,0                     bad,keep,0,1,0

On the left, each action has a matrix of its own, with its name in the top left cell.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Set
from dataclasses import replace
from itertools import chain, islice

from mdp_core.errors import ModelError
from mdp_core.files.columns import (
    AMOUNTS,
    COLUMNS,
    IMPLIED,
    SAMPLE_COLUMNS,
    ColumnLayout,
    columns_named,
    filled,
    meaning,
)
from mdp_core.files.names import COMMENT_MARKS, PADDING
from mdp_core.files.numbers import looks_like_chance, looks_numeric
from mdp_core.files.rows import RULING, Table, check_no_spill, check_not_short
from mdp_core.files.sources import Cells, Line, check_reading_time
from mdp_core.remarks import quoted, some

#: How many rows are tried as the header, and how many columns as the states.
HEADER_ROWS, STATE_COLUMNS = 20, 3
#: Titles of an ordinary table's columns that are also likely names for a state.
_STATE_NAMES = ("s2", "p", "t")
_ZEROS = frozenset(("", "0", "0.0"))
#: Books print a dash for a probability of 0.
_BLANK = RULING + "–—−"


def find_matrix(sample: list[Line]) -> ColumnLayout | None:
    """The layout, if a header names the states of the rows below it, above probabilities."""
    lines = [line for line in sample if len(filled(line[1][:SAMPLE_COLUMNS])) > 1]
    # Trying each header on whole rows would take too long in a very wide file.
    short = [_stripped(row[:SAMPLE_COLUMNS] + row[SAMPLE_COLUMNS:][-2:]) for _, row in lines]
    for at, header in enumerate(short[:-1][:HEADER_ROWS]):
        check_reading_time()
        for state in _state_columns(header, short[at + 1]):
            if _as_matrix(ColumnLayout(0, header, {"state": state}), short[at + 1 :]):
                header, *below = (_stripped(row) for _, row in lines[at:])
                return _as_matrix(ColumnLayout(lines[at][0], header, {"state": state}), below)
        if columns_named(header) > 2:  # An ordinary header: the rest are transitions.
            break
    return None


def _stripped(row: Cells) -> Cells:
    return [cell.strip(PADDING) for cell in row]


def _state_columns(header: Cells, first_row: Cells) -> list[int]:
    """The likeliest places of the states: by title, by a name that is a title, or from the left."""
    words = {title for title in header if title and not looks_numeric(title)}
    ranks = [
        (meaning(title) != "state", cell not in words, not title, place)
        for place, (title, cell) in enumerate(zip(header[:SAMPLE_COLUMNS], first_row, strict=False))
    ]
    return [place for *_, place in sorted(ranks)[:STATE_COLUMNS]]


def _as_matrix(layout: ColumnLayout, below: list[Cells]) -> ColumnLayout | None:
    """Complete a layout that has only its column of states. None if it is no matrix."""
    header, state = layout.header, layout.places["state"]

    def column(place: int) -> Iterator[str]:
        return (row[place] for row in below if place < len(row) and row[place].strip(_BLANK))

    names = {*column(state)}
    folded = {name.casefold() for name in names}
    titled = [place for place, title in enumerate(header) if title and place != state]
    if not any(header[place].casefold() in folded for place in titled):
        return None
    meanings = {place: meaning(header[place]) for place in titled if header[place] not in names}
    places, has_corner = dict(layout.places), meaning(header[state]) != "state"
    for place in sorted(meanings, key=lambda place: len(header[place])):  # "reward" beats "R".
        is_clear = len(header[place]) > 1 or abs(place - state) == 1  # "A" may be a state.
        is_action = meanings[place] == "action" or header[place].casefold() == "decision"
        if is_action and is_clear and not has_corner:
            places["action"] = place
        elif meanings[place] in AMOUNTS:
            places[str(meanings[place])] = place

    next_states, matched = list[int](), list[str]()
    for place in (place for place in titled if place not in places.values()):
        title = header[place]
        cells = list(islice((cell for cell in column(place) if cell != title), 5))
        has_numbers = not cells or any(map(looks_numeric, cells))
        if title.casefold() in folded:
            matched.append(title)
        elif meanings[place] in ("next_state", "probability") and not (
            has_numbers and title.casefold() in _STATE_NAMES
        ):
            return None
        elif not has_numbers:  # A column of notes.
            continue
        next_states.append(place)

    def holds_probabilities(row: Cells) -> bool:
        cells = (row[p] for p in next_states if p < len(row) and row[p].strip(_BLANK))
        paid = (p < len(row) and looks_numeric(row[p]) for p in amounts)
        return all(map(looks_like_chance, chain([next(cells, "")], cells))) and all(paid)

    amounts = [places[name] for name in AMOUNTS if name in places]
    if not amounts:  # Then only words tell a header from a row of a numbered table or a map.
        matched = [title for title in matched if title[0].isalpha()]
    if columns_named(header) == len(COLUMNS):  # States such as s2 and T can make it seem so.
        is_matrix = not all(map(meaning, matched)) and all(map(holds_probabilities, below))
    else:
        is_named = len({*matched}) >= (1 if amounts else 2)
        is_matrix = is_named and any(map(holds_probabilities, below))
    return replace(layout, places=places, next_states=tuple(next_states)) if is_matrix else None


def one_row_per_outcome(matrix: Table) -> Table:
    """The same transitions as an ordinary table. Each row keeps the number that it came from."""
    first = matrix.layout
    _check_header(first)
    header = [*COLUMNS[:4], *matrix.numeric_columns]
    labelled = (row for _, row in matrix.body() if any(map(looks_numeric, row)))
    states = dict.fromkeys(
        matrix.cell(row, "state").strip(PADDING) for row in labelled if not _is_header(matrix, row)
    )
    # A header is often capitalised, while its rows are not.
    spellings = {name.casefold(): name for name in states}

    def state_for(title: str) -> str:
        name = title.strip(PADDING)
        return title if name in states else spellings.get(name.casefold(), title)

    def rows() -> Iterator[Line]:
        block, targets = matrix, list[tuple[int, str]]()
        for number, row in matrix.rows():
            if number < first.header_row:
                yield number, row
            elif number == first.header_row or _is_header(matrix, row):
                if number == first.header_row:
                    yield number, header
                else:
                    block = replace(matrix, layout=_later_header(first, number, row))
                targets = [(place, state_for(row[place])) for place in block.layout.next_states]
            else:
                yield from ((number, outcome) for outcome in _outcomes(block, number, row, targets))

    layout = ColumnLayout(first.header_row, header, {name: at for at, name in enumerate(header)})
    remarks = *matrix.remarks, *_remarks(matrix, states.keys(), state_for)
    return replace(matrix, source=rows, layout=layout, remarks=remarks)


def _remarks(matrix: Table, states: Set[str], state_for: Callable[[str], str]) -> Iterator[str]:
    layout = matrix.layout
    yield f"Read as a matrix, with a column for each next state: {next_state_titles(layout)}."
    entered = {state_for(layout.header[place]) for place in layout.next_states}
    if others := [quoted(state) for state in states if state and state not in entered]:
        yield f"Row {layout.header_row} has no column for {some(others, len(others))}."
    unused = set(range(matrix.width)) - {*layout.places.values(), *layout.next_states}
    rows = matrix.body() if unused else ()
    filled_in = {place for _, row in rows for place, cell in enumerate(row) if cell.strip(PADDING)}
    if ignored := sorted(unused & filled_in):
        yield f"Ignored {some(map(layout.title, ignored), len(ignored))}."


def next_state_titles(layout: ColumnLayout) -> str:
    return some((quoted(layout.header[p]) for p in layout.next_states), len(layout.next_states))


def _check_header(layout: ColumnLayout) -> None:
    where = f"Row {layout.header_row}"
    title, count = Counter(layout.header[p] for p in layout.next_states).most_common(1)[0]
    if count > 1:
        raise ModelError(
            f"{where}: the next state {quoted(title)} has {count} columns. Keep one, and put each "
            "action's matrix below the one before.",
            layout.header_row,
        )
    if not layout.places.keys() & AMOUNTS:
        raise ModelError(
            f"{where}: this matrix of probabilities has no rewards. Add a column called reward or "
            "cost, with what the action pays in each row's state."
        )


def _is_header(matrix: Table, row: Cells) -> bool:
    """Whether a row has the title of the rewards where other rows have numbers."""
    layout, amount = matrix.layout, matrix.amount_column
    numbers = row[max(layout.places["state"], layout.places.get("action", 0)) + 1 :]
    is_moved = layout.header[layout.places[amount]] in numbers
    return is_moved or meaning(matrix.cell(row, amount)) in AMOUNTS


def _later_header(first: ColumnLayout, number: int, row: Cells) -> ColumnLayout:
    """A later matrix may have other next states than the first, or another order."""
    header = _stripped(row)
    states = {first.header[place] for place in first.next_states}
    places = {name: place for name, place in first.places.items() if name not in AMOUNTS}
    titled = [p for p, title in enumerate(header) if title and p not in places.values()]
    for place in titled:
        if header[place] not in states and (found := meaning(header[place])) in AMOUNTS:
            places[str(found)] = place
    notes = {*first.header} - states - {first.header[first.places["state"]]}
    targets = tuple(p for p in titled if p not in places.values() and header[p] not in notes)
    if places.keys() != first.places.keys() or not targets:
        raise ModelError(
            f"Row {number}: this header needs next states, and the same reward or cost column as "
            f"row {first.header_row}.",
            number,
        )
    layout = ColumnLayout(number, header, places, targets)
    _check_header(layout)
    return layout


def _outcomes(block: Table, number: int, row: Cells, targets: list[tuple[int, str]]) -> list[Cells]:
    """A row for each probability that isn't 0. A note is passed on for the reader to skip."""
    texts, layout = filled(row), block.layout
    if len({*texts}) < 2 and not any(map(looks_numeric, texts)):
        return [texts[:1]]
    chances = [
        (target, row[place])
        for place, target in targets
        if place < len(row) and row[place] not in _ZEROS and row[place].strip(_BLANK)
    ]
    amounts = [block.cell(row, name) for name in block.numeric_columns]
    cells = [chance for _, chance in chances] + [cell for cell in amounts if cell.strip(_BLANK)]
    if not any(map(looks_numeric, cells)):
        is_prose = block.separator == " " and len(row) != block.width
        if is_prose or not cells or texts[0].startswith(COMMENT_MARKS):
            return [[""] * (4 + len(amounts)) + [" ".join(texts)]]
    check_not_short(block, number, row)
    check_no_spill(block, number, row)
    action = block.cell(row, "action") if "action" in layout.places else corner_action(layout)
    state = block.cell(row, "state")
    # A row of zeros is kept as one outcome, so that its sum is checked.
    return [[state, action, *each, *amounts] for each in chances or [(targets[0][1], "0")]]


def corner_action(layout: ColumnLayout) -> str:
    """The action that the top left cell names, unless it is only the title of the states."""
    corner = layout.header[layout.places["state"]]
    is_title = not corner or (len(corner) > 1 and meaning(corner) == "state")
    return IMPLIED["action"] if is_title else corner
