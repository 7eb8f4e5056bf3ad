"""A lesson as its page declares it. Nothing here draws anything."""

import importlib.util
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mdp_ui.paths import page_file
from mdp_ui.session import course
from mdp_ui.session.visit import Visit
from mdp_ui.stage.parts import Parts
from mdp_ui.stage.view import View
from mdp_ui.worlds.world import World

#: A step: from the reader's settings to what the stage shows.
Describe = Callable[[View], Parts]
PROOF_HEADING = "## Why this is true"
#: Stands for the world's first parameter, such as the slip, among a step's dials.
FIRST = "first"
#: In class, a lesson's closing question is a step of its own.
QUESTION_STEP = "question"


class Code(NamedTuple):
    """Functions of `mdp_core.listings`, and a line that tries them on the dice game."""

    functions: Sequence[Callable[..., Any]]
    example: str


class Step(NamedTuple):
    #: Its name in the address, and in the page's Markdown.
    name: str
    title: str
    describe: Describe
    #: Those of the world's dials that matter to it. The others are folded away. None offers none.
    dials: Collection[str] | None = ()
    code: Code | None = None
    #: Whether it makes something large from the work that the browser keeps. It then waits for
    #: that work, has more time, and gives way to other visitors.
    is_long_job: bool = False


class Question(NamedTuple):
    """Predict, then see. The texts are HTML, except for the options."""

    ask: str
    options: Sequence[str]
    right: int
    why: str


class Prose(NamedTuple):
    """Markdown, in which @name stands for a formula or for something that the step mentions."""

    heading: str
    #: What stays on the projector, in a line or two.
    definition: str = ""
    #: What stands beside the picture, and what stands below it.
    introduction: str = ""
    more: str = ""
    proof: str = ""


@dataclass
class Lesson:
    file: str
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
        self,
        title: str,
        dials: Collection[str] | None = ("gamma", FIRST),
        code: Code | None = None,
        is_long_job: bool = False,
    ) -> Callable[[Describe], Describe]:
        """Add a step, which takes the name of its function."""

        def add(describe: Describe) -> Describe:
            self.steps.append(Step(describe.__name__, title, describe, dials, code, is_long_job))
            return describe

        return add

    def prose(self, step: Step) -> Prose:
        return _sections(Path(self.file).with_suffix(".md")).get(step.name, Prose(step.title))


@cache
def _sections(markdown: Path) -> dict[str, Prose]:
    """Each is "# name: heading", "> definition", the introduction, "---" and more."""
    sections = {}
    for section in re.split(r"^# (?=\w+: )", markdown.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        title, definition, body = section.split("\n\n", 2)
        name, _, heading = title.partition(": ")
        introduction, _, below = body.partition("\n---\n")
        more, _, proof = below.partition(PROOF_HEADING)
        sections[name] = Prose(heading, definition.replace("> ", ""), introduction, more, proof)
    return sections


@cache
def declared(page: course.Page) -> Lesson:
    # By its path: once installed, `pages` is no package.
    spec = importlib.util.spec_from_file_location(page.name, page_file(page.name))
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    lesson: Lesson = module.lesson
    return lesson
