"""What must hold of every view, however the reader came to it."""

import re
from collections import Counter

from mdp_ui.session import course
from mdp_ui.stage.dials import Dial
from mdp_ui.stage.parts import Box, Native
from mdp_ui.stage.pictures import Pictures
from mdp_ui.text.markup import plain
from tests.calculator import wrong_sums
from tests.independent import Plain

#: As part of a name, it would be markup in HTML, in Plotly's labels and in Markdown.
HOSTILE = '<u>&"$'
RAW_PYTHON = re.compile(r"\b(nan|inf|None)\b|np\.\w+\(|\de−(1[3-9]|[2-9]\d)|−0\.0+\b")


def assert_sound(reader):
    assert_sound_text(reader.markup)
    article = reader.article
    assert "<u>" not in article.introduction + article.more + article.proof
    for pictures in reader.all(Pictures):
        assert len(pictures.alts) == len(pictures.frame.figures)
        assert all(pictures.alts)
        assert "<u>" not in str(pictures.frame.figures)
    # A dial that a phone folds away is there twice.
    names = Counter(p.name for p in reader.parts if p.handler() and p.look != "dial")
    assert all(times == 1 for times in names.values()), names
    assert not names.keys() & {dial.name for dial in reader.all(Dial)}
    assert not any(isinstance(part, Native) for box in reader.all(Box) for part in box.parts)
    assert_answers_if_it_can(reader)


def assert_sound_text(markup):
    assert "<u>" not in markup
    assert not RAW_PYTHON.search(plain(re.sub(r"</(td|th|dt|dd|p)>", " ", markup)))
    assert not list(wrong_sums(markup))


def assert_answers_if_it_can(reader):
    """A lesson may refuse only where the totals of plain value iteration never settle."""
    if not reader.alerts or reader.visit.address.page not in course.LESSONS:
        return
    setting = reader.view.setting
    if "assumed" in reader.dials and setting.has_answer:
        setting = setting.but(**{setting.world.wrong_guess[0]: reader.dials["assumed"].value})
    assert not Plain(setting.model, setting.gamma).settles(), (reader.link, reader.alerts)
