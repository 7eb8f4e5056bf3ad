"""Which world an address means, now that a reader's own may be in the link or in their browser."""

from mdp_core import MDPError, ModelError
from mdp_core.grid import TERMINALS
from mdp_ui.session import own_deck, own_homework
from mdp_ui.session.address import HOMEWORK_CHOICES, LASTING
from mdp_ui.session.scheduler import reading
from mdp_ui.session.storage import Storage
from mdp_ui.session.visit import Visit
from mdp_ui.worlds import catalogue, custom, links
from mdp_ui.worlds.grids import TERMINALS_DIAL
from mdp_ui.worlds.world import World


def follow_links(visit: Visit) -> None:
    """Start a run by bringing the address and the reader's work into line."""
    address = visit.address
    own_deck.follow_link(visit)
    own_homework.follow_link(visit)
    for kind in custom.TITLES:
        history, named = visit.work[kind], address.text(kind)
        is_slides = visit.went_back and address.text("slide") and _in_deck(visit, kind, named)
        history.follow(named, visit.is_opening or bool(is_slides))
        if history.linked.startswith(links.BY_DIGEST):  # The deck may have it in full.
            history.linked = _in_deck(visit, kind, history.linked) or history.linked
        if history.shown.good and (named or address.world == kind):
            address.put(**{kind: links.parameter(history.shown.good)})
    if visit.is_opening and (edits := address.text("own")):
        visit.work[f"policy {address.world}"].linked = edits
    visit.is_opening = False


def _in_deck(visit: Visit, kind: str, named: str) -> str:
    """The world that a link names so, if a slide of the deck that is shown has it."""
    worlds = (slide.settings.get(kind, "") for slide in own_deck.shown_or_empty(visit).slides)
    return next((packed for packed in worlds if links.parameter(packed) == named), "")


def show_own(visit: Visit, kind: str) -> None:
    """After an edit, the lessons run on what was edited."""
    if good := visit.work[kind].shown.good:
        visit.address.put(world=kind, **{kind: links.parameter(good)})
    else:
        visit.address.put(**{kind: None})
        if visit.address.world == kind:
            visit.address.put(world=None)


def own_world(visit: Visit, kind: str) -> World:
    """Raises if there is no such map or table, or if it can't be read."""
    packed = visit.work[kind].shown.good
    if not packed:
        raise links.NotInLinkError(f"There is no {kind}.")
    if kind == "map":
        return custom.map_world(packed)
    with reading(0 if custom.is_read(packed) else len(packed)):
        custom.table_model(packed)
    return custom.table_world(packed)


def find(visit: Visit, key: str) -> World | None:
    try:
        return own_world(visit, key) if key in custom.TITLES else catalogue.WORLDS.get(key)
    except MDPError:
        return None


def chosen_world(visit: Visit) -> World | None:
    """None if the link's own world is missing or damaged. An unknown name gives the default."""
    key = visit.address.world
    return (
        find(visit, key) if key in custom.TITLES else catalogue.WORLDS.get(key, catalogue.DEFAULT)
    )


def in_convention(visit: Visit, world: World) -> World:
    """With its terminal cells paying as the address says."""
    if not world.conventions:
        return world
    terminals = visit.address.option(TERMINALS_DIAL.name, TERMINALS, world.conventions.usual)
    return world.conventions.under(terminals)


def own_titles(visit: Visit) -> dict[str, str]:
    """Those of the reader's own worlds that are on offer. None has to be read for its title."""
    return {
        kind: custom.title_of(visit.work[kind].shown.good) or usual
        for kind, usual in custom.TITLES.items()
        if visit.work[kind].own.good or (visit.work[kind].linked and find(visit, kind))
    }


def drop_broken_links(visit: Visit) -> None:
    for kind in custom.TITLES:
        if visit.work[kind].linked and not find(visit, kind):
            visit.work[kind].linked = ""
            visit.address.put(**{kind: None})


def choose(visit: Visit, key: str) -> None:
    """A world comes with its own defaults. The reader's book stays, unless their map has a say."""
    drop_broken_links(visit)
    book = [] if key == "map" else [TERMINALS_DIAL.name]
    visit.address.keep_only(*LASTING, *HOMEWORK_CHOICES, "step", *book)
    visit.address.left_behind.clear()
    visit.address.put(world=None if key == catalogue.DEFAULT.key else key)


def link_problem(visit: Visit) -> str:
    """What is wrong with the world that the link names or carries, in plain text."""
    key = visit.address.world
    if key not in catalogue.WORLDS and key not in custom.TITLES:
        return (
            f"There is no world called “{key[:40]}”, so this is {catalogue.DEFAULT.title.lower()}."
        )
    for kind in sorted(custom.TITLES, key=lambda kind: kind != key):
        try:
            if kind == key or visit.work[kind].linked:
                own_world(visit, kind)
        except links.NotInLinkError:
            if kind == key:
                return _missing(visit, kind)
        except ModelError as error:
            return f"The {kind} in this link can't be opened. {error}"
        except MDPError as error:
            return f"Your {kind} can't be opened just now. {error}"
    return ""


def _missing(visit: Visit, kind: str) -> str:
    if visit.part(Storage).read is None:
        return f"This link doesn't carry its {kind}. Looking for it in this browser…"
    return (
        f"This link doesn't carry its {kind}, and this browser doesn't have it. Ask for the file "
        "and upload it under Build a world, or choose another world."
    )
