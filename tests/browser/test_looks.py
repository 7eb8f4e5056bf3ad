"""Every view fits its screen, and can be read by everyone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from mdp_ui.paths import example
from mdp_ui.session.course import BY_NAME
from mdp_ui.worlds import links
from tests.browser.driving import button, catch_up, jump_to, settle, slider
from tests.cases import HEADER
from tests.pages.visiting import views

SMALL_TEXT = """() => {
    const main = document.querySelector(".stMain")
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT)
    const small = []
    while (walker.nextNode()) {
        const text = walker.currentNode.data.replace(/\\u200b/g, "").trim()
        const box = walker.currentNode.parentElement
        const shown = text && box.checkVisibility() && !box.closest(".katex-mathml, style")
        if (shown && parseFloat(getComputedStyle(box).fontSize) < 17.9) small.push(text)
    }
    return small
}"""
LOWEST = """() => Math.max(...[...document.querySelectorAll(
    ".st-key-step :is(.pane, .say, .sheet, .controls, button)")]
    .map(part => part.getBoundingClientRect().bottom))"""
SIDEWAYS = """() => [document.documentElement, document.querySelector(".stMain")]
    .some(part => part.scrollWidth > part.clientWidth)"""


def tour(page, go, world, extra=""):
    """Each view of this world. The cliff's tour also takes in the pages about one world."""
    go(f"exercises?{extra}")
    for name, step in views():
        if name == "deck" and "present" in extra:  # It is not a slide.
            continue
        if world == "cliff" or not (BY_NAME[name].world or name in ("build", "deck")):
            to = f"/{name}?world={world}&step={step}&{extra}"
            jump_to(page, to)
            yield to


def revealing(page, views):
    """Each slide as it opens, and again with its answer if that is hidden."""
    for view in views:
        yield view
        if button(page, "Reveal").count():
            button(page, "Reveal").click()
            settle(page)
            yield f"{view}, revealed"


# One world for each kind of picture.
@pytest.mark.parametrize("world", ["cliff", "gambler", "forest"])
def test_presenting_fits_720p_in_large_type(page, go, world):
    page.set_viewport_size({"width": 1280, "height": 720})
    faults = []
    for view in revealing(page, tour(page, go, world, "present=true")):
        over = page.evaluate(LOWEST) - page.locator(".st-key-dials").bounding_box()["y"]
        scrolls = page.locator(".stMain").evaluate("main => main.scrollHeight > main.clientHeight")
        small = page.evaluate(SMALL_TEXT)
        if over > 0 or scrolls or small or page.evaluate(SIDEWAYS):
            faults.append(f"{view}: {over:.0f} px too low, small text {small[:4]}")
    assert not faults, "\n".join(faults)


def test_presenting_fills_1080p(page, go):
    page.set_viewport_size({"width": 1920, "height": 1080})
    go("bellman?present=true")
    assert 900 < page.evaluate(LOWEST) < 1020


OUT_OF_SIGHT = """() => {
    const first = part => [...document.querySelectorAll(part)].find(e => e.checkVisibility())
    const dials = document.querySelector(".st-key-dials").getBoundingClientRect()
    const floor = dials.width < innerWidth ? innerHeight : dials.top
    // A phone has no room for a board, its piles and a sentence. The piles are the answer there.
    const piles = innerWidth < 641 && first(".st-key-step .piles")
    const answer = piles ? ".piles :is(.sheet, .histogram)" : ".st-key-step .say"
    const limits = {
        "h1": floor, ".st-key-step .pane": floor, [answer]: floor, ".dots a": floor,
        ".dials .main > .dial:nth-last-child(2)": innerHeight,
        "a.next": innerHeight,
    }
    return Object.keys(limits)
        .map(part => [part, Math.round(first(part)?.getBoundingClientRect().bottom - limits[part])])
        .filter(([, over]) => over > 1)
}"""


