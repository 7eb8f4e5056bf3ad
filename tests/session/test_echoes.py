import pytest

from mdp_ui.session.echoes import Echoes


@pytest.mark.parametrize(
    ("value", "is_only_news", "counts"),
    [
        ("first", False, False),
        ("second", False, False),
        ("third", False, False),
        ("first", True, True),
        ("typed", False, True),
    ],
)
def test_a_value_that_the_app_gave_counts_only_if_it_comes_alone(value, is_only_news, counts):
    echoes, heard = Echoes(), []
    for given in ("first", "second", "third"):
        echoes.give("box", given, reported="first")
    echoes.hear("box", value, lambda: heard.append(value))
    echoes.settle(is_only_news)
    assert heard == ([value] if counts else [])
