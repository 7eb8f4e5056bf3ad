"""A student answers on the page, and their browser keeps the answers and the score."""

import json
from itertools import cycle

import pytest

from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.exercises.practice import question
from mdp_ui.exercises.worksheet import paper_setting, worksheet
from mdp_ui.session import own_answers
from mdp_ui.session.history import Version
from mdp_ui.stage.parts import Grid, TextBox
from mdp_ui.text.markup import plain
from mdp_ui.worlds import links
from mdp_ui.worlds.catalogue import WORLDS
from tests.pages.visiting import Reader


def asked(number, attempt=0):
    return question(paper_setting(WORLDS["cliff"], 1), 1, number - 1, attempt)


def check(reader, answer):
    return reader.use("Your answer", str(answer)).use("Check")


def test_a_mistake_is_named_and_a_right_answer_is_told():
    q, reader = asked(3), Reader("exercises", question=3)
    assert q.solution not in reader.markup
    assert "You left out γ" in check(reader, q.parts[0].mistakes[Mistake.FORGOT_GAMMA]).words
    assert q.solution in reader.markup
    assert "Right." in check(reader, q.answer_text).words


def test_an_action_is_chosen_from_a_menu():
    assert "Right." in check(Reader("exercises", question=6), asked(6).answer_text).words


def test_a_student_sees_their_score_and_can_try_another():
    reader = Reader("exercises", question=3)
    assert "gamma" not in reader.dials
    assert "0 of 1 right" in check(reader, 1000).words
    assert "0 of 1 right" in check(reader, asked(3).answer_text).words
    assert plain(asked(3, 1).ask) in reader.use("Try another: Q-value").words
    assert reader.find("Your answer").value == ""
    assert "1 of 2 right" in check(reader, asked(3, 1).answer_text).words
    assert "1 of 2 right" in reader.reload().words
    assert "1 of 2 right" in reader.do("open", page="start").do("open", page="exercises").words
    assert "of 2 right" not in reader.do("open", world="dice").words
    assert "of 2 right" not in reader.do("open", world="cliff").use("New set").words


def test_a_link_opens_with_the_score_that_it_carries():
    reader = Reader("exercises", question=3, tried="0.0r-1.0w")
    assert "1 of 2 right" in reader.words
    assert "tried" not in reader.visit.lecture.showing.settings
    assert "2 of 3 right" in check(reader, asked(3).answer_text).reload().words


def test_a_long_question_is_marked_part_by_part_and_outlasts_a_reload():
    reader, answers = Reader("exercises", question=7), [p.answer_text for p in asked(7).parts]
    for box, answer in zip(reader.all(TextBox)[1:], answers[1:], strict=True):
        reader.use(box.name, answer)
    reader = reader.reload()
    assert [box.value for box in reader.all(TextBox)] == ["", *answers[1:]]
    assert "Fill in every part" in reader.use("Check").words
    first = reader.all(TextBox)[0].name
    reader.use(first, "99").use("Check").use(first, answers[0])
    assert "5 of 6 parts are right" in reader.reload().words


def test_a_solution_that_was_asked_for_stays():
    reader = Reader("exercises", question=4).use("Show me")
    assert "The new value is the largest Q" in reader.reload().words


def test_only_the_latest_answers_are_kept(monkeypatch):
    monkeypatch.setattr(own_answers, "MOST_KEPT", 2)
    reader = Reader("exercises")
    for number in "1213":
        reader.use("Question", number).use("Your answer", number)
    assert [reader.use("Question", n).find("Your answer").value for n in "123"] == ["1", "", "3"]


@pytest.mark.parametrize(
    "damage", [7, [[], [], 0], [["1", "2"], ["3"], False], [[{}], [[]], False]]
)
def test_a_damaged_note_does_no_harm(damage):
    reader = check(Reader("exercises"), 5)
    for note in ("answers", "scores"):
        reader.visit.work.keep_note(note, dict.fromkeys(reader.visit.work.note(note, {}), damage))
    assert "1 of 1 right" in check(reader.settle(), asked(1).answer_text).words


def test_a_story_from_a_released_record_is_marked_whatever_its_letter_case():
    cases = cycle([str.upper, str.title, str.lower, str.title])
    cells = [[next(cases)(str(cell)) for cell in row] for row in asked(10).model.rows()]
    reader, key = Reader("exercises", question=10), "answer ('cliff', '', 'entry') 1 9 0"
    typed = Version(typed=links.pack(json.dumps(cells)), remarks=(links.digest(key),))
    reader.visit.work["answer"].push(typed)
    assert "3 of 3 parts are right" in reader.settle().use("Check").words


def test_the_verdict_on_a_story_stays_while_its_table_is_mended():
    def type_rows(rows):
        edits = {
            n: {str(at): str(cell) for at, cell in enumerate(row)} for n, row in enumerate(rows)
        }
        with reader.tab.changing():
            reader.all(Grid)[0].edit({"edited_rows": edits, "added_rows": [], "deleted_rows": []})
        return reader.settle()

    reader, rows = Reader("exercises", question=10), list(asked(10).model.rows())
    type_rows([(*rows[0][:4], 999), *rows[1:]]).use("Check")
    reader = type_rows(rows).reload()
    assert "2 of 3 parts are right" in reader.words
    assert asked(10).solution not in reader.markup
    assert "3 of 3 parts are right" in reader.use("Check").words


def test_a_large_map_shows_the_cells_that_a_question_needs():
    rows = ["S" + " ~-2" * 19, *[" ~-2" * 20] * 19]
    shown = Reader("exercises", question=3, world="map", map=links.pack("\n".join(rows))).markup
    assert "(−2)" in shown
    assert "A number in brackets is a bonus" in shown


def test_the_downloads_are_the_worksheet_and_key_of_the_seed():
    reader = Reader("exercises", step="printable", world="dice").turn(seed=4)
    for label, with_answers in (("Worksheet", False), ("Answer key", True)):
        assert reader.download(label).decode() == worksheet(WORLDS["dice"], 4, with_answers)
