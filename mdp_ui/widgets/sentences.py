"""The computed sentence, and what stands in its place when something is wrong."""

from collections.abc import Sequence

import streamlit as st

from mdp_core import MDPError
from mdp_ui.shell.view import View
from mdp_ui.words.names import escape
from mdp_ui.words.problems import explained

LONGEST_REMARK = 1200


def say(view: View, *sentences: str, secret: bool = True) -> None:
    """Whole sentences, in HTML. In class they stay hidden until they are revealed."""
    text = " ".join(filter(None, sentences))
    if secret and view.presenting:
        text = f'<span class="answer">{text}</span><button class="reveal">Reveal</button>'
    st.html(f'<p class="say" aria-live="polite">{text}</p>')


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
