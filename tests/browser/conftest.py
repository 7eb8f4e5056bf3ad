import subprocess

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.driving import launch, open_page, server

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    try:
        return launch(playwright)
    except Error, subprocess.SubprocessError:
        pytest.skip(
            "The browser tests need Chromium, and none could be found, fetched or started. "
            "Install it, or name one in $CHROMIUM."
        )


@pytest.fixture(scope="session")
def address(browser):
    with server() as (address, _):
        yield address


@pytest.fixture
def page(browser, request):
    """A new visitor. The test fails if a script does, or if the page ends on an apology."""
    options = {"viewport": {"width": 1366, "height": 768}} | getattr(request, "param", {})
    context = browser.new_context(**options)
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert not errors
    assert not page.locator(".stException, .stAlert, .apology").count()
    context.close()


@pytest.fixture
def go(page, address):
    return lambda path: open_page(page, f"{address}/{path}")
