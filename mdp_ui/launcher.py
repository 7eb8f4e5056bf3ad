"""The `cliffside` command."""

import sys

from streamlit.web import cli

from mdp_ui.paths import SITE


def main() -> None:
    """Start the app. Options such as --server.port go on to `streamlit run`."""
    cli.main(["run", str(SITE / "app.py"), *sys.argv[1:]], prog_name="cliffside")
