"""The longer kinds of question that exams set. Each is about a few states, and has many parts.

Homework is made again from its recipe, so the order of draws must not change.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from mdp_core import MDP, q_values
from mdp_core.arrays import Floats
from mdp_core.bellman import best_of
from mdp_plots.names import IN_FULL, listed
from mdp_plots.numbers import fixed, short
from mdp_plots.scene import Scene
from mdp_ui.exercises import paper
from mdp_ui.exercises.draws import Draws
from mdp_ui.exercises.forms import Answer, Candidate, NoQuestionError, Part, exponent
from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.exercises.paper import action_name, state_name
from mdp_ui.exercises.questions import backups, best_action, best_value, move_cells
from mdp_ui.text.arithmetic import target, written_equation
from mdp_ui.text.markup import table
from mdp_ui.text.sums import Pen, Written, working
from mdp_ui.worlds.setting import Setting

ROUNDS = "₁₂₃"
MOVES, ACTIONS_LISTED = 4, 4
STEP_SIZES = (0.1, 0.2, 0.25, 0.4, 0.5)


def _with_a_neighbour(model: MDP, draws: Draws, state: int, pairs: Sequence[int]) -> list[int]:
    """The state, and one that these pairs of it lead to, if any has few enough outcomes."""
    counts = paper.outcome_counts(model)
    near = [
        s
        for s in paper.landings(model, pairs)
        if s != state and 0 < counts[s] <= paper.MOST_OUTCOMES
    ]
    return sorted([state, draws.choice(near)]) if near else [state]


def _pairs_of(model: MDP, states: list[int]) -> list[int]:
    return [pair for state in states for pair in model.pairs(state)]


def _bold(model: MDP, states: list[int]) -> str:
    return listed([f"<b>{state_name(model, state)}</b>" for state in states])


def rounds_table(setting: Setting, draws: Draws) -> Candidate:
    model, gamma = setting.model, setting.gamma
    first = draws.state(model, actions=2)
    asked = _with_a_neighbour(model, draws, first, model.pairs(first))
    history, parts = [draws.guesses(model, first)], []
    unit = float(f"1e{exponent(history[0].max()) - 2}")
    for index in ROUNDS:
        old = history[-1]
        new, in_place = best_of(model, q_values(model, gamma, old)), old.copy()
        for state in asked:
            largest, mistakes = best_value(model, gamma, old, state)
            hasty = q_values(model, gamma, in_place)[model.pairs(state)]
            mistakes[Mistake.IN_PLACE] = float(hasty.max())
            parts.append(Part(largest, mistakes, (), f"V{index}", str(model.states[state])))
            in_place[state] = new[state]
        # The other states' values are used as printed. A half goes up, whatever its rounding error.
        history.append(np.floor(new / unit + 0.5000003) * unit)
        history[-1][asked] = new[asked]

    def solution() -> str:
        steps = [(old, new, state) for old, new in pairwise(history) for state in asked]
        return "".join(
            f"<p>{part.label} is the largest Q, <b>{fixed(new[state])}</b>:</p>"
            + backups(model, gamma, old, state, 2 + paper.decimals(history[0]))
            for part, (old, new, state) in zip(parts, steps, strict=True)
        )

    def row(state: int) -> list[str]:
        if state in asked:
            return [f"<b>{state_name(model, state)}</b>", short(history[0][state]), "?", "?", "?"]
        note = " (terminal)" if model.terminal[state] else ""
        return [state_name(model, state) + note, *(short(v[state]) for v in history[:-1]), ""]

    pairs = _pairs_of(model, asked)
    rows = map(row, dict.fromkeys([*asked, *paper.landings(model, pairs)]))
    return Candidate(
        f"Value iteration begins from V₀. Fill in three rounds for {_bold(model, asked)}.",
        table(["State", *(f"V{index}" for index in f"₀{ROUNDS}")], rows, "lrrrr"),
        solution,
        tuple(part for row in range(len(asked)) for part in parts[row :: len(asked)]),
        Scene(selected=asked, focus=asked[0]),
        pairs,
    )


def _solved(weights: Floats, constants: Floats) -> Floats:
    """Solve V = constants + weights V for one or two states. All nan if no V is the only one.

    By Cramer's rule, which leaves an exact 0 exact on every computer.
    """
    size = len(constants)
    left, (e, f) = np.eye(2), np.append(constants, 0)[:2]
    left[:size, :size] -= weights
    (a, b), (c, d) = left
    if abs(determinant := a * d - b * c) < 1.0003e-6:
        return np.full(size, np.nan)
    return np.array([d * e - b * f, a * f - c * e])[:size] / determinant


def policy_round(setting: Setting, draws: Draws) -> Candidate:
    model, gamma, first = setting.model, setting.gamma, draws.state(setting.model, actions=2)
    pair = draws.choice(model.pairs(first))
    asked = _with_a_neighbour(model, draws, first, [pair])
    taken = [pair if state == first else draws.choice(model.pairs(state)) for state in asked]
    guesses = draws.guesses(model, first)
    known = guesses.copy()
    known[asked] = 0
    chances = np.array([model.expectation(model.next_state == s)[taken] for s in asked]).T
    constants, paid = q_values(model, gamma, known)[taken], model.expected_reward[taken]
    values = known.copy()
    values[asked] = _solved(gamma * chances, constants)
    if np.isnan(values).any():
        raise NoQuestionError
    wrong = {
        Mistake.ONE_SWEEP: constants,
        Mistake.FORGOT_GAMMA: _solved(chances, q_values(model, 1, known)[taken]),
        Mistake.FORGOT_REWARD: _solved(gamma * chances, constants - paid),
        Mistake.REWARD_ALONE: paid,
    }
    parts, choices = [], {}
    for place, state in enumerate(asked):
        name = str(model.states[state])
        mistakes: dict[Mistake, Answer] = {
            mistake: float(each[place])
            for mistake, each in wrong.items()
            if np.isfinite(each[place])
        }
        parts.append(Part(float(values[state]), mistakes, (), "V", name))
        if model.action_count[state] > 1:
            best = best_action(model, gamma, values, state)
            choices[taken[place]] = replace(best, symbol="new π", of=name)

    def solution() -> str:
        equations = ""
        for state, constant, row in zip(asked, constants, gamma * chances, strict=True):
            weights = {there: weight for there, weight in zip(asked, row, strict=True) if weight}
            equations += f"<p>{written_equation(model, state, constant, weights, IN_FULL)}</p>"
        results = [f"V({state_name(model, s)}) = <b>{fixed(values[s])}</b>" for s in asked]
        improving = "".join(
            f"<p>At {state_name(model, state)}, take <b>{choice.answer_text}</b>:</p>"
            + backups(model, gamma, values, state, 2 + paper.decimals(guesses))
            for state, choice in zip(model.pair_state[list(choices)], choices.values(), strict=True)
        )
        return (
            f"<p><b>Evaluate.</b> Put in all that is known:</p>{equations}"
            f"<p>So {listed(results)}.</p><p><b>Improve.</b></p>{improving}"
        )

    taking = [
        f"<b>{action_name(model, each)}</b> at {_bold(model, [state])}"
        for state, each in zip(asked, taken, strict=True)
    ]
    is_improved = any(
        isinstance(choice.answer, tuple) and str(model.action_of(each)) not in choice.answer
        for each, choice in choices.items()
    )
    return Candidate(
        f"Suppose that a policy π takes {listed(taking)}, and has these values elsewhere. Carry "
        f"out a round of policy iteration: find the unknown {'values' if asked[1:] else 'value'} "
        "exactly, and then improve π.",
        paper.values_list(model, known, _pairs_of(model, asked), unknown=asked),
        solution,
        (*parts, *choices.values()),
        Scene(actions=np.isin(np.arange(model.pair_count), taken), selected=asked, focus=asked[0]),
        _pairs_of(model, asked),
        merit=float(is_improved),
        is_pointless=all(choice.answer == choice.options for choice in choices.values()),
    )


def _moves_that_meet_again(model: MDP, draws: Draws) -> list[int]:
    """A short walk, and then its first move once more, so that later updates read earlier ones."""
    moves = draws.walk(model, draws.state(model), MOVES - 1)
    while len(moves) < MOVES - 1:
        moves += draws.walk(model, int(model.outcome_state[moves[0]]), 1)
    return [*moves, moves[0]]


def learning_updates(setting: Setting, draws: Draws) -> Candidate:
    model, gamma = setting.model, setting.gamma
    (alpha,) = draws.sample([size for size in STEP_SIZES if size != gamma], 1)
    moves = _moves_that_meet_again(model, draws)
    taken = model.outcome_pair[moves].tolist()
    states = list(dict.fromkeys([*model.outcome_state[moves], *model.next_state[moves]]))
    listing = {
        state: [p for i, p in enumerate(model.pairs(state)) if i < ACTIONS_LISTED or p in taken]
        for state in states
    }
    first, guessed = np.zeros(model.pair_count), [p for pairs in listing.values() for p in pairs]
    first[guessed] = draws.digits_like(model, model.reward[moves], len(guessed))
    q, parts, updates = first.copy(), [], []
    for number, (move, pair) in enumerate(zip(moves, taken, strict=True), 1):
        there, reward = model.next_state[move], model.reward[move]
        old, onward = q[pair], max(q[model.pairs(there)], default=0.0)
        follows = number < MOVES and model.pair_state[taken[number]] == there
        aim = reward + gamma * onward
        wrong = {
            Mistake.FORGOT_GAMMA: old + alpha * (reward + onward - old),
            Mistake.WHOLE_STEP: aim,
            Mistake.KEPT_OLD: old + alpha * aim,
            Mistake.STALE: (1 - alpha) * first[pair]
            + alpha * (reward + gamma * first[listing[there]].max(initial=0)),
        }
        if follows:
            wrong[Mistake.NOT_THE_LARGEST] = old + alpha * (reward + gamma * q[taken[number]] - old)
        q[pair] = old + alpha * (aim - old)
        mistakes: dict[Mistake, Answer] = {mistake: float(each) for mistake, each in wrong.items()}
        parts.append(Part(float(q[pair]), mistakes, (), f"Q after move {number}"))
        updates.append(partial(_written_update, old, alpha, reward, gamma, onward, q[pair]))
    rows = [(number, *move_cells(model, move)) for number, move in enumerate(moves, 1)]

    def solution() -> str:
        return "<p>Each time, Q ← Q + α (r + γ × the next state's largest Q − Q).</p>" + "".join(
            f"<p>{number}. Q({state}, {action}) = {update()}.</p>"
            for (number, state, action, _, _), update in zip(rows, updates, strict=True)
        )

    def in_words(state: int) -> str:
        known = [f"{action_name(model, pair)} {short(first[pair])}" for pair in listing[state]]
        rest = ["any other 0"] if len(known) < model.action_count[state] else []
        return f"{state_name(model, state)}: {', '.join(known + rest) or 'terminal'}"

    return Candidate(
        f"A Q-learner with <b>α = {short(alpha)}</b> sees these moves, in this order. After each, "
        "what is the Q-value that it has just updated?",
        f"<p>Q begins as follows. {'; '.join(map(in_words, states))}.</p>"
        + table(("Move", "From", "Action", "Lands in", "Reward"), rows, "llllr"),
        solution,
        tuple(parts),
        Scene(route=moves[:1], selected=states, focus=int(states[0])),
        merit=float(model.reward[moves].any()),
    )


def _written_update(
    old: float, alpha: float, reward: float, gamma: float, onward: float, new: float
) -> str:
    def write(pen: Pen) -> Written:
        aim = target(pen, reward, gamma, pen.given(onward, "value"))
        return pen.given(old) + pen.given(alpha) * (aim - pen.given(old)).whole

    return f"{working(write, new)} = <b>{fixed(new)}</b>"
