"""The computed sentence, and what stands in its place when something is wrong."""

from collections.abc import Sequence

from mdp_core import MDPError
from mdp_plots.names import escape
from mdp_ui.stage.parts import Html
from mdp_ui.stage.view import View
from mdp_ui.text.problems import explained

LONGEST_REMARK = 1200


def reveal_button(view: View) -> str:
    return f'<button class="reveal" data-do="reveal" data-to="{view.reveal_key}">Reveal</button>'


def say(view: View, *sentences: str) -> Html:
    """Whole sentences, in HTML. While the step's answer is hidden, its question stands there."""
    if view.question:
        asking = f"<span>{view.question}</span>{reveal_button(view)}"
        return Html(asking, "status", look="say asking")
    return narrate(*sentences)


def narrate(*sentences: str) -> Html:
    return Html(" ".join(filter(None, sentences)), "status", look="say")


def problem(message: str) -> Html:
    """Plain text, which may quote what the reader typed."""
    return Html(escape(message), "alert", look="say problem brief")


def refusal(error: MDPError) -> Html:
    return Html(explained(error), "alert", look="say problem brief")


def remarks(texts: Sequence[str]) -> str:
    """Plain text, which may quote the reader's file."""
    items = "".join(f"<li>{escape(text, LONGEST_REMARK)}</li>" for text in texts)
    return items and f'<ul class="remarks" aria-label="Things to check">{items}</ul>'
