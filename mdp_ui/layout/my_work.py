"""The dialog that saves all of a reader's work as a file, opens such a file, or clears the work."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from mdp_core import MDPError
from mdp_ui.layout import bar
from mdp_ui.layout.article import Dialog
from mdp_ui.session import storage, work_file
from mdp_ui.session.address import HOMEWORK
from mdp_ui.session.history import BLANK, Saved
from mdp_ui.session.visit import Visit
from mdp_ui.stage import controls
from mdp_ui.stage.parts import Download, Html, Markdown, Native
from mdp_ui.stage.sentences import narrate, problem
from mdp_ui.stage.view import View

FILE_NAME = "my-work.cliffside"
#: By the first word of a history's name.
KINDS = {
    "map": "map",
    "table": "table",
    "policy": "policies",
    "deck": "deck",
    HOMEWORK: "homework",
    work_file.ANSWER: "tables for stories",
    "note": "progress (scores, predictions and answers)",
}
HOW_LONG = (
    "Your work is stored in this browser alone, and **a browser may delete it**. Safari does so "
    "after seven days of use without a visit here, and whenever it quits if Cliffside is shown "
    "inside another site. Clearing site data or closing a private window loses it too."
)
SECRETS = (
    "**The file holds your homework's secrets.** Whoever has it can make every answer key, so "
    "don't give it to students."
)


@dataclass
class _Opening:
    """What came of the last file that the reader gave."""

    refusal: str = ""
    #: By name, each history that the file changed: as it was before, and as it was after.
    changes: dict[str, tuple[Saved, Saved]] = field(default_factory=dict)
    #: Whether the dialog has stayed open since.
    is_news: bool = False


def dialog(view: View) -> Dialog:
    visit = view.visit
    held, left_out = work_file.contents(visit.work)
    parts: list[Native | Html] = [Markdown(HOW_LONG)]
    if held:
        parts.append(Html(f"<p>The file will hold your {_listed(held)}.</p>"))
        if HOMEWORK in held:
            parts.append(Markdown(SECRETS))
        parts.append(Download("Save my work", FILE_NAME, partial(work_file.write, held)))
    elif not left_out:
        parts.append(Html("<p>You have no work to save yet.</p>"))
    if left_out:
        too_large = (
            f"Your {_listed(left_out)} would make the file too large to open again, and will be "
            "left out. Use the download on its own page."
        )
        parts.append(problem(too_large))
    parts.append(controls.upload(view, "Open saved work", partial(_open, visit), "work"))
    parts += _outcome(visit)
    if visit.work.made or visit.part(storage.Storage).trouble:
        parts.append(Html(bar.button("clear", "Clear my work", 'class="button"')))
    return Dialog("My work", parts)


def _listed(names: Collection[str]) -> str:
    kinds = {name.partition(" ")[0] for name in names}
    *others, last = [words for kind, words in KINDS.items() if kind in kinds] or ["other work"]
    return f"{', '.join(others)} and {last}" if others else last


def _outcome(visit: Visit) -> list[Html]:
    opening = visit.part(_Opening)
    if opening.is_news and opening.refusal:
        return [problem(f"{opening.refusal} Your work is as it was.")]
    if not (undoable := _undoable(visit)):
        return [narrate("You have all that this file holds already.")] if opening.is_news else []
    sentences = [f"The file gave you its {_listed(undoable)}."]
    if replaced := [name for name, before in undoable.items() if before != BLANK]:
        sentences.append(f"Undo brings back your earlier {_listed(replaced)}.")
    return [narrate(*sentences), Html(bar.button("undo opening", "Undo", 'class="button"'))]


def _open(visit: Visit, data: bytes) -> None:
    opening, work = visit.part(_Opening), visit.work
    opening.refusal, opening.is_news = "", True
    try:
        held = work_file.read(data)
    except MDPError as error:
        opening.refusal = str(error)
        return
    before = work.state
    work_file.take_in(work, held)
    changes = {name: (before.get(name, BLANK), work[name].saved) for name in held}
    opening.changes = {name: both for name, both in changes.items() if both[0] != both[1]}
    visit.game = None  # It has its own copy of the score.


def _undoable(visit: Visit) -> dict[str, Saved]:
    """What the last file changed, as it was before. Whatever has been edited since is not."""
    changes = visit.part(_Opening).changes.items()
    return {name: before for name, (before, after) in changes if visit.work[name].saved == after}


def undo_opening(visit: Visit) -> None:
    undoable = _undoable(visit)
    for name, before in undoable.items():
        visit.work[name].place, visit.work[name].versions = before
    storage.unlink(visit, [name for name, before in undoable.items() if before == BLANK])
    visit.game, visit.effects.notice = None, "What the file brought has been taken out again."


def forget_news(visit: Visit) -> None:
    visit.part(_Opening).is_news = False


def confirm_clearing(view: View) -> Dialog:
    warning = Markdown(
        "This removes your maps, tables, drafts, policies, deck, homework, answers and scores from "
        "this browser, for good. A link in the browser's history may still hold a small world or "
        "deck."
    )
    buttons = (
        bar.button("forget", "Clear it", 'class="button primary"'),
        bar.button("work", "Cancel", 'class="button"'),
    )
    return Dialog("Clear my work", [warning, Html(" ".join(buttons))])
