"""Write tables and results so that they read back unchanged and stay text in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

from mdp_core.files.cells import guard_name, number_text
from mdp_core.files.tables import COLUMNS
from mdp_core.model import MDP, Row
from mdp_core.solution import RESULT_COLUMNS, Solution

Table = Iterable[Sequence[object]]


def start_first(model: MDP) -> list[Row]:
    """A table's first row names its start, so the start's rows go on top."""
    return sorted(model.rows(), key=lambda row: row[0] != model.states[model.start])


def write_table(model: MDP) -> str:
    return as_csv([COLUMNS, *start_first(model)])


def write_values(solution: Solution) -> str:
    """Twelve digits: any more would be rounding error."""
    rows = ((state, float(f"{value:.12g}"), best) for state, value, best in solution.records())
    return as_csv([RESULT_COLUMNS, *rows])


def _q_by_name(solution: Solution) -> dict[tuple[object, object], float]:
    model = solution.model
    return {
        (model.states[state], model.action_of(pair)): q
        for pair, (state, q) in enumerate(zip(model.pair_state, solution.q.tolist(), strict=True))
    }


def write_results(solution: Solution) -> str:
    """The table with each row's Q-value, value and best actions. It reads back as the table."""
    q, states = _q_by_name(solution), {state: rest for state, *rest in solution.records()}
    rows = ((*row, q[row[:2]], *states[row[0]]) for row in start_first(solution.model))
    return as_csv([(*COLUMNS, "q", *RESULT_COLUMNS[1:]), *rows])


def as_csv(table: Table) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [number_text(cell) if isinstance(cell, float) else guard_name(str(cell)) for cell in row]
        for row in table
    )
    return text.getvalue()


def write_workbook(solution: Solution) -> bytes:
    """An xlsx workbook of values, Q-values and the table. It reads back as the table."""
    import openpyxl  # Slow to import.
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    tables: dict[str, Table] = {
        "Values": [RESULT_COLUMNS, *solution.records()],
        "Q": [("state", "action", "q"), *((*pair, q) for pair, q in _q_by_name(solution).items())],
        "Transitions": [COLUMNS, *start_first(solution.model)],
    }
    for title, table in tables.items():
        sheet = book.create_sheet(title)
        for row in table:
            cells = []
            for value in row:
                is_number = isinstance(value, float)
                # Typed by hand, or openpyxl would make formulas of names and cut numbers short.
                cell = WriteOnlyCell(sheet, repr(value) if is_number else _literal(str(value)))
                cell.data_type = "n" if is_number else "s"
                cells.append(cell)
            sheet.append(cells)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _literal(name: str) -> str:
    """The reader strips one guarding apostrophe, so a name that has its own needs a second."""
    return guard_name(name) if name.startswith("'") else name
