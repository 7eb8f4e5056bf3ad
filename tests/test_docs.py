"""The examples and links in the docs are true."""

import doctest
import re
import subprocess
import sys
from urllib.parse import parse_qsl

import pytest

from mdp_core import read_map, read_table
from tests.ui.visiting import ROOT, markup, visit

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
    app = visit(page or "start", **parameters).run()
    assert app.query_params == parameters
    assert 'role="alert"' not in markup(app)
