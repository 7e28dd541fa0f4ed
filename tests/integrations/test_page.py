"""The page, in Chromium, against a real server on loopback."""

import os
import shutil
import socket
import subprocess
import sys

import pytest

from sapar_allen import read_trees
from tests.fixed_trees import FILE_NAME, MAN_IN_GARDEN, SAW_IN_GARDEN, SENTENCE
from tests.integrations.test_server_process import httpx, until
from tests.support import ROOT

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def address(fixed_model):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "tests.fixed_trees", "serve", fixed_model, "--port", str(port)]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False))
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.kill()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def page(browser, address):
    context, strays = browser.new_context(viewport={"width": 1280, "height": 800}), []
    page = context.new_page()
    page.on("pageerror", lambda error: strays.append(error))
    page.on("request", lambda x: x.url.startswith((address, "data:", "blob:")) or strays.append(x))
    page.goto(address)
    yield page
    context.close()
    assert not strays


def submit(page, text):
    page.fill("#text", text)
    page.click("#parse")


def parsed(page, text=SENTENCE):
    submit(page, text)
    expect(page.locator("#stop")).to_be_hidden()
    expect(page.locator(".tree svg").first).to_be_visible()
    return page.locator("section").first


def saved(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path()


def test_a_picture_can_be_saved(page):
    parsed(page)
    assert ">garden</text>" in saved(page, "button.svg").read_text()
    assert saved(page, "button.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_long_tree_shows_whole_and_can_be_enlarged(page, width, fixed_model, tmp_path):
    from sapar_allen.cli.main import main

    text = " and ".join(["the dog saw the man"] * 10) + "."
    page.set_viewport_size({"width": width, "height": 800})
    card = parsed(page, text)
    assert card.locator("svg").bounding_box()["width"] <= width
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    card.locator(".zoom").click()
    expect(card.locator(".zoom")).to_have_text("Zoom out")
    assert card.locator("svg").bounding_box()["width"] > 2000

    (tmp_path / "in").write_text(text)
    main(
        ["draw", str(tmp_path / "in"), "--model", str(fixed_model), "-o", str(tmp_path / "a.html")]
    )
    page.goto("data:text/html,")
    page.set_content((tmp_path / "a.html").read_text("utf-8"))
    assert page.locator("svg").bounding_box()["width"] <= width
    page.check("input")
    assert page.locator("svg").bounding_box()["width"] > 2000


def test_an_old_answer_does_not_replace_a_new_one(page):
    held = []
    page.route(
        "**/parse", lambda x: held.append(x) if "Old" in x.request.post_data else x.continue_()
    )
    submit(page, "Old dogs ate. " * 200)
    until(lambda: page.wait_for_timeout(20) or held)
    parsed(page, "We won.")
    held[0].continue_()
    page.wait_for_timeout(500)
    assert page.locator("h2").all_text_contents() == ["1. We won."]


def test_trees_come_as_they_are_parsed_and_the_run_can_be_stopped(page):
    asked = []
    page.route("**/parse", lambda x: asked.append(x) or len(asked) > 3 or x.continue_())
    submit(page, "The dog ate. " * 2000)
    expect(page.locator("#status")).to_have_text("60 of 2000 sentences parsed.")
    expect(page.locator("section")).to_have_count(20)
    page.click("#stop")
    expect(page.locator("#status")).to_have_text("Stopped after 60 sentences.")
    page.click("#more")
    expect(page.locator("section")).to_have_count(40)
    expect(page.locator("#error")).to_be_hidden()


@pytest.mark.parametrize(
    "answer, text, message",
    [
        (lambda route: route.abort(), SENTENCE, "does not answer"),
        (lambda route: route.fulfill(status=500, body="Oops"), SENTENCE, "went wrong"),
        (lambda route: route.continue_(), "x" * 3_000_000, "too long"),
    ],
    ids=["stopped", "500", "3 MB"],
)
def test_a_failure_is_shown_and_the_old_tree_is_not(page, answer, text, message):
    parsed(page)
    page.route("**/parse", answer)
    # Hidden, since laying out megabytes takes the browser long.
    page.locator("#text").evaluate(
        "(box, value) => Object.assign(box, {hidden: true, value})", text
    )
    page.click("#parse")
    expect(page.locator("#error")).to_contain_text(message)
    expect(page.locator("section")).to_have_count(0)


def test_doubtful_phrases_stand_out_and_can_come_first(page):
    parsed(page, f"We won. The old dog ate the bread. {SENTENCE} Birds sang.")
    expect(page.locator(".phrase:has(rect) text")).to_have_text(["NP 75%", "NP 60%"])
    expect(page.locator(".doubtful text")).to_have_text(["NP 75%", "NP 60%"])
    labels = page.locator("section").nth(1).locator(".phrase text", has_text="%")
    expect(labels).to_have_text(["S 100%", "NP 100%", "VP 100%", "NP 90%"])
    page.check("#doubts input")
    expect(page.locator("h2")).to_have_text(
        ["4. Birds sang.", f"3. {SENTENCE}", "2. The old dog ate the bread.", "1. We won."]
    )
    assert "noun phrase" in page.locator("[data-label=NP] title").first.text_content()


def test_the_text_outlives_a_reload_and_parsing_outlives_a_failed_start(page):
    page.fill("#text", "We won.")
    page.route("**/health", lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed"):
        page.reload()
    expect(page.locator("#text")).to_have_value("We won.")
    page.click("#parse")
    expect(page.locator("h2")).to_have_text("1. We won.")
    expect(page.locator("#model")).to_contain_text(FILE_NAME)


def test_copy_is_a_few_keys_away_and_a_refused_clipboard_is_explained(page):
    card = parsed(page)
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(new Error()) }")
    page.focus("#text")
    for _ in range(5):
        if page.locator(".copy:focus").count() == 0:
            page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(card.locator(".error")).to_contain_text("would not copy")
    assert page.evaluate("getSelection().toString()") == MAN_IN_GARDEN


def test_corrections_can_be_undone_and_downloaded_for_training(page):
    card = parsed(page)
    card.locator("[data-label=NP][data-start='3'][data-end='8'] > text").click()
    expect(card.locator("code")).to_have_text(SAW_IN_GARDEN)
    expect(card.locator(".remark")).to_have_text("“the man in the garden” is now no noun phrase.")
    card.locator(".undo").click()
    expect(card.locator("code")).to_have_text(MAN_IN_GARDEN)
    expect(page.locator("#corrected")).to_be_hidden()

    for position in (2, 4):
        card.locator(f"[data-position='{position}'] text").click()
    saw_the_man = "(VBD saw) (NP (DT the) (NN man))"
    corrected = SAW_IN_GARDEN.replace(saw_the_man, f"(NP {saw_the_man})")
    expect(card.locator("code")).to_have_text(corrected)
    page.reload()
    assert list(map(str, read_trees(str(saved(page, "#corrected"))))) == [corrected]


def test_the_readings_can_be_flipped_through(page):
    card = parsed(page)
    card.locator(".readings").click()
    expect(card.locator("code")).to_have_text(SAW_IN_GARDEN)
    expect(card.locator(".remark")).to_contain_text("Reading 2 of 2 (25% likely).")
    expect(card.locator(".remark")).to_contain_text("“in the garden” belongs to a larger")
    card.locator(".readings").click()
    expect(card.locator("code")).to_have_text(MAN_IN_GARDEN)
    expect(card.locator(".remark")).to_have_text("Reading 1 of 2 (75% likely).")


def test_it_follows_a_dark_theme(page):
    parsed(page)
    page.emulate_media(color_scheme="dark")
    for selector, style in (("body", "backgroundColor"), (".paper", "fill")):
        colour = page.locator(selector).evaluate(f"(x) => getComputedStyle(x).{style}")
        assert colour == "rgb(23, 25, 28)"
