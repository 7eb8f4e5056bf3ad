"""Messages may be lost, repeated, bunched or overtaken in either direction, and it does no harm."""

import orjson
from hypothesis import given, settings
from hypothesis import strategies as st

from mdp_ui.stage.channel import MOST_UNCONFIRMED, Channel
from mdp_ui.stage.patches import difference
from tests.pages.visiting import Reader
from tests.stage.patching import patched

KEYS = st.sampled_from("abc")
JSON = st.recursive(
    st.none() | st.integers(0, 2) | KEYS,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(KEYS, inner)
        | st.lists(st.dictionaries(KEYS, inner), min_size=2, max_size=2)
    ),
    max_leaves=8,
)


@given(JSON, JSON)
def test_a_patch_turns_the_old_value_into_the_new(old, new):
    assert patched(old, difference(old, new)) == new


def test_a_patch_leaves_out_what_has_not_changed():
    old = {"parts": [{"text": "same"}, {"text": "same", "value": 1, "hint": ""}]}
    new = {"parts": [{"text": "same"}, {"text": "same", "value": 2}]}
    assert difference(old, new) == {"parts": {"1": {"value": [2], "hint": []}}}


class Browser:
    """The protocol of browser/channel.js."""

    def __init__(self):
        self.events, self.heard, self.version, self.descriptions, self.effects = [], 0, 0, {}, []

    def message(self, token):
        numbered = [[number, *event] for number, event in enumerate(self.events, 1)]
        return {"visit": token, "shown": self.version, "events": numbered[self.heard :]}

    def receive(self, data):
        reply = orjson.loads(data)
        if reply["version"] > self.version:
            self.effects += [each for version, each in reply["effects"] if version > self.version]
            shown = patched(self.descriptions.get(reply["base"]), reply["patch"])
            self.heard, self.version = reply["heard"], reply["version"]
            self.descriptions = {n: d for n, d in self.descriptions.items() if n >= reply["base"]}
            self.descriptions[self.version] = shown

    @property
    def shown(self):
        return self.descriptions[self.version]


#: The reader acts, or any one message that was ever sent arrives, or the server answers.
TRAFFIC = st.lists(
    st.tuples(st.sampled_from(["act", "to server", "answer", "to browser"]), st.integers(0, 3)),
    min_size=10,
    max_size=60,
)


def exchange(traffic, token, event, hear, reply):
    """Play the traffic, and then let one last message through each way."""
    browser, messages, replies = Browser(), [], [reply()]
    for what, age in traffic:
        if what == "act":
            browser.events.append(event(len(browser.events)))
            messages.append(browser.message(token))
        elif what == "to server" and messages:
            hear(messages[-1 - age % len(messages)])
        elif what == "answer":
            replies.append(reply())
        elif what == "to browser":
            browser.receive(replies[-1 - age % len(replies)])
    hear(browser.message(token))
    browser.receive(reply())
    return browser


@given(TRAFFIC)
def test_each_event_and_each_effect_happens_once_and_in_order(traffic):
    channel, applied, pending = Channel(), [], []

    def hear(message):
        for event in channel.unheard(message):
            channel.heard = event.number
            applied.append(event.detail)
            pending.append(event.detail)

    def reply():
        effects, pending[:] = pending.copy(), []
        return channel.reply({str(each): each for each in applied[-3:]}, effects)

    browser = exchange(traffic, channel.token, lambda n: ("count", n), hear, reply)
    counted = list(range(len(browser.events)))
    assert applied == counted
    assert [each for effects in browser.effects for each in effects] == counted
    assert browser.shown == {str(each): each for each in counted[-3:]}


@settings(max_examples=12)
@given(TRAFFIC)
def test_no_click_is_lost_between_moves_of_a_dial(traffic):
    """Each backup is added to the list in the address, so it shows the clicks in order."""

    def event(number):
        if number % 3 == 1:
            return "turn", {"gamma": number / 100}
        return "use", {"place": "evaluation backup", "name": "picture", "value": number % 5}

    tab = Reader("evaluation", step="backup").tab
    browser = exchange(traffic, tab.channel.token, event, tab.hear, tab.reply)
    clicks = [str(detail["value"]) for kind, detail in browser.events if kind == "use"]
    assert tab.visit.address.text("done") == "-".join(clicks)
    whole = Browser()
    tab.channel.shown = 0
    whole.receive(tab.reply())
    assert browser.shown == whole.shown


def test_a_message_for_an_earlier_visit_is_ignored():
    assert not Channel().unheard(
        {"visit": Channel().token, "shown": 3, "events": [[1, "rest", {}]]}
    )


def test_a_browser_that_never_confirms_costs_bounded_memory():
    channel = Channel()
    for number in range(50):
        channel.reply({"number": number})
    assert len(channel._sent) <= MOST_UNCONFIRMED + 1
