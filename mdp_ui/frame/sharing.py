"""The link to exactly this view, and its QR code."""

from urllib.parse import urlencode

import segno
import streamlit as st

from mdp_ui.shell.view import View
from mdp_ui.worlds import catalogue, custom, links

QR_CAPACITY = 2900


def link(address: str, parameters: dict[str, str], world: str) -> str:
    """Leaves out any world that this view doesn't show. `world` is the key of the one it does."""
    shown = {k: v for k, v in parameters.items() if k not in custom.TITLES or k == world}
    if shown.get("world", catalogue.DEFAULT.key) != world:
        shown.pop("world", None)
        if world in custom.TITLES and world in shown:
            shown = {"world": world} | shown
    # Streamlit Community Cloud shows the app in a frame at /~/+/. Readers want the outer address.
    return address.replace("/~/+", "") + ("?" + urlencode(shown) if shown else "")


@st.dialog("Share this view")
def share(view: View) -> None:
    key, parameters = view.world.key, dict(view.address.values)
    if key in custom.TITLES and view.world.digest == links.digest(view.visit.work[key].shown.good):
        parameters[key] = links.parameter(view.visit.work[key].shown.good)
    address = link(st.context.url or "", parameters, key)
    if parameters.get(key, "").startswith(links.BY_DIGEST):
        st.warning(
            f"Your {key} is too large for a link, so this one opens only in this browser. "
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
