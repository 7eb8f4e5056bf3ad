"""The link to exactly this view, and its QR code."""

from urllib.parse import urlencode

import segno
import streamlit as st

from mdp_ui import url
from mdp_ui.worlds import saved
from mdp_ui.worlds.world import World

QR_CAPACITY = 2900


def link(address: str, parameters: dict[str, str], world: World) -> str:
    """Leaves out any map or table of the reader's that this view doesn't show."""
    shown = {k: v for k, v in parameters.items() if k not in saved.KINDS or k == world.key}
    # Streamlit Community Cloud shows the app in a frame at /~/+/. Readers want the outer address.
    return address.replace("/~/+", "") + ("?" + urlencode(shown) if shown else "")


@st.dialog("Share this view")
def share(world: World) -> None:
    address = link(st.context.url or "", url.everything(), world)
    if not saved.travels_in_link(world):
        st.warning(
            f"Your {world.key} is too large for a link, so this one won't carry it. "
            "Download it under Build a world, and share the file."
        )
    st.code(address, language=None, wrap_lines=True, height=None if len(address) < 200 else 120)
    if len(address) <= QR_CAPACITY:
        code = segno.make_qr(address, error="L").png_data_uri(scale=8, border=3)
        st.html(f'<img class="qr" src="{code}" alt="QR code of the link">')
    else:
        st.markdown("The link is too long for a QR code.")
    if "//localhost" in address or "//127." in address:
        st.markdown(
            "This address works on this computer only. For a class, open the app by its network "
            "address."
        )
    st.markdown("To embed this view in a course page, add `embed=true` to the link's parameters.")
