"""Six short kinds of question, each with what the usual mistakes give.

Worksheets and homework are made again from their seeds, so the order of draws must not change.
"""

import math

import numpy as np

from mdp_core import MDP, greedy, q_values, terms
from mdp_core.arrays import Floats
from mdp_core.simulation import discounted_return
from mdp_plots.names import IN_FULL
from mdp_plots.numbers import fixed, short, signed
from mdp_plots.scene import Scene
from mdp_ui.exercises.draws import Draws
from mdp_ui.exercises.forms import Answer, Candidate, NoQuestionError, Part
from mdp_ui.exercises.mistakes import Mistake, mistaken_q
from mdp_ui.exercises.paper import action_name, actions_list, decimals, state_name, values_list
from mdp_ui.text.arithmetic import backup_table, written_backup, written_return
from mdp_ui.text.markup import span, table
from mdp_ui.text.sums import working
from mdp_ui.worlds.setting import Setting


def transition(setting: Setting, draws: Draws) -> Candidate:
    model, state = setting.model, draws.state(setting.model)
    pair = draws.choice(model.pairs(state))
    outcome = draws.choice(model.outcomes(pair))
    target = int(model.next_state[outcome])
    parts = terms(model, np.zeros(model.size), pair)
    chance = math.fsum(part.probability for part in parts if part.next_state == target)
    likeliest = max(parts, key=lambda part: part.probability).next_state

    def solution() -> str:
        everywhere = ", ".join(
            f"{state_name(model, p.next_state)} with {span('probability', short(p.probability))}"
            for p in parts
        )
        return (
            f"<p>Add up every way of landing in each state. This action leads to {everywhere}. "
            f"These sum to 1, and the answer is <b>{short(chance)}</b>.</p>"
        )

    wrong: dict[Mistake, Answer] = {
        Mistake.IGNORED_CHANCE: float(target == likeliest),
        Mistake.COMPLEMENT: 1 - chance,
    }
    return Candidate(
        f"From <b>{state_name(model, state)}</b> the agent chooses "
        f"<b>{action_name(model, pair)}</b>. "
        f"What is the probability that its next state is <b>{state_name(model, target)}</b>?",
        "",
        solution,
        (Part(chance, wrong),),
        Scene(selected=[state], focus=state, hides_chances=True),
        [pair],
        unknown=outcome,
        is_pointless=all(part.next_state == target for part in parts),
        merit=float(target == state),
    )


def move_cells(model: MDP, outcome: int) -> tuple[str, str, str, str]:
    return (
        state_name(model, model.outcome_state[outcome]),
        action_name(model, model.outcome_pair[outcome]),
        state_name(model, model.next_state[outcome]),
        span("reward", signed(model.reward[outcome])),
    )


def discounted(setting: Setting, draws: Draws) -> Candidate:
    model, gamma = setting.model, setting.gamma
    paying = model.outcome_state[model.reward != 0]
    start = draws.choice(paying if len(paying) and draws.toss() else model.live)
    route = draws.walk(model, start, 4)
    rewards = model.reward[route]
    total = discounted_return(rewards, gamma)
    wrong: dict[Mistake, Answer] = {
        Mistake.FORGOT_GAMMA: float(rewards.sum()),
        Mistake.DISCOUNTED_FIRST: gamma * total,
    }

    def solution() -> str:
        written = written_return(rewards, gamma, range(len(rewards)))
        return f"<p>The first reward counts in full: G = {written} = <b>{fixed(total)}</b>.</p>"

    return Candidate(
        "The agent makes these moves, in this order. What is their discounted return?",
        table(
            ("From", "Action", "Lands in", "Reward"), [move_cells(model, o) for o in route], "lllr"
        ),
        solution,
        (Part(total, wrong),),
        Scene(route=route, selected=[start], focus=start),
        merit=min(len(route), 3) / 3,
        is_pointless=not rewards[1:].any(),
    )


def q_value(setting: Setting, draws: Draws) -> Candidate:
    model, gamma, state = setting.model, setting.gamma, draws.state(setting.model)
    values, pair = draws.guesses(model, state), draws.choice(model.pairs(state))
    answer = float(q_values(model, gamma, values)[pair])
    wrong = mistaken_q(model, gamma, values, [pair])
    return Candidate(
        f"With these guesses for V, what is <b>Q({state_name(model, state)}, "
        f"{action_name(model, pair)})</b>?",
        values_list(model, values, [pair]),
        lambda: (
            f"<p>Q = {written_backup(model, gamma, values, pair, answer, decimals(values))} = "
            f"<b>{fixed(answer)}</b>.</p>"
        ),
        (Part(answer, {mistake: float(q[0]) for mistake, q in wrong.items()}),),
        Scene(values, selected=[state], focus=state),
        [pair],
    )


