"""Work every control of every step in random order, on built-in worlds and a reader's own.

For other walks than the usual ones, set WANDER_SEED to any text.
"""

import csv
import html
import io
import os
import re

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from mdp_core.grid import TERMINALS
from mdp_ui.session import course
from mdp_ui.stage.dials import Dial
from mdp_ui.stage.parts import Choice, Control, Download, Html, TextBox, Toggle, walk
from mdp_ui.stage.pictures import Pictures
from mdp_ui.worlds import links
from mdp_ui.worlds.catalogue import WORLDS
from tests.cases import TITLES
from tests.pages.soundness import HOSTILE, assert_sound, assert_sound_text
from tests.pages.visiting import ROOT, Reader, views
from tests.stage.patching import whole_frames

#: A game is played in one tab, and no address describes it.
GAMES = "start play", "dice play", "tram ride"
#: These buttons are the browser's business, or have their data filled in by it.
NOT_SENT = "print", "save", "download"
TYPED = "", "0", "0.5", "-1", "1e999", "up", "r1c1", " ", "S . +1", HOSTILE, "x" * 300
AWKWARD = [
    ("map", "S"),
    ("map", "S # +5\n# ~+1 ."),
    ("map", "S ~-3>r2c1 +5\n. 2>S -1\nterminals: exit\nbump: -1"),
    ("map", (ROOT / "examples/swamp.txt").read_text()),
    ("table", "s,a,s',p,r\nx,go,x,.5,1e12\nx,go,x,.5,-1e-9"),
    ("table", "s,a,s',p,r\nx,go,y,1,1\ny,go,x,1,-1\nx,out,z,1,-5"),
    ("table", "s;a;s';p;r\n(0,0);E;(1,0);1;0\n(0,0);rest;(0,0);1;-1\n(1,0);x;out;1;3"),
    ("table", (ROOT / "examples/inventory.csv").read_text()),
]


@st.composite
def maps(draw):
    width, height = draw(st.integers(2, 4)), draw(st.integers(1, 3))
    kinds = st.sampled_from([".", "+1", "#", "-10", "~-2", "+0.5"])
    cells = ["S", *(draw(kinds) for _ in range(width * height - 1))]
    rows = (" ".join(cells[at : at + width]) for at in range(0, len(cells), width))
    return "map", "\n".join([f"title: {HOSTILE}", f"story: {HOSTILE}", *rows])


@st.composite
def tables(draw):
    """The last state is terminal, if any outcome leads to it."""
    states = [f"{HOSTILE}{n}" for n in range(draw(st.integers(2, 5)))]
    rows = [TITLES]
    for state in states[:-1]:
        for action in ["go", HOSTILE, "*a_b*"][: draw(st.integers(1, 3))]:
            landings = draw(st.lists(st.sampled_from(states), min_size=1, max_size=3, unique=True))
            for landing in landings:
                reward = draw(st.sampled_from([1, 0, -1, 2.5, -0.001, 1000]))
                rows.append((state, action, landing, 1 / len(landings), reward))
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return "table", text.getvalue()


def own_world(kind_and_text):
    kind, text = kind_and_text
    return {"world": kind, kind: links.pack(text)}


WORLD_PARAMETERS = st.one_of(
    st.fixed_dictionaries(
        {"world": st.sampled_from(list(WORLDS))}, optional={"terminals": st.sampled_from(TERMINALS)}
    ),
    tables().map(own_world),
    maps().map(own_world),
    st.sampled_from(AWKWARD).map(own_world),
)


def dial_values(dial):
    """Its ends, what lies between them, and the most extreme numbers that can be typed."""
    notches = range(round((dial.high - dial.low) / dial.step) + 1)
    between = [min(round(dial.low + n * dial.step, 10), dial.high) for n in notches]
    if dial.name in ("variants", "count"):  # Large classes are slow, and have their own tests.
        return st.sampled_from(between[:3])
    return st.sampled_from([dial.high, dial.low, *dial.limits, None]) | st.sampled_from(between)


def picks(pictures):
    if pictures.takes_arrows:
        return ["up", "right", "down", "left"]
    found = []
    for figure in pictures.frame.figures:
        xs, ys = figure.get("lattice", ((), ()))
        ids = [target[2] for target in figure.get("targets", ())] + [[x, y] for x in xs for y in ys]
        found += [[each] for each in ids] if figure.get("isPaintable") else ids
    return found


def links_in(markup):
    """The data attributes of each link and button, as a click sends them."""
    tags = re.findall(r"<(?:a|button) [^>]*data-do=[^>]*>", markup)
    found = (
        {k: html.unescape(v) for k, v in re.findall(r'data-(\w+)="(.*?)"', tag)} for tag in tags
    )
    return [detail for detail in found if detail["do"] not in NOT_SENT]


def view_of(reader):
    """The step and its dials, without what comes from the reader's saved work."""
    parts = [
        each
        for name in reader.article.step
        if isinstance(name, str)
        for each in walk(reader.regions[name])
    ]
    texts = [part.markup.partition(" You said")[0] for part in parts if isinstance(part, Html)]
    frames = [repr(pictures.frame) for pictures in reader.all(Pictures)]
    dials = {name: dial.value for name, dial in reader.dials.items()}
    return {"place": reader.place, "texts": texts, "frames": frames, "dials": dials}


