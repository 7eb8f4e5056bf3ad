"""The crowd, the agent and the die, as they move."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import MODULE, button, settle, slider

CALM = pytest.mark.parametrize("page", [{"reduced_motion": "reduce"}], indirect=True)
#: The middle of all that is painted over the first picture, in cells of the cliff's board.
PAINTED = """() => {
    const canvas = document.querySelector(".motion")
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    let [x, y, pixels] = [0, 0, 0]
    for (let i = 0; i < data.length / 4; i++) {
        if (data[4 * i + 2] > 200) [x, y, pixels] = [x + (i % width), y + i / width, pixels + 1]
    }
    return pixels ? [x, y].map(sum => (6.4 * sum) / pixels / width + 0.1) : null
}"""
#: Where that is in every frame, until the agent stands still.
FOLLOW = f"""async () => {{
    const {{ motion }} = document.querySelector(".pane").pane
    const seen = []
    while (motion.isPlaying || !seen.length) {{
        await new Promise(requestAnimationFrame)
        if (motion.isPlaying) seen.push(({PAINTED})())
    }}
    return seen.filter(Boolean)
}}"""


def counted(page):
    return [int(count) for count in page.locator(".count").all_text_contents()]


def replies(page):
    return page.evaluate(f"async () => (await ({MODULE})('channel.js')).channel.reply.version")


def test_a_crowd_walks_pauses_and_piles_up_with_no_server_and_no_redrawing(page, go):
    go("sweep?step=wrong_plan")
    page.wait_for_function(PAINTED)
    before = replies(page), page.locator(".pane").first.get_attribute("data-drawn")
    button(page, "Pause").click()
    still = page.evaluate(PAINTED), counted(page)
    page.wait_for_timeout(300)
    assert (page.evaluate(PAINTED), counted(page)) == still
    assert sum(counted(page)) < 200
    button(page, "Go on").click()
    button(page, "Replay").wait_for(timeout=60_000)
    assert sum(counted(page)) == page.locator(".heap i:visible").count() == 200
    assert page.evaluate(PAINTED) is None
    assert (replies(page), page.locator(".pane").first.get_attribute("data-drawn")) == before


def test_a_dial_moves_the_piles_at_once_and_replay_walks_the_new_crowd(page, go):
    go("sweep?step=wrong_plan")
    slider(page, "Slip").last.press("Home")
    expect(page.locator(".count")).to_have_text(["0", "100", "0"] * 2)
    expect(page.locator(".probability").first).to_have_text("0%")
    button(page, "Replay").click()
    expect(button(page, "Pause")).to_be_visible()
    page.wait_for_function(PAINTED)
    assert sum(counted(page)) < 200


@CALM
def test_with_reduced_motion_nothing_moves_until_it_is_asked_to(page, go):
    go("evaluation?step=episodes")
    assert page.locator(".heap i:visible").count() == 100
    expect(page.locator(".mean b")).to_be_visible()
    button(page, "Replay").click()
    expect(page.locator(".mean b")).to_be_hidden()

    go("?slip=0")
    button(page, "→ right").click()
    settle(page)
    assert page.evaluate(PAINTED) == pytest.approx([2, 4], abs=0.05)


def test_printing_shows_the_finished_piles(page, go):
    go("transitions?samples=100")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert sum(counted(page)) == page.locator(".heap i:visible").count() == 100


def test_the_agent_slides_and_stands_where_it_landed(page, go):
    go("?slip=0")
    assert page.evaluate(PAINTED) == pytest.approx([1, 4], abs=0.05)
    page.evaluate(f"() => {{ window.seen = ({FOLLOW})() }}")
    page.keyboard.press("ArrowRight")
    columns = [column for column, _ in page.evaluate("window.seen")]
    assert columns == sorted(columns)
    assert any(1.1 < column < 1.9 for column in columns)
    assert page.evaluate(PAINTED) == pytest.approx([2, 4], abs=0.05)


def test_the_die_turns_to_the_face_that_it_names(page, go):
    go("dice")
    for _ in range(4):
        button(page, "stay").click()
        settle(page)
        cube = page.locator(".cube")
        cube.evaluate("cube => Promise.all(cube.getAnimations().map(each => each.finished))")
        pips = cube.evaluate("""cube => {
            const { x, y, width, height } = cube.getBoundingClientRect()
            const face = document.elementFromPoint(x + width / 2, y + height / 2).closest(".face")
            return face.querySelectorAll(".pip").length
        }""")
        assert cube.get_attribute("aria-label") == f"You rolled {pips}"


@pytest.mark.parametrize("world", ["cliff_walking", "dice"])
def test_crowds_that_only_just_fit_side_by_side_are_laid_out_once(page, go, world):
    go(f"discount?step=policy&world={world}")
    drawn = page.locator(".pane").first.get_attribute("data-drawn")
    page.wait_for_timeout(500)
    assert page.locator(".pane").first.get_attribute("data-drawn") == drawn
