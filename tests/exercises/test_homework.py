"""Homework can be worked from its sheets, gives nothing away, and can't be guessed."""

import csv
import io
import re
from collections import Counter, defaultdict
from zipfile import ZipFile

import pytest

from mdp_core import MDPError
from mdp_ui.exercises import homework, practice
from mdp_ui.exercises.kinds import KEYS
from mdp_ui.exercises.marking import mark
from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.exercises.worksheet import paper_setting, worksheet
from mdp_ui.stage.parts import Download
from mdp_ui.text.markup import plain
from mdp_ui.worlds import custom, links
from mdp_ui.worlds.catalogue import WORLDS
from tests.calculator import number, wrong_sums
from tests.exercises.setting_homework import OWN, recipe, slow_but_for, upkeep
from tests.exercises.test_long_questions import rows_of
from tests.pages.visiting import Reader


def unzipped(chosen):
    files = ZipFile(io.BytesIO(homework.download(chosen).archive))
    texts = {name: files.read(name).decode("utf-8-sig") for name in files.namelist()}
    return texts, list(csv.reader(io.StringIO(texts["key.csv"])))[1:]


def assert_mistakes_are_told(asked):
    assert not list(wrong_sums(asked.solution))
    stated = re.search(r"give (\d+) significant digits", asked.ask)
    digits = int(stated[1]) if stated else 3
    for part in [part for part in asked.parts if not part.options]:
        assert mark(part, part.answer_text).right
        assert mark(part, f"{part.answer:.{digits}g}").right
        for wrong in part.wrong_numbers.values():
            assert mark(part, f"{wrong:.{digits}g}").right is False


def best_guess(exercises):
    """On how many sheets one thing, written in one blank, is marked right."""
    if exercises[0].model:
        return max(Counter(tuple(each.model.rows()) for each in exercises).values())
    blanks = defaultdict(list)
    for each in exercises:
        for place, part in enumerate(each.parts):
            blanks[place, part.symbol].append(part)
    return max(
        sum(bool(mark(other, guess).right) for other in parts)
        for parts in blanks.values()
        for guess in {
            guess
            for part in parts
            for guess in (part.answer if part.options else [f"{part.answer:.2g}"])
        }
    )


#: Their states offer two actions, or mostly two.
FEW_ACTIONS = {"dice", "tram", "racecar", "forest", "machine", "upkeep"}


@pytest.mark.parametrize("world", slow_but_for(["dice"], [*WORLDS, *OWN]))
def test_guessing_does_not_pay_or_the_teacher_is_told(world):
    made = homework.make(recipe(world, variants=30))
    warned = {each.kind for each in made.guessable}
    assert warned <= ({"improvement", "policy_iteration"} if world in FEW_ACTIONS else set())
    for place, kind in enumerate(KEYS):
        exercises = [sheet.exercises[place] for sheet in made.sheets]
        assert kind in warned or best_guess(exercises) <= 11
        for each in exercises[:5]:
            assert_mistakes_are_told(each)


def test_the_page_says_beforehand_what_can_be_guessed():
    said = Reader("exercises", step="assignment", world="dice", kinds="25").words
    assert re.search(r"many of the 30 sheets: 1[56] in question 2 \(Improvement\)\.", said)


def test_the_variants_differ_in_rewards_chances_and_states():
    sheets = homework.make(recipe(kinds=("q_value",), variants=12)).sheets
    prizes = {tuple(re.findall(r"[+−][\d.]+", plain(sheet.world))) for sheet in sheets}
    slips = {re.search(r"probability ([\d.]+)", sheet.world)[1] for sheet in sheets}
    states = {re.search(r"Q\((\w+)", sheet.exercises[0].ask)[1] for sheet in sheets}
    assert min(len(prizes), len(slips)) >= 10
    assert len(states) >= 4


def test_homeworks_with_one_secret_and_different_labels_are_unrelated():
    few, many = (recipe(kinds=("q_value", "rounds"), variants=n, vary=False) for n in (2, 30))
    assert few.label != many.label
    asked = [
        {each.ask + each.given for sheet in homework.make(one).sheets for each in sheet.exercises}
        for one in (few, many)
    ]
    assert not asked[0] & asked[1]


@pytest.mark.parametrize("unit", slow_but_for([1000], [1e-6, 1000, 1e12]))
def test_mistakes_are_told_at_any_size_of_reward(unit):
    sheets = homework.make(recipe(upkeep(unit), variants=2)).sheets
    setting = paper_setting(custom.table_world(upkeep(unit)[1]), 1)
    practised = [practice.question(setting, 1, position) for position in range(9)]
    for each in [*practised, *sheets[0].exercises, *sheets[1].exercises]:
        assert_mistakes_are_told(each)
        assert "significant digits" not in each.ask
    (part,) = practised[KEYS.index("value_iteration")].parts
    alone = Mistake.REWARD_ALONE
    assert mark(part, f"{part.mistakes[alone]:g}") == (False, alone.value)


def test_a_worksheet_asks_for_more_digits_where_its_guesses_are_small():
    assert "Here, give 5 significant digits" in worksheet(
        custom.table_world(upkeep(1000)[1]), 1, False
    )


def test_a_sum_that_cancels_is_exactly_0():
    table = "s,a,s',p,r\na,go,b,1,0.1\nb,go,c,1,0.2\nc,go,d,1,-0.3"
    chosen = recipe(("table", links.pack(table)), gamma=1.0, kinds=("return",), vary=False)
    answers = {sheet.exercises[0].answer_text for sheet in homework.make(chosen).sheets}
    assert answers == {"0.000", "−0.100"}


