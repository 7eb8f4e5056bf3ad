"""What a step is handed: the reader's settings, and what it can put around its picture."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from zlib import crc32

from mdp_core import MDP
from mdp_plots.scene import Figure, Scene
from mdp_ui.session.address import Address
from mdp_ui.session.visit import Cue, Visit
from mdp_ui.stage.parts import Part
from mdp_ui.worlds.drawing import draw
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter, World

MAX_SEED = 999_999


def read_setting(address: Address, world: World) -> Setting:
    dials = {d.name: address.number(d.name, d.default, *d.limits) for d in world.dials}
    return Setting.default(world).but(**dials)


@dataclass
class View:
    visit: Visit
    setting: Setting
    #: The step's own dials, and whether each matters enough to be in view.
    dials: dict[Parameter, bool] = field(default_factory=dict)
    #: The controls above the picture, by name. Like the dials, they stay if the step is refused.
    toolbar: dict[str, Part] = field(default_factory=dict)
    #: What stands under the step's prose.
    below: list[Part | str] = field(default_factory=list)
    #: The live parts of the step's prose, by the names that its Markdown gives them.
    mentioned: dict[str, str] = field(default_factory=dict)
    #: While the answer is hidden: the question, in HTML, and what the address says to reveal it.
    question: str = ""
    reveal_key: str = ""
    cue: Cue | None = None
    #: Tables to download that are not HTML, each made when it is asked for.
    tables: list[Callable[[], list[list[str]]]] = field(default_factory=list)
    #: Whether the step has left something out, and must be described again once the reader rests.
    is_draft: bool = False

    @property
    def address(self) -> Address:
        return self.visit.address

    @property
    def world(self) -> World:
        return self.setting.world

    @property
    def model(self) -> MDP:
        return self.setting.model

    @property
    def gamma(self) -> float:
        return self.setting.gamma

    @property
    def seed(self) -> int:
        return self.address.number("seed", 1, 0, MAX_SEED)

    @property
    def presenting(self) -> bool:
        return self.address.flag("present")

    @property
    def is_for_notes(self) -> bool:
        """Whether the step is being copied for printing."""
        return self.visit.lecture.before_notes is not None

    def asks(self, question: str, *about: object) -> bool:
        """Declare that this step has an answer. Returns whether it must be kept off the screen.

        The question is a new one, and so hidden again, once anything in `about` changes.
        """
        if not self.presenting:
            return False
        identity = self.world.identity, self.address.text("step"), about
        self.reveal_key = f"{crc32(repr(identity).encode()):x}"
        if self.address.text("reveal") == self.reveal_key:
            return False
        self.address.put(reveal=None)
        self.question = question
        self.then("Reveal", reveal=self.reveal_key)
        return True

    def then(self, label: str, act: Callable[[], object] | None = None, **changes: object) -> None:
        """Offer the clicker an action, or parameters to set. The first offer stands."""
        self.cue = self.cue or Cue(label, act or partial(self.address.put, **changes))

    def takes_a_draft(self) -> bool:
        """Whether slow work may be left for later, because the reader is not done yet."""
        self.is_draft |= self.visit.is_hurried
        return self.visit.is_hurried

    def add(self, *controls: Part) -> None:
        """To the toolbar. One that is there already is not added again."""
        for control in controls:
            self.toolbar.setdefault(control.name, control)

    def next_seed(self) -> None:
        self.address.put(seed=(self.seed + 1) % (MAX_SEED + 1))

    def draw(self, scene: Scene) -> Figure:
        return draw(self.setting, scene)

    def dial(self, dial: Parameter, is_in_view: bool = True) -> Any:
        """Put up a dial, and read it. Do this first, so that it is there even if the step fails."""
        self.dials[dial] = is_in_view
        return self.address.number(dial.name, dial.default, *dial.limits)

    def mention(self, **fields: str) -> None:
        """Markdown, so never a reader's own names."""
        self.mentioned |= fields

    def state(self, default: Hashable | None = None) -> int:
        """The state that the reader has picked, or else this one, or else the start."""
        model = self.model

        def live(name: Hashable) -> int:
            if model.terminal[model.index[name]]:
                raise ValueError(name)
            return model.index[name]

        is_offered = default in model.index and not model.terminal[model.index[default]]
        return self.address.read("state", live(default) if is_offered else model.start, live)

    def pick_state(self, state: int) -> None:
        if state in range(self.model.size):
            self.address.put(state=self.model.states[state])

    def let_go(self) -> None:
        """Controls hold the view until the next event. It mustn't hold a large model for them."""
        self.setting, self.below = self.setting.but(), []
