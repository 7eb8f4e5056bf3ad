"""Open a page with AppTest, and read what it shows."""

import ast
import json
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from mdp_ui.text import plain

ROOT = Path(__file__).parents[2]


def steps_of(page):
    tree = ast.parse((ROOT / "pages" / f"{page}.py").read_text("utf-8"))
    return [
        node.name
        for node in tree.body
        if any("lesson.step" in ast.unparse(d) for d in getattr(node, "decorator_list", ()))
    ]


def visit(page, **parameters):
    app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=60)
    app.query_params.update({name: str(value) for name, value in parameters.items()})
    return checked(app.run())


def checked(app):
    assert not app.exception, (
        app.query_params,
        app.exception[0].value,
        *app.exception[0].stack_trace,
    )
    assert app.title
    return app


def films(app):
    sent = (element.proto for element in app.get("bidi_component"))
    return [json.loads(proto.bytes) for proto in sent if proto.component_name == "cliffside_plot"]


def markup(app):
    """All the HTML on the page, with that of each film's current frame."""
    parts = [html.value for html in app.html if not html.value.startswith("<style")]
    for film in films(app):
        frame = min(film["frames"], key=lambda frame: abs(frame["at"] - film["at"]))
        parts += [frame["aside"], frame["caption"]]
    return " ".join(parts)


def words(app):
    text = plain(re.sub(r"</(td|th|dt|dd|p)>|<small>", " ", markup(app)))
    return " ".join(" ".join([text, *(block.value for block in app.markdown)]).split())


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())
