"""Every step of every lesson, on every world, at the ends of every slider."""

import ast
import re
from itertools import product

import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from mdp_ui.session import course
from mdp_ui.stage.lesson import declared
from mdp_ui.worlds import custom, links
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.calculator import wrong_sums
from tests.independent import Plain
from tests.pages.visiting import (
    GENERAL_VIEWS,
    ONE_WORLD,
    ROOT,
    VIEWS,
    checked,
    control,
    dials,
    films,
    markup,
    press,
    revisit,
    steps_of,
    visit,
    words,
)

OWN_WORLDS = {
    "one cell": ("map", "S"),
    "walled in": ("map", "S # +5\n# ~+1 ."),
    "swamp": ("map", (ROOT / "examples/swamp.txt").read_text()),
    "one move": ("table", "s,a,s',p,r\nx,go,y,1,0"),
    "two rewards for one landing": ("table", "s,a,s',p,r\nx,go,x,.5,1e12\nx,go,x,.5,-1e-9"),
    "no limit": ("table", "s,a,s',p,r\nx,go,y,1,1\ny,go,x,1,-1\nx,out,z,1,-5"),
    "exits and jumps": ("map", "title: <i>x\nS ~-3>r2c1 +5\n. 2>S -1\nterminals: exit\nbump: -1"),
    "cells": ("table", "s;a;s';p;r\n(0,0);E;(1,0);1;0\n(0,0);rest;(0,0);1;-1\n(1,0);x;out;1;3"),
    "inventory": ("table", (ROOT / "examples/inventory.csv").read_text()),
}


def assert_sound(app):
    text = words(app)
    assert not re.search(r"\b(nan|inf|None)\b|np\.\w+\(|\de−(1[3-9]|[2-9]\d)|−0\.0+\b", text), text
    assert not list(wrong_sums(markup(app))), app.query_params


def assert_answers_if_it_can(app, world):
    """An error is right only where the totals of plain value iteration never settle."""
    assert_sound(app)
    if 'role="alert"' in markup(app):
        now = {name: dial["value"] for name, dial in dials(app).items()}
        setting = Setting.default(world)
        setting = setting.but(**{name: now[name] for name in setting.dials if name in now})
        if "worth asking" in markup(app):  # Such as a world with no chance, or no choice.
            return
        if "assumed" in now and setting.has_answer:
            setting = setting.but(**{world.wrong_guess[0]: now["assumed"]})
        assert not Plain(setting.model, setting.gamma).settles(), (app.query_params, words(app))


def slider_ends(app):
    """Each slider at each end on its own, then all at the bottom, and all at the top."""
    sliders = {name: dial for name, dial in dials(app).items() if "options" not in dial}
    ends = {name: (d["low"], d["high"]) for name, d in sliders.items() if d["low"] < d["high"]}
    alone = [{name: end} for name, both in ends.items() for end in both]
    return [*alone, *({name: both[side] for name, both in ends.items()} for side in (0, 1))]


@pytest.mark.parametrize(
    ("page", "world"),
    [
        pytest.param(
            page, world, marks=[] if world in ("cliff", "dice", "tram") else pytest.mark.slow
        )
        for page in course.BY_NAME
        for world in WORLDS
        if ONE_WORLD.get(page, world) == world
    ],
)
def test_slider_ends(page, world):
    app = visit(page)
    for step in steps_of(page):
        revisit(app, step=step, world=world)
        assert_sound(app)
        assert 'role="alert"' not in markup(app)
        if page not in ("exercises", "deck"):
            assert "Discount" in dials(app)["gamma"]["label"]
        shown = custom.sample_world() if step == "table" else WORLDS[world]
        for ends in slider_ends(app):
            if (
                step == "assignment"
            ):  # All variants are made. tests/exercises has the large classes.
                ends = ends | {"variants": 1}
            assert_answers_if_it_can(revisit(app, step=step, world=world, **ends), shown)
            assert all(dials(app)[name]["value"] == end for name, end in ends.items())


