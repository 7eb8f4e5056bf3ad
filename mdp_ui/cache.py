"""One cache for the whole server, bounded by the size of what it holds."""

import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

CAPACITY = 48 * 2**20
ENTRY_OVERHEAD = 2000


def _weight(value: object) -> int:
    # Live objects, with the results that they work out lazily, take a few times their pickled size.
    return ENTRY_OVERHEAD + (
        len(value) if isinstance(value, bytes) else 3 * len(pickle.dumps(value))
    )


_results: LRUCache[Any, Any] = LRUCache(CAPACITY, getsizeof=_weight)
_lock = threading.Lock()
_being_made: WeakValueDictionary[Any, threading.Lock] = WeakValueDictionary()


def _key_of(argument: object) -> object:
    return getattr(argument, "cache_key", argument)


def cached[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Remember a function's results. They are shared between visitors, so never change one.

    An argument with a `cache_key` is known by that, which keeps it from being held in memory.
    """
    # Not the function itself: a page defines its functions anew on every run.
    name = function.__code__.co_filename, function.__qualname__

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        key = name, tuple(kwargs), *map(_key_of, (*args, *kwargs.values()))
        with _lock:
            turn = _being_made.setdefault(key, threading.Lock())
        with turn:  # Whoever asks for the same thing meanwhile waits for it.
            with _lock:
                result: T | None = _results.get(key)
            if result is None:
                result = function(*args, **kwargs)
                with _lock, suppress(ValueError):  # Larger than the whole cache.
                    _results[key] = result
            return result

    return wrapper
