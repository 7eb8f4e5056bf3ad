"""A lecture by clicker, where it will run; and what teachers take away."""

import io
import re
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pypdfium2
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from mdp_ui.exercises.worksheet import worksheet
from mdp_ui.session.course import PAGES
from mdp_ui.worlds import custom, links
from tests.browser.driving import (
    button,
    parameters,
    settle,
    slider,
)
from tests.browser.hosting import framing_host

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
on_a_projector = pytest.mark.parametrize("page", [PROJECTOR], indirect=True)
#: What each slide of the 45 minutes keeps to itself until it is asked for.
ANSWERS = ["2.854", "−1.000", "0.464", "7.05", "0.800", "0.668", "never"]
SCROLLS = "main => main.scrollHeight > main.clientHeight"


def press(page, key="PageDown", frame=None):
    page.keyboard.press(key)
    settle(frame or page)


def screen(page):
    page.wait_for_selector("body:not(.playing)", state="attached")
    return page.locator(".stMain").inner_text(), parameters(page)


def decoded(page):
    return [code.text for code in zxingcpp.read_barcodes(Image.open(io.BytesIO(page.screenshot())))]


def click_to_the_end(page):
    """Each screen on the way, none of which may need scrolling."""
    seen = []
    while True:
        seen.append(screen(page))
        assert not page.locator(".stMain").evaluate(SCROLLS), seen[-1][1]
        if "The end" in seen[-1][0]:
            return seen
        press(page)


def click_back_through(page, seen):
    for before in reversed(seen[:-1]):
        press(page, "PageUp")
        assert screen(page) == before


@on_a_projector
def test_the_45_minutes_forwards_and_backwards_by_clicker_alone(page, go, address):
    go("deck?deck=45&present=true")
    seen = click_to_the_end(page)
    for number, answer in enumerate(ANSWERS, 1):
        texts = [text for text, at in seen if at["slide"] == str(number)]
        assert answer not in texts[0]
        assert any(answer in text for text in texts) or number == 7
    assert "jumps off the cliff" in seen[-2][0]
    assert decoded(page) == [f"{address}/exercises?step=questions"]
    assert "works on this computer only" in seen[-1][0]
    click_back_through(page, seen)


@on_a_projector
def test_the_rest_of_the_90_minutes_forwards_and_backwards(page, go):
    go("deck?deck=90&present=true&slide=6")  # The two decks begin alike.
    seen = click_to_the_end(page)
    assert {int(at["slide"]) for _, at in seen} == set(range(6, 16))
    click_back_through(page, seen)


def test_a_clicker_gets_through_the_whole_course_with_no_other_host(page, go, address):
    requests, titles = [], []
    page.on("request", lambda request: requests.append(request.url))
    go("?present=true&slip=0.3")
    slider(page, "Discount").press("ArrowLeft")
    for _ in range(300):
        if page.title() not in titles:
            titles.append(page.title())
            settings = {name: parameters(page).get(name) for name in ("gamma", "slip")}
            if len(titles) > 1:
                is_general = PAGES[len(titles) - 1].world is None
                assert settings == {"gamma": None, "slip": "0.3" if is_general else None}
        if "The end" in page.locator(".cue").inner_text():
            break
        press(page)
    assert titles == [f"{lesson.title} · Cliffside" for lesson in PAGES[:-1]]
    assert [url for url in requests if not url.startswith((address, "data:", "blob:"))] == []


@on_a_projector
def test_the_clicker_and_share_behind_a_framing_host(page, address):
    with framing_host(urlsplit(address).port) as host:
        page.goto(f"{host}/value_iteration?present=true&gamma=0.99")
        page.frame_locator("iframe").locator("[data-drawn]").wait_for()
        app = page.frames[1]
        settle(app)
        press(page, frame=app)
        expect(app.locator(".position")).to_have_text("Round 1")
        button(app, "Play").click()
        expect(app.locator(".position")).not_to_contain_text(re.compile("^Round [12]$"))
        button(app, "Share").click()
        app.locator(".qr").wait_for()
        page.wait_for_timeout(1500)
        (link,) = decoded(page)
        shown = app.locator(".position").inner_text().removeprefix("Round ")
        assert link.startswith(f"{host}/value_iteration?")
        assert dict(parse_qsl(urlsplit(link).query)) == {
            "gamma": "0.99",
            "round": shown,
            "step": "rounds",
        }
        press(page, frame=app)
        expect(app.locator(".qr")).to_be_hidden()
        for control in app.locator(".tools > *").all():
            at = control.bounding_box()
            assert at["x"] + at["width"] < 1280 - 137 or at["y"] + at["height"] < 720 - 46
        button(app, "Exit").click()
        expect(button(app, "Present")).to_be_visible()


