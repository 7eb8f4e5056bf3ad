"""Share one small server between a whole class."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from mdp_core import MDP, time_limit

#: Seconds for one view.
TIME_LIMIT = 10
#: In outcomes. Every built-in world is below it, so those never wait.
LARGE = 6000
#: Seconds that a run may have the server to itself. Nearly all finish sooner.
TURN = 0.05

_large_turns = threading.Semaphore(2)
_queue = threading.Lock()
_run_ahead: deque[threading.Event] = deque(maxlen=1)


@contextmanager
def in_turn() -> Iterator[None]:
    """Wait until the run ahead has finished or has had its turn.

    Python runs one thread at a time anyway. Left to compete, the threads of a busy server spend
    so long handing over that it falls seconds behind.
    """
    finished = threading.Event()
    with _queue:
        for ahead in _run_ahead:
            ahead.wait(TURN)
        _run_ahead.append(finished)
    try:
        yield
    finally:
        finished.set()


@contextmanager
def fair_share(model: MDP) -> Iterator[None]:
    """Limit the time, and let only a couple of large models be worked on at once."""
    is_large = len(model.reward) > LARGE
    while is_large and not _large_turns.acquire(timeout=0.1):
        # Touching the session lets Streamlit end a run whose reader has already moved on.
        st.session_state.get("_address")
    try:
        with time_limit(TIME_LIMIT):
            yield
    finally:
        if is_large:
            _large_turns.release()
