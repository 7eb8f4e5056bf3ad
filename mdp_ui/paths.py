"""Where the app's files are."""

from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
#: The folder that holds app.py: inside the package once installed, above it in a checkout.
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent
ICON = PACKAGE / "styles" / "icon.svg"


def page_file(name: str) -> Path:
    return SITE / "pages" / f"{name}.py"


@cache
def style_sheet(name: str) -> str:
    return (PACKAGE / "styles" / f"{name}.css").read_text("utf-8")


@cache
def example(name: str) -> bytes:
    return (SITE / "examples" / name).read_bytes()
