"""Edit a transition table in place, or upload one."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import islice

import pandas as pd
import streamlit as st

from mdp_core import MDP, MDPError, read_table, write_table
from mdp_core.files.cells import guard_name, number_text
from mdp_core.files.tables import COLUMNS, read_cells, remarks
from mdp_ui import plot, url
from mdp_ui.editors import files
from mdp_ui.launcher import SITE
from mdp_ui.lesson import Lesson, problem
from mdp_ui.pictures.scene import Scene
from mdp_ui.setting import Setting
from mdp_ui.text import escape, state_name, value_text
from mdp_ui.worlds import custom, saved
from mdp_ui.worlds.world import World

EXAMPLES = {
    "A template": "template.csv",
    "Machine upkeep": "machine.csv",
    "Studying for an exam": "studying.csv",
    "Ordering stock": "inventory.csv",
}
EDITABLE_ROWS = 2000
PREVIEW_ROWS = 100
WIDTHS = {
    name: st.column_config.Column(width=width)
    for name, width in zip(("_index", *COLUMNS), (44, 88, 76, 102, 100, 80), strict=True)
}
#: A row takes at least this many bytes of text.
SHORTEST_ROW = 10

Cells = list[list[str]]


@dataclass
class Draft:
    """What is in the editor, as typed, whether or not it can be read."""

    #: The world that it last agreed with.
    digest: str
    cells: Cells
    #: The editor reports changes against this, until its key changes.
    base: Cells
    version: int
    error: str = ""


@cache
def _example(file_name: str) -> bytes:
    return (SITE / "examples" / file_name).read_bytes()


@cache
def _first_example() -> World:
    return custom.read_world("table", _example("machine.csv"))


def edited_world(worlds: dict[str, World]) -> World:
    return worlds.get("table") or _first_example()


def _as_typed(number: float) -> str:
    """2/3 reads better than its sixteen digits, and is the same number."""
    text, fraction = number_text(number), Fraction(number).limit_denominator(100)
    return str(fraction) if len(text) > 12 and float(fraction) == number else text


def _draft(world: World, model: MDP) -> Draft:
    draft: Draft | None = st.session_state.get("_table_draft")
    if draft is None or draft.digest != world.digest:
        rows = islice(
            model.rows(), EDITABLE_ROWS if len(model.reward) <= EDITABLE_ROWS else PREVIEW_ROWS
        )
        cells = [[*map(str, row[:3]), *map(_as_typed, row[3:])] for row in rows]
        draft = Draft(world.digest, cells, cells, draft.version + 1 if draft else 0)
        st.session_state["_table_draft"] = draft
    return draft


def _history() -> deque[MDP]:
    history: deque[MDP] = st.session_state.setdefault("_table_history", deque(maxlen=30))
    return history


def _undo() -> None:
    """Drop a faulty edit or, if there is none, go back to the table before this one."""
    draft: Draft = st.session_state["_table_draft"]
    if draft.error:
        draft.digest = ""
    elif _history():
        _adopt(_history().pop)
        _history().pop()  # Undoing is no step to undo.


def _adopt(read: Callable[[], MDP], keep_cells: bool = False) -> None:
    """Save what `read` returns. If it fails, the last good table stays."""
    draft: Draft = st.session_state["_table_draft"]
    try:
        model = read()
        world = custom.table_world(model)
    except MDPError as error:
        draft.error = str(error)
        return
    before = Setting.default(saved.load("table") or _first_example()).model
    if len(before.reward) > EDITABLE_ROWS:
        _history().clear()  # Keep one large table at most.
    _history().append(before)
    small = len(model.reward) * SHORTEST_ROW <= saved.LONGEST_UNPACKED
    saved.save(world, write_table(model) if small else None)
    url.put(state=None)
    # The link holds the table as it will be read back: rescaled, and with the start on top.
    digest = (saved.load("table") or world).digest
    st.session_state["_table_remarks"] = digest, remarks(model)
    draft.digest, draft.error = digest if keep_cells else "", ""


def _read_file(data: bytes) -> None:
    _adopt(lambda: read_table(data, limit=custom.MAX_BYTES))
    draft: Draft = st.session_state["_table_draft"]
    draft.error = draft.error and f"The uploaded file can't be used. {draft.error}"


def _read_editor(cells: Cells, start: object) -> MDP:
    rows = [list(COLUMNS), *([*map(guard_name, row[:3]), *row[3:]] for row in cells)]
    model = read_cells(lambda: rows)
    return _starting_at(model, start) if model.index.get(start) in model.live else model


def _starting_at(model: MDP, name: object) -> MDP:
    state = model.index.get(name)
    if state is None or model.terminal[state]:
        raise MDPError(f"The table has no state with actions that is called “{name}”.")
    return replace(model, start=state)


def _editor(draft: Draft, model: MDP) -> None:
    key = f"table_cells_{draft.version}"
    if key not in st.session_state:  # The reader has been to another page and back.
        draft.base = draft.cells
    # Numbered as in a spreadsheet, where the header is row 1.
    frame = pd.DataFrame(
        draft.base, pd.RangeIndex(2, len(draft.base) + 2, name="row"), COLUMNS, dtype="str"
    )
    if len(model.reward) > EDITABLE_ROWS:
        st.dataframe(frame, height=250, alt="The first rows of the table")
        st.caption(
            f"The first {PREVIEW_ROWS} of {len(model.reward):,} rows. To change a table this "
            "long, upload it again."
        )
        return
    edited = st.data_editor(
        frame,
        height=250,
        num_rows="dynamic",
        hide_index=False,
        column_config=WIDTHS,
        key=key,
        alt="The transition table",
    )
    cells: Cells = edited.fillna("").astype(str).to_numpy().tolist()
    if cells != draft.cells:
        if len(cells) < len(draft.cells):  # Renumber, so that messages point at the right rows.
            draft.version += 1
        draft.cells = cells
        _adopt(lambda: _read_editor(cells, model.states[model.start]), keep_cells=True)
        st.rerun()


def _start_picker(model: MDP) -> None:
    start = str(model.states[model.start])
    tie = url.tie(
        "table_start",
        start,
        lambda name: _adopt(lambda: _starting_at(model, name.strip()), keep_cells=True),
    )
    if len(model.live) <= 300:
        names = [str(model.states[state]) for state in model.live]
        st.selectbox("Start state", names, names.index(start), **tie)
    else:
        st.text_input("Start state", start, **tie)


def show(lesson: Lesson) -> None:
    world, setting = lesson.world, lesson.setting
    model = Setting.default(world).model
    draft = _draft(world, model)
    panel, picture = st.columns([6, 5], gap="medium")
    with panel:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            pick = url.tie(
                "example", None, lambda title: title and _read_file(_example(EXAMPLES[title]))
            )
            st.selectbox("Load", EXAMPLES, None, placeholder="An example…", **pick)
            _start_picker(model)
            st.button("Undo", on_click=_undo, disabled=not (_history() or draft.error))
        st.space(8)  # Room for the editor's floating toolbar.
        _editor(draft, model)
    try:
        scene, trouble = (
            Scene(setting.solution.values, actions=setting.solution.best, focus=lesson.state()),
            "",
        )
    except MDPError as error:
        scene, trouble = Scene(focus=lesson.state()), str(error)
    with picture:
        plot.show(
            "editor",
            setting.draw(scene),
            "Your table as a graph, with values and best actions.",
            lesson.pick_state,
        )
    digest, notes = st.session_state.get("_table_remarks", ("", []))
    notes = escape(
        " ".join(notes if digest == world.digest else remarks(model)) or "No state is terminal.",
        900,
    )
    if draft.error or trouble:
        problem(f"{draft.error} Your last good table is kept." if draft.error else trouble)
    else:
        worth = (
            f"The start, {state_name(model, model.start)}, is worth "
            f"{value_text(setting.start_value)}."
        )
        lesson.say(f"{worth} {notes} {saved.whereabouts(world)}", secret=False)
    if lesson.presenting:
        return
    files.upload("Upload a table: CSV, TSV or xlsx", _read_file)
    with st.container(horizontal=True):
        files.offer("Table", "table.csv", lambda: write_table(model).encode(files.CSV_ENCODING))
        files.offer_results(setting)
        files.offer("Template", "template.csv", lambda: _example("template.csv"))
