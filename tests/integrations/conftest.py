"""The fixtures of the page's tests."""

import os
import shutil

import pytest

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def page_server():
    from tests.integrations.browsing import Server

    server = Server()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def page(browser, page_server):
    """The page in a new profile. A test fails if it throws an error, or loads from outside."""
    from tests.integrations.browsing import ready

    context, strays = browser.new_context(viewport={"width": 1280, "height": 1000}), []
    own = (page_server.address, "data:", "blob:")
    context.on("weberror", lambda error: strays.append(error.error))
    context.on("request", lambda request: request.url.startswith(own) or strays.append(request))
    page = context.new_page()
    page.goto(page_server.address)
    ready(page)
    yield page
    context.close()
    page_server.serve()
    assert not strays