def sections(page):
    return page.split("<section>")[1:]


def printed_outcomes(section):
    """(state or None, action, landing) and the probability as it is printed."""
    rows = rows_of(section.partition("Probability")[2])
    state = re.search(r"(?:From|at) <b>(\w+)|[QV]\((\w+)", section)
    for move, landing, chance, _ in rows:
        here, _, action = move.rpartition(": ")
        yield (here or (state and (state[1] or state[2])), action, landing), chance


@pytest.mark.parametrize("vary", [True, False])
def test_no_table_prints_the_probability_that_a_sheet_asks_for(vary):
    files, _ = unzipped(recipe("machine", kinds=KEYS[:8], questions=9, variants=6, vary=vary))
    pages = [files[f"sheets/variant-00{n}.html"] for n in range(1, 7)]
    pages += [worksheet(custom.table_world(OWN["machine"][1]), seed, False) for seed in range(4)]
    repeats = 0
    for page in pages:
        asked = re.findall(r"From <b>(\w+)</b> the agent chooses <b>(\w+)</b>.*?<b>(\w+)", page)
        printed = [each for section in sections(page) for each in printed_outcomes(section)]
        chances = [chance for outcome, chance in printed if outcome in asked]
        assert set(chances) == {"?"}
        repeats += len(chances) - len(asked)
    assert repeats >= 10


def test_the_key_of_a_table_follows_from_what_its_sheets_print():
    files, key = unzipped(recipe("upkeep", kinds=("transition", "value_iteration"), variants=8))
    for variant in range(1, 9):
        chance, backup = sections(files[f"sheets/variant-00{variant}.html"])
        missing = 1 - sum(number(row[2]) for row in rows_of(chance) if row[2] != "?")
        values = dict(re.findall(r"V\((\w+)\)\s=\s([\d.]+)", plain(backup)))
        q = Counter()
        for action, landing, p, reward in rows_of(backup):
            p = missing if p == "?" else number(p)
            q[action] += p * (number(reward) + 0.9 * number(values[landing]))
        answers = [float(row[3]) for row in key if row[0] == str(variant)]
        assert answers == pytest.approx([missing, max(q.values())], abs=6e-4)


@pytest.mark.slow
def test_a_hundred_sheets_match_their_key_and_lead_to_no_answer():
    chosen = recipe(kinds=("q_value", "story"), variants=100)
    (files, key), made = unzipped(chosen), homework.make(chosen)
    sheets = [files[f"sheets/variant-{n:03}.html"] for n in range(1, 101)]
    assert len({re.sub(r"variant \d+", "", sheet) for sheet in sheets}) == 100
    assert [name for name, text in files.items() if chosen.secret in text] == ["recipe.json"]
    for n in (1, 57, 100):
        backup, story = made.sheets[n - 1].exercises
        assert f"variant {n}<" in sheets[n - 1]
        assert not re.search(f'{chosen.cache_key}|http|class="key"', sheets[n - 1])
        for each in (backup, story):
            assert each.given in sheets[n - 1]
            assert each.solution in files["key.html"]
            assert each.solution not in sheets[n - 1]
        first, *rest = [row[3] for row in key if row[0] == str(n)]
        assert float(first) == pytest.approx(backup.parts[0].answer, abs=6e-4)
        rows = [[*row[:3], *map(number, row[3:])] for row in rows_of(story.solution)]
        assert [[*r[:3], *map(float, r[3:])] for r in (row.split(", ") for row in rest)] == rows


def test_a_readers_names_stay_text():
    table = "# title: <u>T\ns,a,s',p,r\n<i>,=1+1,<i>,1,1\n<i>,−<b>x,end,1,2"
    files, key = unzipped(recipe(("table", links.pack(table)), kinds=KEYS[1:], variants=6))
    assert not any(
        re.search("<i>|<u>|<b>x", text) for name, text in files.items() if "html" in name
    )
    assert {row[3] for row in key if row[1] == "5"} == {"'=1+1", "−<b>x"}


@pytest.mark.parametrize(
    ("world", "rule"),
    [
        ("gambler", "from 1 up to your capital, but no more than"),
        ("inventory", "any number that fits"),
    ],
)
def test_a_sheet_says_which_actions_are_allowed(world, rule):
    assert rule in homework.make(recipe(world, kinds=("rounds",), variants=1)).sheets[0].world


@pytest.mark.parametrize(
    "choices",
    [
        {"world": "dice", "kinds": 1, "count": 6, "variants": 100},
        pytest.param({"world": "forest", "gamma": 1, "variants": 100}, marks=pytest.mark.slow),
        pytest.param(
            {"world": "dice", "gamma": 1, "kinds": 7, "variants": 100}, marks=pytest.mark.slow
        ),
    ],
)
def test_homework_that_only_some_variants_could_have_is_made(choices):
    reader = Reader("exercises", step="assignment", **choices)
    assert "has 100 variants" in reader.words
    assert reader.all(Download)


def test_there_is_no_preview_without_a_download():
    reader = Reader("exercises", step="assignment", world="dice", kinds=1, count=8)
    assert "no more questions of the kind “Return”" in reader.words
    assert 'class="preview"' not in reader.markup
    assert not reader.all(Download)


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        (recipe(kinds=()), "at least one kind"),
        (recipe("corners", vary=False), "no question of the kind “Transition”"),
        (recipe("gambler", questions=20, variants=101), "from 1 to 100 variants"),
    ],
)
def test_homework_that_cannot_be_set_says_why(chosen, message):
    with pytest.raises(MDPError, match=message):
        homework.make(chosen)