def open_downloads(page):
    page.locator(".more summary").click()
    button(page, "Download figures and tables").click()


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


@pytest.mark.parametrize("page", [{"color_scheme": "dark"}], indirect=True)
def test_figures_for_white_paper_and_tables_of_the_frame_in_view(page, go):
    go("value_iteration?world=racecar&round=0")
    button(page, "Step forward").click()
    open_downloads(page)
    expect(button(page, "SVG").last).to_have_css("background-color", "rgb(18, 21, 28)")
    files = {
        kind: saved(page, page.get_by_role("button", name=kind).last)
        for kind in ("SVG", "PNG", "CSV", "LaTeX")
    }
    assert "overheated" in "".join(ElementTree.fromstring(files["SVG"]).itertext())
    assert not re.search(rb"var\(|light-dark|rgb\(232, 234, 240\)", files["SVG"])
    image = Image.open(io.BytesIO(files["PNG"])).convert("RGBA")
    assert (image.getpixel((1, 1)), image.width) == ((255, 255, 255, 255), 2160)
    assert b"fast,0.5 (2 + 0.9" in files["CSV"]
    assert rb"& 2.000 \\" in files["LaTeX"]


def test_each_of_two_tables_has_its_own_downloads(page, go):
    go("horizon?step=backwards")
    open_downloads(page)
    for kind, rows in (
        ("CSV", [b"r3c4,7.120 right,6.480 right", b"right,0.8 (0 + 1"]),
        ("LaTeX", [b"r3c4 & 7.120 right & 6.480 right", b"right & 0.8 (0 + 1"]),
    ):
        files = [saved(page, page.get_by_role("button", name=kind).nth(i)) for i in (0, 1)]
        assert [[row in file for row in rows] for file in files] == [[True, False], [False, True]]


def printed(page):
    return pypdfium2.PdfDocument(page.pdf(format="A4"))


def text_of(sheets):
    return " ".join(" ".join(sheet.get_textpage().get_text_bounded() for sheet in sheets).split())


def gather_notes(page, patience=30_000, presses=1):
    page.evaluate("() => { window.print = () => (window.isPrinted = true) }")
    for _ in range(presses):
        page.keyboard.press("Control+p")
    page.wait_for_function("window.isPrinted", timeout=patience)


def test_a_lesson_prints_as_notes_with_no_controls(page, go):
    go("value_iteration?round=5")
    controls = "Share|Present|Reset|Next:|Discount γ|All rounds|True error"
    assert not re.search(controls, text_of(printed(page)))
    gather_notes(page, presses=2)  # The second comes while the first is being answered.
    sheets = printed(page)
    assert all(len(text_of([sheet])) > 500 for sheet in list(sheets)[:-1])  # None is left blank.
    notes = text_of(sheets)
    for words in (
        "How do you find the best",
        "r3c4 goes from 0.800 to 5.832",
        "round 50",
        "def value_iteration",
    ):
        assert words in notes
    assert not re.search(controls, notes)
    assert parameters(page) == {"round": "5"}


@pytest.mark.parametrize(
    ("lesson", "part", "words"),
    [
        ("sweep", "figure:has(img)", re.compile("Yours.*Value 2.854")),
        ("discount", ".sheet", "Return from t"),
        ("evaluation", ".note", "Policy: ignore slips"),
        ("policy_iteration", ".note", "Round 2: evaluate"),
        ("exercises?question=4", "section", re.compile(r"γ\s=\s0\.5.*V\(r4c5\)\s=\s1")),
    ],
)
def test_notes_keep_what_their_words_rely_on(page, go, lesson, part, words):
    go(lesson)
    gather_notes(page, patience=90_000)
    assert page.locator(f".notes {part}", has_text=words).count()


def test_the_largest_map_fits_its_printed_sheet(page):
    rows = [["~-2" if (r + c) % 7 == 3 else "." for c in range(40)] for r in range(40)]
    rows[0][0], rows[0][-1], rows[-1][-1] = "S", "-87", "+99"
    page.set_content(
        worksheet(custom.map_world(links.pack("\n".join(map(" ".join, rows)))), 1, False)
    )
    first = printed(page)[0]
    text = text_of([first])
    assert all(words in text for words in ("87", "+99", "in brackets is a bonus"))
    assert text.count("2)") == sum(row.count("~-2") for row in rows)
    letters = first.get_textpage()
    assert max(letters.get_charbox(i)[2] for i in range(letters.count_chars())) < first.get_width()
