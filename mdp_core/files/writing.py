"""Write tables and results so that they read back unchanged and stay text in a spreadsheet."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice

from mdp_core.arrays import Floats
from mdp_core.building import Row
from mdp_core.files.columns import COLUMNS, DISCOUNT_COLUMN, FORMAT_COLUMN, NEWEST_FORMAT
from mdp_core.files.labels import about_lines
from mdp_core.files.names import float_twins, guard_name, hash_twins
from mdp_core.files.numbers import number_text
from mdp_core.model import MDP
from mdp_core.solution import RESULT_COLUMNS, Solution

Rows = Iterable[Sequence[object]]

_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def start_first(model: MDP) -> Iterator[Row]:
    """The model's rows with the start state's first, since a table's first row names its start."""
    first, stop = model.first_outcome[model.first_pair[model.start : model.start + 2]]
    yield from islice(model.rows(), first, stop)
    yield from islice(model.rows(), first)
    yield from islice(model.rows(), stop, None)


def _heading(model: MDP) -> list[list[str]]:
    return [[f"# {line}"] for line in about_lines(model.about)]


def write_table(model: MDP) -> str:
    """The model as CSV, which `read_table` reads back."""
    if not _heading(model) and _fits_format_1(model):
        return as_csv(chain([COLUMNS], start_first(model)))
    return as_csv(_heading(model)) + _marked_csv(COLUMNS, start_first(model))


def write_values(solution: Solution) -> str:
    """CSV of state, value and best actions, to twelve digits: any more would be rounding error."""
    rows = ((state, float(f"{value:.12g}"), best) for state, value, best in solution.records())
    return as_csv([RESULT_COLUMNS, *rows])


def write_results(solution: Solution, settings: Mapping[str, float] | None = None) -> str:
    """The table with each row's Q-value, value and best actions. It reads back as the table.

    `settings` are those that the model was built with, by name.
    """
    q, states = solution.q_by_name, {state: rest for state, *rest in solution.records()}
    recorded = _recorded(solution, settings)
    rows = (
        (*row, q[row[0]][row[1]], *states[row[0]], *recorded.values())
        for row in start_first(solution.model)
    )
    header = (*COLUMNS, "q", *RESULT_COLUMNS[1:], *recorded)
    return as_csv(_heading(solution.model)) + _marked_csv(header, rows)


def write_rounds(model: MDP, values: Sequence[Floats], q: Sequence[Floats]) -> str:
    """V_k for each state and then its Q_k, with a column for each round. `q` starts at round 1."""

    def digits(rounds: Sequence[Floats], place: int) -> list[float]:
        return [float(f"{each[place]:.12g}") for each in rounds]

    def rows() -> Rows:
        for state, name in enumerate(model.states):
            yield "V", name, "", *digits(values, state)
            for pair in model.pairs(state):
                yield "Q", name, model.action_of(pair), "", *digits(q, pair)

    rounds = (f"round {number}" for number in range(len(values)))
    return _marked_csv(("quantity", "state", "action", *rounds), rows())


def _recorded(solution: Solution, settings: Mapping[str, float] | None) -> dict[str, float]:
    numbers = {DISCOUNT_COLUMN: solution.gamma, **(settings or {})}
    return {name: float(number) for name, number in numbers.items()}


def _fits_format_1(model: MDP) -> bool:
    """Whether format 1 will do: no name needs format 2's guards, and no two could be merged."""
    states = dict.fromkeys(map(str, model.states))
    names = [*states, *map(str, model.actions)]
    has_twins = any(chain(float_twins(states), hash_twins(states)))
    return not has_twins and all(guard_name(name) == guard_name(name, 1) for name in names)


def _marked_csv(header: Sequence[str], rows: Rows) -> str:
    return as_csv(chain([(*header, FORMAT_COLUMN)], ((*row, NEWEST_FORMAT) for row in rows)))


def as_csv(rows: Rows) -> str:
    """Rows as CSV. Unlike the csv module, this also quotes cells with semicolons or tabs."""

    @cache
    def name_text(name: str) -> str:
        text = guard_name(name)
        return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text

    def cell_text(cell: object) -> str:
        return number_text(cell) if isinstance(cell, float) else name_text(str(cell))

    return "".join(",".join(map(cell_text, row)) + "\n" for row in rows)


def write_workbook(solution: Solution, settings: Mapping[str, float] | None = None) -> bytes:
    """An xlsx workbook of what `write_results` writes. It reads back as the table."""
    import openpyxl  # Slow to import.
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    q = ((state, *entry) for state, some in solution.q_by_name.items() for entry in some.items())
    transitions = ((*row, float(solution.gamma)) for row in start_first(solution.model))
    tables: dict[str, Rows] = {
        "Values": [RESULT_COLUMNS, *solution.records()],
        "Q": [("state", "action", "q"), *q],
        "Transitions": [*_heading(solution.model), (*COLUMNS, DISCOUNT_COLUMN), *transitions],
        "Settings": [*_recorded(solution, settings).items(), (FORMAT_COLUMN, NEWEST_FORMAT)],
    }
    for title, table in tables.items():
        sheet = book.create_sheet(title)
        for row in table:
            cells = []
            for value in row:
                is_number = isinstance(value, float)
                # Typed by hand, or openpyxl would make formulas of names and cut numbers short.
                cell = WriteOnlyCell(sheet, repr(value) if is_number else literal(str(value)))
                cell.data_type = "n" if is_number else "s"
                cells.append(cell)
            sheet.append(cells)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def literal(name: str) -> str:
    """A name for a text cell. A leading apostrophe that the reader would strip is doubled."""
    return guard_name(name, 1) if name.startswith("'") else name
