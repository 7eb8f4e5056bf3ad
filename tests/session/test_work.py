"""The reader's work: its history, its record in the browser, and links that carry some of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdp_ui.session import history
from mdp_ui.session.history import BLANK, History, Version
from mdp_ui.session.work import Record, UnreadableRecordError, Work, read_record
from mdp_ui.worlds import links


def made(*texts):
    result = History()
    for text in texts:
        result.push(Version(text))
    return result


def goods(of):
    return [version.good for version in of.versions]


@given(st.lists(st.sampled_from([-1, 1, "edit"]), max_size=40))
def test_undo_and_redo_are_two_stacks(actions):
    mine, done, undone = History(), [""], []
    for number, action in enumerate(actions):
        if action == "edit":
            mine.push(Version(str(number)))
            done, undone = [*done, str(number)], []
        else:
            mine.step(action)
            if action == -1 and len(done) > 1:
                undone.append(done.pop())
            elif action == 1 and undone:
                done.append(undone.pop())
        assert mine.shown.good == done[-1]
    work, again = Work(), Work()
    work.histories["map"] = mine
    again.merge(read_record(work.record()), {})
    assert again.state == work.state


def test_a_link_that_opens_a_visit_hides_the_readers_own_but_does_not_replace_it():
    mine = made("mine")
    mine.follow("theirs", is_opening=True)
    assert (mine.shown.good, mine.own.good) == ("theirs", "mine")
    mine.push(Version("theirs, edited"))
    assert goods(mine) == ["mine", "theirs", "theirs, edited"]


def test_back_never_brings_an_older_version():
    mine = made("old", "new")
    mine.follow("old", is_opening=False)
    assert mine.shown.good == "new"


def test_a_digest_finds_a_version_only_once_the_browser_has_given_it():
    large, fresh = "x" * 5000, History()
    fresh.follow(links.parameter(large), is_opening=True)
    with pytest.raises(links.NotInLinkError):
        links.unpack(fresh.shown.good)
    fresh.merge(made(large, "later").saved, BLANK)
    fresh.follow(links.parameter(large), is_opening=False)
    assert fresh.shown.good == large


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("", "", "ab", "ab"),
        ("", "c", "ab", "abc"),
        ("a", "ab", "a", "ab"),
        ("a", "ac", "ab", "abc"),
        ("ab", "ab", "ac", "ac"),
        ("ab", "ab", "", ""),
        ("ab", "abc", "d", "dc"),
    ],
)
def test_two_tabs_keep_each_others_edits_and_bring_back_nothing_old(base, ours, theirs, merged):
    mine = made(*ours)
    mine.merge(made(*theirs).saved, made(*base).saved)
    assert ("".join(goods(mine)), mine.shown.good) == (merged, merged[-1:])


def test_large_versions_make_room_before_small_ones():
    large = [letter * (history.MOST_TEXT - 100) for letter in "abcd"]
    assert goods(made("small", *large)) == ["", "small", *large[1:]]
    assert len(made(*map(str, range(500))).versions) == history.MOST_VERSIONS


FORMAT_1 = Record(
    '{"format": 1, "histories": {"map": {"place": 0, "versions": [{"good": "g", "typed": "t", '
    '"columns": [], "remarks": ["Read."]}, {"file": "f", "columns": [1, 2], "remarks": []}]}}}',
    {"g": "1.good", "t": "1.typed", "f": "1.file"},
)


def test_format_1_opens_for_ever():
    versions = [Version("1.good", "1.typed", remarks=("Read.",)), Version("", "", "1.file", (1, 2))]
    assert read_record(FORMAT_1) == {"map": (0, versions)}


@pytest.mark.parametrize(
    ("old", "new"),
    [('t": 1', 't": 2'), ('"g"', '"gone"'), ('e": 0', 'e": 7'), ("{", "["), ("[1, 2]", "3")],
)
def test_a_damaged_or_newer_record_is_refused(old, new):
    with pytest.raises(UnreadableRecordError):
        read_record(FORMAT_1._replace(listing=FORMAT_1.listing.replace(old, new)))
