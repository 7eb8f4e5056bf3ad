"""What the pages claim, at seeded settings of every world, against independent calculations."""

import random
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from mdp_ui.studies import behaviour, plans
from mdp_ui.studies.outlook import optimal_behaviour, optimal_outlook
from mdp_ui.words.markup import plain
from mdp_ui.worlds import links
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.calculator import NUMBER, number, rounds_to, sums, wrong_sums
from tests.cases import HEADER
from tests.independent import Plain
from tests.pages.visiting import films, markup, revisit, visit, words

every_world = pytest.mark.parametrize("key", WORLDS)


def settings(key, count=4):
    """The defaults, then notches drawn at random. γ stays where plain methods are quick."""
    world, rng = WORLDS[key], random.Random(key)
    yield Setting.default(world)
    for _ in range(count - 1):
        dials = {d.name: rng.choice(d.spread(d.low, d.high, 40)) for d in world.parameters}
        dials = {name: type(world.dial(name).default)(value) for name, value in dials.items()}
        yield Setting.default(world).but(gamma=rng.randrange(5, 97) / 100, **dials)


def views(page, key, count=4, **parameters):
    app = visit(page)
    for setting in settings(key, count):
        yield setting, revisit(app, world=key, **setting.dials, **parameters)


@every_world
@pytest.mark.parametrize(
    ("page", "step"),
    [
        ("transitions", "move"),
        ("discount", "route"),
        ("bellman", "check"),
        ("bellman", "fixed_policy"),
        ("q_learning", "update"),
    ],
)
def test_printed_arithmetic_holds_on_a_calculator(page, step, key):
    rng, app = random.Random(0), visit(page)
    for setting in settings(key, 6):
        state = setting.model.states[rng.choice(setting.model.live)]
        revisit(app, step=step, world=key, state=state, samples=7, **setting.dials)
        assert list(sums(markup(app))) or "no finite value" in words(app)
        assert not list(wrong_sums(markup(app)))


def test_the_calculator_catches_a_wrong_sum():
    row = "<tr><td>stay</td><td>0.667 (4 + 1 × 12.000) + 0.333 (4 + 1 × 0)</td><td>12.000</td></tr>"
    assert len(list(wrong_sums(f"{row}<p>So G = 0.9² × 10 = 8.101.</p>"))) == 2


@every_world
def test_value_iteration_keeps_its_bounds_and_its_word_on_the_best_actions(key):
    for setting, app in views("value_iteration", key):
        frames, method = films(app)[0]["frames"], Plain(setting.model, setting.gamma)
        history = method.rounds(last := frames[-1]["at"])
        changes = np.abs(np.diff(history, axis=0)).max(axis=1)
        assert changes[-1] < 1e-6 <= changes[:-1].min(initial=1)
        for before, frame in pairwise(frames[:-1]):
            at, caption = frame["at"], plain(frame["caption"])
            bound, start = re.search(f"more than ({NUMBER}).* at ({NUMBER})", caption).groups()
            assert changes[at - 1] - 1e-12 <= number(bound) <= 1.011 * changes[at - 1]
            assert rounds_to(history[at][method.start], start)
            assert ("skips" in caption) == (at > before["at"] + 1)
        error = np.abs(history[-1] - method.optimum()).max()
        bound = number(re.search(f"within ({NUMBER})", plain(frames[-1]["caption"]))[1])
        assert error - 1e-11 <= bound <= 1.11 * error + 1e-11
        for since in re.findall(r"From round (\d+) to the last", frames[-2]["caption"]):
            clearly_best = method.greedy(history[int(since) - 1], 0)
            for earlier in history[int(since) - 1 : last]:
                assert method.greedy(earlier, 1e-8)[clearly_best].all()


def test_no_promise_is_made_about_rounds_after_the_last():
    app = visit("value_iteration", world="gambler", heads=0.6, round=640)
    assert "Round 640 changes" in words(app)
    assert not any("never" in frame["caption"] for frame in films(app)[0]["frames"])


@every_world
def test_policy_evaluation_keeps_its_bound(key):
    for setting, app in views("evaluation", key, step="exact", policy="optimal", initial=50):
        method, sweeps = Plain(setting.model, setting.gamma), films(app)[0]["frames"][-1]["at"]
        policy = setting.solution.policy_by_name
        rows = [method.row[pair] for pair in policy.items()]
        values = np.where(setting.model.terminal, 0.0, 50)
        for _ in range(sweeps):
            values[method.owner[rows]] = method.q(values)[rows]
        bound = number(re.search(f"off by more than ({NUMBER})", words(app))[1])
        assert np.abs(values - method.optimum()).max() <= bound + 1e-11


