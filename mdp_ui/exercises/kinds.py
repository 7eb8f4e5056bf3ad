"""The kinds of question: drawing candidates, and writing out those that are chosen."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from mdp_core.errors import check_time
from mdp_plots.numbers import rounded
from mdp_ui.exercises import exams, modelling, questions
from mdp_ui.exercises.draws import Draws
from mdp_ui.exercises.forms import USUAL_DIGITS, Candidate, Exercise, NoQuestionError
from mdp_ui.exercises.paper import outcomes_table
from mdp_ui.worlds.setting import Setting


class Kind(NamedTuple):
    title: str
    draw: Callable[[Setting, Draws], Candidate]


#: Their keys are in recipes, and their positions in addresses and seeds.
KINDS = {
    "transition": Kind("Transition", questions.transition),
    "return": Kind("Return", questions.discounted),
    "q_value": Kind("Q-value", questions.q_value),
    "value_iteration": Kind("Value iteration", questions.value_round),
    "policy_value": Kind("Policy value", questions.policy_value),
    "improvement": Kind("Improvement", questions.improvement),
    "rounds": Kind("Table of rounds", exams.rounds_table),
    "policy_iteration": Kind("Policy iteration", exams.policy_round),
    "q_learning": Kind("Q-learning", exams.learning_updates),
    "story": Kind("From a story", modelling.story),
}
KEYS = tuple(KINDS)
TITLES = [kind.title for kind in KINDS.values()]
MOST_DRAWS = 1000
ASKED_EARLIER = '<p class="note">An earlier question asks for the probability that is missing.</p>'


def candidates(setting: Setting, kind: str, draws: Draws) -> Iterator[Candidate]:
    for _ in range(MOST_DRAWS):
        check_time(remedy="Fewer variants, or a smaller world,")
        with suppress(NoQuestionError):
            yield KINDS[kind].draw(setting, draws)


def written_out(setting: Setting, chosen: Sequence[tuple[str, Candidate]]) -> list[Exercise]:
    """One sheet's candidates, by kind. No table prints a probability that one of them asks for."""
    unknown = {each.unknown for _, each in chosen if each.unknown is not None}

    def exercise(kind: str, drawn: Candidate) -> Exercise:
        ask, solution = drawn.ask, drawn.write_solution()
        if drawn.digits > USUAL_DIGITS:
            ask += f" Here, give {drawn.digits} significant digits."
        if finer := [
            f"{part.label} = <b>{part.answer_text}</b>"
            for part in drawn.parts
            if isinstance(part.answer, float) and not part.is_precise(rounded(part.answer).value)
        ]:
            solution += f"<p>With more digits: {'; '.join(finer)}.</p>"
        outcomes = outcomes_table(setting, drawn.pairs, unknown)
        is_hiding = any(setting.model.outcome_pair[each] in drawn.pairs for each in unknown)
        if outcomes and is_hiding and drawn.unknown is None:
            outcomes += ASKED_EARLIER
        given = drawn.given + outcomes
        title = KINDS[kind].title
        return Exercise(title, ask, given, solution, drawn.parts, drawn.scene, drawn.model)

    return [exercise(kind, drawn) for kind, drawn in chosen]
