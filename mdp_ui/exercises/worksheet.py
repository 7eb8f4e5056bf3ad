"""Questions and their key on paper, as HTML that needs no other file."""

from collections.abc import Iterable, Sequence

from mdp_ui.exercises.forms import Question
from mdp_ui.exercises.kinds import ON_A_WORKSHEET, question
from mdp_ui.exercises.modelling import HEADER
from mdp_ui.exercises.paper import paper_setting
from mdp_ui.exercises.puzzles import puzzles
from mdp_ui.paths import static
from mdp_ui.pictures.drawing import picture_of
from mdp_ui.words.markup import table
from mdp_ui.words.names import escape, listed
from mdp_ui.words.numbers import short
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

EMPTY_ROWS = 7
NAME = '<p class="name">Name:</p>'


def document(title: str, articles: Iterable[str]) -> str:
    """Each article begins a new page."""
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f"<style>{static('worksheet.css')}{static('board.css')}</style>"
        + "".join(f"<article>{article}</article>" for article in articles)
    )


def close_up(world: World, asked: Question) -> str:
    """On a large board, the cells that a question about moves needs."""
    scene = asked.scene
    return picture_of(world).close_up(scene.selected) if scene and not len(scene.route) else ""


def _blanks(asked: Question) -> str:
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


def sheet(title: str, setting: Setting, asked: Sequence[Question], with_answers: bool) -> str:
    sections = []
    for number, each in enumerate(asked, 1):
        answer = f"<p><b>Answer:</b> {each.answer_text}</p>" if each.parts else ""
        end = f'<div class="key">{answer}{each.solution}</div>' if with_answers else _blanks(each)
        sections.append(
            f"<section><h2>{number}. {each.title}<small>{title}</small></h2><p>{each.ask}</p>"
            f"{close_up(setting.world, each)}{each.given}{end}</section>"
        )
    return (
        f"<h1>{title}</h1>{'' if with_answers else NAME}{picture_of(setting.world).on_paper()}"
        f"<p>{setting.rules} The discount is <b>γ = {short(setting.gamma)}</b>. "
        f"Give numbers to three significant digits.</p>{''.join(sections)}"
    )


def worksheet(world: World, seed: int, with_answers: bool) -> str:
    setting, usual = paper_setting(world, seed), Setting.default(world)
    title = f"{escape(world.title)}: {'answer key' if with_answers else 'worksheet'} {seed}"
    asked = [question(setting, seed, kind) for kind in range(ON_A_WORKSHEET)]
    goals = "".join(
        f"<li>{goal.words}. One answer: <b>{usual.but(**solution).describe()}</b></li>"
        if with_answers
        else f"<li>{goal.words}</li>"
        for goal, solution in puzzles(usual)
    )
    if goals:
        goals = (
            "<section><h2>In the app</h2><p>Find settings at which the agent…</p>"
            f"<ul>{goals}</ul></section>"
        )
    return document(title, [sheet(title, setting, asked, with_answers) + goals])
