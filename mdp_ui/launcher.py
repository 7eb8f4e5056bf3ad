"""The `cliffside` command."""

import sys
from pathlib import Path

from streamlit.web import cli

PACKAGE = Path(__file__).parent
#: The folder that holds app.py: inside the package once installed, above it in a checkout.
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent


def main() -> None:
    """Start the app. Options such as --server.port go on to `streamlit run`."""
    cli.main(["run", str(SITE / "app.py"), *sys.argv[1:]], prog_name="cliffside")
