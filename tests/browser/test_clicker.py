"""Clickers that send arrow keys or Space, and the link to a slide's closing question."""

from playwright.sync_api import expect

from tests.browser.driving import box, button, catch_up, parameters, said, slider


def press(page, key):
    page.keyboard.press(key)
    return parameters(page)


def test_arrow_keys_and_space_work_as_a_clicker(page, go):
    go("bellman?present=true")
    for forward, back in [("ArrowRight", "ArrowLeft"), ("ArrowDown", "ArrowUp"), (" ", "PageUp")]:
        assert "reveal" in press(page, forward)
        assert "reveal" not in press(page, back)


def test_a_control_that_was_clicked_leaves_the_keys_to_the_clicker(page, go):
    go("bellman?present=true")
    slider(page, "Discount").click()
    before = parameters(page)
    after = press(page, "ArrowRight")
    assert after.pop("reveal")
    assert after == before
    button(page, "Reset").click()
    catch_up(page)
    assert "reveal" in press(page, " ")


def test_a_text_box_and_a_control_reached_by_keyboard_keep_their_keys(page, go):
    go("bellman?present=true")
    box(page, "Discount").click()
    assert "reveal" not in press(page, "ArrowRight")
    page.keyboard.press("Tab")
    slider(page, "Discount").focus()
    assert press(page, "ArrowLeft")["gamma"] == "0.89"
    button(page, "Share").press(" ")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert "reveal" not in parameters(page)


def test_on_a_slide_arrow_keys_play_a_game_once_it_is_clicked(page, go):
    go("?present=true&slip=0")
    press(page, "ArrowDown")
    expect(said(page)).to_contain_text("came to r4c2")  # The clicker's move is the best one.
    page.locator(".pane").click()
    press(page, "ArrowRight")
    press(page, "ArrowUp")
    expect(said(page)).to_contain_text("+1")
    press(page, "Escape")
    press(page, "ArrowLeft")
    expect(said(page)).to_contain_text("You are at r4c1")


def test_a_shared_prediction_opens_on_its_question(page, go):
    go("discount?present=true&step=question")
    question = page.locator(".question p").inner_text()
    button(page, "Share").click()
    page.goto(page.get_by_role("dialog").locator("pre code").inner_text())
    catch_up(page)
    expect(page.locator(".st-key-step")).to_contain_text(question)
    page.get_by_role("radio").first.check()
    expect(said(page)).to_be_in_viewport()
    page.get_by_role("link", name="Back").click()
    assert parameters(page)["step"] == "policy"
