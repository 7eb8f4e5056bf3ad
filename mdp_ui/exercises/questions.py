"""Six short kinds of question, each with what the usual mistakes give.

Worksheets are reprinted from their seeds, so the order of draws must not change.
"""

import numpy as np

from mdp_core import MDP, greedy, q_values, terms
from mdp_core.arrays import Floats
from mdp_core.policies import drawn_policy, uniform_policy
from mdp_core.simulation import discounted_return, rollout
from mdp_ui.exercises.forms import Answer, NoQuestionError, Part, Question
from mdp_ui.exercises.mistakes import Mistake, mistaken_q
from mdp_ui.exercises.paper import (
    action_name,
    finite_values,
    guesses,
    outcomes_table,
    some_state,
    state_name,
    values_table,
)
from mdp_ui.pictures.scene import Scene
from mdp_ui.words.arithmetic import backup_table, written_backup, written_return
from mdp_ui.words.markup import span, table
from mdp_ui.words.names import IN_FULL, escape, marked_actions
from mdp_ui.words.numbers import fixed, short, signed
from mdp_ui.words.sums import working
from mdp_ui.worlds.setting import Setting


def transition(setting: Setting, rng: np.random.Generator) -> Question:
    model, state = setting.model, some_state(setting.model, rng)
    pair = int(rng.choice(model.pairs(state)))
    outcome = int(rng.choice(model.outcomes(pair)))
    target = int(model.next_state[outcome])
    parts = terms(model, np.zeros(model.size), pair)
    chance = sum(part.probability for part in parts if part.next_state == target)
    likeliest = max(parts, key=lambda part: part.probability).next_state
    everywhere = ", ".join(
        f"{state_name(model, p.next_state)} with {span('probability', short(p.probability))}"
        for p in parts
    )
    return Question(
        f"From <b>{state_name(model, state)}</b> the agent chooses "
        f"<b>{action_name(model, pair)}</b>. "
        f"What is the probability that its next state is <b>{state_name(model, target)}</b>?",
        outcomes_table(setting, [pair], hidden=outcome),
        f"<p>Add up every way of landing in each state. This action leads to {everywhere}. These "
        f"sum to 1, and the answer is <b>{short(chance)}</b>.</p>",
        (
            Part(
                chance,
                {
                    Mistake.IGNORED_CHANCE: float(target == likeliest),
                    Mistake.COMPLEMENT: 1 - chance,
                },
            ),
        ),
        Scene(selected=[state], focus=state, hides_chances=True),
        is_pointless=all(part.next_state == target for part in parts),
        merit=float(target == state),
    )


