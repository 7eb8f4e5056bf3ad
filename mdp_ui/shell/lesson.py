"""A lesson as its page declares it. Nothing here draws anything."""

import importlib.util
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mdp_ui.paths import SITE
from mdp_ui.shell import course
from mdp_ui.shell.view import View
from mdp_ui.shell.visit import Visit
from mdp_ui.worlds.world import World

Draw = Callable[[View], None]
PROOF_HEADING = "## Why this is true"


class Step(NamedTuple):
    #: Its name in the address, and in the page's Markdown.
    name: str
    title: str
    draw: Draw
    formula: str = ""
    #: What "Show the code" shows.
    code: Sequence[Callable[..., Any]] = ()


class Question(NamedTuple):
    """Predict, then see. The texts are HTML, except for the options."""

    ask: str
    options: Sequence[str]
    right: int
    why: str


class Prose(NamedTuple):
    """Markdown, in which @name stands for a formula or for something that the step mentions."""

    text: str = ""
    proof: str = ""


@dataclass
class Lesson:
    file: str
    #: These two may name {noun}, and any of the world's dials.
    heading: str
    lead: str
    #: Each is a button's label, and the parameters that it sets.
    tries: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    question: Question | None = None
    #: For a page that finds its own world.
    world: Callable[[Visit], World] | None = None
    steps: list[Step] = field(default_factory=list)

    @property
    def page(self) -> course.Page:
        return course.BY_NAME[Path(self.file).stem]

    def step(
        self, title: str, formula: str = "", code: Sequence[Callable[..., Any]] = ()
    ) -> Callable[[Draw], Draw]:
        """Add a step, which takes the name of its function."""

        def add(draw: Draw) -> Draw:
            self.steps.append(Step(draw.__name__, title, draw, formula, code))
            return draw

        return add

    def prose(self, step: Step) -> Prose:
        path = Path(self.file).with_suffix(".md")
        sections = ("\n" + path.read_text("utf-8")).split("\n# ") if path.exists() else []
        by_step = dict(section.partition("\n")[::2] for section in sections)
        return Prose(*by_step.get(step.name, "").partition(PROOF_HEADING)[::2])


@cache
def declared(page: course.Page) -> Lesson:
    """What a page declares, without drawing it."""
    # By its path: once installed, `pages` is no package.
    spec = importlib.util.spec_from_file_location(page.name, SITE / "pages" / f"{page.name}.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    lesson: Lesson = module.lesson
    return lesson
