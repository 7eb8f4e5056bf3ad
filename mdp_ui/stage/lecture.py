"""Presenting: go through a deck or, with none, through the course.

Every slide opens with its own settings. Each press of the clicker is remembered with the view as
it was, so going back needs no step to know how to undo anything.
"""

from copy import deepcopy
from functools import cache
from urllib.parse import parse_qsl, urlencode

from mdp_ui.experiments.game import Game
from mdp_ui.session import course, own_deck
from mdp_ui.session.address import PERSONAL, PRESENTING
from mdp_ui.session.decks import Slide
from mdp_ui.session.visit import Moment, Visit
from mdp_ui.stage.lesson import QUESTION_STEP, Lesson, Step, declared
from mdp_ui.worlds import catalogue, custom, links
from mdp_ui.worlds.world import World


def slide_of(visit: Visit, lesson: Lesson, step: Step, world: World | None) -> Slide:
    """It leaves out any world that this view doesn't show."""
    values = visit.address.values
    settings = {k: v for k, v in values.items() if k not in (*PERSONAL, *custom.TITLES)}
    key = world.key if world else visit.address.world
    if key != visit.address.world:
        settings.pop("world", None)
    if key in custom.TITLES:
        packed = visit.work[key].shown.good
        if packed and (world is None or world.digest == links.digest(packed)):
            settings |= {"world": key, key: packed}
    return Slide(lesson.prose(step).heading, lesson.page.name, settings | {"step": step.name})


@cache
def _course() -> tuple[Slide, ...]:
    slides = []
    for page in course.PAGES:
        lesson = declared(page)
        for step in lesson.steps if page != course.DECK else ():
            slides.append(Slide(lesson.prose(step).heading, page.name, {"step": step.name}))
        if lesson.question:
            slides.append(Slide(f"{page.title}: predict", page.name, {"step": QUESTION_STEP}))
    return tuple(slides)


def _deck(visit: Visit) -> tuple[Slide, ...]:
    return own_deck.shown_or_empty(visit).slides if visit.address.text("deck") else ()


def whereabouts(visit: Visit) -> tuple[tuple[Slide, ...], int]:
    """The slides, and the position of the one that is open."""
    if slides := _deck(visit):
        return slides, visit.address.number("slide", 1, 1, len(slides)) - 1
    showing = visit.lecture.showing
    here = showing and (showing.page, showing.settings["step"])
    places = [(slide.page, slide.settings["step"]) for slide in _course()]
    return _course(), places.index(here) if here and here in places else 0


def title(visit: Visit) -> str:
    """Empty unless a deck gives the slide one."""
    slides, here = whereabouts(visit)
    return slides[here].title if _deck(visit) else ""


def _in_the_course(visit: Visit, slide: Slide) -> Slide:
    """With the reader's world, and the settings that it had when the lecture began."""
    address = visit.address
    opening = dict(parse_qsl(address.text("opening")))
    key = course.BY_NAME[slide.page].world_of(slide.settings["step"]) or address.world
    names = {*catalogue.SETTINGS, "seed"} if opening.get("world") == key else {"seed"}
    settings = address.only(["world"]) | {k: v for k, v in opening.items() if k in names}
    own = {kind: visit.work[kind].shown.good for kind in custom.TITLES if address.text(kind)}
    return slide._replace(settings=settings | own | dict(slide.settings))


def show(visit: Visit, slide: Slide, game: Game | None = None, /, **place: str) -> None:
    """A slide's own world and policy are shown like a link's: they replace nothing."""
    values = {**slide.settings, **place}
    for kind in custom.TITLES:
        history, packed = visit.work[kind], values.get(kind, "")
        history.linked = "" if packed == history.own.good else packed
        if packed:
            values[kind] = links.parameter(packed)
    if "own" in values:
        visit.work[f"policy {values.get('world', catalogue.DEFAULT.key)}"].linked = values["own"]
    visit.game, visit.dialog, visit.lecture.cue = game, "", None
    visit.address.open(course.BY_NAME[slide.page], values)


def _open(visit: Visit, number: int) -> None:
    slides, place = whereabouts(visit)[0], visit.address.only(PRESENTING)
    if number not in range(len(slides)):
        return
    if _deck(visit):
        show(visit, slides[number], None, **place | {"present": "true", "slide": str(number + 1)})
    else:
        show(visit, _in_the_course(visit, slides[number]), None, **place)


def look_at(visit: Visit, number: int) -> None:
    """Open a slide without presenting it. The deck stays in the address."""
    deck = visit.address.text("deck")
    show(visit, _deck(visit)[number], None, deck=deck, slide=str(number + 1))


def now(visit: Visit) -> Moment:
    address = visit.address
    own = {kind: visit.work[kind].shown.good for kind in custom.TITLES if address.text(kind)}
    return Moment(Slide("", address.page.name, address.values | own), deepcopy(visit.game))


def forward(visit: Visit) -> None:
    slides, here = whereabouts(visit)
    if visit.lecture.cue or here + 1 < len(slides):
        visit.lecture.past.append(now(visit))
    if visit.lecture.cue:
        visit.lecture.cue.act()
    else:
        _open(visit, here + 1)


def back(visit: Visit) -> None:
    """With nothing to undo, as after a jump, it opens the slide before."""
    if past := visit.lecture.past:
        show(visit, *past.pop())
    else:
        _open(visit, max(whereabouts(visit)[1] - 1, 0))


def reveal(visit: Visit, key: str) -> None:
    visit.lecture.past.append(now(visit))
    visit.address.put(reveal=key)


def jump(visit: Visit, number: int) -> None:
    visit.lecture.past.clear()
    _open(visit, number)


def reset(visit: Visit) -> None:
    """Open the slide afresh. Going back undoes that too."""
    visit.lecture.past.append(now(visit))
    _open(visit, whereabouts(visit)[1])


def begin(visit: Visit) -> None:
    visit.lecture.past.clear()
    visit.address.put(present=True)


def end(visit: Visit) -> None:
    """A deck leads back to its page."""
    address = visit.address
    if _deck(visit):
        show(visit, Slide("", course.DECK.name, address.only(["deck"])))
    else:
        address.put(**dict.fromkeys((*PRESENTING, "reveal", "qr")))


def _is_on_slide(visit: Visit) -> bool:
    if not _deck(visit):
        return False
    slides, here = whereabouts(visit)
    return bool(visit.address.text("slide")) and visit.address.page.name == slides[here].page


def follow_link(visit: Visit) -> None:
    """A deck's link opens its page or one of its slides."""
    address = visit.address
    is_presenting, is_on_deck_page = address.flag("present"), address.page == course.DECK
    if address.text("deck") and not (is_presenting or is_on_deck_page or _is_on_slide(visit)):
        address.open(course.DECK, address.only(["deck"]))
    elif is_presenting and _deck(visit):
        # Back doesn't bring a slide's own world with it.
        if visit.went_back or not _is_on_slide(visit):
            _open(visit, whereabouts(visit)[1])
    elif is_on_deck_page and not own_deck.is_awaited(visit):
        address.put(present=None)
    elif is_presenting and not address.text("opening"):
        settings = address.only({*catalogue.SETTINGS, "seed"})
        address.put(opening=urlencode({"world": address.world_shown} | settings))