@pytest.mark.parametrize(
    ("world", "width", "height"),
    [
        ("cliff", 1366, 768),
        ("gambler", 1366, 768),
        ("cliff", 390, 844),
        ("tram", 390, 844),
        ("forest", 390, 844),
    ],
)
def test_a_steps_first_screen_has_all_that_it_needs(page, go, world, width, height):
    page.set_viewport_size({"width": width, "height": height})
    faults = []
    for view in tour(page, go, world):
        is_lesson = not view.startswith(("/build", "/exercises"))
        if page.evaluate(SIDEWAYS):
            faults.append(f"{view} scrolls sideways")
        if is_lesson and (hidden := page.evaluate(OUT_OF_SIGHT)):
            faults.append(f"{view} hides {hidden}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("width", [390, 820])
def test_a_link_shared_in_class_works_on_a_small_screen(page, go, width):
    page.set_viewport_size({"width": width, "height": 844})
    for view in tour(page, go, "cliff", "present=true"):
        assert not page.evaluate(SIDEWAYS), view
        for control in page.locator(".dials .main [type=range]:visible").all():
            assert control.bounding_box()["width"] > 150


@pytest.mark.parametrize("width", [390, 1366])
def test_a_films_controls_stay_in_view_and_still(page, go, width):
    page.set_viewport_size({"width": width, "height": 844})
    for view in ("policy_iteration", "value_iteration"):
        go(view)
        forward = page.get_by_role("button", name="Step forward")
        before = forward.bounding_box()
        assert before["y"] + before["height"] <= 844
        for _ in range(2):
            forward.click()
            catch_up(page)
            assert forward.bounding_box() == before


def test_a_phone_shows_the_last_three_rounds_side_by_side(page, go):
    page.set_viewport_size({"width": 390, "height": 844})
    go("value_iteration?step=every_round&round=10&show=q")
    assert page.locator(".rounds thead").inner_text().split() == ["State", "Q8", "Q9", "Q10"]
    assert page.locator(".rounds .sheet").evaluate("e => e.scrollWidth == e.clientWidth")


def test_a_longer_sentence_does_not_move_a_phones_dials(page, go):
    page.set_viewport_size({"width": 390, "height": 844})
    go("value_iteration?step=converge")
    before = slider(page, "Discount").bounding_box()
    slider(page, "Discount").press("End")
    page.get_by_text("promises nothing").wait_for()
    assert slider(page, "Discount").bounding_box() == before


def test_a_solution_on_a_phone_keeps_its_words_whole(page, go):
    page.set_viewport_size({"width": 390, "height": 844})
    go("exercises?question=4")
    button(page, "Show me").click()
    lines = """cell => {
        const text = new Range()
        text.selectNodeContents(cell)
        return text.getClientRects().length
    }"""
    assert page.locator(".verdict th", has_text="Action").evaluate(lines) == 1


@pytest.mark.parametrize(("world", "scheme"), [("cliff", "light"), ("forest", "dark")])
def test_axe_finds_nothing_serious(page, go, world, scheme):
    page.emulate_media(color_scheme=scheme)
    faults = {
        f"{view}: {violation['id']} {violation['nodes'][0]['html'][:150]} "
        f"{violation['nodes'][0]['any'][:1]}"
        for view in tour(page, go, world)
        for violation in Axe().run(page, ".stMain").response["violations"]
        if violation["impact"] in ("serious", "critical")
    }
    assert not faults, "\n".join(sorted(faults))


COLLISIONS = """pane => {
    const frame = pane.getBoundingClientRect()
    const labels = [...pane.querySelectorAll(".textpoint text")].filter(t => t.textContent.trim())
        .map(text => [text.textContent, text.getBoundingClientRect()])
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4
    return labels.filter(([, box]) => box.left < frame.left - 1 || box.right > frame.right + 1
        || labels.some(([, other]) => other !== box && meet(box, other))).map(([text]) => text)
}"""
STUDENT = """C1,study,C2,1,-2
C1,scroll,phone,1,-1
phone,scroll,phone,1,-1
phone,quit,C1,1,0
C2,study,C3,1,-2
C2,sleep,Sleep,1,0
C3,study,Sleep,1,10
C3,pub,C1,0.2,1
C3,pub,C2,0.4,1
C3,pub,C3,0.4,1"""
LONG_NAMES = "plan,work,project finished on time,0.6,10\nplan,work,project finished late,0.4,2"


@pytest.mark.parametrize("width", [1366, 390])
def test_a_graphs_labels_neither_collide_nor_are_cut(page, go, width):
    page.set_viewport_size({"width": width, "height": 768})
    go("start")
    for table in (HEADER + STUDENT, HEADER + LONG_NAMES, example("inventory.csv")):
        for view in ("bellman?step=q", "value_iteration?step=rounds&round=1"):
            jump_to(page, f"/{view}&world=table&table={links.pack(table)}")
            assert page.locator(".pane:visible").first.evaluate(COLLISIONS) == []
