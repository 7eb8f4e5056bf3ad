"""What the pages claim, at seeded settings of every world, against independent calculations."""

import io
import random
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from mdp_core import listings
from mdp_core.returns import crossings
from mdp_ui.experiments import batch_solve, plans, sweep_1d, sweep_2d, value_rounds
from mdp_ui.experiments.episode_outcomes import optimal_behaviour, optimal_outcomes
from mdp_ui.experiments.sweep_2d import region_map
from mdp_ui.stage.pictures import Pictures
from mdp_ui.text.markup import plain
from mdp_ui.worlds import links
from mdp_ui.worlds.behaviour import TrafficHabit
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.calculator import NUMBER, calculate, number, rounds_to, sums, wrong_sums
from tests.cases import HEADER
from tests.independent import Plain
from tests.pages.visiting import Reader, every_world


def settings(key, count=4):
    """The defaults, then notches drawn at random. γ stays where plain methods are quick."""
    world, rng = WORLDS[key], random.Random(key)
    yield Setting.default(world)
    for _ in range(count - 1):
        chosen = {d.name: rng.choice(d.spread(d.low, d.high, 40)) for d in world.parameters}
        chosen = {name: type(world.dial(name).default)(value) for name, value in chosen.items()}
        yield Setting.default(world).but(gamma=rng.randrange(5, 97) / 100, **chosen)


def views(page, key, count=4, **parameters):
    for setting in settings(key, count):
        yield setting, Reader(page, world=key, **setting.dials, **parameters)


@every_world
@pytest.mark.parametrize(
    ("page", "step"),
    [
        ("transitions", "move"),
        ("discount", "route"),
        ("bellman", "check"),
        ("bellman", "fixed_policy"),
        ("evaluation", "q"),
        ("q_learning", "update"),
    ],
)
def test_printed_arithmetic_holds_on_a_calculator(page, step, key):
    rng = random.Random(0)
    for setting in settings(key, 6):
        state = setting.model.states[rng.choice(setting.model.live)]
        reader = Reader(page, step=step, world=key, state=state, samples=7, **setting.dials)
        assert list(sums(reader.markup)) or "finite" in reader.words
        assert not list(wrong_sums(reader.markup))


def test_the_calculator_catches_a_wrong_sum():
    row = "<tr><td>stay</td><td>0.667 (4 + 1 × 12.000) + 0.333 (4 + 1 × 0)</td><td>12.000</td></tr>"
    assert len(list(wrong_sums(f"{row}<p>So G = 0.9² × 10 = 8.101.</p>"))) == 2


@every_world
def test_value_iteration_keeps_its_bounds_and_shows_its_working(key):
    for setting, reader in views("value_iteration", key):
        frames, method = reader.frames, Plain(setting.model, setting.gamma)
        *earlier, last = frames
        history = method.rounds(last)
        state = setting.model.index.get(setting.world.watched, method.start)
        changes = np.abs(np.diff(history, axis=0)).max(axis=1)
        assert changes[-1] < 1e-6 <= changes[:-1].min(initial=1)
        for before, at in pairwise(earlier):
            caption = plain(frames[at].caption)
            bound = number(re.search(f"more than ({NUMBER})", caption)[1])
            assert changes[at - 1] - 1e-12 <= bound <= 1.011 * changes[at - 1]
            printed = re.search(rf" (?:at|to) ({NUMBER})\. ", caption)[1]
            assert rounds_to(history[at][state], printed)
            assert ("skips" in caption) == (at > before + 1)
        for at in list(frames)[1:4]:
            assert not list(wrong_sums(frames[at].aside))
            largest = max((result for _, result in sums(frames[at].aside)), key=number)
            assert rounds_to(history[at][state], largest)
        error = np.abs(history[-1] - method.optimum()).max()
        bound = number(re.search(f"within ({NUMBER})", plain(frames[last].caption))[1])
        assert error - 1e-11 <= bound <= 1.11 * error + 1e-11


@every_world
def test_the_policy_changes_in_the_round_that_is_named_and_never_again(key):
    for setting, reader in views("value_iteration", key, step="converge"):
        last, since = map(
            int, re.search(r"at round (\d+).*changed in round (\d+)", reader.words).groups()
        )
        method = Plain(setting.model, setting.gamma)
        history = method.rounds(last)
        clearly_best = method.greedy(history[since - 1], 0)
        assert all(
            method.greedy(values, 1e-8)[clearly_best].all() for values in history[since - 1 : last]
        )
        if since > 1:  # Some action is best in one of the two rounds, and not in the other.
            old, new = history[since - 2 : since]
            gained = method.greedy(new, 1e-8) & ~method.greedy(old, 1e-13)
            lost = method.greedy(old, 1e-8) & ~method.greedy(new, 1e-13)
            assert (gained | lost).any()


