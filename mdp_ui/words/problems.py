"""What the solver's refusals mean, in the words of the lessons. Plain text."""

from mdp_core import MDPError, UnboundedError
from mdp_core.errors import Endless

_ENDLESS = {
    Endless.NO_WAY_OUT: (
        "At γ = 1 the total reward from state {state} is unbounded or has no limit: the episode "
        "never ends, and the rewards never stop. Use a discount below 1."
    ),
    Endless.PAYS_FOR_EVER: (
        "At γ = 1 the total reward from state {state} is unbounded: a policy can collect rewards "
        "for ever. Use a discount below 1."
    ),
    Endless.SWINGS: (
        "At γ = 1 the total reward from state {state} has no limit: the best policy goes round a "
        "loop whose gains and losses cancel. Use a discount below 1."
    ),
}


def explained(error: MDPError) -> str:
    if isinstance(error, UnboundedError):
        return _ENDLESS[error.reason].format(state=error.state)
    return str(error)
