"""A printable worksheet and its answer key, each as one self-contained HTML file."""

from mdp_ui.exercises.puzzles import puzzles
from mdp_ui.exercises.questions import KINDS, paper_setting, question
from mdp_ui.plot import STATIC
from mdp_ui.setting import Setting
from mdp_ui.text import escape, listed, short
from mdp_ui.worlds.world import World


def worksheet(world: World, seed: int, with_answers: bool) -> str:
    setting, sections = paper_setting(world, seed), []
    for number in range(len(KINDS)):
        q = question(setting, seed, number)
        options = f"<p>Choose from {listed([escape(o) for o in q.options], 'or', 60)}.</p>" * bool(
            q.options
        )
        ending = (
            f'<div class="key">{q.solution}</div>'
            if with_answers
            else '<p class="blank">Answer:</p>'
        )
        sections.append(f"<h2>{number + 1}. {q.title}</h2><p>{q.ask}</p>{q.given}{options}{ending}")
    goals = "".join(
        f"<li>{puzzle.goal}{f'. One answer: <b>{puzzle.solution}</b>' * with_answers}</li>"
        for puzzle in puzzles(Setting.default(world))
    )
    if goals:
        sections.append(
            f"<h2>In the app</h2><p>Find settings at which the agent…</p><ul>{goals}</ul>"
        )
    title = f"{world.title}: {'answer key' if with_answers else 'worksheet'} {seed}"
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f"<style>{(STATIC / 'worksheet.css').read_text('utf-8')}</style>"
        f"<h1>{title}</h1>{world.picture.on_paper()}"
        f"<p>{setting.rules} The discount is <b>γ = {short(setting.gamma)}</b>. "
        "Give numbers to three significant digits.</p>"
        + "".join(f"<section>{section}</section>" for section in sections)
    )