@every_world
def test_routes_and_endings_agree_with_their_words(key):
    for setting in [*settings(key, 12), Setting.default(WORLDS["cliff"]).but(step_cost=5)]:
        model, world, policy = setting.model, setting.world, setting.solution.policy_by_name
        where, chances = Plain(model, setting.gamma).in_the_end(policy), Counter()
        for state in np.flatnonzero(model.terminal):
            chances[world.ending(model, state)] += where[model.states[state]]
        outlook = optimal_outlook(setting)
        assert outlook.chances == pytest.approx(dict(chances), abs=1e-6)

        state = model.start
        for outcome in outlook.route:
            assert model.outcome_pair[outcome] == model.pair(
                model.states[state], policy[model.states[state]]
            )
            state = model.next_state[outcome]
        likeliest = max([*chances.values(), 1 - chances.total()])
        if model.terminal[state]:
            assert chances[world.ending(model, state)] == pytest.approx(likeliest, abs=1e-6)
        else:
            assert 1 - chances.total() == pytest.approx(likeliest, abs=1e-6)
        if world.habit.counts_endings:
            drawn = (world.ending(model, state),) if model.terminal[state] else ()
            assert outlook.behaviour.endings[:1] == drawn


@every_world
def test_the_map_of_behaviours_agrees_with_each_setting_solved_alone(key):
    usual, rng = Setting.default(WORLDS[key]), random.Random(0)
    across, up = [dial for dial in usual.world.dials if dial.swept][:2]
    atlas = behaviour.atlas(usual, across, up)
    for _ in range(25):
        row, column = rng.randrange(len(atlas.y)), rng.randrange(len(atlas.x))
        there = usual.but(**{across.name: atlas.x[column], up.name: atlas.y[row]})
        assert atlas.behaviours[row][column] == optimal_behaviour(there)


@every_world
def test_a_dials_summary_accounts_for_every_change_in_its_film(key):
    app = visit("sweep")
    for dial in (dial.name for dial in WORLDS[key].dials if dial.swept):
        frames = films(revisit(app, step="drag", world=key, dial=dial))[0]["frames"]
        summary = plain(frames[0]["caption"])
        if "many times" in summary:
            continue
        places = re.findall(r"\d[\d.]*\d|\d", re.split("The behaviour|It behaves", summary)[1])
        doing = [re.search("the agent <b>(.*?)</b>", frame["caption"])[1] for frame in frames]
        for i in np.flatnonzero(np.array(doing[1:]) != doing[:-1]):
            low, high = frames[i]["at"] - 0.006, frames[i + 1]["at"] + 0.006
            assert any(low <= float(place) <= high for place in places), summary
        assert bool(places) == (len(set(doing)) > 1)


@every_world
def test_the_curves_cross_where_it_is_said(key):
    for setting in settings(key):
        first, second, *_ = plans.contrasting_routes(setting.but(gamma=0))
        gap = np.polynomial.Polynomial(first.rewards) - np.polynomial.Polynomial(second.rewards)
        roots = [root.real for root in gap.trim().roots() if abs(root.imag) < 1e-9]
        inside = sorted(root for root in roots if 1e-3 < root < 1 - 1e-3)
        assert plans.crossings(first, second) == pytest.approx(inside, abs=1e-5)


def test_long_names_are_never_taken_for_one_another():
    table = links.pack(
        HEADER + "plan,work very hard on it,project finished on time,0.6,10\n"
        "plan,work very hard on it,project finished late,0.4,2\n"
        "plan,work very hard on another,project finished late,1,1\n"
    )
    own = {"world": "table", "table": table}
    assert "on time in 60%" in words(visit("discount", step="policy", **own))
    board, bars = (
        film["frames"][0]["figures"][0] for film in films(visit("bellman", step="q", **own))
    )
    assert len(set(bars["layout"]["xaxis"]["ticktext"])) == 2
    assert len({*board["data"][-2]["text"]}) == 3


def test_a_tree_shows_the_round_that_the_formula_reads():
    app = visit("value_iteration", world="table", table=links.pack(HEADER + "a,go,a,1,1"), round=2)
    assert films(app)[0]["frames"][2]["figures"][0]["data"][-2]["text"] == ["1.90", "1.00"]
