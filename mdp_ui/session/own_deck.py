"""Which deck an address means: a ready-made one, one in the link, or the reader's own."""

from collections.abc import Callable
from functools import cache

from mdp_core import MDPError
from mdp_ui.paths import example
from mdp_ui.session import course
from mdp_ui.session.decks import Deck, pack_deck, read_deck, unpack_deck
from mdp_ui.session.history import Version
from mdp_ui.session.storage import Storage
from mdp_ui.session.visit import Visit
from mdp_ui.worlds import links

#: By their names in the address.
READY_MADE = ("45", "90")


@cache
def ready_made(name: str) -> Deck:
    return read_deck(example(f"{name}-minutes.deck.json"))


def follow_link(visit: Visit) -> None:
    """A link's deck hides the reader's own only for as long as the address holds it."""
    address, history = visit.address, visit.work["deck"]
    named = address.text("deck")
    if not named or named in READY_MADE:
        history.linked = ""
    else:
        # Back may lead to an earlier version of the reader's own deck, or to someone else's.
        is_foreign = visit.went_back and all(
            links.parameter(each.good) != named for each in history.versions
        )
        history.follow(named, visit.is_opening or is_foreign)
    is_wanted = named or address.page == course.DECK
    if is_wanted and named not in READY_MADE:
        address.put(deck=links.parameter(history.shown.good) or None)


def shown(visit: Visit) -> Deck:
    """Raises if the link's deck is damaged, or is not in this browser."""
    if (named := visit.address.text("deck")) in READY_MADE:
        return ready_made(named)
    packed = visit.work["deck"].shown.good
    return unpack_deck(packed) if packed else Deck()


def shown_or_empty(visit: Visit) -> Deck:
    try:
        return shown(visit)
    except MDPError:
        return Deck()


def is_borrowed(visit: Visit) -> bool:
    """Whether the deck that is shown is ready-made or from a link."""
    return visit.address.text("deck") in READY_MADE or bool(visit.work["deck"].linked)


def is_awaited(visit: Visit) -> bool:
    return visit.work["deck"].linked.startswith(links.BY_DIGEST)


def link_problem(visit: Visit) -> str:
    """In plain text."""
    if is_awaited(visit):
        if visit.part(Storage).read is None:
            return "This link doesn't carry its deck. Looking for it in this browser…"
        return (
            "This link doesn't carry its deck, and this browser doesn't have it. Ask for the "
            "file, and upload it under Your deck."
        )
    try:
        if visit.address.text("deck"):
            shown(visit)
    except MDPError as error:
        return f"The deck in this link can't be opened. {error}"
    return ""


def change(visit: Visit, edit: Callable[[Deck], Deck]) -> Deck | None:
    """What is shown becomes the reader's own. If the edit is refused, all stays as it is."""
    history = visit.work["deck"]
    try:
        deck = edit(shown_or_empty(visit))
        packed = pack_deck(deck)
    except MDPError as error:
        history.refusal = str(error)
        return None
    if link_problem(visit):
        history.linked = ""
    history.push(Version(packed))
    if visit.address.text("deck"):
        show_own(visit)
    return deck


def show_own(visit: Visit) -> None:
    visit.address.put(deck=links.parameter(visit.work["deck"].shown.good) or None)
