"""Crowds, their piles and the traffic under them, against each other and the exact numbers."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from mdp_core import finite_horizon, simulate, uniform_policy
from mdp_plots.board_moves import WIDEST
from mdp_plots.scene import Scene
from mdp_ui.experiments import crowds, horizons, plans
from mdp_ui.experiments.episode_outcomes import optimal_outcomes
from mdp_ui.stage import piles
from mdp_ui.stage.pictures import Pictures
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.drawing import draw
from mdp_ui.worlds.setting import Setting
from tests.pages.visiting import Reader, every_world

WITH_CROWDS = [
    ("transitions", {"samples": 100}),
    ("discount", {"step": "policy"}),
    ("evaluation", {"step": "episodes"}),
    ("evaluation", {"step": "episodes", "policy": "random"}),
    ("sweep", {"step": "wrong_plan"}),
]


def setting_of(key, **changes):
    return Setting.default(WORLDS[key]).but(**changes)


def crowded(reader):
    return [f for part in reader.all(Pictures) for f in part.frame.figures if "crowd" in f]


def heaps(markup):
    return [dots.count("<i>") for dots in re.findall(r'class="heap \w+">(.*?)</span>', markup)]


def outcome(model, state, action, landing):
    outcomes = model.outcomes(model.pair(state, action))
    return next(o for o in outcomes if model.states[model.next_state[o]] == landing)


@every_world
@pytest.mark.parametrize(("page", "parameters"), WITH_CROWDS)
def test_each_walker_has_one_dot_in_the_pile_that_it_ends_in(key, page, parameters):
    reader = Reader(page, world=key, **parameters)
    dots = iter(heaps(reader.markup))
    assert crowded(reader)
    for figure in crowded(reader):
        crowd = figure["crowd"]
        assert len(crowd["walks"]) == len(crowd["ends"]) == 100
        assert max(max(walk) for walk in crowd["walks"]) == len(figure["tracks"]) - 1
        own = heaps(crowd["piles"]) or list(dots)
        assert own == np.bincount(crowd["ends"], minlength=len(own)).tolist()


def test_walkers_who_are_counted_as_fallen_are_seen_to_fall():
    for figure in crowded(Reader("sweep", step="wrong_plan", slip=0.4, terminals="exit")):
        crowd, tracks = figure["crowd"], figure["tracks"]
        falls = [tracks[walk[-1]]["motion"] == "fall" for walk in crowd["walks"]]
        assert falls == [end == 2 for end in crowd["ends"]]
        assert f'>{sum(falls)}</span><span class="heap danger"' in crowd["piles"]


def test_many_crowds_fall_as_often_as_the_table_says():
    reader, fallen = Reader("sweep", step="wrong_plan"), []
    for _ in range(30):
        fallen.append(crowded(reader.use("Send 100 more"))[0]["crowd"]["ends"].count(2))
    assert "Falls off 29.7%" in reader.words
    assert len(set(fallen)) > 5
    assert np.mean(fallen) == pytest.approx(29.667, abs=2.5)


def test_the_piles_follow_a_dial_and_the_walks_come_when_asked_for():
    reader = Reader("sweep", step="wrong_plan")
    turned = crowded(reader.turn(slip=0))[0]["crowd"]
    assert (turned["walks"], heaps(turned["piles"])) == ([], [0, 100, 0])
    asked = crowded(reader.send("rest"))[0]["crowd"]
    assert asked["ends"] == turned["ends"]
    assert {len(walk) for walk in asked["walks"]} == {6}


def test_a_hidden_answer_sends_no_crowd():
    for page, parameters in WITH_CROWDS[1:]:
        assert not crowded(Reader(page, present="true", **parameters))


def test_explorers_fall_on_the_route_of_q_learning_and_only_when_they_explore():
    reader = Reader("q_learning", step="sarsa")
    greedy, careful = (sum(figure["crowd"]["ends"]) for figure in crowded(reader))
    assert greedy > 15 > careful
    assert [sum(each["crowd"]["ends"]) for each in crowded(reader.turn(epsilon=0))] == [0, 0]


@pytest.mark.parametrize("key", ["cliff", "gambler", "frozen_lake", "forest"])
def test_recorded_moves_give_the_returns_and_shorten_to_an_unbroken_path(key):
    setting = setting_of(key)
    model, policy = setting.model, uniform_policy(setting.model)
    played = simulate(model, 0.9, policy, 50, 3, 200, record=True)
    assert np.array_equal(played.returns, simulate(model, 0.9, policy, 50, 3, 200).returns)
    for walk, total in zip(played.outcomes, played.returns, strict=True):
        assert sum(0.9**t * model.reward[o] for t, o in enumerate(walk)) == pytest.approx(total)
        shown = crowds.shortened(model, setting.world.endings(model), walk)
        assert all(model.next_state[a] == model.outcome_state[b] for a, b in pairwise(shown))
        assert model.next_state[shown[-1]] == model.next_state[walk[-1]]
        assert len(shown) <= crowds.MOVES_IN_FULL + model.size


@pytest.mark.parametrize("key", ["cliff", "gambler", "tram"])
def test_a_crowd_that_follows_a_plan_ends_as_the_plan_does(key):
    setting = setting_of(key)
    model, plan = setting.model, plans.fixed_plan(setting)
    walks = [walk for seed in range(30) for walk in crowds.follow_plan(model, plan.actions, seed)]
    ends = Counter(crowds.ending_of(model, setting.world.endings(model), walk) for walk in walks)
    for ending, chance in plan.chances.items():
        assert ends[ending] / len(walks) == pytest.approx(chance, abs=0.03)


@pytest.mark.parametrize("seed", range(40))
def test_a_histogram_puts_each_return_and_the_value_where_its_axis_says(seed):
    rng = np.random.default_rng(seed)
    size = 10.0 ** rng.integers(-6, 7)
    returns = size * (rng.choice([0, -3, 500]) + rng.choice([0, 1, 1]) * rng.normal(size=100))
    value = returns.mean() + size * rng.choice([0, 0.3, -20])
    markup, ends = piles.by_return(returns, value)
    ticks = re.findall(r'"tick" style="--at: ([\d.]+)">(.*?)<', markup)
    assert 2 <= len(ticks) <= piles.MOST_TICKS + 1
    axis = np.polyfit(*np.array([(at, n.replace("−", "-")) for at, n in ticks], float).T, 1)
    bins = len(heaps(markup))
    assert bins <= piles.MOST_BINS + 1
    middles = np.polyval(axis, (np.array(ends) + 0.5) / bins)
    assert middles == pytest.approx(returns, abs=0.51 * axis[0] / bins)
    at = float(re.search(r'"value" style="--at: ([\d.]+)', markup)[1])
    assert 0 < at < 1
    assert np.polyval(axis, at) == pytest.approx(value, abs=0.01 * axis[0] / bins)


@pytest.mark.parametrize(
    ("key", "move", "points", "motion", "meant"),
    [
        ("cliff", ("r4c2", "right", "r4c3"), [(1, 3), (2, 3)], "walk", None),
        ("cliff", ("r4c2", "right", "r5c2"), [(1, 3), (1.32, 3), (1, 4)], "fall", (2, 3)),
        ("cliff", ("r4c2", "up", "r4c2"), [(1, 3), (1, 2.62), (1, 3)], "walk", None),
        ("cliff", ("r4c2", "left", "r4c2"), [(1, 3), (0.68, 3), (1, 2.62), (1, 3)], "walk", (0, 3)),
        ("cliff_walking", ("r3c2", "down", "r4c1"), [(1, 2), (1, 3)], "fall", None),
        ("tram", ("stop 3", "tram", "stop 3"), [(3, 0)], "stall", None),
    ],
)
def test_a_track_shows_what_kind_of_move_it_was(key, move, points, motion, meant):
    setting = setting_of(key)
    (track,) = draw(setting, Scene(moves=[outcome(setting.model, *move)]))["tracks"]
    assert track == {"points": points, "motion": motion, "meant": meant}


def test_a_stream_is_as_wide_as_the_moves_that_it_carries():
    setting = setting_of("cliff")
    model, traffic = setting.model, optimal_outcomes(setting).traffic
    stream = next(
        t for t in draw(setting, Scene(traffic=traffic))["data"] if t.get("opacity") == 0.3
    )
    points = stream["x"] + 1j * stream["y"]
    outlines = [
        each[~np.isnan(each)] for each in np.split(points, np.flatnonzero(np.isnan(points)))
    ]

    def width(middle, side):
        return next(np.ptp(side(o)) for o in outlines if len(o) and abs(o.mean() - middle) < 0.01)

    up, aside = width(2.5j, np.real), width(0.5 + 3j, np.imag)
    back = traffic[outcome(model, "r4c2", "up", "r4c1")]
    assert up <= WIDEST
    assert aside / up == pytest.approx((0.117647 + back) / 0.941176, abs=0.01)


def test_traffic_under_a_time_limit_earns_the_value_for_that_limit():
    model = setting_of("cliff").model
    for moves, value in (6, 0.705), (10, 2.930), (11, 4.002):
        traffic = horizons.traffic_in_time(finite_horizon(model, 1, moves), model.start)
        assert traffic @ model.reward == pytest.approx(value, abs=5e-4)
