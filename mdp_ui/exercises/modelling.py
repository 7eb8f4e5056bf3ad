"""Turn a story into an MDP. The answer is a table, and it is marked as a model."""

import math
from collections import defaultdict
from collections.abc import Callable

from mdp_core import MDP
from mdp_core.building import Row
from mdp_core.files.sources import Cells
from mdp_plots.names import escape, listed
from mdp_plots.numbers import short, signed
from mdp_ui.exercises.draws import Draws
from mdp_ui.exercises.forms import Candidate
from mdp_ui.exercises.marking import Mark
from mdp_ui.text.markup import table
from mdp_ui.worlds.setting import Setting

HEADER = ("state", "action", "next_state", "probability", "reward")
#: So that 0.33 will do for 1/3.
TOLERANCE = 0.005

Story = tuple[str, list[Row]]


def _chances(draws: Draws) -> list[int]:
    """Two different ones, in percent."""
    return draws.sample([10, 20, 25, 30, 40], 2)


def _robot(draws: Draws) -> Story:
    (drains, dies), cans, rescue = _chances(draws), draws.integer(3, 8), draws.integer(8, 15)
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


def _quiz(draws: Draws) -> Story:
    (easy, hard), fee, prize = (
        sorted(_chances(draws)),
        draws.integer(1, 4),
        10 * draws.integer(2, 7),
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


def _printer(draws: Draws) -> Story:
    (jams, fails), pays, fee = _chances(draws), draws.integer(5, 10), draws.integer(2, 5)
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


STORIES: tuple[Callable[[Draws], Story], ...] = (_robot, _quiz, _printer)


def story(_: Setting, draws: Draws) -> Candidate:
    words, rows = STORIES[draws.integer(0, len(STORIES))](draws)
    model = MDP.from_rows(rows)
    states, actions = (
        listed([f"<b>{n}</b>" for n in each]) for each in (model.states, model.actions)
    )
    cells = [(*row[:3], short(row[3]), signed(row[4])) for row in rows]
    return Candidate(
        f"Write this as an MDP, with a row for each outcome. {words}",
        f"<p>Call the states {states}, and the actions {actions}.</p>",
        lambda: (
            "<p>A cost is a negative reward, each action's chances sum to 1, and a state in which "
            f"it is all over has no rows.</p>{table(HEADER, cells, 'lllrr')}"
        ),
        (),
        None,
        model=model,
    )


#: The probability of each outcome of one action, by its next state and its reward.
Outcomes = dict[tuple[str, float], float]


def in_lower_case(rows: list[Cells]) -> list[Cells]:
    """A student's table, before it is read: "High" and "high" are one state."""
    return [[cell.lower() for cell in row] for row in rows]


def _moves(model: MDP) -> dict[tuple[str, str], Outcomes]:
    moves: dict[tuple[str, str], Outcomes] = defaultdict(lambda: defaultdict(float))
    for state, action, landing, chance, reward in model.rows():
        moves[str(state), str(action)][str(landing), reward] += chance
    return moves


def _chance_of(landing: str, outcomes: Outcomes) -> float:
    return sum(chance for (there, _), chance in outcomes.items() if there == landing)


def _mark_move(right: Outcomes, given: Outcomes | None) -> Mark:
    """Each remark quotes a number that the student typed."""
    if given is None:
        return Mark(False, "Your table has no rows for this.")
    for landing, _ in {**given, **right}:
        there = f"<b>{escape(landing, 40)}</b>"
        if not _chance_of(landing, right):
            return Mark(False, f"It can't lead to {there}.")
        if not _chance_of(landing, given):
            return Mark(False, f"It can also lead to {there}.")
    for landing, _ in given:
        if abs(_chance_of(landing, given) - _chance_of(landing, right)) > TOLERANCE:
            typed = " + ".join(short(p) for (there, _), p in given.items() if there == landing)
            return Mark(False, f"The probability of <b>{landing}</b> is not {typed}.")
    # Rewards that average out alike make the same MDP, as far as any value goes.
    mine, theirs = (sum(p * r for (_, r), p in each.items()) for each in (right, given))
    if math.isclose(mine, theirs, abs_tol=1e-9):
        return Mark(True, "")
    for landing, reward in given:
        if (landing, reward) not in right:
            place = f"on the way to <b>{landing}</b>"
            hint = " Mind its sign: a cost is negative." if (landing, -reward) in right else ""
            return Mark(False, f"The reward {place} is not {short(reward)}.{hint}")
    for (landing, reward), chance in given.items():
        if abs(chance - right[landing, reward]) > TOLERANCE:
            outcome = f"<b>{landing}</b> with a reward of {short(reward)}"
            return Mark(False, f"The probability of {outcome} is not {short(chance)}.")
    return Mark(True, "")


def compare(right: MDP, given: MDP) -> dict[str, Mark]:
    """A mark for each state's action, under a label in HTML. The order of rows doesn't count."""
    mine, theirs = _moves(right), _moves(given)
    marks = {move: _mark_move(landings, theirs.get(move)) for move, landings in mine.items()}
    for state, action in [move for move in theirs if move not in mine][:5]:
        is_live = any(state == known for known, _ in mine)
        remark = "That action is not on offer there." if is_live else "That state needs no rows."
        marks[state, action] = Mark(False, remark)
    return {escape(f"{state}, {action}", 60): mark for (state, action), mark in marks.items()}
