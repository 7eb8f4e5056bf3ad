"""The extra care that gamma = 1 needs, where nothing stops a total from growing for ever."""

import numpy as np

from mdp_core.bellman import best_of, first_best, first_marked
from mdp_core.errors import UnboundedError
from mdp_core.graphs import looping, progress
from mdp_core.model import MDP, Bools, Floats, Ints


def _unbounded(model: MDP, state: int, reason: str) -> UnboundedError:
    return UnboundedError(
        f"At gamma 1 the total reward from state {model.states[state]} {reason}. "
        "Use a discount below 1."
    )


def _owners(model: MDP, marked: Bools) -> Bools:
    return np.bincount(model.pair_state[marked], minlength=model.size) > 0


def _way_out(model: MDP, allowed: Bools, may_rest: Bools) -> tuple[Floats, Floats]:
    """Like `progress`, towards the end or, failing that, a loop that pays nothing."""
    steps, chance = progress(model, model.terminal, allowed)
    stuck = steps == np.inf
    if stuck.any():
        free = allowed & (model.expected_reward == 0) & (stuck & may_rest)[model.pair_state]
        resting = looping(model, free)
        rest_steps, rest_chance = progress(model, _owners(model, resting), allowed)
        steps = np.where(stuck, rest_steps, steps)
        chance = np.where(stuck[model.pair_state], rest_chance + resting, chance)
    return steps, chance


def finite_policy(model: MDP) -> Ints:
    """A policy whose total is finite from every state. Raises if there is none."""
    steps, chance = _way_out(model, np.ones(model.pair_count, bool), np.ones(model.size, bool))
    if steps.max() == np.inf:
        raise _unbounded(
            model,
            int(steps.argmax()),
            "is unbounded or has no limit: the episode never ends and the rewards never stop",
        )
    return first_best(model, chance)


def check_not_infinite(model: MDP, values: Floats) -> None:
    if np.isposinf(values).any():
        raise _unbounded(
            model,
            int(np.isposinf(values).argmax()),
            "is unbounded: a policy can collect rewards for ever, so it is infinite",
        )


def rest_instead(model: MDP, values: Floats, best: Bools) -> Ints:
    """Where resting for ever (worth 0) beats every way out, the pair that rests; elsewhere -1.

    One step ahead, resting only ties with leaving, so greedy improvement can't see this gain.
    """
    losing = best & (values < 0)[model.pair_state]
    resting = looping(model, losing & (model.expected_reward == 0))
    if not resting.any() and (model.expected_reward[losing] > 0).any():
        for pair in np.flatnonzero(looping(model, losing))[:1]:
            reason = "has no limit: the best policy goes round a loop whose gains and losses cancel"
            raise _unbounded(model, int(model.pair_state[pair]), reason)
    return first_marked(model, resting)


def without_dawdling(model: MDP, values: Floats, best: Bools) -> Bools:
    """Of tied actions that could go round for ever, keep those likeliest to get nearer the end."""
    loops = looping(model, best)
    if not loops.any():
        return best
    steps, chance = _way_out(model, best, values == 0)
    briskest = (chance > 0) & (chance >= best_of(model, chance)[model.pair_state] - 1e-12)
    return best & (~loops | briskest | (steps == np.inf)[model.pair_state])