def test_no_promise_is_made_about_rounds_after_the_last():
    reader = Reader("value_iteration", world="gambler", heads=0.6, round=640)
    assert "In round 640" in reader.words
    assert not any("never" in frame.caption for frame in reader.frames.values())


@every_world
def test_the_table_of_rounds_downloads_whole(key):
    for setting, reader in views("value_iteration", key, 2, step="every_round"):
        method = Plain(setting.model, setting.gamma)
        text = reader.download("rounds.csv").decode("utf-8-sig")
        table = pd.read_csv(io.StringIO(text)).set_index("quantity").filter(like="round")
        history = method.rounds(table.shape[1] - 1)
        assert np.allclose(table.loc["V"].to_numpy().T, history)
        assert np.allclose(table.loc["Q"].to_numpy().T[1:], [*map(method.q, history[:-1])])


@every_world
def test_sweeps_in_place_are_those_of_the_listing(key):
    for setting in settings(key, 2):
        run = value_rounds.iterate_values(setting, value_rounds.Method(1e-3, is_in_place=True))
        listed = listings.value_iteration_in_place(setting.model.to_dict(), setting.gamma, 1e-3)
        assert setting.model.by_state(run.values) == pytest.approx(listed, abs=1e-10)


@pytest.mark.parametrize("key", ["cliff", "dice", "volcano", "corners", "frozen_lake", "forest"])
def test_the_printed_equations_have_the_printed_solution(key):
    for _, reader in views("evaluation", key, 3, step="system", policy="random"):
        rows = re.findall(r"<td>(.*? = .*?)</td><td[^>]*>(.*?)</td>", reader.markup)
        names = [plain(equation).split(" = ")[0] for equation, _ in rows]
        left, right = np.eye(len(rows)), np.zeros(len(rows))
        for row, (equation, _) in enumerate(rows):
            for term in plain(equation).split(" = ")[1].split(" + "):
                weight, _, unknown = term.partition(" ")
                if unknown:
                    left[row, names.index(unknown)] -= calculate(weight)
                else:
                    right[row] = calculate(weight)
        printed = [number(plain(solution)) for _, solution in rows]
        assert np.linalg.solve(left, right) == pytest.approx(printed, abs=6e-4)


@every_world
def test_policy_evaluation_keeps_its_bound(key):
    view = {"step": "exact", "policy": "optimal", "initial": 50, "round": 9999}
    for setting, reader in views("evaluation", key, **view):
        method, sweeps = Plain(setting.model, setting.gamma), reader.all(Pictures)[0].position.at
        policy = setting.solution.policy_by_name
        rows = [method.row[pair] for pair in policy.items()]
        values = np.where(setting.model.terminal, 0.0, 50)
        for _ in range(sweeps):
            values[method.owner[rows]] = method.q(values)[rows]
        bound = number(re.search(f"off by more than ({NUMBER})", reader.words)[1])
        assert np.abs(values - method.optimum()).max() <= bound + 1e-11


@every_world
def test_traffic_and_endings_agree_with_their_words(key):
    for setting in [*settings(key, 12), Setting.default(WORLDS["cliff"]).but(step_cost=5)]:
        model, world, policy = setting.model, setting.world, setting.solution.policy_by_name
        where, chances = Plain(model, setting.gamma).in_the_end(policy), Counter()
        for state in np.flatnonzero(model.terminal):
            chances[world.endings(model)[state]] += where[model.states[state]]
        episodes = optimal_outcomes(setting)
        assert episodes.chances == pytest.approx(dict(chances), abs=1e-6)

        used = set(model.outcome_pair[episodes.traffic > 0].tolist())
        assert used
        assert used <= {model.pair(*choice) for choice in policy.items()}
        if isinstance(world.habit, TrafficHabit):
            never = 1 - chances.total()
            named = [chances[ending] for ending in episodes.behaviour.endings] or [never]
            likeliest = max([*chances.values(), never])
            assert named == pytest.approx([likeliest] * len(named), abs=1e-6)


@every_world
def test_the_map_of_behaviours_agrees_with_each_setting_solved_alone(key):
    usual, rng = Setting.default(WORLDS[key]), random.Random(0)
    across, up = [dial for dial in usual.world.dials if dial.swept][:2]
    found = sweep_2d.solved(*sweep_2d.extent(usual, across, up))
    for _ in range(25):
        row, column = rng.randrange(len(found.y)), rng.randrange(len(found.x))
        there = usual.but(**{across.name: found.x[column], up.name: found.y[row]})
        assert found.behaviours[row][column] == optimal_behaviour(there)


