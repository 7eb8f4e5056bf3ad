"""How a policy's episodes turn out: where they end, by which ways, and what to call that."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, endings
from mdp_core.arrays import Floats, Ints
from mdp_core.batches import stacked
from mdp_core.errors import TooLongError
from mdp_core.numerics.chains import expected_visits
from mdp_core.policies import Policy
from mdp_core.traffic import discounted_visits, long_run_shares, moves_from
from mdp_ui.cache import cached
from mdp_ui.worlds.behaviour import Behaviour, Ending, Flow, PolicyHabit, TrafficHabit
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

#: Chances that are this close tie.
EQUALLY_LIKELY = 1e-9
#: The discount on the traffic of episodes that may not end, so that the way into a loop shows too.
FADING = 0.95


class EpisodeOutcomes(NamedTuple):
    chances: dict[Ending, float]
    mean_steps: float
    behaviour: Behaviour
    #: For each outcome of the model, how much the policy uses it. See `traffic_of`.
    traffic: Floats


def ending_groups(world: World, model: MDP) -> dict[Ending, list[int]]:
    """The states of each ending. An episode is in one of them once at most."""
    groups: dict[Ending, list[int]] = {}
    for state, ending in world.endings(model).items():
        groups.setdefault(ending, []).append(state)
    return groups


def likeliest(chances: Mapping[Ending, float]) -> tuple[Ending, ...]:
    """The likeliest ending, with any that tie. None at all if it is likelier never to end."""
    enough = max([*chances.values(), 1 - sum(chances.values())]) - EQUALLY_LIKELY
    return tuple(ending for ending, chance in chances.items() if chance >= enough)


def traffic_of(model: MDP, policy: Policy) -> Floats:
    """What the pictures show, with a number for each outcome. No setting of γ changes it.

    It is the expected moves in an episode if that surely ends, and the shares of the moves in the
    long run if the model has no terminal state. Otherwise it is the moves discounted by `FADING`.
    """
    return _visits_and_traffic(model, policy)[1]


def _visits_and_traffic(model: MDP, policy: Policy) -> tuple[Floats, Floats]:
    """The model may be several, side by side."""
    starts = np.arange(model.start, model.size, model.size // model.copies)
    visits, may_never_end = expected_visits(model, policy, starts)
    shown = _shown_visits(model, policy, starts, visits) if may_never_end else visits
    return visits, moves_from(model, policy, shown)


def _shown_visits(model: MDP, policy: Policy, starts: Ints, visits: Floats) -> Floats:
    if not model.terminal.any():
        with suppress(TooLongError):
            return long_run_shares(model, policy, visits)
    ended = (visits * model.terminal).reshape(model.copies, -1).sum(axis=1)
    surely_ends = np.repeat(ended > 1 - EQUALLY_LIKELY, model.size // model.copies)
    return np.where(surely_ends, visits, discounted_visits(model, policy, starts, FADING))


def ending_chances(groups: Mapping[Ending, list[int]], visits: Floats) -> dict[Ending, float]:
    listed = visits.tolist()
    return {ending: sum(listed[state] for state in states) for ending, states in groups.items()}


def _behaviour(
    habit: TrafficHabit,
    groups: Mapping[Ending, list[int]],
    model: MDP,
    visits: Floats,
    traffic: Floats,
) -> Behaviour:
    ends = likeliest(ending_chances(groups, visits))
    if len(ends) > 1:  # No one stream stands for the policy.
        return Behaviour("", ends)
    return Behaviour(habit.of(Flow(model, traffic, groups[ends[0]] if ends else [])), ends)


def behaviours_of(world: World, models: Sequence[MDP], policies: Ints) -> list[Behaviour]:
    """For many models of one world at once, each with its row of `policies`."""
    habit = world.habit
    if isinstance(habit, PolicyHabit):
        return [Behaviour(habit.of(*each)) for each in zip(models, policies, strict=True)]
    visits, traffic = list[Floats](), list[Floats]()
    for stack, policy in stacked(models, policies):
        of_states, of_outcomes = _visits_and_traffic(stack, policy)
        visits += list(of_states.reshape(stack.copies, -1))
        borders = stack.first_outcome[:: models[0].pair_count]
        traffic += np.split(of_outcomes, borders[1:-1])
    groups = ending_groups(world, models[0])
    return [_behaviour(habit, groups, *each) for each in zip(models, visits, traffic, strict=True)]


def outcomes_of(setting: Setting, policy: Ints) -> EpisodeOutcomes:
    model, habit = setting.model, setting.world.habit
    ends, groups = endings(model, policy), ending_groups(setting.world, model)
    chances = ending_chances(groups, ends.visits)
    surely_ends = ends.mean_steps < np.inf
    traffic = moves_from(model, policy, ends.visits) if surely_ends else traffic_of(model, policy)
    if isinstance(habit, PolicyHabit):
        behaviour = Behaviour(habit.of(model, policy))
    else:
        behaviour = _behaviour(habit, groups, model, ends.visits, traffic)
    return EpisodeOutcomes(chances, ends.mean_steps, behaviour, traffic)


@cached
def optimal_outcomes(setting: Setting) -> EpisodeOutcomes:
    return outcomes_of(setting, setting.solution.policy)


def optimal_behaviour(setting: Setting) -> Behaviour | None:
    return optimal_outcomes(setting).behaviour if setting.has_answer else None
