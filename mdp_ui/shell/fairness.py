"""Share one small server between a whole class."""

import ctypes
import gc
import platform
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cachetools import TTLCache

from mdp_core import time_limit

#: Seconds for one view.
TIME_LIMIT = 10
#: In outcomes. Every built-in world is below it, so those never wait.
LARGE_MODEL = 6000
#: In bytes, packed or not.
LARGE_FILE = 50_000
#: Seconds that a run may have the server to itself. Nearly all finish sooner.
TURN = 0.05
#: In seconds: how long a visitor counts as active, and the rest that each adds to another's drag.
LATELY, REST_FOR_EACH, LONGEST_REST = 2, 0.012, 0.6

_large_turns = threading.Semaphore(2)
_queue = threading.Lock()
_run_ahead: deque[threading.Event] = deque(maxlen=1)
_lately = threading.Lock()
_answered: TTLCache[str, bool] = TTLCache(1000, ttl=LATELY)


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


def rest_for_dragging(token: str) -> float:
    """Seconds for this visit's dial to wait between changes. Alone, it waits not at all."""
    with _lately:
        _answered[token] = True
        return min(REST_FOR_EACH * (len(_answered) - 1), LONGEST_REST)


@contextmanager
def fair_share(
    is_large: bool, while_waiting: Callable[[], object] = list, seconds: float = TIME_LIMIT
) -> Iterator[None]:
    """Limit the time, and let only a couple of large jobs be worked on at once."""
    while is_large and not _large_turns.acquire(timeout=0.1):
        while_waiting()
    try:
        with time_limit(seconds):
            yield
    finally:
        if is_large:
            _large_turns.release()


@contextmanager
def reading(size: int) -> Iterator[None]:
    """A fair share for a file of so many bytes. What reading it took is then handed back."""
    with fair_share(size > LARGE_FILE):
        yield
    if size > LARGE_FILE:
        gc.collect()
        # glibc keeps what each thread has freed, and every run has a thread of its own.
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)