def best_value(
    model: MDP, gamma: float, values: Floats, state: int
) -> tuple[float, dict[Mistake, Answer]]:
    """A state's largest Q, and what each mistake makes of it."""
    pairs = list(model.pairs(state))
    q, wrong = q_values(model, gamma, values)[pairs], mistaken_q(model, gamma, values, pairs)
    mistakes: dict[Mistake, Answer] = {
        mistake: float(each.max()) for mistake, each in wrong.items()
    }
    return float(q.max()), mistakes | {Mistake.AVERAGED: float(q.mean())}


def best_action(model: MDP, gamma: float, values: Floats, state: int) -> Part:
    """A state's best actions, and those that each mistake leads to."""
    pairs = list(model.pairs(state))
    actions = tuple(str(model.action_of(pair)) for pair in pairs)
    right, wrong = q_values(model, gamma, values)[pairs], mistaken_q(model, gamma, values, pairs)
    tie = 1e-11 * max(np.abs(right).max(), np.abs(wrong[Mistake.REWARD_ALONE]).max())

    def best(q: Floats) -> tuple[str, ...]:
        return tuple(actions[place] for place in np.flatnonzero(q >= q.max() - tie))

    return Part(best(right), {mistake: best(q) for mistake, q in wrong.items()}, actions)


def backups(model: MDP, gamma: float, values: Floats, state: int, digits: int) -> str:
    """The working for each of a state's actions, with the values to so many decimals."""
    best = greedy(model, gamma, values)
    return backup_table(model, gamma, values, model.pairs(state), best, digits, longest=IN_FULL)


def value_round(setting: Setting, draws: Draws) -> Candidate:
    model, gamma, state = setting.model, setting.gamma, draws.state(setting.model, actions=2)
    values, pairs = draws.guesses(model, state), model.pairs(state)
    largest, mistakes = best_value(model, gamma, values, state)
    return Candidate(
        "Suppose value iteration begins from these guesses. What is "
        f"<b>V({state_name(model, state)})</b> after one round?",
        values_list(model, values, pairs) + actions_list(model, state),
        lambda: (
            backups(model, gamma, values, state, decimals(values))
            + f"<p>The new value is the largest Q, <b>{fixed(largest)}</b>.</p>"
        ),
        (Part(largest, mistakes),),
        Scene(values, selected=[state], focus=state),
        pairs,
    )


def policy_value(setting: Setting, draws: Draws) -> Candidate:
    model, gamma = setting.model, setting.gamma
    pair, values = draws.policy_at_a_state(model, gamma)
    state = int(model.pair_state[pair])
    values[state] = 0
    staying = math.fsum(t.probability for t in terms(model, values, pair) if t.next_state == state)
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
    if staying < 1 - 1e-9:
        mistakes[Mistake.FORGOT_GAMMA] = wrong[Mistake.FORGOT_GAMMA] / (1 - staying)
    if staying < 0.5:
        mistakes[Mistake.IGNORED_CHANCE] = wrong[Mistake.IGNORED_CHANCE]
    mistakes[Mistake.REWARD_ALONE] = wrong[Mistake.REWARD_ALONE]

    def solution() -> str:
        solved = np.where(np.arange(model.size) == state, answer, values)
        steps = [written_backup(model, gamma, solved, pair, answer, 2, unknown=state)]
        if staying:
            quotient = working(lambda pen: pen.given(rest) / pen.given(1 - kept), answer)
            steps.append(f"{short(rest)} + {short(kept)} V. So V = {quotient}")
        return f"<p>V = {' = '.join(steps)} = <b>{fixed(answer)}</b>.</p>"

    return Candidate(
        f"A policy takes <b>{action_name(model, pair)}</b> at <b>{name}</b>. Given its values "
        f"elsewhere, what is its value at {name}?",
        values_list(model, values, [pair], unknown=[state]),
        solution,
        (Part(answer, mistakes),),
        Scene(actions=np.arange(model.pair_count) == pair, selected=[state], focus=state),
        [pair],
        merit=float(0 < staying < 1),
    )


def improvement(setting: Setting, draws: Draws) -> Candidate:
    model, gamma, state = setting.model, setting.gamma, draws.state(setting.model, actions=2)
    values, pairs = draws.guesses(model, state), model.pairs(state)
    part = best_action(model, gamma, values, state)
    return Candidate(
        "Suppose that a policy had these values, and you were to improve it. Which action is "
        f"best at <b>{state_name(model, state)}</b>?",
        values_list(model, values, pairs),
        lambda: (
            backups(model, gamma, values, state, decimals(values))
            + f"<p>Take the largest Q: <b>{part.answer_text}</b>.</p>"
        ),
        (part,),
        Scene(values, selected=[state], focus=state),
        pairs,
        is_pointless=part.answer == part.options,
    )
