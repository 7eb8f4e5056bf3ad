"""Solving many settings at once gives what solving each alone does."""

from itertools import product

import numpy as np
import pytest

from mdp_core import MDP, endings, solve, sweep
from mdp_core.batches import solve_many, stacked
from mdp_core.numerics.chains import expected_visits
from mdp_ui.experiments import sweep_2d
from mdp_ui.experiments.batch_solve import BatchSolver
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting

every_world = pytest.mark.parametrize(
    "key",
    [pytest.param(k, marks=[] if k in ("cliff", "racecar") else pytest.mark.slow) for k in WORLDS],
)


@every_world
@pytest.mark.parametrize("guess", [None, -50, 50])
def test_each_model_at_its_own_discount(key, guess):
    usual = Setting.default(WORLDS[key])
    dial = usual.world.parameters[0]
    cases = product((0, 0.3, 0.9, 0.99, 0.9999, 1), dial.spread(*dial.swept, 3))
    settings = [usual.but(gamma=gamma, **{dial.name: x}) for gamma, x in cases]
    models = [each.model for each in settings]
    guesses = guess and guess * np.random.default_rng(0).random((len(models), usual.model.size))
    values, policies = solve_many(models, [each.gamma for each in settings], guesses)
    [(stack, policy)] = stacked(models, policies)
    starts = np.arange(stack.start, stack.size, usual.model.size)
    visits = expected_visits(stack, policy, starts)[0].reshape(len(models), -1)
    for place, setting in enumerate(settings):
        if not setting.has_answer:
            assert np.isnan(values[place]).all()
            continue
        assert values[place] == pytest.approx(setting.solution.values, rel=1e-6, abs=1e-9)
        assert policies[place].tolist() == setting.solution.policy.tolist()
        assert visits[place] == pytest.approx(endings(setting.model, policies[place]).visits)


def test_models_with_no_answer_leave_the_others_theirs():
    def looping(pays, may_leave=1):
        leaving = [("a", "out", "end", may_leave, 2), ("a", "out", "a", 1 - may_leave, -1)]
        return MDP.from_rows([("a", "stay", "a", 1, pays), *leaving])

    models = [looping(-1), looping(1), looping(0), looping(-1, may_leave=0), looping(-2)]
    swept = sweep(models, [1])
    assert swept.values[0, :, 0] == pytest.approx([2, np.nan, 2, np.nan, 2], nan_ok=True)
    for place in (0, 2, 4):
        assert swept.policy_by_name(0, place) == solve(models[place], 1).policy_by_name


@every_world
def test_a_map_solved_only_near_its_borders_is_the_whole_map(key):
    usual = Setting.default(WORLDS[key])
    across, up = [dial for dial in usual.world.dials if dial.swept][:2]
    grid = sweep_2d.solved(*sweep_2d.extent(usual, across, up))
    everywhere = [{across.name: x, up.name: y} for y, x in product(grid.y, grid.x)]
    whole = [each.behaviour for each in BatchSolver(usual).solve(everywhere)]
    assert [behaviour for row in grid.behaviours for behaviour in row] == whole


def test_a_draft_of_the_map_is_coarser():
    setting = Setting.default(WORLDS["cliff"])
    draft = sweep_2d.region_map(setting, *setting.world.dials[:2], is_draft=True)
    assert len(draft.found.y) <= sweep_2d.DRAFT_POINTS + 1
    assert draft.figure["marker"] == [0.9, 0.2]
