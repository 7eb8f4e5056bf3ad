"""Homework: many variants of the same kinds of question, and one key for them all."""

import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice, repeat
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from mdp_core.errors import check_time
from mdp_core.files.writing import as_csv
from mdp_plots.names import escape
from mdp_plots.numbers import short
from mdp_ui.cache import cached
from mdp_ui.exercises import kinds
from mdp_ui.exercises.choosing import Chooser
from mdp_ui.exercises.draws import Draws
from mdp_ui.exercises.forms import Candidate, Exercise, NoQuestionError
from mdp_ui.exercises.recipe import FILE_NAME, Recipe, check_limits, write_recipe
from mdp_ui.exercises.sheets import Sheet, article, document, on_paper
from mdp_ui.exercises.variants import variants
from mdp_ui.text.markup import plain, table
from mdp_ui.worlds.setting import Setting

SECOND_TRIES = 3


class Guessable(NamedTuple):
    """A question with an answer that is right on more than about a third of the sheets."""

    number: int
    kind: str
    sheets: int


class Homework(NamedTuple):
    sheets: list[Sheet]
    guessable: list[Guessable]


class Download(NamedTuple):
    #: A zip file. Only its folder of sheets is for the students.
    archive: bytes
    first_sheet: Sheet
    guessable: list[Guessable]


def _sheet(setting: Setting, choosers: list[Chooser], draws: Draws) -> Sheet:
    chosen: list[tuple[str, Candidate]] = []
    for chooser in choosers:
        earlier = [each for kind, each in chosen if kind == chooser.kind]
        chosen.append((chooser.kind, chooser.choose(setting, draws, earlier)))
    for chooser, (_, candidate) in zip(choosers, chosen, strict=True):
        chooser.remember(setting, candidate)
    return on_paper(setting, kinds.written_out(setting, chosen))


def _next_sheet(settings: Iterator[Setting], choosers: list[Chooser], draws: Draws) -> Sheet:
    """A variant's numbers may happen to leave nothing to ask, as when all its actions tie."""
    for setting in islice(settings, SECOND_TRIES):
        with suppress(NoQuestionError):
            return _sheet(setting, choosers, draws)
    return _sheet(next(settings), choosers, draws)


def make(recipe: Recipe) -> Homework:
    choices, seed = recipe.choices, recipe.cache_key
    check_limits(choices)
    order = sorted(islice(cycle(choices.kinds), choices.questions), key=kinds.KEYS.index)
    choosers, usual = list(map(Chooser, order)), choices.setting()
    settings = variants(usual, seed) if choices.vary else repeat(usual)
    sheets = [_next_sheet(settings, choosers, Draws(seed, n)) for n in range(choices.variants)]
    guessable = [
        Guessable(number, chooser.kind, chooser.commonest)
        for number, chooser in enumerate(choosers, 1)
        if chooser.commonest > len(sheets) / 3 + 1
    ]
    # Answers were dealt out in turn, so in that order a neighbour's would be a hint.
    return Homework(Draws(seed, "order").sample(sheets, len(sheets)), guessable)


def _answers(asked: Exercise) -> list[tuple[str, str]]:
    """Labels and answers, in HTML. A story has one for each row of its table."""
    if asked.model:
        rows = ([*map(escape, row[:3]), *map(short, row[3:])] for row in asked.model.rows())
        return [(f"Row {number}", ", ".join(row)) for number, row in enumerate(rows, 1)]
    return [(part.label, part.answer_text) for part in asked.parts]


def key_rows(sheets: list[Sheet]) -> Iterator[tuple[str, str, str, str]]:
    yield "variant", "question", "part", "answer"
    for number, sheet in enumerate(sheets, 1):
        for place, asked in enumerate(sheet.exercises, 1):
            is_named = {part.label for part in asked.parts if part.options}
            for label, answer in _answers(asked):
                text = plain(answer) if label in is_named else plain(answer).replace("−", "-")
                yield str(number), str(place), plain(label), text


def _files(recipe: Recipe, sheets: list[Sheet]) -> Iterator[tuple[str, str]]:
    name = f"{escape(recipe.choices.setting().world.title)}: homework {recipe.label}"
    blank, solved = [], []
    for number, sheet in enumerate(sheets, 1):
        blank.append(article(title := f"{name}, variant {number}", sheet, with_answers=False))
        solved.append(article(f"{name}, key to variant {number}", sheet, with_answers=True))
        yield f"sheets/variant-{number:03}.html", document(title, blank[-1:])
    yield "sheets/all.html", document(f"{name}, all variants", blank)
    rows = (
        (number, place, asked.answer_text or "<br>".join(row for _, row in _answers(asked)))
        for number, sheet in enumerate(sheets, 1)
        for place, asked in enumerate(sheet.exercises, 1)
    )
    at_a_glance = f"<h1>{name}, key</h1>{table(['Variant', 'Question', 'Answer'], rows)}"
    yield "key.html", document(f"{name}, key", [at_a_glance, *solved])
    yield "key.csv", "\ufeff" + as_csv(key_rows(sheets))  # The mark tells Excel that it is UTF-8.
    yield FILE_NAME, write_recipe(recipe)


@cached
def download(recipe: Recipe) -> Download:
    """The page shows nothing until it has this, so no download can fail later."""
    sheets, guessable = make(recipe)
    archive = io.BytesIO()
    with ZipFile(archive, "w") as files:
        for name, text in _files(recipe, sheets):
            check_time(remedy="Fewer variants, or a smaller world,")
            entry = ZipInfo(name)  # It has a fixed date, so the same homework is the same file.
            entry.external_attr = 0o644 << 16
            files.writestr(entry, text, ZIP_DEFLATED)
    return Download(archive.getvalue(), sheets[0], guessable)