@pytest.mark.slow
@pytest.mark.parametrize("page", dict(GENERAL_VIEWS))
def test_every_convention_and_typed_step_costs(page):
    app = visit(page)
    for step in steps_of(page):
        for key, terminals in product(("cliff", "cliff_walking"), ("entry_and_step", "exit")):
            revisit(app, step=step, world=key, terminals=terminals)
            assert_sound(app)
            assert 'role="alert"' not in markup(app)
        for cost, gamma in product((-100, -0.1, 100), (0.9, 1)):
            revisit(app, step=step, step_cost=cost, gamma=gamma)
            assert_answers_if_it_can(
                app, WORLDS["cliff"] if step != "table" else custom.sample_world()
            )


@pytest.mark.slow
@pytest.mark.parametrize("name", OWN_WORLDS)
@pytest.mark.parametrize("page", dict(GENERAL_VIEWS))
def test_readers_worlds(page, name):
    (kind, text), app = OWN_WORLDS[name], visit(page)
    packed = links.pack(text)
    world = {"map": custom.map_world, "table": custom.table_world}[kind](packed)
    for step in steps_of(page):
        for gamma in (0, 0.9, 1):
            revisit(app, step=step, world=kind, gamma=gamma, **{kind: packed})
            if page == "build":
                assert_sound(app)
            else:
                assert_answers_if_it_can(app, world)


@pytest.mark.slow
@pytest.mark.parametrize("page", course.BY_NAME)
def test_every_button_and_option(page):
    """Each is used once for a grid and once for a graph, wherever it first appears."""
    used = set()
    for world in ("cliff", "forest"):
        app = visit(page)
        for step in steps_of(page):
            view = {"step": step, "world": world}
            for label in [each.label for each in revisit(app, **view).button if not each.disabled]:
                if (world, label) not in used:
                    used.add((world, label))
                    assert_sound(press(revisit(app, **view), label))
            for kind in ("segmented_control", "selectbox"):
                for position, widget in enumerate(revisit(app, **view).main.get(kind)):
                    for option in widget.options[:6]:
                        if page == "build":  # Its edits outlast the address.
                            app = visit(page)
                        again = revisit(app, **view).main.get(kind)[position]
                        assert_sound(checked(again.set_value(option).run()))


PARAMETERS = """gamma slip step_cost failure stops seed present state action samples draw route
policy own move episodes tolerance round follow other error assumed dial axes from alpha epsilon
episode beside anywhere brush question initial done zoom around10 show check
terminals moves restart attempt tried kinds count variants vary reveal slide qr"""


@pytest.mark.parametrize("page", course.BY_NAME)
def test_nonsense_in_the_url_falls_back_to_defaults(page):
    app = visit(page)
    assert words(app) == words(revisit(app, step="abc"))
    for step in steps_of(page):
        usual = words(revisit(app, step=step))
        for nonsense in ("", "-7777", "nan", "1e999", "9" * 40, "0.5.5", "<b>'\"\x00"):
            revisit(app, step=step, **dict.fromkeys(PARAMETERS.split(), nonsense))
            assert words(app) == usual


@pytest.mark.parametrize("page", course.PAGES, ids=course.BY_NAME)
def test_a_page_only_declares_and_its_prose_is_all_used(page):
    lesson = declared(page)
    assert lesson.steps
    tree = ast.parse((ROOT / "pages" / f"{page.name}.py").read_text("utf-8"))
    declaring = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.Assign
    assert all(isinstance(node, declaring) for node in tree.body[1:-1])
    for prose in (ROOT / "pages").glob(f"{page.name}.md"):
        sections = re.findall("^# (.*?):", prose.read_text("utf-8"), re.MULTILINE)
        assert sections == steps_of(page.name)


@pytest.mark.slow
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


def test_settings_go_along_to_every_page_about_the_same_world():
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
    revisit(app, gamma=0.5)
    for page in course.PAGES[1:]:
        app.query_params = {}
        checked(app.switch_page(f"pages/{page.name}.py").run())
        assert app.session_state["visit"].address.text("gamma") == ("" if page.world else "0.5")


def test_the_policy_on_screen_stays_from_step_to_step():
    for first, policy in (("episode", "ignore_slips"), ("loss", "random")):
        app = visit("evaluation", step=first)
        app.session_state["visit"].address.turn_to("episodes")
        assert control(checked(app.run()), "policy").value == policy
