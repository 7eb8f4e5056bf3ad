"""The menu of worlds. Plain links, like the menu of lessons."""

from functools import lru_cache
from urllib.parse import urlencode

from mdp_plots.names import escape
from mdp_ui.session import own_worlds
from mdp_ui.session.visit import Visit
from mdp_ui.worlds import catalogue
from mdp_ui.worlds.world import World


def world_menu(visit: Visit, chosen: World | None) -> str:
    """While the link's world can't be had, none is `chosen`."""
    address, own = visit.address, tuple(own_worlds.own_titles(visit).items())
    here = (chosen.key, chosen.title) if chosen else ("", "Choose a world")
    return _menu(address.page.name, urlencode(address.only(("step",))), own, *here)


@lru_cache(200)
def _menu(page: str, step: str, own: tuple[tuple[str, str], ...], chosen: str, label: str) -> str:
    def entry(key: str, title: str, source: str) -> str:
        address = escape(f"./{page}?world={key}&{step}".removesuffix("&"))
        current = ' aria-current="true"' if chosen == key else ""
        text = f"<b>{escape(title)}</b><small>{source}</small>"
        return f'<a href="{address}" data-do="open" data-world="{key}"{current}>{text}</a>'

    groups = {
        name: [entry(world.key, world.title, source) for world, source in group.items()]
        for name, group in catalogue.GROUPS.items()
    }
    groups["Your own"] = [entry(kind, title, f"A {kind}") for kind, title in own]
    columns = (f"<div><p>{name}</p>{''.join(some)}</div>" for name, some in groups.items() if some)
    return (
        f'<details class="menu worlds"><summary title="Choose a world">{escape(label)}</summary>'
        f'<nav class="outline" aria-label="Worlds">{"".join(columns)}</nav></details>'
    )
