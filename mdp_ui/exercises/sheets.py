"""Exercises and their key on paper, as HTML that needs no other file."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from mdp_plots.names import escape, listed
from mdp_plots.numbers import short
from mdp_ui.exercises.forms import Exercise
from mdp_ui.exercises.modelling import HEADER
from mdp_ui.paths import style_sheet
from mdp_ui.text.markup import table
from mdp_ui.worlds.drawing import picture_of
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

EMPTY_ROWS = 7
NAME = '<p class="name">Name:</p>'


class Sheet(NamedTuple):
    #: HTML: the board, the rules and the discount.
    world: str
    exercises: list[Exercise]


def close_up(world: World, asked: Exercise) -> str:
    """On a large board, the cells that a question about moves needs."""
    scene = asked.scene
    return picture_of(world).close_up(scene.selected) if scene and not len(scene.route) else ""


def on_paper(setting: Setting, exercises: Iterable[Exercise]) -> Sheet:
    """The sheet holds all that it prints, and nothing as large as the model."""
    return Sheet(
        f"{picture_of(setting.world).on_paper()}<p>{setting.rules} The discount is "
        f"<b>γ = {short(setting.gamma)}</b>. Give numbers to three significant digits.</p>",
        [
            replace(each, given=close_up(setting.world, each) + each.given, scene=None)
            for each in exercises
        ],
    )


def _blanks(asked: Exercise) -> str:
    if asked.model:
        return f'<div class="empty">{table(HEADER, [[""] * len(HEADER)] * EMPTY_ROWS)}</div>'
    choices = (
        f"<p>{f'At {escape(part.of)}, choose' if part.of else 'Choose'} from "
        f"{listed(list(map(escape, part.options)), 'or', 60)}.</p>"
        for part in asked.parts
        if part.options
    )
    blanks = "".join(f'<p class="blank">{part.label}:</p>' for part in asked.parts)
    return f'{"".join(choices)}<div class="blanks">{blanks}</div>'


def article(title: str, sheet: Sheet, with_answers: bool) -> str:
    sections = []
    for number, each in enumerate(sheet.exercises, 1):
        answer = f"<p><b>Answer:</b> {each.answer_text}</p>" if each.parts else ""
        end = f'<div class="key">{answer}{each.solution}</div>' if with_answers else _blanks(each)
        sections.append(
            f"<section><h2>{number}. {each.title}<small>{title}</small></h2><p>{each.ask}</p>"
            f"{each.given}{end}</section>"
        )
    return f"<h1>{title}</h1>{'' if with_answers else NAME}{sheet.world}{''.join(sections)}"


def document(title: str, articles: Iterable[str]) -> str:
    """Each article begins a new page."""
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f"<style>{style_sheet('worksheet')}{style_sheet('board')}</style>"
        + "".join(f"<article>{each}</article>" for each in articles)
    )
