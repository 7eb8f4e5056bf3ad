"""Order, title and remove a deck's slides."""

from functools import partial

import streamlit as st

from mdp_plots.names import escape
from mdp_plots.numbers import count
from mdp_ui.session import course, own_deck
from mdp_ui.session.decks import LONGEST_TITLE, Deck, Slide, read_deck, tidy, write_deck
from mdp_ui.session.visit import Visit
from mdp_ui.stage import controls, files, lecture, sentences, undoing
from mdp_ui.stage.links import address_of
from mdp_ui.stage.view import View
from mdp_ui.worlds import catalogue, custom, links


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


def _row(visit: Visit, place: int, slide: Slide, is_last: bool) -> None:
    number = place + 1
    with st.container(horizontal=True, vertical_alignment="center", key=f"slide_{number}"):
        st.html(f"<b>{number}</b>", width=24)
        tie = controls.tie(visit, f"title_{number}", slide.title, partial(_retitle, visit, place))
        label = f"Title of slide {number}"
        st.text_input(label, slide.title, LONGEST_TITLE, label_visibility="collapsed", **tie)
        st.button(
            "Up", f"up_{number}", on_click=_move, args=(visit, place, place - 1), disabled=not place
        )
        st.button(
            "Down", f"down_{number}", on_click=_move, args=(visit, place, number), disabled=is_last
        )
        st.button("Open", f"open_{number}", on_click=lecture.show, args=(visit, slide))
        st.button("Remove", f"remove_{number}", on_click=_move, args=(visit, place, None))
        st.html(f'<p class="note">{_description(slide)}</p>')


def _whereabouts(visit: Visit, deck: Deck) -> str:
    named, slides = visit.address.text("deck"), count(len(deck.slides), "slide")
    if not deck.slides:
        return "Your deck is empty. Press <b>Add to deck</b> on any view, or open a ready-made one."
    if named in own_deck.READY_MADE or visit.work["deck"].linked:
        source = "ready-made" if named in own_deck.READY_MADE else "from the link"
        has_own = visit.work["deck"].own.good
        then = "it takes the place of yours, which Undo brings back" if has_own else "it is yours"
        return f"This deck of {slides} is {source}. Change anything, and {then}."
    if named.startswith(links.BY_DIGEST):
        return (
            f"This browser keeps your deck of {slides}. It is <b>too large for a link to carry</b>"
            ", so download it to take it to another computer."
        )
    return f"This browser keeps your deck of {slides}, and the link holds it too."


def show(view: View) -> None:
    visit, history = view.visit, view.visit.work["deck"]
    deck, named = own_deck.shown_or_empty(visit), view.address.text("deck")
    choices = {"": "Your own deck"} | {name: f"{name} minutes" for name in own_deck.READY_MADE}
    chosen = named if named in choices else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        tie = controls.tie(visit, "which_deck", chosen, lambda new: view.address.put(deck=new))
        st.segmented_control(
            "Deck", choices, default=chosen, required=True, format_func=choices.__getitem__,
            label_visibility="collapsed", **tie,
        )  # fmt: skip
        label, is_empty = "Present this deck", not deck.slides
        st.button(label, type="primary", on_click=lecture.begin, args=(visit,), disabled=is_empty)
        if not chosen:
            undoing.buttons(history, "deck", lambda: own_deck.show_own(visit))
    if history.refusal:
        sentences.problem(f"{history.refusal} Your deck is as it was.")
    else:
        sentences.narrate(_whereabouts(visit, deck))
    with st.container():
        if deck.slides:
            tie = controls.tie(visit, "deck_title", deck.title, partial(_retitle, visit, None))
            st.text_input("The deck's title", deck.title, LONGEST_TITLE, **tie)
        for place, slide in enumerate(deck.slides):
            _row(visit, place, slide, is_last=place == len(deck.slides) - 1)
    if deck.slides:
        files.offer("Deck", "lecture.deck.json", lambda: write_deck(deck, indent=1).encode())
        if not named.startswith(links.BY_DIGEST):
            st.caption("This link starts the lecture:")
            st.code(address_of(course.DECK.name, {"deck": named, "present": "true"}), None)

    def take(data: bytes) -> None:
        own_deck.change(visit, lambda _: read_deck(data))

    files.upload(view, "Upload a deck", take)
