"""Controls that are tied to the visit: most of them to a parameter of its address."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from mdp_ui.session.address import as_text
from mdp_ui.stage.parts import Button, Choice, Toggle, Upload
from mdp_ui.stage.view import View


def _store(view: View, name: str, default: object, new: object) -> None:
    view.address.put(**{name: None if as_text(new) == as_text(default) else new})


def toggle(view: View, label: str, name: str, default: bool = False) -> bool:
    value = view.address.flag(name, default)
    view.add(Toggle(label, value, partial(_store, view, name, default), name=name))
    return value


def tied_choice[T](
    view: View,
    label: str,
    name: str,
    options: Mapping[T, str],
    default: T | None = None,
    form: Literal["menu", "buttons"] = "buttons",
) -> tuple[T, Choice]:
    """What is chosen, and the control, for a place other than the toolbar."""
    default = next(iter(options)) if default is None else default
    value = view.address.option(name, list(options), default)
    texts = {as_text(key): words for key, words in options.items()}
    store = partial(_store, view, name, default)
    return value, Choice(label, texts, as_text(value), store, form, name=name)


def choice[T](
    view: View,
    label: str,
    name: str,
    options: Mapping[T, str],
    default: T | None = None,
    form: Literal["menu", "buttons"] = "buttons",
) -> T:
    value, control = tied_choice(view, label, name, options, default, form)
    view.add(control)
    return value


def setter(view: View, label: str, **changes: object) -> Button:
    """A button that sets parameters."""
    return Button(label, partial(view.address.put, **changes))


def prediction(view: View, question: str, options: Mapping[str, str], name: str) -> Choice:
    """The browser keeps the reader's answer."""
    work = view.visit.work
    guess, keep = work.note(name, ""), partial(work.keep_note, name)
    return Choice(question, options, guess, keep, "list", shows_label=True, name=name)


def upload(view: View, label: str, read: Callable[[bytes], object], name: str = "upload") -> Upload:
    """Each file is read once and then let go, so that the same one can be mended and sent again."""
    return Upload(label, read, name=f"{name}_{view.visit.uploads}")
