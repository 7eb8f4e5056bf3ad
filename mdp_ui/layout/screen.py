"""Describe the whole page for a visit: the open step, and all that stands around it."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from mdp_core import MDPError
from mdp_plots.names import escape
from mdp_ui.layout import bar, closing, prose, sharing, tools
from mdp_ui.layout.article import Article
from mdp_ui.layout.world_menu import world_menu
from mdp_ui.session import course, own_deck, own_worlds, storage
from mdp_ui.session.scheduler import LARGE_MODEL, fair_share, long_job
from mdp_ui.session.visit import Visit
from mdp_ui.stage import controls, dials, lecture, pictures
from mdp_ui.stage.lesson import FIRST, QUESTION_STEP, Lesson, Step, declared
from mdp_ui.stage.parts import Box, Button, Html, Native, Part, Parts, row, tidy, walk
from mdp_ui.stage.sentences import problem, refusal
from mdp_ui.stage.view import View, read_setting
from mdp_ui.worlds import catalogue
from mdp_ui.worlds.grids import TERMINALS_DIAL
from mdp_ui.worlds.world import Parameter, World

APOLOGY = (
    "Cliffside has run into a fault of its own. Your work is as it was. Try other settings, or "
    "another step."
)
logger = logging.getLogger("cliffside")


@dataclass
class Screen:
    #: The page and the step, which tells a control from its namesake on another step.
    place: str
    article: Article
    #: What the stage shows, by the name of the container that it goes in.
    regions: dict[str, list[Part]] = field(default_factory=dict)
    view: View | None = None
    #: Whether it can't be finished until the browser has said what work it keeps.
    awaits_work: bool = False
    #: All the frames of its film, if they were asked for.
    film: bytes = b""

    def parts(self) -> Iterator[Part]:
        article = self.article
        natives = [each for each in article.step if isinstance(each, Native)]
        for parts in (*self.regions.values(), natives, article.dialog and article.dialog.parts):
            yield from walk(parts or ())

    def put(self, **regions: Parts) -> None:
        self.regions |= {name: tidy(parts) for name, parts in regions.items()}

    def put_step(self, parts: Parts) -> None:
        """Each run of the stage's parts is a region, with Streamlit's own parts between them."""
        order: list[Native | str] = []
        for is_native, run in groupby(tidy(parts), lambda part: isinstance(part, Native)):
            if is_native:
                order += [part for part in run if isinstance(part, Native)]
            else:
                order.append(name := f"step{len(order)}")
                self.regions[name] = list(run)
        self.article.step = order


def describe(visit: Visit, give_way: Callable[[], object] = list) -> Screen:
    """`give_way` is called during slow work, and may end it by raising."""
    _follow_links(visit)
    address = visit.address
    lesson, is_presenting = declared(address.page), address.flag("present")
    world, trouble = _world(lesson, visit), own_worlds.link_problem(visit)
    steps = {step.name: step for step in lesson.steps}
    if lesson.question:
        steps[QUESTION_STEP] = closing.as_step(lesson.question)
    step = steps[address.option("step", list(steps), lesson.steps[0].name)]

    article = Article(lesson.page, is_presenting, visit.lecture.before_notes is not None)
    screen = Screen(f"{lesson.page.name} {step.name}", article)
    screen.awaits_work = bool(trouble) or own_deck.is_awaited(visit) or step.is_long_job
    visit.lecture.showing = lecture.slide_of(visit, lesson, step, world)
    if world:
        screen.view = View(visit, read_setting(address, world))
        _describe_lesson(screen, screen.view, lesson, step, trouble, give_way)
    else:
        _describe_missing_world(screen, visit, trouble)
    visit.lecture.cue = screen.view.cue if screen.view else None
    visit.lecture.showing = lecture.slide_of(visit, lesson, step, world)
    article.dialog = tools.dialog(screen.view) if screen.view else None
    screen.put(bar=[bar.presenter_bar(visit) if is_presenting else bar.whereabouts(visit, step)])
    return screen


def _follow_links(visit: Visit) -> None:
    before = visit.address.values
    own_worlds.follow_links(visit)
    lecture.follow_link(visit)
    if visit.address.values is not before:  # It has opened a slide, which has links of its own.
        own_worlds.follow_links(visit)


def _world(lesson: Lesson, visit: Visit) -> World | None:
    if key := lesson.page.world_of(visit.address.text("step")):
        return own_worlds.in_convention(visit, catalogue.WORLDS[key])
    world = (lesson.world or own_worlds.chosen_world)(visit)
    return world and own_worlds.in_convention(visit, world)


def _describe_missing_world(screen: Screen, visit: Visit, trouble: str) -> None:
    kind = visit.address.world

    def open_editor() -> None:
        visit.address.go_to(course.BY_NAME["build"], step="table" if kind == "table" else "grid")

    screen.article.heading = f"This link's {kind} is not here"
    ways_on = row(world_menu(visit, None), Button("Upload it", open_editor))
    screen.put_step([problem(trouble), ways_on])


def _describe_lesson(
    screen: Screen,
    view: View,
    lesson: Lesson,
    step: Step,
    trouble: str,
    give_way: Callable[[], object],
) -> None:
    visit, words = view.visit, lesson.prose(step)
    parts, has_answer = _describe_step(screen, view, step, give_way)
    # These two are always there, so that the parts after them keep their places and their focus.
    notices = Box(_notices(visit, trouble), look="notices")
    screen.put_step([notices, Box(list(view.toolbar.values()), look="toolbar"), *parts])
    prose.introduce(screen.article, view, words)

    has_own_world = lesson.page.world_of(step.name) or lesson.world
    has_settings = lesson.page != course.DECK
    panel = dials.panel(view, _dials(view, step)) if has_settings else None
    screen.put(tools=[tools.buttons(view, can_change_world=not has_own_world)], dials=[panel])
    if view.presenting:
        return
    back, forth = bar.back(visit, lesson, step), bar.onward(visit, lesson, step)
    about = f"<summary>About this world</summary><p>{escape(view.world.story)}</p>"
    about = f'<details class="about">{about}{prose.about_the_world(view)}</details>'
    screen.put(
        dials=[panel, Html(f'<p class="onward">{forth}</p>', look="on-phone way-on")],
        onward=[f'<p class="onward">{back}{forth}</p>', about if has_settings else None],
        extras=view.below,
        closing=[] if step.name == QUESTION_STEP else closing.parts(view, lesson),
    )
    if has_answer:
        prose.go_deeper(screen.article, view, words, step.code)


def _describe_step(
    screen: Screen, view: View, step: Step, give_way: Callable[[], object]
) -> tuple[Parts, bool]:
    """Its parts, and whether it had an answer to show."""
    try:
        is_large = len(view.model.reward) > LARGE_MODEL
        with long_job(give_way) if step.is_long_job else fair_share(is_large, give_way):
            is_code = view.presenting and view.address.flag("qr")
            parts = sharing.qr_slide(view) if is_code else step.describe(view)
            if view.visit.effects.film:
                screen.film = pictures.whole_film(view, parts)
        return parts, True
    except MDPError as error:
        way_out = controls.setter(view, "Set γ to 0.99", gamma=0.99) if view.gamma > 0.99 else None
        return [refusal(error), row(way_out)], False
    except Exception:
        logger.exception("Step %s failed", screen.place)
        return [replace(problem(APOLOGY), look="say problem brief apology")], False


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


def _notices(visit: Visit, trouble: str) -> Parts:
    messages = [trouble, own_deck.link_problem(visit)]
    unstored = visit.part(storage.Storage).trouble
    if unstored and (visit.work.made or unstored != storage.Trouble.REFUSED):
        messages.append(unstored.value)
    return [problem(message) for message in messages if message]
