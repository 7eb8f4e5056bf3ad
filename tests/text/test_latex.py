"""Tables as a real TeX sets them, and the names of downloads."""

import re
import shutil
import subprocess

import pypdfium2
import pytest

from mdp_ui.text.exports import file_name
from mdp_ui.text.latex import latex_table


@pytest.fixture
def typeset(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("This needs pdflatex, with the Cyrillic fonts.")

    def pages_of(rows):
        (tmp_path / "table.tex").write_text(latex_table(rows), "utf-8")
        command = "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "table.tex"
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False)
        log = (tmp_path / "table.log").read_text("latin-1")
        assert done.returncode == 0, log[-1000:]
        assert not re.search("Missing character|Overfull", log)
        document = pypdfium2.PdfDocument((tmp_path / "table.pdf").read_bytes())
        return [page.get_textpage().get_text_bounded() for page in document]

    return pages_of


def test_signs_and_greek_are_commands():
    table = latex_table([["stock ≥ 2", "β, Ω, Α", "склад"]])
    assert r"stock $\geq$ 2 & $\beta$, $\Omega$, A & \textcyrillic{склад} \\" in table


@pytest.mark.slow
def test_no_letter_stops_latex(typeset):
    letters = "".join(map(chr, [*range(0x530), *range(0x1E00, 0x2330)]))
    rows = [[letters[first : first + 6], "1"] for first in range(0, len(letters), 6)]
    pages = typeset([["State", "Value"], ["x ≥ β", "2"], ["家 🙂 ế", "3"], *rows])
    assert "x ≥ β 2" in pages[0]
    assert "[U+5BB6] [U+1F642] e 3" in pages[0]


@pytest.mark.slow
def test_a_long_table_breaks_over_pages_and_keeps_its_header(typeset):
    working = " + ".join(["0.8 (0 + 0.9 × 3.325)"] * 6)
    rows = [[f"s{number}", working, working] for number in range(100)]
    pages = typeset([["State", "Up", "Down"], *rows])
    assert len(pages) > 2
    assert all(page.startswith("State Up Down") for page in pages)
    assert re.findall(r"s(\d+)", " ".join(pages)) == list(map(str, range(100)))


@pytest.mark.slow
def test_a_wide_table_turns_the_page(typeset):
    [page] = typeset([[f"{n} left" for n in range(9)], ["7.120 right"] * 9])
    assert page.count("7.120") == 9


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["The shop's stock", "Planned for γ 0.9."], "the-shops-stock-planned-for-γ-0.9"),
        (['../"Склад" <1>', "V_2"], "склад-1-v-2"),
        (["word " * 40], "-".join(["word"] * 16)),
    ],
)
def test_a_file_is_named_in_words_that_any_system_takes(words, name):
    assert file_name(*words) == name
