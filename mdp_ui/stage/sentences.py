"""The computed sentence, and what stands in its place when something is wrong."""

from collections.abc import Sequence

import streamlit as st

from mdp_core import MDPError
from mdp_plots.names import escape
from mdp_ui.stage.view import View
from mdp_ui.text.problems import explained

LONGEST_REMARK = 1200


def reveal_button(view: View) -> str:
    return f'<button class="reveal" data-do="reveal" data-to="{view.reveal_key}">Reveal</button>'


def say(view: View, *sentences: str) -> None:
    """Whole sentences, in HTML. While the step's answer is hidden, its question stands there."""
    if view.question:
        st.html(f'<p class="say asking"><span>{view.question}</span>{reveal_button(view)}</p>')
    else:
        narrate(*sentences)


def narrate(*sentences: str) -> None:
    st.html(f'<p class="say" aria-live="polite">{" ".join(filter(None, sentences))}</p>')


def problem(message: str) -> None:
    """Plain text, which may quote what the reader typed."""
    _alert(escape(message))


def refusal(error: MDPError) -> None:
    _alert(explained(error))


def _alert(markup: str) -> None:
    st.html(f'<p class="say problem brief" role="alert">{markup}</p>')


def remarks(texts: Sequence[str]) -> None:
    """Plain text, which may quote the reader's file."""
    if texts:
        items = "".join(f"<li>{escape(text, LONGEST_REMARK)}</li>" for text in texts)
        st.html(f'<ul class="remarks" aria-label="Things to check">{items}</ul>')
