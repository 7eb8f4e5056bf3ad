"""A step's words: its introduction and, below the picture, its theory, proof and code."""

import inspect
import re
from string import Template

from mdp_core import listings
from mdp_plots.names import escape
from mdp_ui.layout.article import Article
from mdp_ui.stage import lecture
from mdp_ui.stage.lesson import Code, Prose
from mdp_ui.stage.view import View
from mdp_ui.text import formulas
from mdp_ui.worlds.drawing import picture_of

DICE = """dice: Model = {
    "in": {"stay": [(2 / 3, "in", 4), (1 / 3, "end", 4)], "quit": [(1, "end", 10)]},
    "end": {},
}
"""


class _Template(Template):
    delimiter = "@"  # LaTeX has the dollar sign and the braces.


def filled(view: View, text: str) -> str:
    world, picture = view.world, picture_of(view.world)
    return _Template(text).substitute(
        formulas.COLOURS | formulas.PARTS | view.mentioned,
        noun=world.noun,
        dial=world.parameters[0].word,
        action_sign=picture.action_sign,
        value_sign=picture.value_sign,
    )


def introduce(article: Article, view: View, prose: Prose) -> None:
    article.heading, text = filled(view, prose.heading), prose.introduction
    if view.presenting:
        article.heading = lecture.title(view.visit) or article.heading
        formulas_in_it = re.findall(r"\$\$.*?\$\$", prose.introduction, re.DOTALL)
        text = "\n\n".join([prose.definition, *formulas_in_it])
        if view.address.flag("qr"):
            text = "Point your phone's camera at the code."
    article.introduction = filled(view, text)


def about_the_world(view: View) -> str:
    """How to read its picture, its rules, and where it comes from."""
    world = view.world
    parts = escape(picture_of(world).legend), escape(view.setting.rules)
    return "".join(f"<p>{part}</p>" for part in (*parts, f"<i>{escape(world.credit)}</i>"))


def go_deeper(article: Article, view: View, prose: Prose, code: Code | None) -> None:
    article.more, article.proof = filled(view, prose.more), filled(view, prose.proof)
    article.code = code


def source(code: Code) -> str:
    """With the lines that open its module and a model to try, so that it runs if it is pasted."""
    opening = inspect.getsource(listings).partition("\n\ndef ")[0].rpartition('"""')[2].lstrip()
    functions = map(inspect.getsource, code.functions)
    return "\n\n".join([opening, *functions, f"{DICE}print({code.example})"])
