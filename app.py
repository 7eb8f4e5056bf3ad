"""Cliffside: start it with `streamlit run app.py`."""

from mdp_ui.layout import router

router.run()
