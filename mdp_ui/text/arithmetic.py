"""Backups and returns written out in full, from the same terms that the solver adds up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mdp_core import MDP, q_values, terms
from mdp_core.arrays import Bools, Floats
from mdp_core.bellman import Term
from mdp_core.simulation import discounted_return
from mdp_core.ties import size_of_terms
from mdp_plots.names import LONGEST_NAME, action_name, state_name
from mdp_plots.numbers import NOISE, count, fixed, short
from mdp_ui.text.markup import span, table
from mdp_ui.text.sums import Pen, Written, pen_for, total, working

MOST_TERMS = 8
MOST_ACTIONS = 60
LEGEND = (
    f"{span('probability', 'probability')} × ({span('reward', 'reward')} + γ × "
    f"{span('value', 'next value')})"
)


def shown_q(model: MDP, gamma: float, values: Floats) -> Floats:
    """Q-values, with 0 where the terms cancel and leave only their rounding error."""
    q = q_values(model, gamma, values)
    return np.where(np.abs(q) < NOISE * size_of_terms(model, gamma, values), 0, q)


def target(pen: Pen, reward: float, gamma: float, next_value: Written) -> Written:
    return pen.given(reward, "reward") + pen.given(gamma) * next_value


def reading(state: int, term: str) -> str:
    """A term that lights up its state in the picture. See stage/browser/lights.js."""
    return f'<span data-reads="{state}">{term}</span>'


def _written_out(terms: int, room: int) -> int:
    """How many terms to write out. One too many is kept, since a note would be as long."""
    return room if terms > room + 1 else terms


def _gathered(pen: Pen, written: list[Written], rest: Sequence[float]) -> Written:
    """The sum of the written terms, and of one more that adds up the `rest`."""
    if len(rest):
        others = pen.found(sum(rest))
        note = span("muted", f"[{count(len(rest), 'more term')}]")
        written.append(Written(f"{others.text} {note}", others.value))
    return total(written)


def _backup_writer(
    model: MDP, gamma: float, values: Floats, pair: int, digits: int, unknown: int | None
) -> Callable[[Pen], Written]:
    parts = terms(model, values, pair)

    def term(pen: Pen, part: Term) -> Written:
        onward = pen.found(part.next_value, "value", digits)
        if part.next_state == unknown:
            onward = Written(span("value", "V"), part.next_value)
        else:
            name = state_name(model, part.next_state, 12).replace('"', "&quot;")
            onward = replace(onward, text=f'<span data-of="{name}">{onward.text}</span>')
        chance = pen.given(part.probability, "probability")
        product = chance.times(target(pen, part.reward, gamma, onward))
        return replace(product, text=reading(part.next_state, product.text))

    shown = _written_out(len(parts), MOST_TERMS)
    first = [part for i, part in enumerate(parts) if i < shown or part.next_state == unknown]
    rest = [
        part.probability * (part.reward + gamma * part.next_value)
        for part in parts[shown:]
        if part.next_state != unknown
    ]
    return lambda pen: _gathered(pen, [term(pen, part) for part in first], rest)


def written_backup(
    model: MDP,
    gamma: float,
    values: Floats,
    pair: int,
    result: float,
    digits: int = 3,
    unknown: int | None = None,
) -> str:
    """The sum for one Q-value. Values get `digits` decimals, and that of `unknown` is V."""
    return working(_backup_writer(model, gamma, values, pair, digits, unknown), result)


def written_expected_reward(model: MDP, pair: int) -> str:
    parts = terms(model, np.zeros(model.size), pair)
    shown = _written_out(len(parts), 5)

    def write(pen: Pen) -> Written:
        products = [
            pen.given(part.probability, "probability") * pen.given(part.reward, "reward")
            for part in parts[:shown]
        ]
        return _gathered(pen, products, [part.probability * part.reward for part in parts[shown:]])

    return working(write, model.expected_reward[pair])


def written_return(rewards: Floats, gamma: float, steps: Sequence[int]) -> str:
    """The sum for a return. `steps` must take in every step that pays anything."""
    shown = _written_out(len(steps), 5)

    def write(pen: Pen) -> Written:
        powers = [pen.given(gamma) ** t * pen.given(rewards[t], "reward") for t in steps[:shown]]
        return _gathered(pen, powers, [gamma**t * rewards[t] for t in steps[shown:]])

    return working(write, discounted_return(rewards, gamma))


def written_equation(
    model: MDP, state: int, reward: float, weights: Mapping[int, float], longest: int = 20
) -> str:
    """V(state) = reward + weight V(next state) + ..."""

    def unknown(of: int) -> str:
        return span("value", f"V({state_name(model, of, longest)})")

    shown = list(weights.items())[:MOST_TERMS]
    parts = [
        span("term", reading(there, f"{short(weight)} {unknown(there)}")) for there, weight in shown
    ]
    if abs(reward) > NOISE or not parts:
        parts.insert(0, span("reward", short(reward)))
    if len(weights) > MOST_TERMS:
        parts.append(span("muted", f"… ({len(weights) - MOST_TERMS:,} more)"))
    return f"{reading(state, unknown(state))} = {' + '.join(parts)}"


def backup_table(
    model: MDP,
    gamma: float,
    values: Floats,
    pairs: Iterable[int],
    marked: Bools | None = None,
    digits: int = 3,
    longest: int = LONGEST_NAME,
    title: str = "Action",
) -> str:
    """A row of arithmetic for each action. A long list is sorted, best first."""
    q, pairs = shown_q(model, gamma, values), list(pairs)
    if len(pairs) > 6:
        pairs.sort(key=lambda pair: (marked is not None and not marked[pair], -q[pair]))
    rows = [
        (
            action_name(model, pair, longest).replace(" ", "\u00a0", 1),
            written_backup(model, gamma, values, pair, q[pair], digits),
            fixed(q[pair]),
        )
        for pair in pairs[:MOST_ACTIONS]
    ]
    if len(pairs) > MOST_ACTIONS:
        rows.append(("…", f"and {len(pairs) - MOST_ACTIONS:,} more, none of them better", ""))
    if not pairs:
        rows.append(("", span("muted", "Each backup will be written out here."), ""))
    stand_out = [] if marked is None else np.flatnonzero(marked[pairs]).tolist()
    return table((title, LEGEND, "Q"), rows, "llr", stand_out)


def unworked_table(
    model: MDP,
    gamma: float,
    values: Floats,
    pairs: Sequence[int],
    unknown: int | None,
) -> str:
    """Like `backup_table`, but the Q-values are left for the class to work out."""
    q, pairs = shown_q(model, gamma, values), pairs[:MOST_ACTIONS]
    writers = {pair: _backup_writer(model, gamma, values, pair, 3, unknown) for pair in pairs}
    # Every row gets the same digits, or a row with more would stand out.
    pen = pen_for(lambda pen: all(write(pen).gives(q[pair]) for pair, write in writers.items()))
    rows = [
        (action_name(model, pair).replace(" ", "\u00a0", 1), write(pen).text, "?")
        for pair, write in writers.items()
    ]
    return table(("Action", LEGEND, "Q"), rows, "llr")
