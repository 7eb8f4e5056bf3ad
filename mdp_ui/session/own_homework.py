"""Which homework an address means. It holds the label and the choices, and the browser the secret.

The history "homework" has a version for each recipe. Since a tab names its own by label, nothing
that another tab does can change it.
"""

from collections.abc import Iterator
from contextlib import suppress

from mdp_core import MDPError
from mdp_ui.exercises.kinds import KEYS
from mdp_ui.exercises.recipe import Choices, Recipe, parse_recipe, read_recipe, write_recipe
from mdp_ui.session.address import HOMEWORK, HOMEWORK_CHOICES
from mdp_ui.session.history import Version
from mdp_ui.session.visit import Visit
from mdp_ui.worlds import catalogue, custom, links


def _version(recipe: Recipe) -> Version:
    """An own world is a text of its own, so that many versions can share it."""
    text = write_recipe(recipe, own_world="")
    return Version(links.pack(text), file=recipe.choices.own_world, remarks=(recipe.label,))


def _readable(versions: list[Version]) -> Iterator[Recipe]:
    """Latest first. One in a later format stays in the browser, unused."""
    for version in reversed(versions):
        with suppress(MDPError):
            yield parse_recipe(links.unpack(version.good), own_world=version.file)


def own(visit: Visit) -> Recipe | None:
    """The one that the reader last changed, opened or downloaded."""
    return next(_readable([visit.work[HOMEWORK].own]), None)


def named(visit: Visit) -> Recipe | None:
    label = visit.address.text(HOMEWORK)
    return next(_readable([v for v in visit.work[HOMEWORK].versions if label in v.remarks]), None)


def follow_link(visit: Visit) -> None:
    """A homework keeps its map or table, even if the reader's own has changed since."""
    if (recipe := named(visit)) and recipe.choices.own_world:
        history, packed = visit.work[recipe.choices.world], recipe.choices.own_world
        history.linked = "" if packed == history.own.good else packed
        visit.address.put(**{recipe.choices.world: links.parameter(packed)})


def _parameters(choices: Choices) -> dict[str, str | None]:
    """As in an address. Those that it mustn't have are None."""
    return dict.fromkeys(catalogue.SETTINGS) | {
        "world": choices.world,
        "terminals": choices.terminals,
        **{name: repr(value).removesuffix(".0") for name, value in choices.settings.items()},
        "kinds": "".join(str(KEYS.index(kind)) for kind in choices.kinds),
        "count": str(choices.questions),
        "variants": str(choices.variants),
        "vary": str(choices.vary).lower(),
    }


def show(visit: Visit, recipe: Recipe | None) -> None:
    if recipe:
        visit.address.put(**_parameters(recipe.choices), **{HOMEWORK: recipe.label})
        follow_link(visit)


def resume(visit: Visit) -> bool:
    """Open the reader's own homework, unless the address asks for another. Says whether it did."""
    address = visit.address
    if address.only((HOMEWORK, *HOMEWORK_CHOICES)) or not (recipe := own(visit)):
        return False
    choices = recipe.choices
    usual = _parameters(choices) | {choices.world: links.parameter(choices.own_world)}
    asked = address.only({"world", *catalogue.SETTINGS, *{address.world} & {*custom.TITLES}})
    if is_own := all(usual.get(name) == text for name, text in asked.items()):
        show(visit, recipe)
    return is_own


def keep(visit: Visit, recipe: Recipe) -> None:
    """It becomes the reader's own. Undo goes back to the one that was on screen."""
    for each in filter(None, (named(visit), recipe)):
        visit.work[HOMEWORK].append(_version(each))
    visit.address.put(**{HOMEWORK: recipe.label})


def recipe_for(visit: Visit, choices: Choices) -> Recipe:
    """Choices that the browser has seen give their homework again. Others get a new secret.

    No two share a secret, or a practice homework's recipe would give away the graded one.
    """
    history = visit.work[HOMEWORK]
    known = _readable([*history.versions, history.own])
    return next((each for each in known if each.choices == choices), Recipe(choices))


def choose(visit: Visit, recipe: Recipe) -> None:
    """Keep it. If its choices came with a link, the reader's own homework stays their own."""
    history, label = visit.work[HOMEWORK], visit.address.text(HOMEWORK)
    is_from_link, before = not named(visit), history.own
    keep(visit, recipe)
    if is_from_link and before.good:
        history.append(before)
    if is_from_link and label and label != recipe.label:
        history.refusal = (
            f"This link is to homework {label[:8]}, whose recipe is not in this browser. Here are "
            "the same choices with other numbers. To get that one, open its recipe."
        )


def open_file(visit: Visit, data: bytes) -> None:
    try:
        recipe = read_recipe(data)
    except MDPError as error:
        visit.work[HOMEWORK].refusal = f"{error} Your homework is as it was."
    else:
        keep(visit, recipe)
        show(visit, recipe)