def discounted(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    paying = model.outcome_state[model.reward != 0]
    start = int(rng.choice(paying if len(paying) and rng.random() < 0.5 else model.live))
    route = rollout(model, uniform_policy(model), rng, 4, start)
    rewards = model.reward[route]
    total = discounted_return(rewards, gamma)
    rows = [
        (
            state_name(model, model.outcome_state[o]),
            action_name(model, model.outcome_pair[o]),
            state_name(model, model.next_state[o]),
            span("reward", signed(model.reward[o])),
        )
        for o in route
    ]
    written = written_return(rewards, gamma, range(len(rewards)))
    return Question(
        "The agent makes these moves, in this order. What is their discounted return?",
        table(("From", "Action", "Lands in", "Reward"), rows, "lllr"),
        f"<p>The first reward counts in full: G = {written} = <b>{fixed(total)}</b>.</p>",
        (
            Part(
                total,
                {
                    Mistake.FORGOT_GAMMA: float(rewards.sum()),
                    Mistake.DISCOUNTED_FIRST: gamma * total,
                },
            ),
        ),
        Scene(route=route, selected=[start], focus=start),
        merit=min(len(route), 3) / 3,
        is_pointless=not rewards[1:].any(),
    )


def q_value(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    state, values = some_state(model, rng), guesses(model, rng)
    pair = int(rng.choice(model.pairs(state)))
    answer = float(q_values(model, gamma, values)[pair])
    wrong = mistaken_q(model, gamma, values, [pair])
    return Question(
        f"With these guesses for V, what is <b>Q({state_name(model, state)}, "
        f"{action_name(model, pair)})</b>?",
        values_table(setting, values, [pair]),
        f"<p>Q = {written_backup(model, gamma, values, pair, answer, 0)} = "
        f"<b>{fixed(answer)}</b>.</p>",
        (Part(answer, {mistake: float(q[0]) for mistake, q in wrong.items()}),),
        Scene(values, selected=[state], focus=state),
    )


def mistaken_best(
    model: MDP, gamma: float, values: Floats, pairs: list[int]
) -> dict[Mistake, Answer]:
    """What each mistake makes of a state's largest Q."""
    wrong = mistaken_q(model, gamma, values, pairs)
    averaged = float(q_values(model, gamma, values)[pairs].mean())
    return {**{mistake: float(q.max()) for mistake, q in wrong.items()}, Mistake.AVERAGED: averaged}


def value_round(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    state, values = some_state(model, rng, choices=2), guesses(model, rng)
    pairs = list(model.pairs(state))
    q = q_values(model, gamma, values)[pairs]
    return Question(
        "Suppose value iteration begins from these guesses. What is "
        f"<b>V({state_name(model, state)})</b> after one round?",
        values_table(setting, values, pairs) + _offered(model, state),
        backup_table(
            model, gamma, values, pairs, greedy(model, gamma, values), digits=0, longest=IN_FULL
        )
        + f"<p>The new value is the largest Q, <b>{fixed(q.max())}</b>.</p>",
        (Part(float(q.max()), mistaken_best(model, gamma, values, pairs)),),
        Scene(values, selected=[state], focus=state),
    )


def policy_value(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    policy, state = drawn_policy(model, int(rng.integers(2**31))), some_state(model, rng)
    pair, values = int(policy[state]), finite_values(model, gamma, policy)
    values[state] = 0
    staying = sum(
        part.probability for part in terms(model, values, pair) if part.next_state == state
    )
    rest, kept = float(q_values(model, gamma, values)[pair]), gamma * staying
    if kept > 1 - 1e-9:
        raise NoQuestionError
    answer, name = rest / (1 - kept), state_name(model, state)
    wrong = {
        mistake: float(q[0]) for mistake, q in mistaken_q(model, gamma, values, [pair]).items()
    }
    mistakes: dict[Mistake, Answer] = {
        mistake: wrong[mistake] / (1 - kept)
        for mistake in (Mistake.DISCOUNTED_FIRST, Mistake.FORGOT_REWARD)
    }
    mistakes[Mistake.FORGOT_STAYING] = rest
    if staying < 1:
        mistakes[Mistake.FORGOT_GAMMA] = wrong[Mistake.FORGOT_GAMMA] / (1 - staying)
    if staying < 0.5:
        mistakes[Mistake.IGNORED_CHANCE] = wrong[Mistake.IGNORED_CHANCE]
    solved = np.where(np.arange(model.size) == state, answer, values)
    steps = [written_backup(model, gamma, solved, pair, answer, 2, unknown=state)]
    if staying:
        quotient = working(lambda pen: pen.given(rest) / pen.given(1 - kept), answer)
        steps.append(f"{short(rest)} + {short(kept)} V. So V = {quotient}")
    return Question(
        f"A policy takes <b>{action_name(model, pair)}</b> at <b>{name}</b>. Given its values "
        f"elsewhere, what is its value at {name}?",
        values_table(setting, values, [pair], unknown=[state]),
        f"<p>V = {' = '.join(steps)} = <b>{fixed(answer)}</b>.</p>",
        (Part(answer, mistakes),),
        Scene(actions=np.arange(model.pair_count) == pair, selected=[state], focus=state),
        merit=float(0 < staying < 1) + 2 * (abs(answer) > 0.05),
    )


def best_action(model: MDP, gamma: float, values: Floats, state: int) -> Part:
    pairs = list(model.pairs(state))
    actions = np.array([str(model.action_of(pair)) for pair in pairs])
    mistakes: dict[Mistake, Answer] = {
        mistake: tuple(actions[np.isclose(q, q.max())].tolist())
        for mistake, q in mistaken_q(model, gamma, values, pairs).items()
    }
    right = tuple(actions[greedy(model, gamma, values)[pairs]].tolist())
    return Part(right, mistakes, tuple(actions.tolist()))


def improvement(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    state, values = some_state(model, rng, choices=2), guesses(model, rng)
    pairs, best = list(model.pairs(state)), greedy(model, gamma, values)
    return Question(
        "Suppose that a policy had these values, and you were to improve it. Which action is "
        f"best at <b>{state_name(model, state)}</b>?",
        values_table(setting, values, pairs),
        backup_table(model, gamma, values, pairs, best, digits=0, longest=IN_FULL)
        + f"<p>Take the largest Q: <b>{marked_actions(model, best, state, 'or')}</b>.</p>",
        (best_action(model, gamma, values, state),),
        Scene(values, selected=[state], focus=state),
        is_pointless=bool(best[pairs].all()),
    )


def _offered(model: MDP, state: int) -> str:
    return (
        "<p>The actions there: "
        f"{escape(', '.join(str(model.action_of(p)) for p in model.pairs(state)))}.</p>"
    )
