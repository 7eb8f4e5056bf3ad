"""A homework stays as it is until its teacher changes it."""

import io
from urllib.parse import urlsplit
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser.driving import (
    LATENCY,
    MODULE,
    box,
    button,
    catch_up,
    choose_world,
    open_page,
    said,
    server,
    slider,
    use_menu,
)
from tests.browser.test_keeping import reload, turn_to, upload_large_table

HOMEWORK = "exercises?step=assignment"
RECORD_SUMMARIES = """() => {
    window.summaries = new Set()
    new MutationObserver(() => window.summaries.add(document.querySelector(".say")?.textContent))
        .observe(document.body, { subtree: true, childList: true })
}"""


def label(page):
    shown = page.locator(".say:not(.problem)", has_text="Its recipe").locator("b")
    expect(shown).to_be_visible()
    catch_up(page)
    return shown.inner_text()


def download(page):
    with page.expect_download() as coming:
        page.locator(".stDownloadButton button").click()
    assert coming.value.suggested_filename == f"homework-{label(page)}.zip"
    return coming.value.path().read_bytes()


def sheets_in(files):
    return sum(name.startswith("sheets/variant") for name in ZipFile(io.BytesIO(files)).namelist())


def upload(page, data):
    page.set_input_files(
        "input[type=file]", {"name": "a", "mimeType": "text/plain", "buffer": data}
    )


def test_nothing_changes_a_homework_but_its_teacher(page, go, address):
    go(f"{HOMEWORK}&variants=2")
    first, files = label(page), download(page)
    reload(page)
    assert download(page) == files
    box(page, "Variants").fill("3")  # The download takes in what has only just been typed.
    assert sheets_in(download(page)) == 3
    second = label(page)
    button(page, "New numbers").click()
    expect(said(page)).not_to_contain_text(second)
    assert len({first, second, label(page)}) == 3
    for earlier in (second, first):
        button(page, "Undo").click()
        expect(said(page)).to_contain_text(earlier)

    other = page.context.new_page()
    open_page(other, f"{address}/{HOMEWORK}&world=dice&variants=4")
    assert label(other) != first
    open_page(other, f"{address}/{HOMEWORK}")
    assert label(other) == first
    button(other, "New numbers").click()
    expect(said(other)).not_to_contain_text(first)
    turn_to(page)
    expect(button(page, f"Back to {label(other)}")).to_be_visible()
    reload(page)
    assert download(page) == files
    choose_world(page, "The dice game")
    expect(page.locator(".preview")).to_contain_text("Quit pays")
    button(page, "Undo").click()
    expect(said(page)).to_contain_text(first)


def test_an_old_homework_is_never_downloaded_for_new_choices(page, go):
    page.add_init_script(LATENCY)
    go(f"{HOMEWORK}&kinds=0&variants=2")
    slider(page, "Variants").press("ArrowRight")
    assert sheets_in(download(page)) == 3  # The click came before the answer to the dial.
    page.get_by_role("checkbox", name="Transition").uncheck()
    expect(page.locator(".stDownloadButton")).to_have_count(0)


def test_a_dial_cuts_short_a_homework_that_is_being_made(page, go):
    go(f"{HOMEWORK}&kinds=0123456789&count=20&variants=1")
    page.evaluate(RECORD_SUMMARIES)
    first = label(page)
    box(page, "Variants").fill("100")
    box(page, "Variants").press("Enter")
    page.wait_for_url(lambda url: first not in url)
    module = page.evaluate_handle(MODULE, "channel.js")
    page.wait_for_function("({ channel }) => channel.awaits('rest')", arg=module)  # The work began.
    slider(page, "Variants").press("Home")
    expect(said(page)).to_contain_text(first)
    assert not any("100 variants" in each for each in page.evaluate("[...window.summaries]"))


def test_a_recipe_brings_its_table_to_another_browser_and_server(page, browser):
    with server() as (address, _):
        upload_large_table(page, address)
        use_menu(page, "Exercises")
        open_page(page, f"{address}/{HOMEWORK}&kinds=12&variants=3&{urlsplit(page.url).query}")
        first, files = label(page), download(page)
    secret = ZipFile(io.BytesIO(files)).read("recipe.json").split(b'"')[9].decode()
    assert len(secret) == 32
    assert secret not in page.url + page.content()
    with server(port=urlsplit(address).port), browser.new_context() as fresh:
        catch_up(page)
        assert download(page) == files

        other = fresh.new_page()
        open_page(other, f"{address}/{HOMEWORK}&variants=2&homework={first}")
        expect(other.get_by_role("alert")).to_contain_text("not in this browser")
        before = label(other)
        upload(other, files[:-99])
        expect(other.get_by_role("alert")).to_contain_text("The zip is damaged")
        assert label(other) == before
        upload(other, files)
        expect(said(other)).to_contain_text(first)
        reload(other)
        assert download(other) == files
