"""The settings that every page shares: read from the URL, and shown as controls."""

import streamlit as st

from mdp_core import MDPError
from mdp_ui import url
from mdp_ui.setting import Setting
from mdp_ui.text import escape
from mdp_ui.worlds import saved
from mdp_ui.worlds.catalogue import PARAMETER_NAMES, WORLDS
from mdp_ui.worlds.custom import EXTRA_COST
from mdp_ui.worlds.world import World

MAX_SEED = 999_999
#: Parameters that outlast a change of world, and those that outlast a change of page.
LASTING = ("present", "seed", *saved.KINDS)
CARRIED = ("world", "own", EXTRA_COST.name, *PARAMETER_NAMES, *LASTING)


def available_worlds() -> tuple[dict[str, World], str]:
    """The worlds on offer, and what went wrong if the link's own world is not among them."""
    worlds, problem = dict(WORLDS), ""
    for kind in saved.KINDS:
        try:
            if world := saved.load(kind):
                worlds[kind] = world
            elif url.read("world", "", str) == kind:
                problem = f"This link doesn't carry its {kind}. Upload it under Build a world."
        except MDPError as error:
            problem = f"The {kind} in this link can't be opened. {error}"
            url.put(**{kind: None})
    return worlds, problem


def chosen_world(worlds: dict[str, World]) -> World:
    return worlds[url.option("world", list(worlds), "cliff")]


def read_setting(world: World) -> Setting:
    dials = {d.name: url.number(d.name, d.default, d.low, d.high) for d in world.dials}
    return Setting.default(world).but(**dials)


def read_seed() -> int:
    return url.number("seed", 1, 0, MAX_SEED)


def change_world(key: str) -> None:
    url.keep_only((*LASTING, "step"))
    url.put(world=None if key == "cliff" else key)


def _reset() -> None:
    url.keep_only(("world", "step", "own", "present", *saved.KINDS))


def world_picker(worlds: dict[str, World], shown: World, locked: bool) -> None:
    if locked:
        st.selectbox("World", [shown.title], disabled=True)
    else:
        titles = {key: world.title for key, world in worlds.items()}
        url.choice("World", "world", titles, menu=True, on_change=change_world)
    st.html(f'<p class="story">{escape(shown.story)} <i>{escape(shown.credit)}</i></p>')


def sliders(world: World, with_help: bool) -> None:
    for dial in world.dials:
        hint = dial.help if with_help and dial.help else None
        url.slider(dial.label, dial.name, dial.default, dial.low, dial.high, dial.step, help=hint)


def seed_and_reset() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        url.number_box("Random seed", "seed", 1, 0, MAX_SEED)
        st.button("Reset", on_click=_reset)