@pytest.mark.parametrize("key", ["gambler", "cliff", "inventory"])
def test_the_dot_on_the_map_lies_in_the_region_that_the_sentence_names(key):
    usual, rng = Setting.default(WORLDS[key]), random.Random(0)
    across, up = [dial for dial in usual.world.dials if dial.swept][:2]
    heights = up.spread(*up.swept, 1000)
    dots = [(rng.randrange(20, 101) / 100, rng.choice(heights)) for _ in range(10)]
    # The last two lie in regions that hide between the gambler's first settings.
    for gamma, height in [(0.99, 0.55), (0.93, 0.6), (0.95, 0.56)] if key == "gambler" else dots:
        there = usual.but(gamma=gamma, **{up.name: height})
        found = region_map(there, across, up).found
        assert found.shown_at(complex(gamma, height)) == [optimal_behaviour(there)]


def test_a_narrow_region_is_named_by_its_letter():
    text = Reader("sweep", world="tram", step="atlas", stops=100, failure=0.05).words
    does, letter = re.search(r"the agent (rides from [^.]*)\. That is region (...)", text).groups()
    assert f"{letter} {does}" in " ".join(text.split())


def test_long_episodes_give_an_estimate_that_agrees_or_none():
    gambler = {"world": "gambler", "heads": 0.5}
    text = Reader("evaluation", step="episodes", episodes=10_000, **gambler).words
    mean, margin = re.search(rf"average ({NUMBER}) ± ({NUMBER})", text).groups()
    assert abs(number(mean) - 0.25) < 2 * number(margin) < 0.02
    checks = re.findall(
        rf"Value ({NUMBER}).*?simulated: ({NUMBER}) ± ({NUMBER})",
        Reader("sweep", step="scenarios", check=True, **gambler).words,
    )
    assert len(checks) == 5
    assert all(abs(number(a) - number(b)) < 2 * number(c) + 0.001 for a, b, c in checks)

    slow = {"world": "table", "gamma": 1}
    slow["table"] = links.pack(HEADER + "a,go,a,0.9999,1\na,go,end,0.0001,1\n")
    text = Reader("evaluation", step="episodes", **slow).words
    assert "estimates nothing" in text
    assert "10000.000" in text
    assert "±" not in text
    assert "simulated: no estimate" in Reader("sweep", step="scenarios", check=True, **slow).words


def table_rows(html):
    rows = re.findall(r"<tr[^>]*>(<td.*?)</tr>", html)
    return [list(map(plain, re.findall(r"<td[^>]*>(.*?)</td>", row))) for row in rows]


@pytest.mark.parametrize(
    ("key", "policy"), [("cliff", "ignore_slips"), ("gambler", "random"), ("inventory", "random")]
)
def test_the_loss_table_holds_on_a_calculator(key, policy):
    rows = [
        row
        for _, reader in views("evaluation", key, step="loss", policy=policy)
        for row in table_rows(reader.markup)
        if len(row) == 5 and row[1]
    ]
    assert len(rows) >= 12
    assert all(rounds_to(number(best) - number(gets), loss) for _, gets, best, loss, _ in rows)


@pytest.mark.parametrize("key", ["cliff", "dice", "tram"])
def test_an_episodes_table_adds_up_to_its_return(key):
    for _, reader in views("evaluation", key, step="episode"):
        for frame in list(reader.frames.values())[1:8]:
            rows = table_rows(frame.aside)
            assert rounds_to(sum(number(row[2]) * number(row[3]) for row in rows), rows[-1][4])


def test_a_printed_change_is_within_the_largest_change():
    pattern = rf"from ({NUMBER}) to ({NUMBER})\..* more than ({NUMBER})"
    moves = [
        [*map(number, found.groups())]
        for _, reader in views("value_iteration", "dice", step="rounds")
        for frame in reader.frames.values()
        if (found := re.search(pattern, plain(frame.caption)))
    ]
    assert len(moves) > 10
    assert all(abs(new - old) <= bound + 1e-9 for old, new, bound in moves)


def test_a_border_on_the_map_runs_where_the_behaviour_flips():
    usual = Setting.default(WORLDS["cliff"])
    found = sweep_2d.with_borders(*sweep_2d.extent(usual, *usual.world.dials[:2]))
    slips = [at.imag for at in found.borders.values() if at.real == pytest.approx(0.9)]
    assert slips == pytest.approx([0.087456], abs=7e-4)


def test_the_4_by_3_world_changes_its_policy_at_eight_step_costs():
    reader = Reader(
        "sweep", step="drag", world="four_by_three", dial="step_cost", step_cost=0, zoom=100
    )
    places = ["0.0221", "0.0274", "0.0448", "0.0850", "0.4526", "0.7311", "1.5643", "1.6497"]
    assert re.findall(r"<td>(\d\.\d{4})</td>", reader.markup) == places
    for place in places:
        reader.use("Next change")
        assert re.search(r'class="marked"><td>(.*?)<', reader.markup)[1] == place
        dial = reader.dials["step_cost"]
        assert dial.low <= dial.value <= dial.high < dial.low + 0.051


