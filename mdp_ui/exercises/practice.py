"""The questions that a student answers on the page."""

from mdp_ui.cache import cached
from mdp_ui.exercises import kinds, modelling, worksheet
from mdp_ui.exercises.choosing import Chooser
from mdp_ui.exercises.draws import Draws
from mdp_ui.exercises.forms import Exercise
from mdp_ui.worlds.setting import Setting


def follows_worksheet(setting: Setting) -> bool:
    """Whether a worksheet's guesses of 1 to 9 suit the size of the rewards."""
    return 0.5 <= (setting.model.reward_bound or 1) <= 100


@cached
def question(setting: Setting, seed: int, position: int, attempt: int = 0) -> Exercise:
    kind = kinds.KEYS[position]
    if kind == "story":  # Browsers keep answers to these, so a seed's story must not change.
        drawn = modelling.story(setting, worksheet.WorksheetDraws(seed, position + 1, attempt + 1))
    elif kind in worksheet.KINDS and not attempt and follows_worksheet(setting):
        drawn = worksheet.best_candidate(setting, seed, kind)
    else:
        drawn = Chooser(kind).choose(setting, Draws(seed, kind, attempt))
    return kinds.written_out(setting, [(kind, drawn)])[0]
