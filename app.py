"""Cliffside: start it with `streamlit run app.py`."""

from mdp_ui.shell import router

router.run()
