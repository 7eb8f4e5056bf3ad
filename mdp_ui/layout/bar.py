"""Where the reader is in the course, and the ways on. Plain links, which the stage follows."""

from functools import lru_cache

from mdp_plots.names import escape
from mdp_ui.session import course
from mdp_ui.session.course import Page
from mdp_ui.session.visit import Visit
from mdp_ui.stage import lecture
from mdp_ui.stage.lesson import QUESTION_STEP, Lesson, Step, declared
from mdp_ui.text.markup import page_link


def link(visit: Visit, page: Page, step: Step | None, text: str, attributes: str = "") -> str:
    return page_link(
        text, page.name, step.name if step else "", visit.address.text("world"), attributes
    )


def outline(world: str, here: Page | None = None) -> str:
    """The course's pages. `world` is that parameter of the address."""

    def entry(page: Page) -> str:
        number = f"{course.LESSONS.index(page) + 1}. " if page in course.LESSONS else ""
        text = f"<b>{number}{page.title}</b><small>{page.blurb}</small>"
        return page_link(text, page.name, "", world, 'aria-current="page"' if page == here else "")

    parts = (
        f"<div><p>{title}</p>{''.join(map(entry, pages))}</div>"
        for title, pages in course.PARTS.items()
    )
    return f'<div class="outline">{"".join(parts)}</div>'


def _place(steps: list[Step], name: str) -> int:
    """A lesson's closing question comes after all its steps."""
    return [*(step.name for step in steps), QUESTION_STEP].index(name)


def whereabouts(visit: Visit, step: Step) -> str:
    return _whereabouts(visit.address.text("world"), visit.address.page, step.name)


@lru_cache(200)
def _whereabouts(world: str, page: Page, here: str) -> str:
    steps = declared(page).steps
    reached = _place(steps, here) + 1

    def dot(number: int, step: Step) -> str:
        name = f"Step {number}: {step.title}"
        state = (
            'aria-current="step"' if number == reached else 'class="passed"' * (number < reached)
        )
        attributes = f'title="{name}" aria-label="{name}" {state}'
        return page_link(str(number), page.name, step.name, world, attributes)

    dots = "".join(dot(number, step) for number, step in enumerate(steps, 1)) if steps[1:] else ""
    position = ""
    if page in course.LESSONS:
        position = (
            f'<span class="wide">Lesson </span>{course.LESSONS.index(page) + 1}'
            f'<span class="wide"> of {len(course.LESSONS)}</span> · '
        )
    return (
        f'<nav class="bar" aria-label="The course"><b class="brand">Cliffside</b>'
        f'<details class="menu lessons"><summary>{position}{page.title}</summary>'
        f'{outline(world, page)}</details><div class="dots">{dots}</div></nav>'
    )


def back(visit: Visit, lesson: Lesson, step: Step) -> str:
    if place := _place(lesson.steps, step.name):
        return link(visit, lesson.page, lesson.steps[place - 1], "Back")
    earlier = course.neighbour(lesson.page.name, -1)
    return link(visit, earlier, declared(earlier).steps[-1], "Back") if earlier else ""


def onward(visit: Visit, lesson: Lesson, step: Step) -> str:
    if later := lesson.steps[_place(lesson.steps, step.name) + 1 :]:
        return link(visit, lesson.page, later[0], f"Next: {later[0].title} →", 'class="next"')
    page = course.neighbour(lesson.page.name, 1)
    return link(visit, page, None, f"Next: {page.title} →", 'class="next"') if page else ""


def button(action: str, text: str, attributes: str = "") -> str:
    """A click on it reaches `actions.act`."""
    return f'<button type="button" data-do="{action}" {attributes}>{text}</button>'


def presenter_bar(visit: Visit) -> str:
    """In class: the way back, what the clicker does next, and the slides to jump to."""
    slides, here = lecture.whereabouts(visit)
    entries = "".join(
        button(
            "jump",
            f"{number + 1}. {escape(slide.title)}",
            f'data-to="{number}" aria-current="{str(number == here).lower()}"',
        )
        for number, slide in enumerate(slides)
    )
    is_last = here == len(slides) - 1
    cue = visit.lecture.cue
    label = cue.label if cue else "The end" if is_last else "Next slide"
    return (
        f'<nav class="bar tools" aria-label="The slides">'
        f"{button('back', '‹', 'aria-label=Back title=PageUp')}"
        f"{button('forward', f'{label} ›', 'class=cue title=PageDown')}"
        f'<details class="menu slides"><summary>{here + 1} / {len(slides)}</summary>'
        f'<div class="outline">{entries}</div></details>{button("exit", "Exit")}</nav>'
    )
