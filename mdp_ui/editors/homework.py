"""A homework on the page: its download, its preview, and the ways to another."""

from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdp_core import MDPError
from mdp_plots.names import listed
from mdp_plots.numbers import count
from mdp_ui.exercises import homework
from mdp_ui.exercises.kinds import KINDS
from mdp_ui.exercises.recipe import Choices, Recipe, check_limits
from mdp_ui.exercises.sheets import Sheet, article
from mdp_ui.session import own_homework, storage
from mdp_ui.session.address import HOMEWORK
from mdp_ui.session.visit import Visit
from mdp_ui.stage import files, sentences, undoing
from mdp_ui.stage.view import View


@dataclass
class _Made:
    """The label of the homework whose download is on the page."""

    label: str = ""


def _follow(view: View, choices: Choices) -> Recipe | None:
    """After a change the run starts again, so that the browser is sent the recipe first."""
    visit, recipe = view.visit, own_homework.named(view.visit)
    if not (recipe and (recipe.choices == choices or visit.takes_a_draft())):
        if view.presenting or view.is_for_notes or not own_homework.resume(visit):
            try:
                check_limits(choices)
            except MDPError as error:
                sentences.refusal(error)
                return None
            own_homework.choose(visit, choices)
        st.rerun()
    return recipe


def _ways_to_another(visit: Visit, recipe: Recipe | None) -> None:
    def renew() -> None:
        if recipe:
            own_homework.keep(visit, Recipe(recipe.choices))

    def show_own() -> None:
        own_homework.show(visit, own_homework.own(visit))

    st.button("New numbers", on_click=renew, disabled=not recipe)
    if (own := own_homework.own(visit)) and own != recipe:
        hint = "The homework that you last changed, opened or downloaded in this browser."
        st.button(f"Back to {own.label}", on_click=show_own, help=hint)
    else:
        undoing.buttons(visit.work[HOMEWORK], "homework", show_own)


def _describe(visit: Visit, recipe: Recipe, made: homework.Download) -> None:
    choices, is_stored = recipe.choices, not visit.part(storage.Storage).trouble
    sentences.narrate(
        f"Homework <b>{recipe.label}</b> has {count(choices.variants, 'variant')} of "
        f"{count(choices.questions, 'question')}.",
        f"Its recipe is in the download{' and in this browser' if is_stored else ''}.",
        "Give students only the folder of sheets.",
    )
    if made.guessable:
        sheets = [
            f"{n} in question {place} ({KINDS[kind].title})" for place, kind, n in made.guessable
        ]
        remedy = "Choose" if choices.vary else "Give each variant its own numbers, or choose"
        st.html(
            '<p class="say problem brief" role="status">This world has too little variety to stop '
            f"guessing. One answer is right on many of the {choices.variants} sheets: "
            f"{listed(sheets)}. {remedy} other kinds or another world.</p>"
        )


def _offer(view: View, recipe: Recipe, button: DeltaGenerator) -> Sheet:
    """Returns the first sheet."""
    if view.visit.part(_Made).label != recipe.label:  # The last download must not stay on offer.
        button = button.empty()
        button.button("Homework and key", icon=":material/hourglass:", disabled=True)
    made = homework.download(recipe)
    view.visit.part(_Made).label = recipe.label
    with button:
        name, keep = f"homework-{recipe.label}.zip", partial(own_homework.keep, view.visit, recipe)
        files.offer_ready("Homework and key", name, made.archive, on_click=keep)
    _describe(view.visit, recipe, made)
    return made.first_sheet


def show(view: View, choices: Choices) -> None:
    visit = view.visit
    if storage.is_awaited(visit):
        sentences.narrate("Looking for your homework in this browser…")
        return
    buttons, outcome = st.container(horizontal=True), st.container()
    button = buttons.container(width="content")
    if not view.presenting:
        label = "Open a homework: its zip, or its recipe"
        files.upload(view, label, partial(own_homework.open_file, visit))
    with outcome:
        if refusal := visit.work[HOMEWORK].refusal:
            sentences.problem(refusal)
        recipe = _follow(view, choices)
        with buttons:
            _ways_to_another(visit, recipe)
        try:
            sheet = recipe and _offer(view, recipe, button)
        except MDPError as error:
            sentences.refusal(error)
            return
    if sheet and not (view.presenting or view.is_for_notes):
        preview = article("Variant 1", sheet, with_answers=False)
        st.html(f'<div class="preview" tabindex="0">{preview.replace("h1>", "b>")}</div>')