@every_world
def test_solving_many_settings_finds_the_behaviour_of_each_setting_itself(key):
    usual, *others = settings(key, 8)
    swept = [dial.name for dial in usual.world.dials if dial.swept]
    variants = [{name: each.dials[name] for name in swept} for each in others]
    found = batch_solve.BatchSolver(usual).solve(variants)
    expected = [optimal_behaviour(usual.but(**variant)) for variant in variants]
    assert [each.behaviour for each in found] == expected


def test_a_lack_of_answers_stays_at_the_maps_edge():
    usual = Setting.default(WORLDS["teleports"])
    found = sweep_2d.with_borders(*sweep_2d.extent(usual, *usual.world.dials[:2]))
    edge = [at.real for (_, (_, column)), at in found.borders.items() if found.x[column] == 1]
    assert min(edge) > 0.998


def test_the_characters_captions_name_every_setting_that_differs():
    reader = Reader("sweep", step="scenarios", world="four_by_three", gamma=0.5)
    assert "Yours γ 0.5, " in reader.words


def test_a_solution_of_the_equation_that_is_not_optimal_is_called_so():
    assert (
        "not optimal: at γ = 1"
        in Reader("bellman", step="fixed_policy", world="corners", step_cost=0).markup
    )


def test_previous_crosses_the_first_change_too():
    reader = Reader("sweep", step="drag", world="racecar")
    for label, pay in (("Previous", 1.0001), ("Previous", 0.9999), ("Next change", 1.0001)):
        reader.use(label)
        assert next(iter(reader.dials.values())).value == pay


@pytest.mark.parametrize(("gamma", "slip"), [(1, 0.02), (1, 0.2), (0.9, 0.1), (1, 0.6)])
def test_a_cliff_walker_who_waits_for_a_slip_is_still_on_its_way(gamma, slip):
    reader = Reader("sweep", step="one", world="cliff_walking", gamma=gamma, slip=slip)
    name = "keeps one row from the edge" if slip < 0.5 else "spreads over several rows"
    assert name in reader.markup


@every_world
def test_every_change_along_a_dial_is_accounted_for(key):
    usual, rng = Setting.default(WORLDS[key]), random.Random(0)
    for dial in (dial for dial in usual.world.dials if dial.swept):
        changes = sweep_1d.changes(usual, dial.name)
        points = sorted(rng.uniform(dial.low + 0.01, dial.high - 0.01) for _ in range(12))
        for low, high in pairwise(points):
            one, other = (usual.but(**{dial.name: point}) for point in (low, high))
            if optimal_behaviour(one) != optimal_behaviour(other) and not changes.has_more_flips:
                assert any(low <= at <= high for at in changes.flips)
            if changes.is_complete:
                policy = one.solution.policy
                for change in (each for each in changes.of_policy if low < each.at < high):
                    assert (change.before == policy).all()
                    policy = change.after
                assert (policy == other.solution.policy).all()


@every_world
def test_the_curves_cross_where_it_is_said(key):
    for setting in settings(key):
        first, second, *_ = plans.contrasting_routes(setting.but(gamma=0))
        gap = np.polynomial.Polynomial(first.rewards) - np.polynomial.Polynomial(second.rewards)
        roots = [root.real for root in gap.trim().roots() if abs(root.imag) < 1e-9]
        inside = sorted(root for root in roots if 1e-3 < root < 1 - 1e-3)
        assert crossings(first, second) == pytest.approx(inside, abs=1e-5)


def test_long_names_are_never_taken_for_one_another():
    table = links.pack(
        HEADER + "plan,work very hard on it,project finished on time,0.6,10\n"
        "plan,work very hard on it,project finished late,0.4,2\n"
        "plan,work very hard on another,project finished late,1,1\n"
    )
    own = {"world": "table", "table": table}
    assert "on time in 60%" in Reader("discount", step="policy", **own).words
    board, bars = (
        each.frame.figures[0] for each in Reader("bellman", step="q", **own).all(Pictures)
    )
    assert len(set(bars["layout"]["xaxis"]["ticktext"])) == 2
    assert len({*board["data"][-1]["text"]}) == 3


def test_a_graph_shows_the_round_that_the_formula_writes():
    reader = Reader(
        "value_iteration", world="table", table=links.pack(HEADER + "a,go,a,1,1"), round=2
    )
    texts = [figure["data"][-1]["text"] for figure in reader.frames[2].figures]
    assert texts == [["<b>a</b><br>1.90"]]
    assert "1 (1 + 0.9 × 1.000) 1.900" in reader.words
