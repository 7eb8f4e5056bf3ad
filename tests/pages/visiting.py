"""Open a page with AppTest, and read what it shows."""

import json
import re
from itertools import count
from pathlib import Path

from streamlit.testing.v1 import AppTest

from mdp_ui.layout import events
from mdp_ui.session import course
from mdp_ui.stage.lesson import declared
from mdp_ui.text.markup import plain

_visits = count()
ROOT = Path(__file__).parents[2]


def steps_of(page):
    return [step.name for step in declared(course.BY_NAME[page]).steps]


VIEWS = [(page.name, step) for page in course.PAGES for step in steps_of(page.name)]
#: Those that run on any world, and the world of each page that doesn't.
GENERAL_VIEWS = [view for view in VIEWS if not course.BY_NAME[view[0]].world]
ONE_WORLD = {page.name: page.world for page in course.PAGES if page.world} | {
    "build": "cliff",
    "deck": "cliff",
}


def visit(page, **parameters):
    app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=60)
    app.query_params.update({name: str(value) for name, value in parameters.items()})
    return checked(app.run())


def revisit(app, **parameters):
    """Another view of the same page. It takes a sixth of the time of a first visit."""
    parameters["visit"] = next(_visits)  # Or it could pass for an address that lags behind.
    app.query_params = {name: str(value) for name, value in parameters.items()}
    return checked(app.run())


def checked(app):
    assert not app.exception, (
        app.query_params,
        app.exception[0].value,
        *app.exception[0].stack_trace,
    )
    assert app.title or "<h1>" in markup(app)
    return app


def films(app):
    sent = (element.proto for element in app.get("bidi_component"))
    return [json.loads(proto.bytes) for proto in sent if proto.component_name == "cliffside_plot"]


def dials(app):
    """By name, each as the browser is told of it."""
    sent = (element.proto for element in app.get("bidi_component"))
    panel = next(proto for proto in sent if proto.component_name == "cliffside_dials")
    return {dial["name"]: dial for dial in json.loads(panel.json)["dials"]}


def markup(app):
    """All the HTML on the page, with that of each film's current frame."""
    parts = [html.value for html in app.html if not html.value.startswith("<style")]
    for film in films(app):
        frame = min(film["frames"], key=lambda frame: abs(frame["at"] - film["at"]))
        parts += [*frame["headings"], frame["aside"], frame["working"], frame["caption"]]
    return " ".join(parts)


def words(app):
    text = plain(re.sub(r"</(td|th|dt|dd|p)>|<small>", " ", markup(app)))
    return " ".join(
        " ".join(
            [text, *(re.sub("</?span.*?>", "", block.value) for block in app.markdown)]
        ).split()
    )


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


def choose_world(app, key):
    """As a click in the menu does."""
    assert f'data-world="{key}"' in markup(app)
    return click(app, "open", page="", world=key)


def click(app, action, **detail):
    """One of the frame's own buttons, or the clicker."""
    events.act(app.session_state["visit"], action, detail)
    return checked(app.run())


def control(app, name):
    kinds = app.selectbox, app.segmented_control
    return next(widget for kind in kinds for widget in kind if widget.key == name)
