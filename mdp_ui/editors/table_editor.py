"""Edit a transition table in place, or upload one."""

import streamlit as st

from mdp_core import MDP, MDPError, write_table
from mdp_ui import plot, url
from mdp_ui.editors import column_picker, files, table_draft, table_grid
from mdp_ui.editors.table_draft import EDITABLE_ROWS, PREVIEW_ROWS, Draft, example, read_file
from mdp_ui.lesson import Lesson, problem
from mdp_ui.pictures.scene import Scene
from mdp_ui.setting import Setting
from mdp_ui.text import state_name, value_text
from mdp_ui.worlds import saved

EXAMPLES = {
    "A template": "template.csv",
    "Machine upkeep": "machine.csv",
    "Studying for an exam": "studying.csv",
    "Ordering stock": "inventory.csv",
}


def _start_picker(model: MDP, disabled: bool) -> None:
    start = str(model.states[model.start])
    tie = url.tie("table_start", start, lambda name: table_draft.start_at(model, name))
    if len(model.live) <= 300:
        names = [str(model.states[state]) for state in model.live]
        st.selectbox("Start state", names, names.index(start), disabled=disabled, **tie)
    else:
        st.text_input("Start state", start, disabled=disabled, **tie)


def _panel(draft: Draft, model: MDP) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pick = url.tie("example", None, lambda title: title and read_file(example(EXAMPLES[title])))
        st.selectbox("Load", EXAMPLES, None, placeholder="An example…", **pick)
        _start_picker(model, disabled=bool(draft.error))
        can_undo = bool(table_draft.history() or draft.error)
        st.button("Undo", on_click=table_draft.undo, disabled=not can_undo)
    st.space(8)  # Room for the editor's floating toolbar.
    cells = table_grid.show(draft)
    is_mending = draft.faulty_row is not None and draft.is_editable
    if not draft.is_editable:
        st.caption(
            f"This is an excerpt of up to {PREVIEW_ROWS} rows. The table is too large to change "
            f"here, where the limit is {EDITABLE_ROWS:,} rows: change the file and upload it again."
        )
    is_retried = False
    if is_mending or draft.unclear:
        with st.container(horizontal=True):
            is_retried = is_mending and st.button("Read it as shown")
            if draft.unclear:
                st.button("Choose the columns again", on_click=table_draft.ask_again)
    if draft.is_editable and (is_retried or cells != draft.cells):
        table_draft.edit(cells, model.states[model.start])
        st.rerun()


def _editor(lesson: Lesson, draft: Draft, model: MDP) -> None:
    world, setting = lesson.world, lesson.setting
    panel, picture = st.columns([6, 5], gap="medium")
    with panel:
        _panel(draft, model)
        if draft.error:
            problem(f"{draft.error} The picture and the lessons keep your last good table.")
    try:
        solution, trouble = setting.solution, ""
        scene = Scene(solution.values, actions=solution.best, focus=lesson.state())
    except MDPError as error:
        scene, trouble = Scene(focus=lesson.state()), str(error)
    with picture:
        alt = "Your table as a graph, with values and best actions."
        plot.show("editor", setting.draw(scene), alt, lesson.pick_state)
    if draft.error:
        return
    if trouble:
        problem(trouble)
    else:
        lesson.say(
            f"The start, {state_name(model, model.start)}, is worth "
            f"{value_text(setting.start_value)}. {saved.whereabouts(world)}",
            secret=False,
        )
    remarks = table_draft.remarks_on(world, model)
    files.show_remarks(remarks if model.terminal.any() else (*remarks, "No state is terminal."))


def show(lesson: Lesson) -> None:
    model = Setting.default(lesson.world).model
    draft = table_draft.draft_of(lesson.world, model)
    if draft.unclear and draft.is_asking:
        column_picker.show(draft, draft.unclear)
    else:
        _editor(lesson, draft, model)
    if lesson.presenting:
        return
    files.upload("Upload a table: CSV, TSV or xlsx", read_file)
    with st.container(horizontal=True):
        files.offer("Table", "table.csv", lambda: write_table(model).encode(files.CSV_ENCODING))
        files.offer_results(lesson.setting)
        files.offer("Template", "template.csv", lambda: example("template.csv"))
