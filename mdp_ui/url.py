"""The view's state, kept as URL parameters, and widgets that are tied to them.

Widgets and buttons write to a copy in the session, which is published once at the end of a run.
A parameter at its default is left out, and one that makes no sense is dropped.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

T = TypeVar("T")
Number = TypeVar("Number", int, float)


@dataclass
class _Address:
    page: str = ""
    values: dict[str, str] = field(default_factory=dict)
    #: What the browser may still be showing. During quick clicks it lags a few runs behind.
    recent: deque[dict[str, str]] = field(default_factory=lambda: deque(maxlen=8))
    is_arriving: bool = True


def _address() -> _Address:
    address: _Address = st.session_state.setdefault("_address", _Address())
    return address


def arrive(page: str, carried: Sequence[str]) -> None:
    """Start a run. The menu's links have no parameters, so the `carried` ones come along."""
    address, incoming, context = _address(), st.query_params.to_dict(), get_script_run_ctx()
    went_back = context is not None and context.is_history_navigation
    address.is_arriving = page != address.page
    if page != address.page or went_back or incoming not in address.recent:
        from_menu = page != address.page and not (incoming or went_back)
        address.values = only(carried) if from_menu else dict(incoming)
        address.page = page
        address.recent.clear()
        address.recent.append(incoming)


def is_arriving() -> bool:
    """Whether this is the first run since the reader came to this page."""
    return _address().is_arriving


def is_behind() -> bool:
    """Whether the browser's address lacks something."""
    return _address().values != st.query_params.to_dict()


def publish() -> None:
    """Write the parameters to the browser's address.

    Not on arrival: the browser may still be on the last page's history entry, and would
    overwrite that. Once it has moved on, shell.js asks for another run if one is needed.
    """
    address = _address()
    if is_behind() and not address.is_arriving:
        address.recent.append(dict(address.values))
        st.query_params.from_dict(address.values)


def everything() -> dict[str, str]:
    return dict(_address().values)


def only(names: Sequence[str]) -> dict[str, str]:
    return {name: text for name, text in _address().values.items() if name in names}


def keep_only(names: Sequence[str]) -> None:
    _address().values = only(names)


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def put(**changes: object) -> None:
    """Set parameters. None removes one."""
    values = _address().values
    for name, value in changes.items():
        if value is None:
            values.pop(name, None)
        else:
            values[name] = as_text(value)


def read(name: str, default: T, parse: Callable[[str], T]) -> T:
    text = _address().values.get(name)
    try:
        return default if text is None else parse(text)
    except (ValueError, LookupError):
        put(**{name: None})
        return default


def number(name: str, default: Number, low: float, high: float) -> Number:
    def parse(text: str) -> Number:
        value = type(default)(text)
        if not low <= value <= high:
            raise ValueError(text)
        return value

    return read(name, default, parse)


def option(name: str, options: Sequence[T], default: T) -> T:
    return read(name, default, {as_text(value): value for value in options}.__getitem__)


def flag(name: str, default: bool = False) -> bool:
    words = {"true": True, "1": True, "false": False, "0": False}
    return read(name, default, lambda text: words[text.lower()])


def tie(name: str, value: T, on_change: Callable[[T], object]) -> dict[str, Any]:
    """Keyword arguments that make a widget show `value` and report what the reader picks."""
    if st.session_state.get(name, value) != value:
        st.session_state[name] = value
    return {"key": name, "on_change": lambda: on_change(st.session_state[name])}


def _store(name: str, default: object) -> Callable[[object], None]:
    return lambda value: put(**{name: None if value == default else value})


def slider(
    label: str, name: str, default: Number, low: Number, high: Number, step: Number, **more: Any
) -> Number:
    value = number(name, default, low, high)
    more = {"format": "%d" if isinstance(default, int) else "%.4g", **more}
    st.slider(label, low, high, value, step, **tie(name, value, _store(name, default)), **more)
    return value


def number_box(
    label: str, name: str, default: Number, low: Number, high: Number, **more: Any
) -> Number:
    value = number(name, default, low, high)
    st.number_input(label, low, high, value, **tie(name, value, _store(name, default)), **more)
    return value


def toggle(label: str, name: str, default: bool = False, **more: Any) -> bool:
    value = flag(name, default)
    st.toggle(label, value, **tie(name, value, _store(name, default)), **more)
    return value


def choice(
    label: str,
    name: str,
    options: Mapping[T, str],
    default: T | None = None,
    *,
    menu: bool = False,
    on_change: Callable[[T], None] | None = None,
    **more: Any,
) -> T:
    """A row of buttons (their labels are Markdown) or, with `menu`, a drop-down (plain text)."""
    keys = list(options)
    default = keys[0] if default is None else default
    value = option(name, keys, default)
    more |= tie(name, value, on_change or _store(name, default))
    if menu:
        st.selectbox(label, keys, keys.index(value), options.__getitem__, **more)
    else:
        st.segmented_control(
            label,
            keys,
            default=value,
            required=True,
            wrap=True,
            format_func=options.__getitem__,
            **more,
        )
    return value
