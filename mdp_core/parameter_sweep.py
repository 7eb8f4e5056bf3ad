"""A parameter sweep: solve a world at many settings at once, and find where its behaviour flips."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints, offsets
from mdp_core.bellman import first_marked
from mdp_core.errors import MDPError, check_gamma, check_time
from mdp_core.model import MDP
from mdp_core.numerics.chains import expected_visits, policy_values
from mdp_core.numerics.rounds import is_large, iterate_policies
from mdp_core.numerics.undiscounted import cannot_stop
from mdp_core.solution import Solution
from mdp_core.solver import solve, solve_exactly


def side_by_side(models: Sequence[MDP]) -> MDP:
    """One big model made of many that share their states and actions. Solving it solves all."""
    first, copies = models[0], len(models)
    if len({model.first_pair.astype(np.intp, copy=False).tobytes() for model in models}) > 1:
        raise MDPError("The models of a sweep must have the same states and actions.")
    shift = np.repeat(first.size * np.arange(copies), [len(model.reward) for model in models])
    return MDP(
        states=first.states * copies,
        actions=first.actions,
        first_pair=offsets(np.tile(first.action_count, copies)),
        pair_action=np.tile(first.pair_action, copies),
        first_outcome=offsets(np.diff([model.first_outcome for model in models]).ravel()),
        next_state=np.concatenate([model.next_state for model in models]) + shift,
        probability=np.concatenate([model.probability for model in models]),
        reward=np.concatenate([model.reward for model in models]),
        start=first.start,
        copies=copies,
    )


@dataclass(frozen=True, eq=False)
class Sweep:
    """Results indexed by [gamma, model, ...]. Settings with no finite answer have nan values."""

    stack: MDP
    gammas: tuple[float, ...]
    values: Floats
    #: For each discount, solutions that cover the stack in order. Usually one covers it all.
    solutions: list[list[Solution]]

    @cached_property
    def best(self) -> Bools:
        """Marks the best pairs, like `Solution.best`."""
        lines = [np.concatenate([part.best for part in line]) for line in self.solutions]
        return np.reshape(lines, (*self.values.shape[:2], -1))

    @cached_property
    def _stack_policies(self) -> list[Ints]:
        return [first_marked(self.stack, line.ravel()) for line in self.best]

    @cached_property
    def policy(self) -> Ints:
        pairs = np.reshape(self._stack_policies, self.values.shape)
        return np.where(pairs < 0, -1, pairs % (self.stack.pair_count // self.stack.copies))

    def policy_by_name(self, gamma: int, model: int) -> dict[Hashable, Hashable]:
        """{state: its first best action}, for the discount and the model at these positions."""
        if np.isnan(self.values[gamma, model]).any():
            raise MDPError("This setting has no answer, so it has no best policy.")
        states, pairs = self.stack.states, self.policy[gamma, model].tolist()
        return {states[s]: self.stack.action_of(pair) for s, pair in enumerate(pairs) if pair >= 0}

    @cached_property
    def visits(self) -> Floats:
        """How often an episode from the start is in each state, like `Endings.visits`."""
        stack = self.stack
        starts = np.arange(stack.start, stack.size, stack.size // stack.copies)
        visits = [expected_visits(stack, policy, starts)[0] for policy in self._stack_policies]
        return np.reshape(visits, self.values.shape)

    @cached_property
    def endings(self) -> Floats:
        """The chance that an episode from the start ends in each state."""
        return np.where(self.stack.terminal[: self.values.shape[-1]], self.visits, 0)


def sweep(models: Sequence[MDP], gammas: Iterable[float]) -> Sweep:
    """A parameter sweep: V* for every model at every discount.

    Args:
        models: MDPs with the same states and actions, such as one grid at several slips.
        gammas: the discounts. It is quickest if neighbouring ones are close together.
    """
    stack, gammas = side_by_side(models), tuple(map(float, gammas))
    values = np.full((len(gammas), len(models), models[0].size), np.nan)
    solutions: list[list[Solution]] = []
    for number, gamma in enumerate(gammas):
        check_gamma(gamma)
        guess = _extrapolated(values[max(number - 3, 0) : number])
        values[number], line = solve_together(models, stack, gamma, guess)
        solutions.append(line)
    return Sweep(stack, gammas, values, solutions)


def solve_together(
    models: Sequence[MDP], stack: MDP, gamma: float, guess: Floats | None = None
) -> tuple[Floats, list[Solution]]:
    """A row of V* for each model, or of nan, and solutions that cover the `stack` in order."""
    is_endless = np.zeros(len(models), bool)
    if not is_large(stack):
        with suppress(MDPError):
            together = solve_exactly(stack, gamma, guess)
            return together.values.reshape(len(models), -1), [together]
        if gamma == 1:
            is_endless = _surely_endless(stack)
    values, line = np.full((len(models), models[0].size), np.nan), list[Solution]()
    if is_endless.any():  # Each run of models between those may still be solved at once.
        for has_no_answer, run in groupby(range(len(models)), is_endless.__getitem__):
            places = list(run)
            some = [models[place] for place in places]
            if has_no_answer:
                line.append(_stand_in(side_by_side(some)))
            else:
                values[places], solutions = solve_together(some, side_by_side(some), gamma)
                line += solutions
        return values, line
    for place, model in enumerate(models):
        try:
            line.append(solve(model, gamma).exact)
            values[place] = line[-1].values
        except MDPError:
            line.append(_stand_in(model))
        check_time()
    return values, line


def _stand_in(model: MDP) -> Solution:
    """It takes the place of a solution that doesn't exist, so that the others keep theirs."""
    return Solution(model, 0, np.zeros(model.size))


def _surely_endless(stack: MDP) -> Bools:
    """Mark models with no finite answer at gamma 1: a state can't stop, or can earn for ever."""
    is_endless = cannot_stop(stack)
    with suppress(MDPError):
        is_endless |= np.isposinf(policy_values(stack, 1, iterate_policies(stack, 0.99).policy))
    return np.asarray(is_endless.reshape(stack.copies, -1).any(axis=1))


def _extrapolated(earlier: Floats) -> Floats | None:
    """A guess at V* from the last few discounts' values. Its greedy policy is often optimal."""
    if not len(earlier) or np.isnan(earlier).any():
        return None
    return (earlier[-1] if len(earlier) < 3 else 3 * (earlier[2] - earlier[1]) + earlier[0]).ravel()


@dataclass(frozen=True)
class Flip:
    at: float
    before: Hashable
    after: Hashable


def find_flips(
    behaviour: Callable[[float], Hashable], low: float, high: float, tol: float = 1e-6
) -> list[Flip]:
    """Bisect for the settings at which a behaviour changes.

    Args:
        behaviour: takes a setting, and gives anything that can be compared, such as an action.
        low, high: the settings to search between. A change that is undone between two settings
            that are tried goes unseen.
        tol: how closely to place each flip.
    """
    flips: list[Flip] = []
    brackets = [(low, behaviour(low), high, behaviour(high))]
    for low, before, high, after in brackets:
        check_time()
        middle = (low + high) / 2
        if before == after:
            continue
        if high - low <= tol or middle in (low, high):
            flips.append(Flip(middle, before, after))
        else:
            between = behaviour(middle)
            brackets += [(low, before, middle, between), (middle, between, high, after)]
    return sorted(flips, key=lambda flip: flip.at)
