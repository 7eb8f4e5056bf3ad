"""Edit a transition table in place, or upload one."""

from dataclasses import replace
from functools import partial

from mdp_core import MDPError
from mdp_plots.names import state_name
from mdp_ui.editors import column_picker, downloads, naming, outcome, table_edits, table_grid
from mdp_ui.editors.table_draft import EDITABLE_ROWS, PREVIEW_ROWS, Draft, draft_of
from mdp_ui.paths import example
from mdp_ui.session import own_worlds
from mdp_ui.session.visit import Visit
from mdp_ui.stage import controls, pickers, sentences, undoing
from mdp_ui.stage.parts import Box, Button, Choice, Download, Parts, Row, TextBox, row
from mdp_ui.stage.pictures import picture
from mdp_ui.stage.value_table import value_table
from mdp_ui.stage.view import View
from mdp_ui.text.markup import value_text
from mdp_ui.worlds import custom

EXAMPLES = {
    "template.csv": "A template",
    "machine.csv": "Machine upkeep",
    "studying.csv": "Studying for an exam",
    "inventory.csv": "Ordering stock",
}
EXCERPT = (
    f'<p class="note">This is an excerpt of up to {PREVIEW_ROWS} rows. The table is too large to '
    f"change here, where the limit is {EDITABLE_ROWS:,} rows: change the file and upload it "
    "again.</p>"
)


def describe(view: View) -> Parts:
    visit = view.visit
    draft = draft_of(table_edits.shown(visit))
    parts = (
        [column_picker.describe(visit, draft.unclear)] if draft.unclear else _editor(view, draft)
    )
    label = "Upload a table: CSV, TSV, xlsx or JSON"
    upload = controls.upload(view, label, partial(table_edits.read_file, visit))
    return [*parts, None if view.presenting else upload]


def _editor(view: View, draft: Draft) -> Parts:
    """Whatever comes and goes stands after the grid, which would lose the keyboard if it moved."""
    visit = view.visit
    scene, trouble = outcome.solved_scene(view)
    alt = "The model, with its values and best actions."
    figure = view.draw(replace(scene, is_tall=True))
    parts = [
        _tools(view, draft),
        table_grid.grid(visit, draft, partial(table_edits.edit, visit)),
        Box([picture(figure, alt, view.pick_state)], look="beside-grid"),
        Box(_verdict(view, draft, trouble)),
    ]
    if view.presenting:
        return parts
    files = [*_table_file(view, draft), *(() if trouble else downloads.results(view))]
    template = Download("Template", "template.csv", partial(example, "template.csv"))
    return [
        *parts,
        Box([None if trouble else value_table(view)]),
        naming.boxes(view.model.about, partial(table_edits.rename, visit), bool(draft.error)),
        Row([*files, template], name="files"),
    ]


def _tools(view: View, draft: Draft) -> Box:
    visit = view.visit

    def load(file_name: str) -> None:
        table_edits.read_file(visit, example(file_name))

    examples = Choice("Load", EXAMPLES, "", load, shows_label=True, placeholder="Example")
    start_at = partial(table_edits.start_at, visit)
    start = pickers.live_state_box(view, "Start state", view.model.start, start_at)
    assert isinstance(start, Choice | TextBox)
    start = replace(start, shows_label=True, is_disabled=bool(draft.error))
    undo = undoing.buttons(
        visit.work["table"], "table", partial(own_worlds.show_own, visit, "table")
    )
    return Box([examples, start, *undo], look="row editor-tools")


def _verdict(view: View, draft: Draft, trouble: MDPError | None) -> Parts:
    model, history = view.model, view.visit.work["table"]
    excerpt = None if draft.is_editable else EXCERPT
    if fault := history.refusal or draft.error:
        kept = "The picture, the results and the lessons keep the last good table."
        return [sentences.problem(f"{fault} {kept}"), _ways_on(view.visit, draft), excerpt]
    if trouble:
        sentence = sentences.refusal(trouble)
    else:
        start, value = state_name(model, model.start), value_text(view.setting.start_value)
        worth = f"The start, {start}, is worth {value}."
        sentence = sentences.say(view, worth, outcome.whereabouts(view, "table"))
    remarks = [*history.shown.remarks, *model.remarks]
    if not model.terminal.any():
        remarks.append("No state is terminal.")
    is_sample = not table_edits.shown(view.visit).good
    invitation = None if is_sample else outcome.invitation(view)
    return [sentence, excerpt, sentences.remarks(remarks), invitation]


def _ways_on(visit: Visit, draft: Draft) -> Box | None:
    """For a file that was not taken."""
    history, buttons = visit.work["table"], []
    if history.shown.file and draft.is_editable:
        buttons.append(Button("Read it as shown", partial(table_edits.edit, visit, draft.cells)))
    if history.shown.columns:
        ask_again = partial(table_edits.ask_for_columns, visit)
        buttons.append(Button("Choose the columns again", ask_again))
    if history.shown.file or history.refusal:
        buttons.append(Button("Cancel", partial(table_edits.cancel, visit), is_single=True))
    return row(*buttons) if buttons else None


def _table_file(view: View, draft: Draft) -> list[Download]:
    """What the grid holds, faults and all, unless that is only an excerpt of a refused file."""
    version = table_edits.shown(view.visit)
    if draft.error:
        as_typed = partial(draft.as_typed, draft.table.about if version.file else view.model.about)
        return [downloads.csv_file("Table", "table", as_typed)] if draft.is_editable else []
    return [downloads.table(version.good or custom.sample_table())]
