"""The usual mistakes, and what to tell a student who has made one."""

from enum import Enum

from mdp_core import MDP, q_values
from mdp_core.arrays import Floats


class Mistake(Enum):
    FORGOT_GAMMA = "You left out γ."
    DISCOUNTED_FIRST = "You discounted the first reward. Only what comes after it is discounted."
    IGNORED_CHANCE = "You counted only the likeliest outcome, and left out the others."
    FORGOT_REWARD = "You left out the reward for the move itself."
    REWARD_ALONE = "That is the reward alone. Add γ × the value of where the move leads."
    COMPLEMENT = "That is the chance of landing anywhere else."
    AVERAGED = "You averaged over the actions. Value iteration takes the largest."
    FORGOT_STAYING = "You left out the chance of staying where you are, which puts V on both sides."
    IN_PLACE = "You used a value from this same round. Each round reads only the round before."
    ONE_SWEEP = "You took the unknown values as 0. They are on both sides, so solve for them."
    WHOLE_STEP = "That is the target. The estimate moves only a share α of the way there."
    KEPT_OLD = "You added α × target. Add α × (target − the old Q)."
    STALE = "You used a Q from the first table. An earlier move has changed it."
    NOT_THE_LARGEST = "You used the Q of the next move. Q-learning takes the largest one there."


def mistaken_q(model: MDP, gamma: float, values: Floats, pairs: list[int]) -> dict[Mistake, Floats]:
    """The Q-values of these pairs under each mistake that a backup invites."""
    right, reward = q_values(model, gamma, values)[pairs], model.expected_reward[pairs]
    likeliest = [max(model.outcomes(pair), key=lambda o: model.probability[o]) for pair in pairs]
    return {
        Mistake.FORGOT_GAMMA: q_values(model, 1, values)[pairs],
        Mistake.DISCOUNTED_FIRST: right - (1 - gamma) * reward,
        Mistake.IGNORED_CHANCE: (
            model.reward[likeliest] + gamma * values[model.next_state[likeliest]]
        ),
        Mistake.FORGOT_REWARD: right - reward,
        Mistake.REWARD_ALONE: reward,
    }
