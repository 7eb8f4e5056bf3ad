"""A homework's recipe: its secret and its choices. docs/homework.md has the format."""

import hashlib
import io
import json
import re
import secrets
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from mdp_core import MDPError
from mdp_core.files.sources import check_size
from mdp_core.grid import TERMINALS, Terminals
from mdp_core.remarks import quoted
from mdp_ui.exercises.kinds import KEYS
from mdp_ui.exercises.variants import chance_dials
from mdp_ui.worlds import catalogue, custom
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter, World

#: Recipes are saved work: every version must give the same sheets and key for ever.
FORMAT = 1
FILE_NAME = "recipe.json"
MOST_VARIANTS, MOST_QUESTIONS, LEAST_GAMMA = 100, 20, 0.1
#: Variants × questions × the world's outcomes.
MOST_WORK = 20_000_000
NOT_A_RECIPE = (
    f"This is not a homework's recipe. Give the zip that you downloaded, or its {FILE_NAME}."
)


class Choices(NamedTuple):
    world: str
    #: A reader's own map or table, packed as in a link. Empty for a built-in world.
    own_world: str
    #: None for a world with no terminal cells.
    terminals: Terminals | None
    #: γ, and the values of `fixed_dials`.
    settings: dict[str, float]
    #: They take turns until there are so many `questions`.
    kinds: tuple[str, ...]
    questions: int
    variants: int
    #: Whether each variant has its own chances and rewards.
    vary: bool

    def setting(self) -> Setting:
        if self.world in custom.TITLES:
            read = custom.map_world if self.world == "map" else custom.table_world
            world = read(self.own_world)
        else:
            world = catalogue.WORLDS[self.world]
        if world.conventions and self.terminals:
            world = world.conventions.under(self.terminals)
        return Setting.default(world).but(**self.settings)


def fixed_dials(world: World, vary: bool) -> list[Parameter]:
    """Those that the teacher sets. The others are drawn for each variant."""
    return [dial for dial in world.parameters if not (vary and dial in chance_dials(world))]


@dataclass(frozen=True)
class Recipe:
    choices: Choices
    #: It decides every number, so it is on no sheet and in no link.
    secret: str = field(default_factory=lambda: secrets.token_hex(16))

    @cached_property
    def cache_key(self) -> str:
        """The seed of every draw. Any change of the recipe gives an unrelated one."""
        text = json.dumps([FORMAT, self.secret, *self.choices], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    @property
    def label(self) -> str:
        """Tells which sheets go with which key, and gives nothing away."""
        return hashlib.sha256(self.cache_key.encode()).hexdigest()[:8].upper()


def write_recipe(recipe: Recipe, **instead: str) -> str:
    head = {"cliffside_homework": FORMAT, "label": recipe.label, "secret": recipe.secret}
    return json.dumps(head | recipe.choices._asdict() | instead, indent=1) + "\n"


def _check_counts(choices: Choices) -> None:
    if not choices.kinds:
        raise MDPError("Choose at least one kind of question.")
    counts = (
        ("variants", choices.variants, 1, MOST_VARIANTS),
        ("questions", choices.questions, len(choices.kinds), MOST_QUESTIONS),
    )
    for things, number, least, most in counts:
        if not least <= number <= most:
            raise MDPError(f"The homework must have from {least} to {most} {things}.")


def check_limits(choices: Choices) -> None:
    _check_counts(choices)
    if len(choices.own_world) > 0.99 * custom.MAX_BYTES:
        raise MDPError("With this world the recipe would be over 5 MB, which is the limit.")
    outcomes = len(choices.setting().model.reward)
    if choices.variants * choices.questions * outcomes > MOST_WORK:
        raise MDPError(
            f"This world is so large that its variants can have {MOST_WORK // outcomes:,} "
            "questions in all. Choose fewer variants, or fewer questions."
        )


def read_recipe(data: bytes) -> Recipe:
    """From the recipe's file, or from the zip that holds it."""
    check_size(len(data), custom.MAX_BYTES)
    recipe = parse_recipe(_unzipped(data) if data.startswith(b"PK") else data)
    _check_settings(recipe.choices)
    check_limits(recipe.choices)
    return recipe


def _unzipped(data: bytes) -> bytes:
    try:
        with ZipFile(io.BytesIO(data)) as files:
            names = [name for name in files.namelist() if name.rpartition("/")[2] == FILE_NAME]
            found = files.open(names[0]).read(custom.MAX_BYTES + 1) if len(names) == 1 else None
    except BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error:
        raise MDPError(f"The zip is damaged or locked. Try its {FILE_NAME} alone.") from None
    if found is None:
        raise MDPError(
            f"The zip must hold one {FILE_NAME}, and this one has {len(names) or 'none'}."
        )
    check_size(len(found), custom.MAX_BYTES)
    return found


def parse_recipe(data: bytes, **instead: str) -> Recipe:
    """Checks each entry's type and the label, but reads no world."""
    try:
        record = json.loads(data)
    except ValueError, RecursionError:
        is_ours = b"cliffside_homework" in data
        raise MDPError(
            "The recipe is damaged: it is not JSON." if is_ours else NOT_A_RECIPE
        ) from None
    if not (isinstance(record, dict) and "cliffside_homework" in record):
        raise MDPError(NOT_A_RECIPE)
    if record["cliffside_homework"] != FORMAT:
        raise MDPError("This recipe comes from a newer Cliffside, or its version is damaged.")
    record |= instead

    def entry(name: str, kind: type, is_sound: Callable[[Any], object] = lambda _: True) -> Any:
        if type(record.get(name)) is not kind or not is_sound(record[name]):
            raise MDPError(
                f"The recipe is damaged: its {quoted(name)} is missing or makes no sense."
            )
        return record[name]

    world = entry("world", str, lambda key: key in (*catalogue.WORLDS, *custom.TITLES))
    choices = Choices(
        world,
        entry("own_world", str, lambda packed: bool(packed) == (world in custom.TITLES)),
        None
        if record.get("terminals") is None
        else entry("terminals", str, TERMINALS.__contains__),
        entry("settings", dict, lambda dials: {*map(type, dials.values())} <= {int, float}),
        tuple(entry("kinds", list, lambda kinds: kinds == [key for key in KEYS if key in kinds])),
        entry("questions", int),
        entry("variants", int),
        entry("vary", bool),
    )
    _check_counts(choices)
    recipe = Recipe(choices, entry("secret", str, re.compile("[0-9a-f]{32}").fullmatch))
    if record.get("label") != recipe.label:
        raise MDPError("The recipe has been changed: it no longer gives the homework of its label.")
    return recipe


def _check_settings(choices: Choices) -> None:
    try:
        usual = choices._replace(settings={}).setting()
    except MDPError as error:
        raise MDPError(f"The recipe's {choices.world} can't be opened. {error}") from None
    dials = fixed_dials(usual.world, choices.vary)
    limits = {"gamma": (LEAST_GAMMA, 1.0)} | {dial.name: dial.limits for dial in dials}
    for name in {**limits, **choices.settings}:
        if name not in limits or type(choices.settings.get(name)) is not type(usual.dials[name]):
            raise MDPError(
                f"The recipe is damaged: its setting {quoted(name)} is missing or wrong."
            )
        low, high = limits[name]
        if not low <= choices.settings[name] <= high:
            raise MDPError(f"The recipe's {name} must be from {low:g} to {high:g}.")
