"""Use the app as a browser does, through a `Tab`, and read what it shows as data."""

import re
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import orjson
import pytest

from mdp_ui.layout.tab import Tab
from mdp_ui.session import course
from mdp_ui.session.address import Address
from mdp_ui.session.visit import Visit
from mdp_ui.stage.dials import Dial
from mdp_ui.stage.lesson import declared
from mdp_ui.stage.parts import Control, Download, Html, Markdown, Native, Upload
from mdp_ui.stage.pictures import Pictures
from mdp_ui.text.markup import plain
from mdp_ui.worlds.catalogue import WORLDS

ROOT = Path(__file__).parents[2]
#: Only a visit that has a site waits to hear what work the browser keeps.
SITE = "http://localhost:8501"
#: The quick tests take a board, a line and a graph.
every_world = pytest.mark.parametrize(
    "key",
    [
        key if key in ("cliff", "tram", "racecar") else pytest.param(key, marks=pytest.mark.slow)
        for key in WORLDS
    ],
)


def steps_of(page):
    return [step.name for step in declared(course.BY_NAME[page]).steps]


def views():
    return [(page.name, step) for page in course.PAGES for step in steps_of(page.name)]


class Reader:
    """After each action the page has settled: no draft is left on it."""

    def __init__(self, page, site="", /, **parameters):
        address = Address(course.BY_NAME[page], {k: str(v) for k, v in parameters.items()})
        self.visit = Visit(address, site)
        self.tab, self.sent = Tab(self.visit), 0
        #: What the browser keeps, as it would tell a new visit.
        self.record = {"stamp": "", "listing": "", "texts": {}}
        self.settle()

    @classmethod
    def at(cls, link, site=""):
        page, _, query = link.rpartition("/")[2].partition("?")
        return cls(page or "start", site, **dict(parse_qsl(query)))

    def reload(self, link=None):
        """A new visit by the same browser, to the same address unless another is given."""
        again = Reader.at(link or self.link, SITE)
        again.record = self.record
        again.tell(("storage", {"kind": "found", "agreed": "", **self.record}))
        return again.settle()

    def settle(self):
        """Take the replies. `effects` and `received`, a number of bytes, cover all of them."""
        self.effects, self.received = {}, 0
        for _ in range(5):
            screen = self.tab.screen()
            self.place, self.article, self.parts = screen.place, screen.article, [*screen.parts()]
            self.visit.drawn = {each.name for each in self.article.step if isinstance(each, Native)}
            self.view, self.regions, data = screen.view, screen.regions, self.tab.reply()
            self.reply, self.received = orjson.loads(data), self.received + len(data)
            for _, effects in self.reply["effects"]:
                self.effects |= effects
            self._store(self.reply["storage"])
            if not self.reply["is_draft"]:
                return self
            self.tell(("rest", {}))
        raise AssertionError("The page stays a draft.")

    def _store(self, instructions):
        if record := instructions["record"]:
            known = self.record["texts"] | record["texts"]
            texts = {name: known[name] for name in record["names"]}
            self.record = {
                "stamp": instructions["stamp"],
                "listing": record["listing"],
                "texts": texts,
            }
        elif instructions["stamp"] == "":
            self.record = {"stamp": "", "listing": "", "texts": {}}

    def tell(self, *events):
        numbered = [[self.sent + n, *event] for n, event in enumerate(events, 1)]
        self.sent += len(events)
        reply = self.reply
        self.tab.hear({"visit": reply["visit"], "shown": reply["version"], "events": numbered})

    def send(self, kind, **detail):
        self.tell((kind, detail))
        return self.settle()

    def turn(self, **dials):
        return self.send("turn", **dials)

    def use(self, name, value=None):
        """Press a button, choose an option, type in a box, or pick in the "picture"."""
        assert self.find(name).handler(), f"{name} is disabled"
        return self.send("use", place=self.place, name=self.find(name).name, value=value)

    def do(self, action, **detail):
        """One of the page's own links or buttons, or the clicker."""
        return self.send("do", do=action, **detail)

    def upload(self, data, name="upload"):
        (part,) = (each for each in self.all(Upload) if each.name.startswith(name))
        with self.tab.changing():
            part.read(data)
        return self.settle()

    def download(self, label):
        part = next(each for each in self.all(Download) if label in (each.label, each.file_name))
        self.use(part.name)
        return self.tab.download(part.name)

    def all(self, kind):
        return [part for part in self.parts if isinstance(part, kind)]

    def find(self, name):
        """By its name or, failing that, its label."""
        named = [part for part in self.parts if part.name == name]
        return (named or [part for part in self.all(Control) if part.label == name])[0]

    @property
    def address(self):
        return self.visit.address.values

    @property
    def link(self):
        return f"{self.visit.address.page.name}?{urlencode(self.address)}"

    @property
    def frames(self):
        """Every frame of the step's film, by its place."""
        (film,) = (each for each in self.all(Pictures) if each.position)
        return dict(zip(film.position.places, film.frames(), strict=True))

    @property
    def alerts(self):
        return [plain(part.markup) for part in self.all(Html) if part.role == "alert"]

    @property
    def dials(self):
        return {dial.name: dial for dial in self.all(Dial)}

    @property
    def markup(self):
        """All the stage's HTML, with that of each film's frame in view."""
        pieces = []
        for part in self.parts:
            if isinstance(part, Html):
                pieces.append(part.markup)
            elif isinstance(part, Pictures):
                frame = part.frame
                pieces += [*frame.headings, frame.aside, frame.caption]
                pieces += [each["crowd"]["piles"] for each in frame.figures if "crowd" in each]
        return " ".join(pieces)

    @property
    def words(self):
        article = self.article
        stage = plain(re.sub(r"</(td|th|dt|dd|p)>|<small>", " ", self.markup))
        prose = article.introduction, article.more, *(each.text for each in self.all(Markdown))
        return " ".join(" ".join([stage, *prose]).split())
