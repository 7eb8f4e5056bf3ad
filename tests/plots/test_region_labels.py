from itertools import combinations

import pytest

from mdp_plots.regions import MOST_NAMED
from mdp_ui.experiments.sweep_2d import region_map
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting


@pytest.mark.parametrize("key", WORLDS)
def test_each_region_is_named_on_itself_or_by_a_line_to_it(key):
    usual = Setting.default(WORLDS[key])
    for dials in combinations([dial for dial in usual.world.dials if dial.swept][:3], 2):
        drawn = region_map(usual, *dials)
        seen = {behaviour for row in drawn.found.behaviours for behaviour in row}
        labels = drawn.figure["layout"]["annotations"]
        assert len(labels) == len(seen) <= MOST_NAMED
        assert len(drawn.key) <= 1
        for label in labels:
            [there] = drawn.found.shown_at(complex(label["x"], label["y"]))
            words = drawn.key.get(label["text"], label["text"].replace("<br>", " "))
            assert words == usual.world.behaviour_words(usual.model, there)
