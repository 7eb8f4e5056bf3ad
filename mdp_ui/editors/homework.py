"""A homework on the page: its download, its preview, and the ways to another."""

from dataclasses import dataclass
from functools import partial

from mdp_core import MDPError
from mdp_plots.names import listed
from mdp_plots.numbers import count
from mdp_ui.exercises import homework
from mdp_ui.exercises.kinds import KINDS
from mdp_ui.exercises.recipe import Choices, Recipe, check_limits
from mdp_ui.exercises.sheets import article
from mdp_ui.session import own_homework, storage
from mdp_ui.session.address import HOMEWORK
from mdp_ui.session.visit import Visit
from mdp_ui.stage import controls, sentences, undoing
from mdp_ui.stage.parts import Box, Button, Download, Html, Parts
from mdp_ui.stage.view import View


@dataclass
class _Made:
    """The label of the last homework that was made for this visit."""

    label: str = ""


def parts(view: View, choices: Choices) -> Parts:
    visit = view.visit
    if view.is_for_notes:  # Printing a lesson mustn't set a homework.
        return []
    may_resume = not (view.presenting or storage.is_awaited(visit))
    if may_resume and own_homework.resume(visit):
        view.is_draft = True  # The address has changed, and the choices with it.
    if view.is_draft or storage.is_awaited(visit):
        return [sentences.narrate("Looking for your homework in this browser…")]
    try:
        check_limits(choices)
        recipe = _follow(view, choices)
        (said, preview), download = _outcome(view, recipe), _download(visit, recipe)
    except MDPError as error:
        said, preview, download = [sentences.refusal(error)], None, None
    label, refusal = "Open a homework: its zip, or its recipe", visit.work[HOMEWORK].refusal
    upload = controls.upload(view, label, partial(own_homework.open_file, visit))
    return [
        download,
        _ways_to_another(visit, choices),
        Box([sentences.problem(refusal) if refusal else None], look="notices"),
        *said,
        *(() if view.presenting else (upload, preview)),
    ]


def _follow(view: View, choices: Choices) -> Recipe:
    """The recipe for these choices. The values that a dial only passes through are not kept."""
    visit, named = view.visit, own_homework.named(view.visit)
    if named and named.choices == choices:
        return named
    recipe = own_homework.recipe_for(visit, choices)
    if not (named and visit.turning):
        own_homework.choose(visit, recipe)
    view.is_draft = True  # So the browser is sent the recipe before the slow work starts.
    return recipe


def _download(visit: Visit, recipe: Recipe) -> Download:
    """It is there while the homework is being made too. The browser holds a click until then."""
    return Download(
        "Homework and key",
        f"homework-{recipe.label}.zip",
        lambda: homework.download(recipe).archive,
        partial(own_homework.keep, visit, recipe),
        name="homework_download",
    )


def _ways_to_another(visit: Visit, choices: Choices) -> Box:
    named, own = own_homework.named(visit), own_homework.own(visit)

    def renew() -> None:
        check_limits(choices)
        own_homework.keep(visit, Recipe(choices))

    def show_own() -> None:
        own_homework.show(visit, own_homework.own(visit))

    if own and own != named:
        hint = "The homework that you last changed, opened or downloaded in this browser."
        ways_back = [Button(f"Back to {own.label}", show_own, hint=hint)]
    else:
        ways_back = undoing.buttons(visit.work[HOMEWORK], "homework", show_own)
        if named and named.choices != choices:  # The latest change is not in the history.
            ways_back[0] = Button("Undo", show_own)
    return Box(
        [Button("New numbers", renew, is_disabled=not choices.kinds), *ways_back],
        look="row other-homework",
    )


def _outcome(view: View, recipe: Recipe) -> tuple[list[Html], str | None]:
    """What there is to say of the homework, and its first sheet."""
    last = view.visit.part(_Made)
    if view.is_draft or (last.label != recipe.label and view.takes_a_draft()):
        said, sheet = [sentences.narrate("Making the homework…")], ""
    else:
        made, last.label = homework.download(recipe), recipe.label
        said = [_summary(view.visit, recipe), *_warning(recipe.choices, made.guessable)]
        sheet = article("Variant 1", made.first_sheet, with_answers=False).replace("h1>", "b>")
    return said, f'<div class="preview" tabindex="0">{sheet}</div>'


def _summary(visit: Visit, recipe: Recipe) -> Html:
    choices, is_stored = recipe.choices, not visit.part(storage.Storage).trouble
    return sentences.narrate(
        f"Homework <b>{recipe.label}</b> has {count(choices.variants, 'variant')} of "
        f"{count(choices.questions, 'question')}.",
        f"Its recipe is in the download{' and in this browser' if is_stored else ''}.",
        "Give students only the folder of sheets.",
    )


def _warning(choices: Choices, guessable: list[homework.Guessable]) -> list[Html]:
    if not guessable:
        return []
    sheets = [f"{n} in question {place} ({KINDS[kind].title})" for place, kind, n in guessable]
    remedy = "Choose" if choices.vary else "Give each variant its own numbers, or choose"
    words = (
        "This world has too little variety to stop guessing. One answer is right on many of the "
        f"{choices.variants} sheets: {listed(sheets)}. {remedy} other kinds or another world."
    )
    return [Html(words, "status", look="say problem brief")]
