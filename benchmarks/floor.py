"""The least that a Streamlit page can do: one slider and one line of text."""

import streamlit as st

st.title("Floor")
gamma = st.slider("Discount γ", 0.0, 1.0, 0.9, 0.01)
st.write(f"γ is {gamma}")
