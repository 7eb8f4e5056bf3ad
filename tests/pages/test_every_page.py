"""Every step on every world. test_wandering.py goes further from the defaults."""

import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from mdp_plots.resolving import for_plotly
from mdp_ui.session import course
from mdp_ui.stage.pictures import Pictures
from mdp_ui.worlds.catalogue import WORLDS
from tests.pages.soundness import assert_sound
from tests.pages.visiting import ROOT, Reader, every_world, steps_of, views

WITH_A_POLICY = [
    *(("evaluation", step, "policy") for step in steps_of("evaluation")),
    ("bellman", "fixed_policy", "policy"),
    *(("policy_iteration", step, "from") for step in ("rounds", "race")),
]


def runs_on(key):
    """The steps that show this world. Those about one world only go with the default."""
    for page, step in views():
        if key == "cliff" or not (course.BY_NAME[page].world_of(step) or page in ("build", "deck")):
            yield page, step


@every_world
def test_every_step_opens(key):
    for page, step in runs_on(key):
        reader = Reader(page, step=step, world=key)
        assert_sound(reader)
        assert not reader.alerts, reader.link
        assert page in ("exercises", "deck") or "Discount" in reader.dials["gamma"].label


@pytest.mark.slow
@pytest.mark.parametrize("key", WORLDS)
@pytest.mark.parametrize("end", ["low", "high"])
def test_all_sliders_at_one_end(key, end):
    for page, step in runs_on(key):
        reader = Reader(page, step=step, world=key)
        sliders = [dial for dial in reader.dials.values() if dial.low < dial.high]
        ends = {dial.name: getattr(dial, end) for dial in sliders}
        if "variants" in ends:  # tests/exercises has the large classes.
            ends["variants"] = 1
        assert_sound(reader.turn(**ends))
        assert all(reader.dials[name].value == value for name, value in ends.items())


@pytest.mark.parametrize("key", WORLDS)
def test_the_readers_own_policy_opens(key):
    for page, step, parameter in WITH_A_POLICY:
        reader = Reader(page, step=step, world=key, **{parameter: "own"})
        assert_sound(reader)
        assert reader.find(parameter).value == "own"


PARAMETERS = """gamma slip step_cost failure stops seed present state action samples draw route
policy own move episodes tolerance round follow other error assumed dial axes from alpha epsilon
episode beside anywhere brush question initial done zoom around10 show check runs order
terminals moves restart attempt tried kinds count variants vary reveal slide qr guess point start"""
NONSENSE = "", "nan", "1e999", "9" * 40, "0.5.5", "<b>'\"\x00"


@pytest.mark.parametrize(
    "nonsense", [*(pytest.param(each, marks=pytest.mark.slow) for each in NONSENSE), "-7777"]
)
def test_nonsense_in_the_url_falls_back_to_defaults(nonsense):
    for page, step in views():
        garbled = Reader(page, step=step, **dict.fromkeys(PARAMETERS.split(), nonsense))
        if step != "assignment":  # Each visitor's homework has its own secret.
            assert garbled.words == Reader(page, step=step).words
    assert Reader("bellman", step=nonsense).place == "bellman check"


@pytest.mark.slow
@pytest.mark.parametrize("key", ["cliff", "gambler", "forest"])
def test_plotly_accepts_every_frame(key):
    for page, step in runs_on(key):
        for pictures in Reader(page, step=step, world=key).all(Pictures):
            for frame in pictures.frames():
                assert all(go.Figure(for_plotly(figure)).data for figure in frame.figures)


def test_settings_go_along_to_every_page_about_the_same_world():
    reader = Reader("start", gamma=0.5)
    for page in course.PAGES[1:]:
        reader.do("open", page=page.name)
        assert reader.address.get("gamma") == (None if page.world else "0.5")


def test_the_policy_on_screen_stays_from_step_to_step():
    for first, policy in (("episode", "ignore_slips"), ("loss", "random")):
        reader = Reader("evaluation", step=first).do("open", page="evaluation", step="episodes")
        assert reader.find("policy").value == policy


def test_streamlit_draws_the_prose_and_its_own_parts():
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
    app.query_params["step"] = "every_round"
    app.switch_page("pages/value_iteration.py").run()
    assert not app.exception
    assert any("Try it." in block.value for block in app.markdown)
    assert [button.label for button in app.get("download_button")] == ["The rounds as a table"]
