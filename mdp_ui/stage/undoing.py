"""Undo and Redo, for anything that has a history."""

from collections.abc import Callable
from functools import partial

from mdp_ui.session.history import History
from mdp_ui.stage.parts import Button


def buttons(history: History, noun: str, then: Callable[[], object] = list) -> list[Button]:
    """While a link's version hides the reader's own, there is a way back to that instead."""

    def step(direction: int) -> None:
        history.step(direction)
        then()

    def leave_link() -> None:
        history.linked = ""
        then()

    if history.linked and history.own.good:
        hint = f"This {noun} came with the link. The one that you made is kept."
        return [Button(f"Open my own {noun}", leave_link, hint=hint)]
    return [
        Button(label, partial(step, direction), is_disabled=not history.can_step(direction))
        for label, direction in (("Undo", -1), ("Redo", 1))
    ]