def values_for(part):
    """What a reader can give a control. A button takes nothing."""
    match part:
        case Choice():
            return [each for each in part.options if each != part.value] or [part.value]
        case Toggle():
            return [not part.value]
        case TextBox():
            return [part.value + " .", *TYPED]
        case Pictures():
            return picks(part)
    return [None]


class Wandering(RuleBasedStateMachine):
    def __init__(self, starts):
        super().__init__()
        self.starts, self.reader, self.history = starts, None, []

    def controls(self):
        """Each dial, button, menu, box, download and picture that can be used now, by name."""
        used = [part for part in self.reader.parts if part.handler() and values_for(part)]
        return {part.name: part for part in used} | self.reader.dials

    def films(self):
        return [each for each in self.reader.all(Pictures) if each.position and each.position.name]

    def work(self, data, name):
        match part := self.controls()[name]:
            case Dial():
                self.reader.turn(**{name: data.draw(dial_values(part))})
            case Download():
                assert self.reader.download(part.file_name)
            case _:
                self.reader.use(name, data.draw(st.sampled_from(values_for(part))))

    @initialize(data=st.data(), world=WORLD_PARAMETERS, present=st.sampled_from([0, 0, 1]))
    def arrive_and_work_every_control(self, data, world, present):
        """Those that appear on the way, such as Undo, are worked too."""
        page, step = data.draw(st.sampled_from(self.starts))
        small_class = {"variants": 2} if step == "assignment" else {}
        reader = Reader(page, step=step, present=present, **world, **small_class)
        reader = self.reader = reader.reload()
        place, tried = reader.place, set()
        while untried := [name for name in self.controls() if name not in tried]:
            tried.add(name := data.draw(st.sampled_from(untried)))
            self.history.append(reader.link)
            self.work(data, name)
            self.the_view_is_sound()
            self.the_address_reproduces_the_view()
            if reader.place != place:
                self.go_back()

    @precondition(controls)
    @rule(data=st.data())
    def work_a_control(self, data):
        self.work(data, data.draw(st.sampled_from(list(self.controls()))))

    @precondition(films)
    @rule(data=st.data())
    def seek(self, data):
        position = self.films()[0].position
        place = data.draw(st.sampled_from(position.places[::-1]))
        self.reader.turn(**{position.name: place})
        assert self.films()[0].position.at == place

    @precondition(films)
    @rule()
    def play(self):
        frames = whole_frames(self.reader.send("play").effects["frames"])
        (film,) = self.films()
        assert len(frames) == len(film.position.places)
        assert frames[film.position.places.index(film.position.at)]["caption"] == film.frame.caption
        for frame in frames:
            assert_sound_text(frame["aside"] + frame["caption"])

    @rule(data=st.data())
    def follow_a_link(self, data):
        """Links of one kind, such as the many worlds, count as one choice."""
        kinds = {}
        for detail in links_in(self.reader.markup):
            kinds.setdefault((detail["do"], *detail), []).append(detail)
        alike = kinds[data.draw(st.sampled_from(list(kinds)))]
        self.history.append(self.reader.link)
        self.reader.send("do", **data.draw(st.sampled_from(alike)))

    @precondition(lambda self: self.reader.article.is_presenting)
    @rule(action=st.sampled_from(["forward", "forward", "back"]))
    def use_the_clicker(self, action):
        self.reader.do(action)

    @precondition(lambda self: self.history)
    @rule()
    def go_back(self):
        page, _, query = self.history.pop().partition("?")
        self.reader.send("address", page=page, query=query)

    @invariant()
    def the_view_is_sound(self):
        assert_sound(self.reader)
        assert "&amp;lt;" not in self.reader.markup
        assert not any("&lt;" in control.label for control in self.reader.all(Control))

    @invariant()
    def the_address_reproduces_the_view(self):
        reader = self.reader
        if reader.place in GAMES or reader.article.dialog:
            return
        if reader.visit.turning and "pause-crowd" in reader.markup:
            reader.send("rest")  # As Replay does, for the walks that a dial leaves out.
        # The other pages show drafts and answers, which only the reader's own browser has.
        is_lesson = reader.visit.address.page in course.LESSONS
        again = Reader.at(reader.link) if is_lesson else reader.reload()
        seen, seen_again = view_of(reader), view_of(again)
        if reader.visit.address.page.name == "build" and reader.alerts:
            del seen["texts"], seen_again["texts"]  # Why an edit was refused is said only once.
        assert seen_again == seen, reader.link


def wander(starts, walks, steps):
    how = settings(
        max_examples=walks,
        stateful_step_count=steps,
        suppress_health_check=HealthCheck,
        phases=[Phase.generate],  # A walk is short enough to read, and slow to shrink.
    )
    seeded = seed(f"{starts}{os.environ.get('WANDER_SEED', '')}")
    run_state_machine_as_test(seeded(lambda: Wandering(starts)), settings=how)


def test_a_short_walk():
    wander(views(), walks=5, steps=8)


@pytest.mark.slow
@pytest.mark.parametrize(("page", "step"), views())
def test_walks_from_every_step(page, step):
    wander([(page, step)], walks=2 if step == "assignment" else 5, steps=8)  # Homework is slow.
