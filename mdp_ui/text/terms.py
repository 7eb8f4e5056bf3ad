"""The course's terms. A step defines each in bold, and later ones show it on hover or tap."""

import html
import re

DEFINITIONS = {
    "agent": "Whoever chooses the actions: you, or a program.",
    "state": "A situation that the agent can be in.",
    "action": "A choice that the agent has in a state.",
    "reward": "The number that one move pays. A cost is a negative reward.",
    "episode": "One game, from the start until it ends.",
    "terminal": "A terminal state has no actions. It ends the episode, and is worth 0.",
    "discount": "γ, from 0 to 1: what a reward counts for if it comes one step later.",
    "return": "The sum of an episode's rewards, each multiplied by γ for every step before it.",
    "outcome": "One thing that an action can lead to: a next state, and a reward.",
    "policy": "A rule that gives an action for every state.",
    "value": "V: the average return from a state, if the agent goes on in a given way.",
    "optimal": "As good as possible: no policy has a larger value in any state.",
    "Q-value": "The average return of taking one action first, and then following the policy.",
    "backup": "Working out a state's value afresh from those of the states that it leads to.",
    "sweep": "One backup of every state.",
    "bootstrapping": "Improving guesses with nothing but other guesses, and the true rewards.",
    "tolerance": "Sweeps stop once no value changes by as much as this.",
    "greedy": "Taking an action with the largest Q-value.",
    "arg max": "The action at which the maximum is reached, and not the maximum itself.",
    "parameter sweep": "Solving a world again and again while one of its numbers changes.",
    "horizon": "The number of moves after which an episode is stopped.",
    "backward induction": "Finding the values with k moves left from those with k − 1, up from 0.",
    "step size": "α: the share of the way that a learner moves its estimate towards a target.",
    "exploration": "Trying an action at random, in case it is better than it seems.",
}
_FORMS = {
    form.lower(): term
    for term in DEFINITIONS
    for form in (term, "policies" if term == "policy" else f"{term}s")
}
_TERM = "|".join(sorted(_FORMS, key=len, reverse=True)).replace(" ", r"\s")
#: Formulas, code and headings are matched too, so that they can be passed over.
_PATTERN = re.compile(
    rf"(?P<other>\$\$.*?\$\$|\$.*?\$|```.*?```|^#[^\n]*)|(?<![\w-])(?P<term>{_TERM})(?![\w-])",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)


def with_definitions(markdown: str) -> str:
    """The first use of each term carries its definition."""
    seen: set[str] = set()

    def marked(found: re.Match[str]) -> str:
        term = _FORMS.get(" ".join((found["term"] or "").lower().split()))
        if term is None or term in seen:
            return found[0]
        seen.add(term)
        definition = html.escape(DEFINITIONS[term])
        return f'<span class="defined" tabindex="0" data-means="{definition}">{found[0]}</span>'

    return _PATTERN.sub(marked, markdown)
