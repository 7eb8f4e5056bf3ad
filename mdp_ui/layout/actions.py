"""What the page's own links and buttons do: those in its HTML with a `data-do` attribute."""

from typing import Any

from mdp_ui.layout import downloads, my_work, sharing, tools
from mdp_ui.session import course, own_deck, own_worlds, storage
from mdp_ui.session.decks import Slide
from mdp_ui.session.visit import Visit
from mdp_ui.stage import lecture


def act(visit: Visit, action: str, detail: dict[str, Any]) -> None:
    """`detail` holds the data attributes of what was clicked."""
    showing = visit.lecture.showing
    match action:
        case "open":
            _follow(visit, detail)
        case "forward":
            lecture.forward(visit)
        case "back":
            lecture.back(visit)
        case "reveal":
            lecture.reveal(visit, str(detail["to"]))
        case "jump":
            lecture.jump(visit, int(detail["to"]))
        case "reset":
            lecture.reset(visit)
        case "present":
            lecture.begin(visit)
        case "exit":
            lecture.end(visit)
        case "add" if showing:
            _add_to_deck(visit, showing)
        case "add code" if showing:
            _add_to_deck(visit, sharing.code_slide(showing))
        case "work":
            my_work.forget_news(visit)
        case "undo opening":
            my_work.undo_opening(visit)
        case "forget":
            storage.forget(visit)
        case "download":
            on_screen = visit.part(downloads.OnScreen)
            on_screen.figures, on_screen.tables = detail["figures"], detail["tables"]
        case "begin notes":
            visit.lecture.before_notes = lecture.now(visit)
        case "end notes" if visit.lecture.before_notes:
            lecture.show(visit, *visit.lecture.before_notes)
            visit.lecture.before_notes = None
    visit.dialog = action if action in tools.DIALOGS else ""


def _add_to_deck(visit: Visit, slide: Slide) -> None:
    replaces_own = own_deck.is_borrowed(visit) and visit.work["deck"].own.good
    if deck := own_deck.change(visit, lambda deck: deck._replace(slides=(*deck.slides, slide))):
        where = "Your deck is under More."
        if replaces_own:
            where = "This is now your deck. Undo, on its page, brings back the one before."
        visit.effects.notice = f"Added as slide {len(deck.slides)}. {where}"
    else:
        visit.effects.notice = visit.work["deck"].refusal


def _follow(visit: Visit, link: dict[str, Any]) -> None:
    """A link names a page, a world, or both."""
    page = course.BY_NAME.get(link.get("page", ""))
    if page == visit.address.page:
        visit.address.turn_to(link.get("step"))
    elif page:
        visit.address.go_to(
            page, **{name: link[name] for name in ("step", "world") if name in link}
        )
    else:
        own_worlds.choose(visit, str(link["world"]))
