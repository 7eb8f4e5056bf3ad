"""A digest of what a value holds, which is the same in every process."""

import hashlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np


def fingerprint(value: object) -> str:
    """A function counts as its code and the values that it has captured, but not its globals.

    Raises:
        TypeError: the value holds something whose content can't be read.
    """
    return hashlib.sha256(repr(_plain(value, ())).encode()).hexdigest()[:32]


def _plain(value: Any, enclosing: tuple[object, ...]) -> object:
    """Nested lists of numbers and text. `enclosing` are the functions that the value is part of."""
    parts: Any
    match value:
        case None | int() | float() | str() | bytes() | range() | slice() | Enum() | np.generic():
            return value
        case np.ndarray():
            return [value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
        case set() | frozenset():
            return sorted(map(fingerprint, value))
        case tuple() | list():
            parts = value
        case Mapping():
            parts = value.items()
        case partial():
            parts = value.func, value.args, value.keywords
        case MethodType():
            parts = value.__func__, value.__self__
        case CodeType():
            parts = value.co_qualname, value.co_code, value.co_consts, value.co_names
        case FunctionType() if value in enclosing:  # It calls itself.
            return enclosing.index(value)
        case FunctionType():
            enclosing = *enclosing, value
            captured = [cell.cell_contents for cell in value.__closure__ or ()]
            defaults = value.__defaults__, value.__kwdefaults__
            parts = value.__module__, value.__code__, defaults, captured
        case _ if hasattr(value, "__wrapped__"):  # A function under `functools.cache`.
            parts = [value.__wrapped__]
        case _ if is_dataclass(value):
            parts = [getattr(value, field.name) for field in fields(value)]
        case _:
            raise TypeError(f"The content of a {type(value).__name__} can't be read for a key.")
    return [type(value).__name__, *(_plain(part, enclosing) for part in parts)]
