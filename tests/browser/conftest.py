import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import Server, find_chromium, launch

PATIENCE_MS = 90_000


@pytest.fixture(scope="module")  # Playwright holds the thread's event loop while it is open
def browser():
    if not find_chromium():
        reason = "no Chromium on PATH: install it, or name it in CHROMIUM"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """One server, with an empty home, for the tests of a file."""
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def new_page(browser):
    """Opens pages that share no cookies. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(
            ("http://127.0.0.1:", "https://127.0.0.1:", "blob:", "data:")
        ):
            faults.append(request.url)

    def open_page(url, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 900}, **options})
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_request)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(server, new_page):
    """The home page of ``server``."""
    return new_page(server.url)
