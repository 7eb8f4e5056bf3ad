"""Every step of every lesson, on every world, at the ends of every slider."""

import itertools
import re

import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from mdp_ui.course import PAGES
from mdp_ui.worlds import saved
from mdp_ui.worlds.catalogue import WORLDS
from tests.ui.visiting import ROOT, checked, films, markup, press, steps_of, visit, words

ONE_WORLD = {"dice": "dice", "tram": "tram", "build": "cliff"}
OWN_WORLDS = {
    "one cell": ("map", "S"),
    "walled in": ("map", "S # +5\n# ~+1 ."),
    "swamp": ("map", (ROOT / "examples/swamp.txt").read_text()),
    "one move": ("table", "s,a,s',p,r\nx,go,y,1,0"),
    "two rewards for one landing": ("table", "s,a,s',p,r\nx,go,x,.5,1e12\nx,go,x,.5,-1e-9"),
    "no limit": ("table", "s,a,s',p,r\nx,go,y,1,1\ny,go,x,1,-1\nx,out,z,1,-5"),
    "inventory": ("table", (ROOT / "examples/inventory.csv").read_text()),
}
VIEWS = [(page.name, step) for page in PAGES for step in steps_of(page.name)]


def assert_sound(app):
    assert not re.search(r"\b(nan|inf|None)\b|np\.\w+\(", words(app)), words(app)


def slider_ends(app):
    """Each slider at each end on its own, then all at the bottom, and all at the top."""
    ends = {
        s.key: [int(end) if end.is_integer() else end for end in (s.min, s.max)] for s in app.slider
    }
    alone = [{name: end} for name, both in ends.items() for end in both]
    return [*alone, *({name: both[side] for name, both in ends.items()} for side in (0, 1))]


@pytest.mark.parametrize(
    ("page", "step", "world"),
    [
        (*view, world)
        for view in VIEWS
        for world in WORLDS
        if ONE_WORLD.get(view[0], world) == world
    ],
)
def test_slider_ends(page, step, world):
    app = visit(page, step=step, world=world)
    assert_sound(app)
    assert 'role="alert"' not in markup(app)
    assert any("Discount" in slider.label for slider in app.slider)
    for ends in slider_ends(app):
        app.query_params = {"step": step, "world": world} | {k: str(v) for k, v in ends.items()}
        assert_sound(checked(app.run()))
        assert all(slider.value == ends.get(slider.key, slider.value) for slider in app.slider)
        assert "more time" not in words(app)


@pytest.mark.parametrize("name", OWN_WORLDS)
@pytest.mark.parametrize(
    ("page", "step"), [view for view in VIEWS if view[0] not in ("dice", "tram")]
)
def test_readers_worlds(page, step, name):
    kind, text = OWN_WORLDS[name]
    for gamma in (0, 0.9, 1):
        app = visit(page, step=step, world=kind, gamma=gamma, **{kind: saved.pack(text)})
        assert_sound(app)
        assert "can't be opened" not in words(app)


@pytest.mark.parametrize("page", [page.name for page in PAGES])
def test_every_button_and_option(page):
    for step, world in itertools.product(steps_of(page), ("cliff", "forest")):
        first = visit(page, step=step, world=world)
        for label in (button.label for button in first.button if not button.disabled):
            assert_sound(press(visit(page, step=step, world=world), label))
        for kind in ("segmented_control", "selectbox"):
            for position, widget in enumerate(first.main.get(kind)):
                for option in widget.options[:6] if widget.key != "step" else ():
                    app = visit(page, step=step, world=world)
                    assert_sound(checked(app.main.get(kind)[position].set_value(option).run()))


@pytest.mark.parametrize(
    "nonsense", ["", "abc", "-7", "nan", "inf", "1e999", "9" * 40, "0.5.5", "<b>'\"\x00"]
)
@pytest.mark.parametrize("page", [page.name for page in PAGES])
def test_nonsense_in_the_url_falls_back_to_defaults(page, nonsense):
    names = [
        "world",
        "gamma",
        "slip",
        "step_cost",
        "failure",
        "stops",
        "seed",
        "present",
        "state",
        "action",
        "samples",
        "draw",
        "route",
        "policy",
        "own",
        "move",
        "episodes",
        "tolerance",
        "round",
        "follow",
        "other",
        "error",
        "assumed",
        "dial",
        "axes",
        "from",
        "alpha",
        "epsilon",
        "episode",
        "beside",
        "anywhere",
        "brush",
        "question",
    ]
    for step in steps_of(page):
        app = visit(page, step=step, **dict.fromkeys(names, nonsense))
        assert words(app) == words(visit(page, step=step))
    assert words(visit(page, step=nonsense)) == words(visit(page))


@pytest.mark.parametrize(("page", "step"), VIEWS)
def test_figures_are_valid_plotly_and_described(page, step):
    def concrete(value):
        if isinstance(value, dict):
            return {key: concrete(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(concrete, value))
        if isinstance(value, str) and re.fullmatch(r"[\d.]+(u|em)", value):
            return 12
        return "black" if isinstance(value, str) and value.startswith("var(--") else value

    for world in ("cliff", "gambler", "forest"):
        for film in films(visit(page, step=step, world=world)):
            for figure, alt in zip(film["frames"][0]["figures"], film["alts"], strict=True):
                assert go.Figure(concrete(figure["data"]), concrete(figure["layout"])).data
                assert alt


def test_the_entry_script_reaches_every_page_with_its_settings():
    app = checked(AppTest.from_file(ROOT / "app.py", default_timeout=60).run())
    app.slider(key="gamma").set_value(0.5).run()
    for page in PAGES:
        assert (
            checked(app.switch_page(f"pages/{page.name}.py").run()).slider(key="gamma").value == 0.5
        )
