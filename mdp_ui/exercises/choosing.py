"""Choose among candidates, so that mistakes show and no answer is right on many sheets."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import NamedTuple

from mdp_ui.exercises import kinds
from mdp_ui.exercises.draws import Draws
from mdp_ui.exercises.forms import USUAL_DIGITS, Candidate, NoQuestionError, Part
from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.worlds.setting import Setting

#: The share of the sheets, in percent, on which one answer may be right.
SHARE = 30
#: How far apart two numbers are clearly different. Not round, so that no gap lands on it.
APART = 0.0400003
#: A sound candidate is taken at once if it has this share of the best worth so far.
GOOD_ENOUGH = 0.75
#: How many candidates are looked at for a worthier one, for a sounder one, and for a rarer answer.
FOR_WORTH, FOR_SOUNDNESS, FOR_VARIETY = 10, 30, 100

#: By blank, the things that a student could write there and be right.
Answers = dict[Hashable, Sequence[Hashable]]


def distinct_mistakes(part: Part) -> int:
    """How many of the mistakes give an answer clearly unlike the right one and each other's."""
    if isinstance(part.answer, tuple):
        right = set(part.answer)
        return sum(isinstance(m, tuple) and right.isdisjoint(m) for m in part.mistakes.values())
    seen = [part.answer]
    for wrong in part.wrong_numbers.values():
        if all(abs(each - wrong) > APART * abs(wrong) for each in seen):
            seen.append(wrong)
    return len(seen) - 1


def _answers(candidate: Candidate) -> Answers:
    """Numbers that agree to two digits are one answer, since the marker takes that."""
    if candidate.model:
        return {"model": [tuple(candidate.model.rows())]}
    answers: Answers = {}
    for place, part in enumerate(candidate.parts):
        blank = part.symbol, sum(each.symbol == part.symbol for each in candidate.parts[:place])
        answers[blank] = part.answer if isinstance(part.answer, tuple) else [f"{part.answer:.1e}"]
    return answers


class _Tally:
    """How often each answer has been right in each blank, on the sheets so far."""

    def __init__(self) -> None:
        self.sheets = 0
        self.counts: defaultdict[Hashable, Counter[Hashable]] = defaultdict(Counter)

    def add(self, answers: Answers) -> None:
        self.sheets += 1
        for blank, right in answers.items():
            self.counts[blank].update(right)

    def note(self, answers: Answers) -> None:
        """These answers are possible, though they may not be chosen."""
        for blank, right in answers.items():
            self.counts[blank].update(dict.fromkeys(right, 0))

    def excess(self, answers: Answers) -> int:
        """By how many sheets they are over their share, or over an even share if they are few."""
        total = 0
        for blank, right in answers.items():
            counts = self.counts[blank]
            allowed = max(self.sheets * SHARE // 100, min(counts.values()))
            total += max(0, *(counts[each] - allowed for each in right))
        return total


class _Flaws(NamedTuple):
    """The worst comes first."""

    shows_no_mistake: bool = False
    prints_its_answer: bool = False
    digits: int = USUAL_DIGITS


class _Rated(NamedTuple):
    candidate: Candidate
    answers: Answers
    state: Answers
    flaws: _Flaws
    worth: float


def _rated(setting: Setting, candidate: Candidate) -> _Rated:
    # A model is compared whole, so any mistake in it shows.
    shown = fmean(map(distinct_mistakes, candidate.parts)) if candidate.parts else 1
    is_printed = any(
        part.answer in (part.mistakes.get(Mistake.REWARD_ALONE), *setting.parameters.values())
        for part in candidate.parts
        if not part.options
    )
    state: Answers = {"state": [candidate.scene.focus]} if candidate.scene else {}
    flaws = _Flaws(not shown, is_printed, candidate.digits)
    return _Rated(candidate, _answers(candidate), state, flaws, shown + candidate.merit)


def _clashes(setting: Setting, new: Candidate, old: Candidate) -> bool:
    """Whether it is the same question, or would leave two unknowns in one action's table."""
    hides_twice = new.unknown is not None and new.pairs == old.pairs
    return (new.ask, new.given) == (old.ask, old.given) or (hides_twice and not setting.rules)


class Chooser:
    """Chooses one question for sheet after sheet, and remembers their answers."""

    def __init__(self, kind: str) -> None:
        self.kind, self._answers, self._states = kind, _Tally(), _Tally()
        #: The best that any sheet has had, which tells what is worth searching for.
        self._fewest_flaws: _Flaws | None = None
        self._best_worth = 0.0

    @property
    def commonest(self) -> int:
        """On how many sheets the commonest answer to any one blank is right."""
        return max(max(counts.values()) for counts in self._answers.counts.values())

    def choose(
        self, setting: Setting, draws: Draws, earlier: Sequence[Candidate] = ()
    ) -> Candidate:
        """`earlier` are the questions of this kind that the sheet already has."""
        best: _Rated | None = None
        for number, candidate in enumerate(kinds.candidates(setting, self.kind, draws), 1):
            if not (
                candidate.is_pointless or any(_clashes(setting, candidate, e) for e in earlier)
            ):
                new = _rated(setting, candidate.without_roundoff(setting.model.reward_bound))
                self._answers.note(new.answers)
                self._states.note(new.state)
                best = min(best or new, new, key=self._rank)
            if best and number >= self._patience(best):
                break
        if best is None:
            more = "no more questions" if earlier else "no question"
            raise NoQuestionError(
                f"At these settings, this world has {more} of the kind "
                f"“{kinds.KINDS[self.kind].title}” worth asking. Choose other kinds, other "
                "settings or another world."
            )
        return best.candidate

    def remember(self, setting: Setting, chosen: Candidate) -> None:
        """Call this once its whole sheet has been found."""
        rated = _rated(setting, chosen)
        self._answers.add(rated.answers)
        self._states.add(rated.state)
        self._fewest_flaws = min(self._fewest_flaws or rated.flaws, rated.flaws)
        self._best_worth = max(self._best_worth, rated.worth)

    def _rank(self, rated: _Rated) -> tuple[int, _Flaws, bool, float]:
        is_usual_state = self._states.excess(rated.state) > 0
        return self._answers.excess(rated.answers), rated.flaws, is_usual_state, -rated.worth

    def _patience(self, best: _Rated) -> int:
        """How many candidates to look at before settling for this one."""
        excess, flaws, is_usual_state, _ = self._rank(best)
        if excess:
            return FOR_VARIETY
        if self._fewest_flaws is None or flaws > self._fewest_flaws:
            return FOR_SOUNDNESS
        return FOR_WORTH if is_usual_state or best.worth < GOOD_ENOUGH * self._best_worth else 0
