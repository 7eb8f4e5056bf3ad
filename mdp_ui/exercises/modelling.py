"""Turn a story into an MDP. The answer is a table, and it is marked as a model."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable

import numpy as np

from mdp_core import MDP
from mdp_core.building import Row
from mdp_ui.exercises.forms import Question
from mdp_ui.exercises.marking import Mark
from mdp_ui.words.markup import table
from mdp_ui.words.names import escape, listed
from mdp_ui.words.numbers import short, signed
from mdp_ui.worlds.setting import Setting

HEADER = ("state", "action", "next_state", "probability", "reward")
#: So that 0.33 will do for 1/3.
TOLERANCE = 0.005

Story = tuple[str, list[Row]]


def _chances(rng: np.random.Generator) -> list[int]:
    """Two different ones, in percent."""
    return list(rng.choice([10, 20, 25, 30, 40], 2, replace=False).tolist())


def _robot(rng: np.random.Generator) -> Story:
    (drains, dies), cans, rescue = _chances(rng), int(rng.integers(3, 8)), int(rng.integers(8, 15))
    story = (
        f"A robot collects cans, each worth 1. On a high battery it can only search, which finds "
        f"{cans} cans, and {drains}% of the time leaves the battery low. On a low battery it can "
        "recharge, which finds nothing and makes the battery high, or it can search. Such a "
        f"search finds {cans} cans and leaves the battery low, except that {dies}% of the time "
        f"the battery goes flat: then it finds nothing, the rescue costs {rescue}, and the robot "
        "is retired."
    )
    return story, [
        ("high", "search", "high", 1 - drains / 100, cans),
        ("high", "search", "low", drains / 100, cans),
        ("low", "search", "low", 1 - dies / 100, cans),
        ("low", "search", "retired", dies / 100, -rescue),
        ("low", "recharge", "high", 1, 0),
    ]


def _quiz(rng: np.random.Generator) -> Story:
    (easy, hard), fee, prize = (
        sorted(_chances(rng)),
        int(rng.integers(1, 4)),
        10 * int(rng.integers(2, 7)),
    )
    story = (
        f"A quiz has an easy question and then a hard one. It costs {fee} to answer either, right "
        f"or wrong. You get the easy one wrong {easy}% of the time, and the hard one {hard}%, and "
        f"a wrong answer ends the quiz. A right answer to the hard one wins {prize}, and ends it "
        f"too. Faced with the hard question you may leave instead, with a prize of {prize // 2}."
    )
    return story, [
        ("easy", "answer", "hard", 1 - easy / 100, -fee),
        ("easy", "answer", "over", easy / 100, -fee),
        ("hard", "answer", "over", 1 - hard / 100, prize - fee),
        ("hard", "answer", "over", hard / 100, -fee),
        ("hard", "leave", "over", 1, prize // 2),
    ]


def _printer(rng: np.random.Generator) -> Story:
    (jams, fails), pays, fee = _chances(rng), int(rng.integers(5, 10)), int(rng.integers(2, 5))
    story = (
        f"A printer that is working is run each day. That earns {pays}, but on {jams}% of days it "
        "jams, earns nothing, and is jammed the next day. A jammed printer can be kicked for "
        f"free, which has it working again {fails}% of the time and otherwise changes nothing. Or "
        f"it can be serviced for {fee}, which always works."
    )
    return story, [
        ("working", "run", "working", 1 - jams / 100, pays),
        ("working", "run", "jammed", jams / 100, 0),
        ("jammed", "kick", "working", fails / 100, 0),
        ("jammed", "kick", "jammed", 1 - fails / 100, 0),
        ("jammed", "service", "working", 1, -fee),
    ]


STORIES: tuple[Callable[[np.random.Generator], Story], ...] = (_robot, _quiz, _printer)


def story(_: Setting, rng: np.random.Generator) -> Question:
    words, rows = STORIES[rng.integers(len(STORIES))](rng)
    model = MDP.from_rows(rows)
    states, actions = (
        listed([f"<b>{n}</b>" for n in each]) for each in (model.states, model.actions)
    )
    cells = [(*row[:3], short(row[3]), signed(row[4])) for row in rows]
    return Question(
        f"Write this as an MDP, with a row for each outcome. {words}",
        f"<p>Call the states {states}, and the actions {actions}.</p>",
        "<p>A cost is a negative reward, each action's chances sum to 1, and a state in which "
        f"it is all over has no rows.</p>{table(HEADER, cells, 'lllrr')}",
        (),
        None,
        model=model,
    )


#: For each next state, its chance and the reward on the way there, averaged over its rows.
Landings = dict[str, tuple[float, float]]


def _moves(model: MDP) -> dict[tuple[str, str], Landings]:
    def name(text: Hashable) -> str:
        return " ".join(str(text).lower().split())

    sums: dict[tuple[str, str], dict[str, np.ndarray]] = defaultdict(dict)
    for state, action, landing, chance, reward in model.rows():
        so_far = sums[name(state), name(action)]
        so_far[name(landing)] = so_far.get(name(landing), 0) + np.array([chance, chance * reward])
    return {
        move: {landing: (chance, paid / chance) for landing, (chance, paid) in each.items()}
        for move, each in sums.items()
    }


def _mark_move(right: Landings, given: Landings | None) -> Mark:
    if given is None:
        return Mark(False, "Your table has no rows for this.")
    for landing in {**given, **right}:
        there = f"<b>{escape(landing, 40)}</b>"
        if landing not in right:
            return Mark(False, f"It can't lead to {there}.")
        if landing not in given:
            return Mark(False, f"It can also lead to {there}.")
    for landing, (chance, _) in given.items():
        if abs(chance - right[landing][0]) > TOLERANCE:
            return Mark(False, f"The probability of <b>{landing}</b> is not {short(chance)}.")
    # Rewards that average out alike make the same MDP, as far as any value goes.
    mine, theirs = (sum(p * r for p, r in each.values()) for each in (right, given))
    for landing, (_, reward) in given.items():
        if not (
            math.isclose(mine, theirs, abs_tol=1e-9) or math.isclose(reward, right[landing][1])
        ):
            place = f"on the way to <b>{landing}</b>"
            hint = " Mind its sign: a cost is negative." if reward == -right[landing][1] else ""
            return Mark(False, f"The reward {place} is not {short(reward)}.{hint}")
    return Mark(True, "")


def compare(right: MDP, given: MDP) -> dict[str, Mark]:
    """A mark for each state's action, under a label in HTML. Order and letter case don't count."""
    mine, theirs = _moves(right), _moves(given)
    marks = {move: _mark_move(landings, theirs.get(move)) for move, landings in mine.items()}
    for state, action in [move for move in theirs if move not in mine][:5]:
        is_live = any(state == known for known, _ in mine)
        remark = "That action is not on offer there." if is_live else "That state needs no rows."
        marks[state, action] = Mark(False, remark)
    return {escape(f"{state}, {action}", 60): mark for (state, action), mark in marks.items()}
