"""Cliffside: start it with `streamlit run app.py`."""

from pathlib import Path

from mdp_ui import router

router.run(Path(__file__).parent / "pages")
