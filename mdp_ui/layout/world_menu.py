"""The menu of worlds. Plain links, like the menu of lessons."""

from urllib.parse import urlencode

from mdp_plots.names import escape
from mdp_ui.session import own_worlds
from mdp_ui.session.visit import Visit
from mdp_ui.worlds import catalogue
from mdp_ui.worlds.world import World


def world_menu(visit: Visit, chosen: World | None) -> str:
    """While the link's world can't be had, none is `chosen`."""
    page, step = visit.address.page, visit.address.only(("step",))
    assert page

    def entry(key: str, title: str, source: str) -> str:
        address = escape(f"./{page.name}?{urlencode({'world': key} | step)}")
        current = ' aria-current="true"' if chosen and chosen.key == key else ""
        text = f"<b>{escape(title)}</b><small>{source}</small>"
        return f'<a href="{address}" data-page="{page.name}" data-world="{key}"{current}>{text}</a>'

    groups = {
        name: [entry(world.key, world.title, source) for world, source in group.items()]
        for name, group in catalogue.GROUPS.items()
    }
    groups["Your own"] = [
        entry(kind, title, f"A {kind}") for kind, title in own_worlds.own_titles(visit).items()
    ]
    columns = (f"<div><p>{name}</p>{''.join(some)}</div>" for name, some in groups.items() if some)
    title = escape(chosen.title) if chosen else "Choose a world"
    return (
        f'<details class="menu worlds"><summary title="Choose a world">{title}</summary>'
        f'<nav class="outline" aria-label="Worlds">{"".join(columns)}</nav></details>'
    )
