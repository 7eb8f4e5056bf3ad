"""Keep one visitor's model from tying up the server."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from mdp_core import MDP, time_limit

#: Seconds for one view.
TIME_LIMIT = 10
#: In outcomes. Every built-in world is below it, so those never wait.
LARGE = 6000

_large_turns = threading.Semaphore(2)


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
