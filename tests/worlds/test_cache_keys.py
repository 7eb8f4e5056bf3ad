"""Worlds and settings share cached results only when they hold the same things."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from mdp_core import MDP, read_map
from mdp_plots.scene import Scene
from mdp_ui.cache import cached
from mdp_ui.experiments.episode_outcomes import optimal_outcomes
from mdp_ui.worlds import custom, grids
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.drawing import draw
from mdp_ui.worlds.fingerprint import fingerprint
from mdp_ui.worlds.setting import Setting

CLIFF, TRAM = WORLDS["cliff"], WORLDS["tram"]


def named_alike(text):
    grid = read_map(text)
    return Setting.default(grids.grid_world(grid, key="x", title="", story="", credit="", gamma=1))


def paying(amount):
    """Such worlds differ only away from their defaults."""

    def build(failure, stops):
        return MDP.from_rows([("a", "go", "end", 1, amount * (stops - 10))])

    return Setting.default(replace(TRAM, build=build)).but(stops=11)


def test_two_maps_with_one_name_share_nothing():
    one, other = named_alike("S 1"), named_alike("S . 2")
    assert (one.start_value, other.start_value) == pytest.approx((1, 2))
    assert draw(one, Scene())["span"] != draw(other, Scene())["span"]
    assert one.cache_key == named_alike("S 1").cache_key


def test_what_a_function_captures_counts():
    assert [paying(amount).start_value for amount in (1, 2)] == [1, 2]
    assert paying(1).cache_key == paying(1).cache_key


def test_what_a_function_does_counts():
    habits = (lambda *_: "one"), (lambda *_: "other")
    worlds = [replace(CLIFF, habit=CLIFF.habit._replace(of=habit)) for habit in habits]
    found = [optimal_outcomes(Setting.default(world)).behaviour.habit for world in worlds]
    assert found == ["one", "other"]


def test_a_world_with_other_rewards_is_another_world():
    usual, table = Setting.default(CLIFF), Setting.default(custom.sample_world())
    doubled = [
        grids.with_rewards(CLIFF, CLIFF.layout, lambda reward: 2 * reward),
        custom.with_model(table.world, replace(table.model, reward=2 * table.model.reward)),
    ]
    for before, world in zip((usual, table), doubled, strict=True):
        assert 2 * before.start_value == pytest.approx(Setting.default(world).start_value)


def test_dials_count_by_name_and_not_by_order():
    one = Setting(CLIFF, 0.9, {"slip": 0.1, "step_cost": 0.3})
    assert one.cache_key != Setting(CLIFF, 0.9, {"step_cost": 0.1, "slip": 0.3}).cache_key
    assert one.cache_key == Setting(CLIFF, 0.9, {"step_cost": 0.3, "slip": 0.1}).cache_key


def test_a_keyword_argument_is_known_by_its_key():
    made = cached(lambda setting: [setting.gamma])
    assert made(setting=Setting.default(CLIFF)) is made(setting=Setting.default(CLIFF))


def test_what_cannot_be_read_is_refused():
    with pytest.raises(TypeError, match="object"):
        fingerprint([object()])


def test_the_names_in_released_links_and_saved_answers_stay():
    assert (CLIFF.identity, TRAM.identity) == (("cliff", "", "entry"), ("tram", "", None))


@pytest.mark.slow
def test_keys_are_the_same_in_another_process():
    code = """
from mdp_ui.worlds import catalogue, custom, setting
worlds = [*catalogue.WORLDS.values(), custom.sample_world()]
print([setting.Setting.default(world).cache_key for world in worlds])
"""
    settings = list(map(Setting.default, [*WORLDS.values(), custom.sample_world()]))
    assert all(setting.has_answer for setting in settings)  # Using a world doesn't change its key.
    keys = [replace(each, world=replace(each.world)).cache_key for each in settings]
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == repr(keys)
