"""What can go wrong, and the time limit that keeps one model from hogging a server."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum


class MDPError(ValueError):
    """Anything this package refuses. The message is written for the end user."""


class ModelError(MDPError):
    """The input does not describe an MDP. `row` is the table's row at fault, if there is one."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row


class Endless(Enum):
    """Why a total reward is not finite."""

    NO_WAY_OUT = "is unbounded or has no limit: the episode never ends and the rewards never stop"
    PAYS_FOR_EVER = "is unbounded: a policy can collect rewards for ever, so it is infinite"
    SWINGS = "has no limit: the best policy goes round a loop whose gains and losses cancel"


class UnboundedError(MDPError):
    """At gamma 1, the total reward from the state named `state` is infinite or has no limit."""

    def __init__(self, state: Hashable, reason: Endless) -> None:
        super().__init__(state, reason)
        self.state, self.reason = state, reason

    def __str__(self) -> str:
        return (
            f"At gamma 1 the total reward from state {self.state} {self.reason.value}. "
            "Use a discount below 1, a finite horizon or the long-run average."
        )


class NotConvergedError(MDPError):
    """An accurate answer was out of reach: a cap, a time limit or rounding got in the way."""


class TooLongError(NotConvergedError):
    """So many steps count under some policy that its values can't be found."""

    def __str__(self) -> str:
        return "Episodes last so long that rounding would spoil the answer. Try a smaller discount."


_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
#: Called between the steps of any long job. A server can use it to let shorter jobs go first.
between_steps: ContextVar[Callable[[], object] | None] = ContextVar("between_steps", default=None)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Make the readers and algorithms called in this block give up after about so many seconds.

    Only the time that this thread works counts, so a busy machine refuses no more than an idle one.
    """
    token = _deadline.set(min(_deadline.get(), time.thread_time() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def time_left() -> float:
    return _deadline.get() - time.thread_time()


def check_time(needed: float = 0, remedy: str = "A smaller discount or a smaller model") -> None:
    """Call between the steps of a long job. Raises unless the limit leaves `needed` seconds."""
    if give_way := between_steps.get():
        give_way()
    if time_left() < needed:
        raise NotConvergedError(f"This needs more time than the limit allows. {remedy} is quicker.")


def check_gamma(gamma: float) -> None:
    if not 0 <= gamma <= 1:
        raise MDPError(f"The discount gamma must be between 0 and 1, not {gamma}.")
