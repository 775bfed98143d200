"""A real server and a real Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from app.http.access import SIGN_IN_COOKIE
from tests.support.server import Server, ServerInProcess

PATIENCE_MS = 90_000  # a first run also compiles the sampler
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find_chromium(playwright):
    """The headless shell opens a page for less than half of the whole browser's work."""
    whole = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
    names = ("chromium-headless-shell", *whole)
    return next(filter(None, map(shutil.which, names)), None)


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = find_chromium(playwright)
        if chromium is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                "no browser: install Chromium, or run `.venv/bin/playwright install chromium`"
            )
        expect.set_options(timeout=PATIENCE_MS)
        yield playwright.chromium.launch(executable_path=Path(chromium), args=QUIET)


@pytest.fixture
def server(request, installation, application, portal, tmp_path):
    """For a test marked `processes`, it is `aboutness serve` itself."""
    is_apart = request.node.get_closest_marker("processes")
    made = Server(tmp_path / "server.log") if is_apart else ServerInProcess(application, portal)
    with made as running:
        yield running


@pytest.fixture
def new_page(browser, server):
    """Opens pages that share no cookies. A script error or a policy violation fails the test."""
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(base_url=server.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", note)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page, server, sign_in_secret):
    """A page signed in as an administrator."""
    opened = new_page()
    cookie = {"name": SIGN_IN_COOKIE, "value": sign_in_secret, "url": server.url}
    opened.context.add_cookies([cookie])
    return opened


def assert_accessible(page):
    # Preloading would copy the stylesheets inline, which the content security policy forbids.
    found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
    assert found.violations_count == 0, f"{page.url}: {found.generate_report()}"
