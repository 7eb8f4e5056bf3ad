import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import launch, open_page, server


@pytest.fixture(scope="session")
def address():
    with server() as (address, _):
        yield address


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser):
    """A new visitor. The test fails if a script does, or if the page ends on a traceback."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert not errors
    assert not page.get_by_test_id("stException").count()
    context.close()


@pytest.fixture
def go(page, address):
    return lambda path: open_page(page, f"{address}/{path}")
