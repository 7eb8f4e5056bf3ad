"""Solve many small models that share their states and actions, each at a discount of its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mdp_core.arrays import Floats, Ints, offsets
from mdp_core.bellman import first_marked
from mdp_core.model import MDP
from mdp_core.numerics.rounds import is_large
from mdp_core.parameter_sweep import side_by_side, solve_together
from mdp_core.solver import solve_exactly
from mdp_core.ties import needs_precision

#: The most models to put side by side. All of them wait for the one that takes most rounds.
BATCH = 100


def solve_many(
    models: Sequence[MDP], gammas: Sequence[float], guesses: Floats | None = None
) -> tuple[Floats, Ints]:
    """V* and the first best pairs, with a row for each model. With no answer, V* is nan.

    `guesses` at V*, such as the values of similar models, save rounds.
    """
    size, pair_count = models[0].size, models[0].pair_count
    values, policies = np.empty((len(models), size)), np.empty((len(models), size), np.intp)
    for batch in _batches(models, gammas):
        some, discounts = [models[place] for place in batch], np.take(gammas, batch)
        stack, gamma = side_by_side(some), float(discounts.max())
        guess = None if guesses is None else np.nan_to_num(guesses[batch])
        if discounts.min() == gamma:
            guess = None if guess is None else guess.ravel()
            values[batch], solutions = solve_together(some, stack, gamma, guess)
        else:
            guess = None if guess is None else np.pad(guess, ((0, 0), (0, 1))).ravel()
            solutions = [solve_exactly(_with_stops(stack, discounts / gamma), gamma, guess)]
            values[batch] = solutions[0].values.reshape(len(batch), -1)[:, :-1]
        pairs = first_marked(stack, np.concatenate([each.best for each in solutions]))
        policies[batch] = np.where(pairs < 0, -1, pairs % pair_count).reshape(-1, size)
    return values, policies


def stacked(models: Sequence[MDP], policies: Ints) -> Iterator[tuple[MDP, Ints]]:
    """The models side by side, a batch at a time, with their rows of `policies` as one policy."""
    for first in range(0, len(models), BATCH):
        stack, some = side_by_side(models[first : first + BATCH]), policies[first : first + BATCH]
        shift = models[0].pair_count * np.arange(stack.copies)[:, np.newaxis]
        yield stack, np.where(some < 0, -1, some + shift).ravel()


def _batches(models: Sequence[MDP], gammas: Sequence[float]) -> Iterator[list[int]]:
    """The positions of models that can be solved at once. A delicate discount mixes with none."""
    boldest = max(models, key=lambda model: model.reward_bound)
    apart = {g for g in set(gammas) if g == 0 or is_large(boldest) or needs_precision(boldest, g)}
    groups: dict[float | None, list[int]] = defaultdict(list)
    for gamma, place in sorted(zip(gammas, range(len(models)), strict=True)):
        groups[gamma if gamma in apart else None].append(place)
    for group in groups.values():
        yield from (group[first : first + BATCH] for first in range(0, len(group), BATCH))


def _with_stops(stack: MDP, survival: Floats) -> MDP:
    """Each model gains a terminal state, which every move avoids with its chance of `survival`.

    That has the same effect on the values as multiplying its discount by `survival`.
    """
    size, ends = stack.size // stack.copies, stack.first_outcome[1:]
    copy = stack.pair_state // size
    going_on = stack.probability * survival[copy][stack.outcome_pair]
    next_state = stack.next_state + stack.next_state // size
    return replace(
        stack,
        states=(*stack.states[:size], "stop") * stack.copies,
        first_pair=offsets(np.pad(stack.action_count.reshape(-1, size), ((0, 0), (0, 1))).ravel()),
        first_outcome=stack.first_outcome + np.arange(stack.pair_count + 1),
        next_state=np.insert(next_state, ends, copy * (size + 1) + size),
        probability=np.insert(going_on, ends, 1 - survival[copy]),
        reward=np.repeat(stack.expected_reward, np.diff(stack.first_outcome) + 1),
    )
