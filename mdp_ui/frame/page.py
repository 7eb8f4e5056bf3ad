"""Draw a lesson: its title, its settings, the open step, and what closes it."""

import streamlit as st

from mdp_core import MDPError
from mdp_ui.frame import closing, prose, sidebar
from mdp_ui.paths import static
from mdp_ui.shell import course, events, own_worlds, router, storage
from mdp_ui.shell.fairness import LARGE_MODEL, fair_share
from mdp_ui.shell.lesson import Lesson, Step, declared
from mdp_ui.shell.view import View, read_setting
from mdp_ui.shell.visit import Visit, arrive, end_if_outdated, publish
from mdp_ui.widgets import controls
from mdp_ui.widgets.sentences import problem
from mdp_ui.words.numbers import short
from mdp_ui.words.problems import explained
from mdp_ui.worlds import catalogue
from mdp_ui.worlds.world import World


def show(lesson: Lesson) -> None:
    menu, page = router.current_menu(), lesson.page
    st.set_page_config(f"{page.title} · Cliffside", static("icon.svg"), layout="wide")
    visit = arrive(page)
    try:
        _show(lesson, visit, menu)
    finally:
        visit.state_before = visit.state


def _show(lesson: Lesson, visit: Visit, menu: router.Menu) -> None:
    if visit.destination:
        onward, parameters = visit.destination
        st.switch_page(menu[onward.name], query_params=parameters)
    own_worlds.follow_links(visit)
    world, trouble = _world(lesson, visit), own_worlds.link_problem(visit)
    steps = _steps(lesson, visit)
    step = steps[visit.address.option("step", list(steps), lesson.steps[0].name)]

    sheets = ["style.css", "present.css"] if visit.address.flag("present") else ["style.css"]
    st.html(f"<style>{''.join(map(static, sheets))}</style>")
    with st.container(key="shell"):
        events.mount(visit, step.name, lambda direction: _turn(lesson, visit, direction))
        storage.mount(visit, is_waiting=bool(trouble))
    if world is None:
        _show_without_world(visit, trouble)
    else:
        view = View(visit, read_setting(visit.address, world))
        try:
            _show_lesson(lesson, view, step, trouble)
        finally:
            view.let_go()
    publish(visit.address)


def _world(lesson: Lesson, visit: Visit) -> World | None:
    if lesson.page.world:
        return catalogue.WORLDS[lesson.page.world]
    return (lesson.world or own_worlds.chosen_world)(visit)


def _steps(lesson: Lesson, visit: Visit) -> dict[str, Step]:
    steps = list(lesson.steps)
    if lesson.question and visit.address.flag("present"):
        steps.append(closing.as_step(lesson.question))
    return {step.name: step for step in steps}


def _turn(lesson: Lesson, visit: Visit, direction: int) -> None:
    """Answer the clicker: go to the neighbouring step, or on to the neighbouring lesson."""
    names = list(_steps(lesson, visit))
    position = names.index(visit.address.option("step", names, names[0])) + direction
    if position in range(len(names)):
        visit.address.put(step=names[position])
    elif page := course.neighbour(lesson.page.name, direction):
        if direction > 0:
            visit.go_to(page)
        else:
            visit.go_to(page, step=list(_steps(declared(page), visit))[-1])


def _show_without_world(visit: Visit, trouble: str) -> None:
    st.title(f"This link's {visit.address.world} is not here", anchor=False)
    with st.container(key="no_world"):
        problem(trouble)
    with st.container(horizontal=True, vertical_alignment="bottom", width=560):
        sidebar.world_picker(visit)
        step = "table" if visit.address.world == "table" else "grid"
        st.button("Upload it", on_click=lambda: visit.go_to(course.BY_NAME["build"], step=step))


def _show_lesson(lesson: Lesson, view: View, step: Step, trouble: str) -> None:
    visit = view.visit
    if view.presenting:
        dialog = sidebar.show_strip(view)
    else:
        dialog = sidebar.show(view, is_world_fixed=bool(lesson.page.world or lesson.world))
    fields = {name: short(value) for name, value in view.setting.dials.items()}
    st.title(lesson.heading.format(noun=view.world.noun), anchor=False)
    with st.container():  # Always there, so that a notice doesn't make what follows start afresh.
        st.html(f'<p class="lead">{lesson.lead.format(noun=view.world.noun, **fields)}</p>')
        _notices(visit, trouble)
    view.toolbar = st.container(
        key="steps", horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    )
    with view.toolbar:
        steps = _steps(lesson, visit).values()
        if len(steps) > 1:
            titles = {each.name: f"{i}\u2002{each.title}" for i, each in enumerate(steps, 1)}
            controls.choice(view, "Step", "step", titles)
        if step.formula:
            st.latex(rf"\textstyle {step.formula}", width="content")
    body = st.container(key=f"step_{step.name}")
    theory, view.below = st.container(key="theory"), st.container(key="below")
    with body:
        is_drawn = _draw(view, step)
    if not view.presenting:
        if is_drawn:
            with theory:
                prose.show(view, step, lesson.prose(step))
        with st.container(key="closing"):
            closing.show(view, lesson, step)
    if dialog:
        dialog()


def _notices(visit: Visit, trouble: str) -> None:
    if trouble:
        problem(trouble)
    refusal = visit.part(storage.Storage).trouble
    if refusal and (visit.work.made or refusal != storage.Trouble.REFUSED):
        problem(refusal.value)


def _draw(view: View, step: Step) -> bool:
    """Returns whether the step had an answer to show."""
    try:
        with fair_share(len(view.model.reward) > LARGE_MODEL, end_if_outdated):
            step.draw(view)
    except MDPError as error:
        problem(explained(error))
        if view.gamma > 0.99:
            controls.setter(view, "Set γ to 0.99", gamma=0.99)
        return False
    return True
