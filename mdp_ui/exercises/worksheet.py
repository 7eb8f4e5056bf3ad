"""A printable worksheet and its answer key, each as one self-contained HTML file."""

from mdp_ui.exercises.puzzles import puzzles
from mdp_ui.exercises.questions import KINDS, paper_setting, question
from mdp_ui.paths import static
from mdp_ui.pictures.drawing import picture_of
from mdp_ui.words.names import escape, listed
from mdp_ui.words.numbers import short
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World


def worksheet(world: World, seed: int, with_answers: bool) -> str:
    setting, usual = paper_setting(world, seed), Setting.default(world)
    sections = []
    for number in range(len(KINDS)):
        q = question(setting, seed, number)
        section = f"<h2>{number + 1}. {q.title}</h2><p>{q.ask}</p>{q.given}"
        if q.options:
            section += f"<p>Choose from {listed([escape(o) for o in q.options], 'or', 60)}.</p>"
        if with_answers:
            sections.append(f'{section}<div class="key">{q.solution}</div>')
        else:
            sections.append(f'{section}<p class="blank">Answer:</p>')
    goals = "".join(
        f"<li>{goal.words}. One answer: <b>{usual.but(**solution).describe()}</b></li>"
        if with_answers
        else f"<li>{goal.words}</li>"
        for goal, solution in puzzles(usual)
    )
    if goals:
        sections.append(
            f"<h2>In the app</h2><p>Find settings at which the agent…</p><ul>{goals}</ul>"
        )
    title = f"{escape(world.title)}: {'answer key' if with_answers else 'worksheet'} {seed}"
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f"<style>{static('worksheet.css')}</style>"
        f"<h1>{title}</h1>{picture_of(world).on_paper()}"
        f"<p>{setting.rules} The discount is <b>γ = {short(setting.gamma)}</b>. "
        "Give numbers to three significant digits.</p>"
        + "".join(f"<section>{section}</section>" for section in sections)
    )
