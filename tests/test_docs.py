"""The examples and links in the docs are true."""

import doctest
import re
import subprocess
import sys
from urllib.parse import parse_qsl

import pytest

from mdp_core import read_map, read_table
from mdp_ui.session.decks import read_deck
from mdp_ui.worlds import links
from tests.pages.visiting import ROOT, Reader

DOCS = {path.name: path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md")}


def block(page, language):
    return re.search(f"```{language}\n(.*?)```", DOCS[page], re.DOTALL)[1]


def test_library_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile("docs/library.md", module_relative=False, encoding="utf-8")
    assert tried
    assert not failed


def test_command_line_example():
    command, _, output = block("library.md", "console").partition("\n")
    done = subprocess.run(
        [sys.executable, *command.split()[2:]], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout == output


def test_format_examples():
    assert read_table(block("formats.md", "csv")).states == ("working", "worn", "broken")
    assert read_map(links.unpack(read_deck(block("formats.md", "json")).slides[1].settings["map"]))
    assert read_map(block("formats.md", "map")) == read_map(
        (ROOT / "examples/swamp.txt").read_bytes()
    )


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples").glob("*.csv")), ids=lambda path: path.name
)
def test_example_tables_need_no_rescaling(path):
    assert not read_table(path.read_bytes()).rescaled


@pytest.mark.parametrize(
    ("page", "query"), re.findall(r"8501/(\w*)\??([^)]*)\)", DOCS["teaching.md"])
)
def test_the_teachers_links_keep_every_parameter(page, query):
    parameters = dict(parse_qsl(query))
    reader = Reader(page or "start", **parameters)
    assert reader.address.items() >= parameters.items()
    assert not reader.alerts


@pytest.mark.parametrize(
    ("address", "shows"),
    [
        ("?present=true", "You are at r4c1"),
        ("transitions?present=true", "The expected reward of right from r4c2"),
        ("discount?step=compare&present=true", "cross at γ = 0.464"),
        ("bellman?present=true", "At r4c1, up is best"),
        ("bellman?slip=0.3&embed=true", "0.7 (0 + 0.9"),
        ("value_iteration?present=true", "starts as a guess of 0"),
        ("value_iteration?step=converge&present=true", "round 50"),
        ("sweep?step=drag&dial=step_cost&present=true", "0.668, 1.282 and 4.178"),
        ("exercises?seed=1", "What is the probability"),
        ("exercises?step=design", "jumps off the cliff"),
        ("exercises?step=printable&seed=7", "at seed 7."),
        ("dice?present=true", "You are at the table"),
        ("evaluation?step=episodes&present=true", "The exact value is 2.854"),
        ("policy_iteration?present=true", "Evaluate."),
        ("tram?step=where&present=true", "only at stop 5"),
        ("q_learning?step=training&present=true", "The learner knows nothing yet"),
        ("build", "The start is worth 2.854"),
        ("build?step=table", "The start, working, is worth 27.143"),
    ],
)
def test_the_addresses_in_the_docs_of_release_1_open_the_same_views(address, shows):
    reader = Reader.at(address)
    if 'data-do="reveal"' in reader.markup and not address.startswith("?"):
        reader.do("forward")
    assert shows in reader.words
