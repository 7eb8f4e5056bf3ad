"""What can go wrong, and the time limit that keeps one model from hogging a server."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class MDPError(ValueError):
    """Anything this package refuses. The message is written for the end user."""


class ModelError(MDPError):
    """The input does not describe an MDP."""


class UnboundedError(MDPError):
    """At gamma 1, a total reward is infinite or has no limit."""


class NotConvergedError(MDPError):
    """An accurate answer was out of reach: a cap, a time limit or rounding got in the way."""


_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Make the algorithms called in this block give up after about so many seconds."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    if time.monotonic() > _deadline.get():
        raise NotConvergedError(
            "This model needs more time than the limit allows. "
            "A smaller discount or a smaller model is quicker."
        )


def check_gamma(gamma: float) -> None:
    if not 0 <= gamma <= 1:
        raise MDPError(f"The discount gamma must be between 0 and 1, not {gamma}.")
