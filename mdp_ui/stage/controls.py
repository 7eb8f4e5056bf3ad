"""Streamlit's controls, each tied to a parameter of the address."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st

from mdp_ui.session.address import Number
from mdp_ui.session.visit import Visit, value_of
from mdp_ui.stage.view import View

T = TypeVar("T")


def tie(visit: Visit, name: str, value: T, on_change: Callable[[T], object]) -> dict[str, Any]:
    """Keyword arguments that make a widget show `value` and report what the reader picks."""
    reported = st.session_state.get(name, value)
    visit.echoes.give(name, value, reported)
    if reported != value:
        st.session_state[name] = value

    def changed() -> None:
        new = value_of(name)
        visit.echoes.hear(name, new, lambda: on_change(new))

    return {"key": name, "on_change": changed}


def _tied(view: View, name: str, value: object, default: object) -> dict[str, Any]:
    def store(new: object) -> None:
        view.address.put(**{name: None if new == default else new})

    return tie(view.visit, name, value, store)


def number_box(
    view: View, label: str, name: str, default: Number, low: Number, high: Number, **more: Any
) -> Number:
    value = view.address.number(name, default, low, high)
    st.number_input(label, low, high, value, **_tied(view, name, value, default), **more)
    return value


def toggle(view: View, label: str, name: str, default: bool = False) -> bool:
    value = view.address.flag(name, default)
    st.toggle(label, value, **_tied(view, name, value, default))
    return value


def choice(
    view: View,
    label: str,
    name: str,
    options: Mapping[T, str],
    default: T | None = None,
    *,
    menu: bool = False,
    **more: Any,
) -> T:
    """A row of buttons (their labels are Markdown) or, with `menu`, a drop-down (plain text)."""
    keys = list(options)
    default = keys[0] if default is None else default
    value = view.address.option(name, keys, default)
    more = {"label_visibility": "collapsed", **more, **_tied(view, name, value, default)}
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


def setter(view: View, label: str, **changes: object) -> None:
    """A button that sets parameters."""
    st.button(label, on_click=view.address.put, kwargs=changes)
