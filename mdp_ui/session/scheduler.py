"""Share one small server between a whole class."""

import ctypes
import gc
import platform
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from cachetools import TTLCache

from mdp_core import time_limit
from mdp_core.errors import between_steps

#: Seconds for one view, and for one long job.
TIME_LIMIT, LONG_TIME_LIMIT = 10, 90
#: In outcomes. Every built-in world is below it, so those never wait.
LARGE_MODEL = 6000
#: In bytes, packed or not.
LARGE_FILE = 50_000
#: Seconds that a run may have the server to itself. Nearly all finish sooner.
TURN = 0.025
#: Seconds that long jobs stand still between turns, at most, while a run is unfinished.
LONGEST_PAUSE = 0.25
#: In seconds: how long a visitor counts as active, and the rest that each adds to another's drag.
LATELY, REST_FOR_EACH, LONGEST_REST = 2, 0.008, 0.35

# While a long job runs, the thread that talks to browsers waits this long at each message.
sys.setswitchinterval(0.0005)

_large_turns = threading.Semaphore(2)
_has_large_turn = ContextVar("has_large_turn", default=False)
_lately = threading.Lock()
_answered: TTLCache[str, bool] = TTLCache(1000, ttl=LATELY)


class _Turn(NamedTuple):
    ends: float
    finished: threading.Event

    def wait(self) -> None:
        self.finished.wait(max(self.ends - time.monotonic(), 0))


class _Queue:
    """Nobody holds its lock while they work, so one who is stuck costs the others only a turn."""

    def __init__(self) -> None:
        self._lock, self.latest = threading.Lock(), _Turn(0, threading.Event())

    def join(self, before: Callable[[], object] = list) -> _Turn:
        with self._lock:
            self.latest.wait()
            before()
            self.latest = _Turn(time.monotonic() + TURN, threading.Event())
            return self.latest


_runs, _long_jobs = _Queue(), _Queue()
#: The runs that are under way, by thread. A long job doesn't count as one.
_unfinished: dict[int, _Turn] = {}


@contextmanager
def _giving_way(give_way: Callable[[], object]) -> Iterator[None]:
    token = between_steps.set(give_way)
    try:
        yield
    finally:
        between_steps.reset(token)


@contextmanager
def in_turn() -> Iterator[None]:
    """Wait until the run ahead has finished or has had its turn. After ours, give way to others.

    Python runs one thread at a time anyway. Left to compete, the threads of a busy server spend
    so long handing over that it falls seconds behind.
    """
    ours = _unfinished[threading.get_ident()] = _runs.join()

    def give_way() -> None:
        if (latest := _runs.latest) is not ours:
            latest.wait()

    try:
        with _giving_way(give_way):
            yield
    finally:
        _unfinished.pop(threading.get_ident(), None)
        ours.finished.set()


def _wait_for_runs() -> None:
    ends = time.monotonic() + LONGEST_PAUSE
    for run in _unfinished.copy().values():
        _Turn(ends, run.finished).wait()


@contextmanager
def long_job(between_turns: Callable[[], object] = list) -> Iterator[None]:
    """Long jobs take turns among themselves, and stand still for runs. None has a large turn."""
    ours = _unfinished.pop(threading.get_ident(), _Turn(0, threading.Event()))

    def give_way() -> None:
        nonlocal ours
        if time.monotonic() > ours.ends:
            between_turns()
            ours = _long_jobs.join(before=_wait_for_runs)

    with _giving_way(give_way), time_limit(LONG_TIME_LIMIT):
        yield


def rest_for_dragging(token: str) -> float:
    """Seconds for this visit's dial to wait between changes. Alone, it waits not at all."""
    with _lately:
        _answered[token] = True
        return min(REST_FOR_EACH * (len(_answered) - 1), LONGEST_REST)


@contextmanager
def fair_share(is_large: bool, while_waiting: Callable[[], object] = list) -> Iterator[None]:
    """Limit the time, and let only a couple of large jobs be worked on at once."""
    # A job within a large job shares its turn. Two that each waited for another would never end.
    needs_turn = is_large and not _has_large_turn.get()
    while needs_turn and not _large_turns.acquire(timeout=0.1):
        while_waiting()
    token = _has_large_turn.set(is_large or _has_large_turn.get())
    try:
        with time_limit(TIME_LIMIT):
            yield
    finally:
        _has_large_turn.reset(token)
        if needs_turn:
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
