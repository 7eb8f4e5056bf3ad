"""The least that a Streamlit app can do: two pages, each with a slider, a button and a line."""

import streamlit as st


def page() -> None:
    st.title(f"Floor, {chosen.title}")
    gamma = st.slider("Discount γ", 0.0, 1.0, 0.9, 0.01)
    if st.button("Next step"):
        st.session_state["step"] = st.session_state.get("step", 0) + 1
    st.page_link(pages[chosen.title == "one"], label="Next lesson")
    st.write(f"γ is {gamma}, in step {st.session_state.get('step', 0)}")


pages = [st.Page(page, title=name, url_path=name) for name in ("one", "two")]
chosen = st.navigation(pages, position="hidden")
chosen.run()
