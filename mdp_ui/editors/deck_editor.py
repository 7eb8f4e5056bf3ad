"""Order, title and remove a deck's slides."""

from functools import partial

from mdp_plots.names import escape
from mdp_plots.numbers import count
from mdp_ui.editors import outcome
from mdp_ui.session import course, own_deck
from mdp_ui.session.decks import LONGEST_TITLE, Deck, Slide, read_deck, tidy, write_deck
from mdp_ui.session.visit import Visit
from mdp_ui.stage import controls, lecture, sentences, undoing
from mdp_ui.stage.parts import Box, Button, Choice, Download, Html, Link, Parts, Row, TextBox, row
from mdp_ui.stage.view import View
from mdp_ui.worlds import catalogue, custom, links

DECKS = {"own": "Your own deck"} | {name: f"{name} minutes" for name in own_deck.READY_MADE}


def describe(view: View) -> Parts:
    visit, history = view.visit, view.visit.work["deck"]
    deck, named = own_deck.shown_or_empty(visit), view.address.text("deck")
    if history.refusal:
        sentence = sentences.problem(f"{history.refusal} Your deck is as it was.")
    else:
        sentence = sentences.narrate(_whereabouts(visit, deck))
    verdict = Box([sentence, outcome.cancel_refusal(history)])

    def take(data: bytes) -> None:
        own_deck.change(visit, lambda _: read_deck(data))

    upload = controls.upload(view, "Upload a deck", take)
    if not deck.slides:
        return [_tools(visit, deck), verdict, upload]
    rows = (_row(visit, deck, place) for place in range(len(deck.slides)))
    link = visit.link_to(course.DECK.name, {"deck": named, "present": "true"})
    caption = '<p class="note">This link starts the lecture:</p>'
    return [
        _tools(visit, deck),
        verdict,
        TextBox("The deck's title", deck.title, partial(_retitle, visit, None), LONGEST_TITLE),
        Box(list(rows), look="slide-list"),
        *(() if named.startswith(links.BY_DIGEST) else (caption, Link(link))),
        Row([Download("Deck", "lecture.deck.json", lambda: write_deck(deck, indent=1).encode())]),
        upload,
    ]


def _tools(visit: Visit, deck: Deck) -> Box:
    named = visit.address.text("deck")
    chosen = named if named in own_deck.READY_MADE else "own"

    def choose(name: str) -> None:
        visit.address.put(deck=None if name == "own" else name)
        visit.work["deck"].forget_refusal()

    begin = partial(lecture.begin, visit)
    undo = undoing.buttons(visit.work["deck"], "deck", partial(own_deck.show_own, visit))
    return row(
        Choice("Deck", DECKS, chosen, choose, "buttons"),
        Button("Present this deck", begin, is_disabled=not deck.slides, look="primary"),
        *(undo if chosen == "own" else ()),
    )


def _row(visit: Visit, deck: Deck, place: int) -> Box:
    slide, number = deck.slides[place], place + 1
    retitle, move = partial(_retitle, visit, place), partial(_move, visit, place)
    is_last = number == len(deck.slides)
    parts = [
        Html(f"<b>{number}</b>", look="slide-number"),
        TextBox(f"Title of slide {number}", slide.title, retitle, LONGEST_TITLE, shows_label=False),
        Button("Up", partial(move, place - 1), name=f"up {number}", is_disabled=not place),
        Button("Down", partial(move, place + 1), name=f"down {number}", is_disabled=is_last),
        Button("Open", partial(lecture.look_at, visit, place), name=f"open {number}"),
        Button("Remove", partial(move, None), is_single=True, name=f"remove {number}"),
        Html(f'<p class="note">{_description(slide)}</p>', look="slide-settings"),
    ]
    return Box(parts, look="row slide")


def _whereabouts(visit: Visit, deck: Deck) -> str:
    named, slides = visit.address.text("deck"), count(len(deck.slides), "slide")
    if not deck.slides:
        return "Your deck is empty. Press <b>Add to deck</b> on any view, or open a ready-made one."
    if own_deck.is_borrowed(visit):
        source = "ready-made" if named in own_deck.READY_MADE else "from the link"
        has_own = visit.work["deck"].own.good
        then = "it takes the place of yours, which Undo brings back" if has_own else "it is yours"
        return f"This deck of {slides} is {source}. Change anything, and {then}."
    return f"This is a deck of {slides}. {outcome.how_to_keep(visit, 'deck')}"


def _move(visit: Visit, place: int, to: int | None) -> None:
    """To None removes it."""

    def edit(deck: Deck) -> Deck:
        slides = list(deck.slides)
        moved, slides[place : place + 1] = slides[place : place + 1], []
        if to is not None:
            slides[to:to] = moved
        return deck._replace(slides=tuple(slides))

    own_deck.change(visit, edit)


def _retitle(visit: Visit, place: int | None, title: str) -> None:
    """A slide or, with no place, the deck."""

    def edit(deck: Deck) -> Deck:
        if place is None:
            return deck._replace(title=tidy(title))
        slides = (
            slide._replace(title=tidy(title)) if number == place else slide
            for number, slide in enumerate(deck.slides)
        )
        return deck._replace(slides=tuple(slides))

    own_deck.change(visit, edit)


def _description(slide: Slide) -> str:
    page, settings = course.BY_NAME[slide.page], dict(slide.settings)
    key = page.world_of(settings.pop("step", None)) or settings.get("world", catalogue.DEFAULT.key)
    if key in custom.TITLES:
        world = custom.title_of(settings.get(key, "")) or custom.TITLES[key]
    elif page.name == "build":  # It has a sample of its own.
        world = ""
    else:
        world = catalogue.WORLDS.get(key, catalogue.DEFAULT).title
    code = ["as a QR code"] if settings.pop("qr", None) else []
    rest = (
        f"{name.replace('gamma', 'γ')}: {text}".replace("_", " ")
        for name, text in settings.items()
        if name not in ("world", "own", "done", "draw", *custom.TITLES)
    )
    return escape(" · ".join(filter(None, [page.title, world, *rest, *code])), 160)
