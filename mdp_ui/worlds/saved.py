"""Where a reader's own worlds are kept: in the link if they fit, and otherwise in the session."""

import base64
import zlib
from functools import lru_cache

import streamlit as st

from mdp_core import ModelError
from mdp_ui import url
from mdp_ui.worlds.custom import read_saved_world
from mdp_ui.worlds.world import World

KINDS = ("map", "table")
#: The prefix names the format. Links are saved work: every version must open for ever.
FORMAT = "1."
#: With both a map and a table, a link stays within the 8 kB that proxies commonly allow.
LONGEST_PACKED = 3500
LONGEST_UNPACKED = 100_000


def pack(text: str) -> str | None:
    """The text as a URL parameter, or None if it is too large for one."""
    data = text.encode()
    if len(data) > LONGEST_UNPACKED:
        return None
    packed = FORMAT + base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    return packed if len(packed) <= LONGEST_PACKED else None


def unpack(packed: str) -> str:
    if len(packed) > LONGEST_PACKED:
        raise ModelError("It is longer than any that this app writes.")
    reader = zlib.decompressobj()
    try:
        data = base64.urlsafe_b64decode(packed.removeprefix(FORMAT) + "==")
        text = reader.decompress(data, LONGEST_UNPACKED + 1).decode()
    except (ValueError, zlib.error):
        text = ""
    if not (packed.startswith(FORMAT) and reader.eof and text):
        raise ModelError("It was cut short or changed on its way here.")
    return text


@lru_cache(maxsize=16)
def _from_link(kind: str, packed: str) -> World:
    return read_saved_world(kind, unpack(packed))


def save(world: World, text: str | None) -> None:
    """Make this the reader's map or table, and the world that the lessons show.

    `text` is what the link should hold. Leave it out if it is sure to be too long.
    """
    packed = pack(text) if text else None
    st.session_state[f"_saved_{world.key}"] = packed or world
    url.put(world=world.key, own=None, **{world.key: packed})


def load(kind: str) -> World | None:
    """The reader's map or table, if there is one. Raises if the link's copy is damaged.

    The session's copy also rescues a world when Back leads to a link from before it was made.
    """
    kept: str | World | None = url.read(kind, "", str) or st.session_state.get(f"_saved_{kind}")
    if not isinstance(kept, str):
        return kept
    world = _from_link(kind, kept)
    url.put(**{kind: kept})
    return world


def travels_in_link(world: World) -> bool:
    return world.key not in KINDS or bool(url.read(world.key, "", str))


def whereabouts(world: World) -> str:
    """Tell the reader what will bring this world back."""
    kept = load(world.key) if world.key in KINDS else None
    if kept is None or kept.digest != world.digest:
        return "Change anything to make it your own."
    if travels_in_link(world):
        return f"The link holds this {world.key}, so bookmark or share it to keep it."
    return f"This {world.key} is <b>too large for the link to carry</b>. Download it to keep it."
