"""What the page's tests share: a server on loopback, and a person's actions in Chromium."""

import socket
import threading
from dataclasses import replace

import pytest

from sapar_allen.integrations.server.app import make_app
from sapar_allen.integrations.server.schema import Limits
from sapar_allen.parsing.engine import Engine
from tests.fixed_trees import SENTENCE, FixedTrees
from tests.integrations.test_server_process import until

playwright = pytest.importorskip("playwright.sync_api")
uvicorn = pytest.importorskip("uvicorn")
expect = playwright.expect
expect.set_options(timeout=30_000)

MAX_WORDS = 70


class FixedTreesWithRoles(FixedTrees):
    """The fixed trees, in which a noun phrase that opens a sentence is its subject."""

    abilities = replace(FixedTrees.abilities, gives_functions=True)

    def parse(self, batch):
        parses = super().parse(batch)
        for item, parse in zip(batch, parses, strict=True):
            if item.request.options.get("function_tags"):
                phrases = parse.all_phrases()
                parse.functions = {x: ("SBJ",) if x[:2] == ("NP", 0) else () for x in phrases}
        return parses


class Server:
    """A server on a thread of this process. Its model can be changed, as by a restart."""

    def __init__(self):
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._socket.getsockname()[1]}/"
        self.serve()

        async def current_app(scope, receive, send):
            await self._app(scope, receive, send)

        self._server = uvicorn.Server(uvicorn.Config(current_app, lifespan="off", log_config=None))
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],))
        self._thread.start()
        until(lambda: self._server.started)

    def serve(self, engine=None, name="fixed", **limits):
        engine = engine or Engine(FixedTreesWithRoles(), max_words=MAX_WORDS)
        self._app = make_app(engine, name, Limits(**limits), "127.0.0.1")

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


def ready(page):
    expect(page.locator("#model")).not_to_be_empty()
    expect(page.locator("body")).not_to_have_attribute("inert", "")


def reload(page):
    expect(page.locator("#kept")).to_contain_text("is kept")
    page.reload()
    ready(page)


def submit(page, text):
    page.fill("#text", text)
    page.click("#parse")


def parsed(page, text=SENTENCE):
    """Parse a text, and return the first card."""
    submit(page, text)
    expect(page.locator("#stop")).to_be_hidden()
    expect(page.locator(".tree svg").first).to_be_visible()
    return card(page, 0)


def open_file(page, name, content):
    content = content.encode() if isinstance(content, str) else content
    with page.expect_response("**/page/read?*"):
        page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})


def card(page, place):
    return page.locator("section").nth(place)


def word(card, position):
    return card.locator(f".word[data-position='{position}']")


def phrase(card, label, start, end):
    return card.locator(f".phrase[data-label='{label}'][data-start='{start}'][data-end='{end}']")


def choose(card, name):
    card.locator(f'.panel .chips button[value="{name}"]').first.click()


def make_phrase(card, label, *positions):
    for position in positions:
        word(card, position).click()
    choose(card, label)


def remove_phrase(card, label, start, end):
    phrase(card, label, start, end).click()
    card.locator(".remove").click()


def answer(page, text):
    page.click(f"dialog button[value='{text}']")
    expect(page.locator("#stop")).to_be_hidden()


def saved(page, button="#download"):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path()


def downloaded(page, button="#download"):
    """Return the lines of a download. With nothing to download, its button is off."""
    if page.locator(button).is_disabled():
        return []
    return saved(page, button).read_text("utf-8").splitlines()
