"""What the solver's refusals mean, in the words of the lessons."""

from mdp_core import MDPError, UnboundedError
from mdp_core.errors import Endless
from mdp_plots.names import escape
from mdp_ui.text.markup import page_link

#: HTML, for wherever a total is not finite.
WAYS_OUT = (
    f"Use a discount below 1, {page_link('a time limit', 'horizon')} or "
    f"{page_link('the reward per step', 'horizon', 'average')}."
)
_ENDLESS = {
    Endless.NO_WAY_OUT: (
        "At γ = 1 the total reward from state {state} is unbounded or has no limit: the episode "
        "never ends, and the rewards never stop."
    ),
    Endless.PAYS_FOR_EVER: (
        "At γ = 1 the total reward from state {state} is unbounded: a policy can collect rewards "
        "for ever."
    ),
    Endless.SWINGS: (
        "At γ = 1 the total reward from state {state} has no limit: the best policy goes round a "
        "loop whose gains and losses cancel."
    ),
}


def explained(error: MDPError) -> str:
    """The error in words for the reader, as HTML."""
    if isinstance(error, UnboundedError):
        return f"{_ENDLESS[error.reason].format(state=escape(error.state))} {WAYS_OUT}"
    return escape(error)
