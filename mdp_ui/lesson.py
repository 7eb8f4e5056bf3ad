"""The frame that every page shares: title, steps, settings, and the parts that close a lesson."""

import inspect
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from mdp_core import MDPError, listings
from mdp_ui import course, router, sidebar, url
from mdp_ui.fairness import fair_share
from mdp_ui.glossary import glossary
from mdp_ui.plot import STATIC
from mdp_ui.sharing import share
from mdp_ui.text import escape
from mdp_ui.worlds.world import World

QUESTION_STEP = "question"

_shell = st.components.v2.component(
    "cliffside_shell", js=(STATIC / "shell.js").read_text("utf-8"), isolate_styles=False
)

Step = Callable[[], None]


class Question(NamedTuple):
    """Predict, then see. The texts are HTML, except for the options."""

    ask: str
    options: Sequence[str]
    right: int
    why: str


@cache
def _static(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


class Lesson:
    """Make one at the top of a page, add steps with `@lesson.step`, and end with `show`."""

    def __init__(self, file: str, world: Callable[[dict[str, World]], World] | None = None) -> None:
        """A page that is about one world passes a function that picks it."""
        self.name = Path(file).stem
        self.pages = router.current_menu(Path(file).parent)
        title = f"{self.pages[self.name].title} · Cliffside"
        st.set_page_config(title, _static("icon.svg"), layout="wide")
        url.arrive(self.name, sidebar.CARRIED)
        self.worlds, self._link_problem = sidebar.available_worlds()
        self._world_is_fixed = world is not None
        self.world = (world or sidebar.chosen_world)(self.worlds)
        self.setting = sidebar.read_setting(self.world)
        self.model = self.setting.model
        self.seed = sidebar.read_seed()
        self.presenting = url.flag("present")
        self._steps: dict[str, tuple[str, Step]] = {}
        self._dialog: Callable[[], None] | None = None

    def step(self, title: str) -> Callable[[Step], Step]:
        """Add a step. Its function's name is its name in the URL."""

        def add(draw: Step) -> Step:
            self._steps[draw.__name__] = title, draw
            return draw

        return add

    def show(
        self,
        title: str,
        lead: str,
        tries: Mapping[str, Mapping[str, object]] | None = None,
        question: Question | None = None,
    ) -> None:
        """Draw the page. Each of `tries` is a button's label and the URL parameters it sets."""
        if question and self.presenting:
            self._steps[QUESTION_STEP] = "Predict", lambda: _pose(question)
        names = list(self._steps)
        if url.read("step", "", str) == "last":
            url.put(step=names[-1])
        current = url.option("step", names, names[0])
        self._frame(current)

        st.title(title, anchor=False)
        st.html(f'<p class="lead">{lead}</p>')
        if self._link_problem:
            problem(self._link_problem)
        self.beside_steps = st.container(
            key="steps",
            horizontal=True,
            horizontal_alignment="distribute",
            vertical_alignment="center",
        )
        if len(names) > 1:
            with self.beside_steps:
                titles = {
                    name: f"{i}\u2002{self._steps[name][0]}" for i, name in enumerate(names, 1)
                }
                url.choice("Step", "step", titles, label_visibility="collapsed")
        with st.container(key=f"step_{current}"), fair_share(self.model):
            try:
                self._steps[current][1]()
            except MDPError as error:
                self._explain_failure(error)
        if not self.presenting:
            with st.container(key="closing"):
                self._close(names[names.index(current) + 1 :], tries or {}, question)
        if self._dialog:
            self._dialog()
        url.publish()

    # For steps to use

    def formula(self, latex: str) -> None:
        """Show the step's formula beside the row of steps."""
        self.beside_steps.latex(rf"\textstyle {latex}", width="content")

    def say(self, sentence: str, secret: bool = True) -> None:
        """The computed sentence, in HTML. In class it stays hidden until it is revealed."""
        say(sentence, secret and self.presenting)

    def explain(
        self,
        *parts: str,
        proof: str = "",
        code: Sequence[Callable[..., Any]] = (),
    ) -> None:
        """The prose under a step. Parts are Markdown, or HTML if they begin with a tag."""
        if self.presenting:
            return
        with st.container(key="theory"):
            for part in parts:
                (st.html if part.startswith("<") else st.markdown)(inspect.cleandoc(part))
            if proof:
                folded("Why this is true", lambda: st.markdown(inspect.cleandoc(proof)))
            if code:
                folded("Show the code", lambda: st.code(source(*code), "python"))

    @cached_property
    def _live_states(self) -> dict[str, int]:
        return {str(self.model.states[state]): int(state) for state in self.model.live}

    def state(self, default: Hashable | None = None) -> int:
        """The state that the reader has picked, or else this one, or else the start."""
        fallback = self._live_states.get(str(default), self.model.start)
        return url.read("state", fallback, self._live_states.__getitem__)

    def pick_state(self, state: int) -> None:
        if state in range(self.model.size):
            url.put(state=self.model.states[state])

    def link(self, page: course.Page, label: str, **parameters: str) -> None:
        carried = url.only(sidebar.CARRIED) | parameters
        st.page_link(self.pages[page.name], label=label, query_params=carried)

    # The frame

    def _frame(self, current: str) -> None:
        sheets = ("style.css", "present.css") if self.presenting else ("style.css",)
        st.html(f"<style>{''.join(map(_static, sheets))}</style>")
        view = f"{self.name} {current} {st.session_state.get('_tries', 0)}"
        with st.container(key="shell"):
            behind = url.is_arriving() and url.is_behind()
            data = {"presenting": self.presenting, "view": view, "isBehind": behind}
            events: dict[str, Any] = {
                f"on_{name}_change": lambda: None for name in ("turn", "open", "keys", "arrived")
            }
            shell = _shell(key="shell_events", data=data, **events)
        self.arrow_keys = shell.get("keys")
        if shell.turn in (1, -1):
            self._turn(current, shell.turn)
        if shell.open in list(self.pages):
            st.switch_page(self.pages[shell.open], query_params=url.only(sidebar.CARRIED))
        if self.presenting:
            with st.container(
                key="strip", horizontal=True, vertical_alignment="center", wrap=False
            ):
                sidebar.sliders(self.world, with_help=False)
                self._dialog_buttons()
                st.button("Exit", on_click=lambda: url.put(present=None))
            return
        with st.sidebar:
            sidebar.world_picker(self.worlds, self.world, self._world_is_fixed)
            sidebar.sliders(self.world, with_help=True)
            sidebar.seed_and_reset()
            with st.container(horizontal=True):
                self._dialog_buttons()
            url.toggle("Present", "present")

    def _dialog_buttons(self) -> None:
        width: Any = "content" if self.presenting else "stretch"
        if st.button("Share", width=width):
            self._dialog = lambda: share(self.world)
        if st.button("Notation", width=width):
            self._dialog = glossary

    def _turn(self, current: str, direction: int) -> None:
        """Answer the clicker: go to the neighbouring step, or on to the neighbouring lesson."""
        names = list(self._steps)
        position = names.index(current) + direction
        if position in range(len(names)):
            url.put(step=names[position])
            st.rerun()
        if page := course.neighbour(self.name, direction):
            ending = {"step": "last"} if direction < 0 else {}
            st.switch_page(self.pages[page.name], query_params=url.only(sidebar.CARRIED) | ending)

    def _explain_failure(self, error: MDPError) -> None:
        problem(str(error))
        if self.setting.gamma > 0.99:
            st.button("Set γ to 0.99", on_click=lambda: url.put(gamma=0.99))

    def _close(
        self,
        later_steps: list[str],
        tries: Mapping[str, Mapping[str, object]],
        question: Question | None,
    ) -> None:
        if tries:
            st.header("Try this", anchor=False)
            with st.container(horizontal=True):
                for label, changes in tries.items():
                    st.button(label, on_click=_try, args=(changes,))
        if question:
            st.header("Predict", anchor=False)
            guess = st.radio(question.ask, question.options, index=None)
            if guess is not None:
                right = question.options[question.right]
                verdict = "Right." if guess == right else f"Not quite. The answer is: {right}."
                say(f"<b>{verdict}</b> {question.why}")
        with st.container(horizontal=True, vertical_alignment="center", key="onward"):
            for name in later_steps[:1]:
                label = f"Next step: {self._steps[name][0]}"
                st.button(label, on_click=lambda name=name: url.put(step=name))
            if page := course.neighbour(self.name, 1):
                self.link(page, f"**Next lesson: {page.title} →**")


def _try(changes: Mapping[str, object]) -> None:
    """Start from the defaults, so that the button shows what its label promises."""
    url.keep_only(("world", *sidebar.LASTING))
    url.put(**changes)
    st.session_state["_tries"] = st.session_state.get("_tries", 0) + 1  # Scrolls back to the top.


def _pose(question: Question) -> None:
    options = "".join(f"<li>{option}</li>" for option in question.options)
    st.html(f'<div class="question"><p>{question.ask}</p><ol type="A">{options}</ol></div>')
    say(f"<b>{question.options[question.right]}.</b> {question.why}", hidden=True)


def say(sentence: str, hidden: bool = False) -> None:
    if hidden:
        sentence = f'<span class="answer">{sentence}</span><button class="reveal">Reveal</button>'
    st.html(f'<p class="say" aria-live="polite">{sentence}</p>')


def problem(message: str) -> None:
    """Plain text, which may quote what the reader typed."""
    text = escape(re.sub("^At gamma ", "At γ = ", message))
    st.html(f'<p class="say problem brief" role="alert">{text}</p>')


def folded(label: str, draw: Callable[[], object]) -> None:
    """An expander whose contents cost nothing until it is opened."""
    box = st.expander(label, key=re.sub(r"\W", "_", label), on_change="rerun")
    if box.open:
        with box:
            draw()


def source(*functions: Callable[..., Any]) -> str:
    """A listing comes with the lines that open its module, so that it runs if it is pasted."""
    parts = list(map(inspect.getsource, functions))
    if inspect.getmodule(functions[0]) is listings:
        opening = inspect.getsource(listings).partition("\n\ndef ")[0]
        parts.insert(0, opening.rpartition('"""')[2].lstrip())
    return "\n\n".join(parts)
