"""Draw a lesson: its title, its settings, the open step, and what closes it."""

from dataclasses import replace

import streamlit as st

from mdp_core import MDPError
from mdp_plots.names import escape
from mdp_ui.layout import bar, closing, events, prose, router, sharing, tools
from mdp_ui.layout.world_menu import world_menu
from mdp_ui.paths import static
from mdp_ui.session import course, own_deck, own_worlds, storage
from mdp_ui.session.scheduler import LARGE_MODEL, fair_share, long_job
from mdp_ui.session.visit import Visit, arrive, end_if_outdated, publish
from mdp_ui.stage import controls, dials, lecture
from mdp_ui.stage.lecture import slide_of
from mdp_ui.stage.lesson import FIRST, Lesson, Step
from mdp_ui.stage.sentences import problem, refusal
from mdp_ui.stage.view import View, read_setting
from mdp_ui.worlds import catalogue
from mdp_ui.worlds.grids import TERMINALS_DIAL
from mdp_ui.worlds.world import Parameter, World


def show(lesson: Lesson) -> None:
    menu, page = router.current_menu(), lesson.page
    st.set_page_config(f"{page.title} · Cliffside", static("icon.svg"), layout="wide")
    visit = arrive(page)
    try:
        _show(lesson, visit, menu)
    finally:
        visit.state_before = visit.state


def _show(lesson: Lesson, visit: Visit, menu: router.Menu) -> None:
    if not visit.destination:
        own_worlds.follow_links(visit)
        lecture.follow_link(visit)
    if visit.destination:
        onward, parameters = visit.destination
        st.switch_page(menu[onward.name], query_params=parameters)
    world, trouble = _world(lesson, visit), own_worlds.link_problem(visit)
    steps = _steps(lesson, visit)
    step = steps[visit.address.option("step", list(steps), lesson.steps[0].name)]
    visit.showing, visit.cue = slide_of(visit, lesson, step, world), None

    sheets = ["style.css", "layout.css", "board.css", "print.css"]
    if visit.address.flag("present"):
        sheets.append("present.css")
    st.html(f"<style>{''.join(map(static, sheets))}</style>")
    with st.container(key="shell"):
        events.mount(visit, step.name)
        storage.mount(visit, bool(trouble) or own_deck.is_awaited(visit) or step.is_long_job)
    top = st.container(key="bar")
    if not visit.address.flag("present"):
        top.html(bar.whereabouts(visit, lesson.page, list(steps.values()), step))
    view = View(visit, read_setting(visit.address, world)) if world else None
    try:
        if view:
            _show_lesson(lesson, view, step, trouble)
        else:
            _show_without_world(visit, trouble)
            publish(visit)
        visit.showing = slide_of(visit, lesson, step, world)
        if visit.address.flag("present"):
            top.html(bar.lectern(visit))
    finally:
        if view:
            view.let_go()


def _world(lesson: Lesson, visit: Visit) -> World | None:
    if key := lesson.page.world_of(visit.address.text("step")):
        return own_worlds.in_convention(visit, catalogue.WORLDS[key])
    world = (lesson.world or own_worlds.chosen_world)(visit)
    return world and own_worlds.in_convention(visit, world)


def _steps(lesson: Lesson, visit: Visit) -> dict[str, Step]:
    steps = list(lesson.steps)
    if lesson.question and visit.address.flag("present"):
        steps.append(closing.as_step(lesson.question))
    return {step.name: step for step in steps}


def _show_without_world(visit: Visit, trouble: str) -> None:
    with st.container(key="no_world"):
        st.title(f"This link's {visit.address.world} is not here", anchor=False)
        problem(trouble)
        with st.container(horizontal=True):
            st.html(world_menu(visit, None), width="content")
            build = course.BY_NAME["build"]
            step = "table" if visit.address.world == "table" else "grid"
            st.button("Upload it", on_click=lambda: visit.go_to(build, step=step))


def _show_lesson(lesson: Lesson, view: View, step: Step, trouble: str) -> None:
    """layout.css gives each of these containers its place."""
    visit, words = view.visit, lesson.prose(step)
    has_own_world = lesson.page.world_of(step.name) or lesson.world
    st.container(key="tools").html(tools.buttons(view, can_change_world=not has_own_world))
    with st.container(key="introduction"):
        prose.introduce(view, words)
    panel, stage, onward, below = (
        st.container(key=name) for name in ("dials", "stage", "onward", "below")
    )
    theory = below.container(key="theory")
    more, view.below = theory.container(key="more"), theory.container(key="extras")
    with stage:
        with st.container(key="notices"):
            _notices(visit, trouble)
        # Under a key of its own, each step would begin by drawing the last one's pictures again.
        with st.container(key="step"):
            is_drawn = _draw(view, step)
    if not view.presenting:
        about = f"<summary>About this world</summary><p>{escape(view.world.story)}</p>"
        back, forth = bar.back(visit, lesson, step), bar.onward(visit, lesson, step)
        onward.html(f'<p class="onward">{back}{forth}</p>')
        panel.html(f'<p class="onward">{forth}</p>')  # For a phone, where the dials stay in view.
        onward.html(f'<details class="about">{about}{prose.about_the_world(view)}</details>')
        if is_drawn:
            with more:
                prose.go_deeper(view, words)
            with theory:
                prose.proof_and_code(view, words, step.code)
        with below, st.container(key="closing"):
            closing.show(view, lesson)
    publish(visit)
    with panel:
        dials.show(view, _dials(view, step))
    visit.cue = view.cue
    tools.answer(view)


def _dials(view: View, step: Step) -> dict[Parameter, bool]:
    """The step's own, then the world's, and whether each is in view."""
    world, taken = view.world, {dial.name for dial in view.dials}
    wanted = [world.parameters[0].name if name == FIRST else name for name in step.dials or ()]
    shared = {dial: dial.name in wanted for dial in world.dials if dial.name not in taken}
    if step.dials is None:
        shared = {}
    if world.conventions:
        dial = replace(TERMINALS_DIAL, default=world.conventions.usual)
        shared[dial] = dial.name in wanted
    return view.dials | shared | {dials.SEED: dials.SEED in view.dials}


def _notices(visit: Visit, trouble: str) -> None:
    for message in (trouble, own_deck.link_problem(visit)):
        if message:
            problem(message)
    unstored = visit.part(storage.Storage).trouble
    if unstored and (visit.work.made or unstored != storage.Trouble.REFUSED):
        problem(unstored.value)


def _draw(view: View, step: Step) -> bool:
    """Returns whether the step had an answer to show."""
    try:
        is_large = len(view.model.reward) > LARGE_MODEL
        with (
            long_job(end_if_outdated) if step.is_long_job else fair_share(is_large, end_if_outdated)
        ):
            if view.presenting and view.address.flag("qr"):
                sharing.qr_slide(view)
            else:
                step.draw(view)
    except MDPError as error:
        refusal(error)
        if view.gamma > 0.99:
            controls.setter(view, "Set γ to 0.99", gamma=0.99)
        return False
    return True
