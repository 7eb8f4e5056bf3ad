"""A student's answers and score outlast a reload, and leaving the page."""

from playwright.sync_api import expect

from tests.browser.driving import box, button, catch_up, settle, type_into, use_menu


def reload_at_once(page):
    """As a student would, without leaving the box that they are typing in."""
    page.reload()
    settle(page)


def leave_and_return(page):
    use_menu(page, "Discount")
    page.go_back()
    catch_up(page)


def test_a_score_is_kept_and_so_is_one_from_a_link(page, go):
    score = page.locator(".toolbar")
    go("exercises?tried=1.0r-2.0w")
    expect(score).to_contain_text("1 of 2 right")
    box(page, "Your answer").fill("0.8")
    box(page, "Your answer").press("Enter")
    settle(page)  # The browser takes a few milliseconds to store it.
    for interrupt in (reload_at_once, leave_and_return, lambda _: go("exercises")):
        interrupt(page)
        expect(score).to_contain_text("2 of 3 right")
        expect(page.locator(".verdict")).to_contain_text("Right.")


def test_a_half_filled_answer_is_kept(page, go):
    go("exercises?question=8")
    page.get_by_role("combobox", name="new π(r3c1)").select_option("up")
    box(page, "V(r3c1)").fill("-0.09")
    catch_up(page)
    for interrupt, text in ((reload_at_once, "-0."), (leave_and_return, "-0.2")):
        box(page, "V(r4c1)").fill(text)
        interrupt(page)
        expect(box(page, "V(r4c1)")).to_have_value(text)
        expect(box(page, "V(r3c1)")).to_have_value("-0.09")
        expect(page.get_by_role("combobox", name="new π(r3c1)")).to_have_value("up")


def test_a_click_straight_after_typing_marks_what_was_typed(page, go):
    go("exercises")
    box(page, "Your answer").press_sequentially("0.8")
    button(page, "Check").click()
    button(page, "Next question").click()
    expect(page.locator(".toolbar")).to_contain_text("1 of 1 right")
    expect(box(page, "Your answer")).to_have_value("")


def test_a_story_in_the_table_editor_is_kept_and_marked(page, go):
    go("exercises?question=10")
    for column, text in enumerate(("low", "recharge", "high", "1", "0"), 1):
        type_into(page, column, 1, text)
    page.reload()
    page.wait_for_function(
        "document.querySelector('.stDataFrame')?.textContent.includes('recharge')"
    )
    button(page, "Check").click()
    marks = page.get_by_role("status").filter(has_text="1 of 3 parts")
    expect(marks).to_contain_text("no rows")
    catch_up(page)  # Another run, such as any edit causes.
    expect(marks).to_contain_text("no rows")
    button(page, "Another like this").click()
    expect(marks).to_have_count(0)
