"""Edit a transition table in place, or upload one."""

from dataclasses import replace
from functools import partial

import streamlit as st

from mdp_core import write_table
from mdp_plots.names import state_name
from mdp_ui.editors import column_picker, naming, table_edits, table_grid
from mdp_ui.editors.outcome import solved_scene, whereabouts
from mdp_ui.editors.table_draft import EDITABLE_ROWS, PREVIEW_ROWS, Draft, draft_of
from mdp_ui.paths import example
from mdp_ui.session import own_worlds
from mdp_ui.session.visit import Visit
from mdp_ui.stage import controls, files, pickers, plot, sentences, undoing, value_table
from mdp_ui.stage.view import View
from mdp_ui.text.markup import value_text
from mdp_ui.worlds import custom

EXAMPLES = {
    "A template": "template.csv",
    "Machine upkeep": "machine.csv",
    "Studying for an exam": "studying.csv",
    "Ordering stock": "inventory.csv",
}


def _load_example(visit: Visit, title: str | None) -> None:
    if title:
        table_edits.read_file(visit, example(EXAMPLES[title]))


def _panel(view: View, draft: Draft) -> None:
    visit, history = view.visit, view.visit.work["table"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        load = controls.tie(visit, "example", None, lambda title: _load_example(visit, title))
        st.selectbox("Load", EXAMPLES, None, placeholder="An example…", **load)
        pickers.live_state_box(
            view,
            "Start state",
            "table_start",
            view.model.start,
            lambda state: table_edits.start_at(visit, state),
            disabled=bool(draft.error),
        )
        undoing.buttons(history, "table", lambda: own_worlds.show_own(visit, "table"))
    st.space(8)  # Room for the editor's floating toolbar.
    table_grid.show(visit, draft, lambda cells: table_edits.edit(visit, cells))
    if not draft.is_editable:
        st.caption(
            f"This is an excerpt of up to {PREVIEW_ROWS} rows. The table is too large to change "
            f"here, where the limit is {EDITABLE_ROWS:,} rows: change the file and upload it again."
        )
    if history.shown.file:
        with st.container(horizontal=True):
            if draft.is_editable:
                st.button("Read it as shown", on_click=table_edits.edit, args=(visit, draft.cells))
            if history.shown.columns:
                label = "Choose the columns again"
                st.button(label, on_click=table_edits.ask_for_columns, args=(visit,))
            st.button("Cancel", on_click=table_edits.put_file_aside, args=(visit,))


def _editor(view: View, draft: Draft) -> None:
    model, history = view.model, view.visit.work["table"]
    fault = history.refusal or draft.error
    panel, picture = st.columns([8, 5], gap="medium")
    with panel:
        _panel(view, draft)
        if fault:
            sentences.problem(f"{fault} The picture and the lessons keep the last good table.")
    scene, trouble = solved_scene(view)
    with picture:
        alt = "The model, with its values and best actions."
        plot.show(
            view,
            "editor",
            view.draw(replace(scene, is_tall=True)),
            alt,
            view.pick_state,
            spare=view.presenting,
        )
    if not fault:
        if trouble:
            sentences.refusal(trouble)
        else:
            start, value = state_name(model, model.start), value_text(view.setting.start_value)
            worth = f"The start, {start}, is worth {value}."
            sentences.say(view, worth, whereabouts(view, "table"))
        remarks = [*history.shown.remarks, *model.remarks]
        sentences.remarks(remarks if model.terminal.any() else [*remarks, "No state is terminal."])
    if not view.presenting:
        if not trouble:
            value_table.show(view, rows=6)
        naming.show(view, partial(table_edits.rename, view.visit), disabled=bool(draft.error))
        packed = table_edits.shown(view.visit).good or custom.sample_table()

        def as_csv() -> bytes:
            return write_table(custom.table_model(packed)).encode(files.CSV_ENCODING)

        with st.container(horizontal=True):
            files.offer("Table", "table.csv", as_csv)
            if not trouble:
                files.offer_results(view)
            files.offer("Template", "template.csv", lambda: example("template.csv"))


def show(view: View) -> None:
    visit, version = view.visit, table_edits.shown(view.visit)
    draft = draft_of(version)
    with st.container():
        if draft.unclear:
            column_picker.show(view, draft.unclear)
        else:
            _editor(view, draft)
    if not view.presenting:
        label = "Upload a table: CSV, TSV, xlsx or JSON"
        files.upload(view, label, lambda data: table_edits.read_file(visit, data))
