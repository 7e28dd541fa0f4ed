"""The page keeps a person's work, and its download is what the screen shows."""

import json
import random

from sapar_allen.trees.tree import Tree
from tests.fixed_trees import MAN_IN_GARDEN, SAW_IN_GARDEN, SENTENCE
from tests.integrations.browsing import (
    answer,
    card,
    choose,
    downloaded,
    expect,
    make_phrase,
    open_file,
    parsed,
    reload,
    remove_phrase,
    submit,
    word,
)

WE_WON = "(TOP (S (NP (PRP We)) (VP (VBD won)) (. .)))"
# Each card's drawing, as the parts of a tree, with its brackets and whether it is accepted.
SCREEN = """() => [...document.querySelectorAll("section")].map((card) => {
  const all = (selector) => [...card.querySelectorAll(selector)];
  const texts = (selector) => all(`${selector} text`).map((text) => text.textContent);
  const phrases = all(".phrase").map(({ dataset: x }) => [x.label, Number(x.start), Number(x.end)]);
  const isAccepted = card.querySelector(".accept").ariaPressed === "true";
  return [texts(".word"), texts(".tag"), phrases, all("code")[0].textContent, isAccepted];
})"""


def corrected(page, text=SENTENCE):
    first = parsed(page, text)
    remove_phrase(first, "NP", 3, 8)
    first.locator(".accept").click()
    return first


def test_work_outlives_the_tab_and_can_be_cleared_and_opened_again(page, page_server):
    corrected(page)
    expect(page.locator("#kept")).to_contain_text("is kept")
    page.close()
    page = page.context.new_page()
    page.goto(page_server.address)
    expect(page.locator("code")).to_have_text(SAW_IN_GARDEN)
    (tree,) = downloaded(page)

    page.click("#clear")
    answer(page, "Clear all")
    expect(page.locator("section")).to_have_count(0)
    reload(page)
    expect(page.locator("section")).to_have_count(0)

    wrapped = WE_WON.replace(" (VP", "\r\n  (VP")
    open_file(page, "mine.txt", f"\ufeff{tree}\r\n(TOP (S (NP (DT a))\r\n{wrapped}\r\n")
    expect(page.locator("#status")).to_have_text("2 parsed, 1 refused")
    expect(card(page, 1).locator(".error")).to_contain_text("mine.txt, line 2")
    assert downloaded(page) == [SAW_IN_GARDEN, WE_WON]

    submit(page, MAN_IN_GARDEN)
    answer(page, "Add to the list")
    assert downloaded(page) == [SAW_IN_GARDEN, WE_WON, MAN_IN_GARDEN]


def test_the_trees_and_undo_outlive_a_reload_and_another_parse(page):
    text = f"{SENTENCE} We won. Birds sang."
    first = corrected(page, text)
    card(page, 1).locator(".join").click()
    expect(page.locator("section")).to_have_count(2)
    page.route("**/page/model", lambda route: route.abort(), times=1)
    reload(page)
    expect(page.locator("#text")).to_have_value(text)
    parsed(page, f"{text} The dog ran.")
    expect(page.locator(".wording")).to_have_text(
        [SENTENCE, "We won . Birds sang .", "The dog ran."]
    )
    assert downloaded(page) == [SAW_IN_GARDEN]
    for _ in range(2):
        first.locator(".undo").click()
    expect(first.locator("code")).to_have_text(MAN_IN_GARDEN)
    card(page, 1).locator(".undo").click()
    expect(card(page, 1).locator("code")).to_have_text(WE_WON)


def test_changing_the_text_warns_of_what_would_be_lost(page):
    corrected(page)
    changed = SENTENCE.replace("man", "cat")
    submit(page, changed)
    expect(page.locator("dialog")).to_contain_text("would lose 1 tree")
    answer(page, "Cancel")
    assert downloaded(page) == [SAW_IN_GARDEN]
    submit(page, changed)
    answer(page, "Replace the list")
    expect(page.locator(".wording")).to_have_text([changed])
    assert downloaded(page) == []


def test_two_tabs_hold_the_same_work(page, page_server):
    parsed(page, "We won. We won.")
    other = page.context.new_page()
    other.goto(page_server.address)
    card(other, 1).locator(".accept").click()
    expect(card(page, 1).locator(".status")).to_have_text("Accepted")
    card(page, 0).locator(".accept").click()
    expect(other.locator(".status")).to_have_text(["Accepted", "Accepted"])


def test_a_browser_with_no_room_says_so_and_keeps_all_once_it_has_room(page):
    first = parsed(page, "We won. We won.")
    page.evaluate("""() => {
      window.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
    }""")
    first.locator(".accept").click()
    expect(page.locator("#error")).to_contain_text("cannot keep your work")
    page.evaluate("() => { IDBObjectStore.prototype.put = window.put }")
    card(page, 1).locator(".accept").click()
    reload(page)
    assert downloaded(page) == [WE_WON, WE_WON]


def test_what_the_page_of_release_0_4_kept_is_taken_over_once(page):
    corrections = {"require": [], "forbid": [{"label": "NP", "start": 3, "end": 8}]}
    entries = [[SENTENCE, {"corrections": corrections, "tree": SAW_IN_GARDEN}]]
    old = {"text": json.dumps(f"{SENTENCE} We won."), "corrected": json.dumps(entries)}
    page.evaluate("(old) => { Object.assign(sessionStorage, old) }", old)
    page.reload()
    expect(page.locator(".status")).to_have_text(["Corrected and accepted"])
    reload(page)
    page.click("#parse")
    expect(page.locator("code")).to_have_text([SAW_IN_GARDEN, WE_WON])
    card(page, 0).locator(".again").click()
    expect(card(page, 0).locator(".remark")).to_have_text("The parser would change nothing.")
    assert downloaded(page) == [SAW_IN_GARDEN]


def act_at_random(page, chance, action):
    """Do one thing to a random card, if it can be done there."""
    one = card(page, chance.randrange(page.locator("section").count()))
    length = one.locator(".word").count()
    position = chance.randrange(length)

    def click(selector):
        found = one.locator(f"{selector}:visible:not([aria-disabled=true])")
        if found.count():
            found.nth(chance.randrange(found.count())).click()

    if action == "phrase":
        make_phrase(one, chance.choice(["NP", "VP", "X"]), *{position, chance.randrange(length)})
    elif action == "tag":
        one.locator(".tag").nth(position).click()
        choose(one, chance.choice(["NN", "JJ"]))
    elif action == ".remove":
        click(".phrase")
        click(".remove")
    elif action in (".cut", ".join-words", ".split"):
        word(one, position).click()
        if action != ".split":
            click(".edit-word")
        click(action)
    elif action == "roles":
        page.click("#roles input")
    else:
        click(action)
    expect(page.locator("[aria-busy=true], #stop:visible")).to_have_count(0)
    page.keyboard.press("Escape")


def test_the_download_equals_the_screen_after_random_edits_undos_and_reloads(page):
    chance = random.Random(43)
    parsed(page, f"{SENTENCE} We won. We won. The old dog ate the bread.")
    page.click("#accept-all")
    answer(page, "Mark them")
    rare = [".cut", ".join-words", ".split", ".join", ".again", "roles", ".redo", "tag", ".remove"]
    actions = [*rare * 2, *["phrase", ".undo", ".accept", "reload"] * 5]
    chance.shuffle(actions)
    seen = set()
    for action in actions:
        if action == "reload":
            before = page.evaluate(SCREEN)
            reload(page)
            assert page.evaluate(SCREEN) == before
        else:
            act_at_random(page, chance, action)
        expected = []
        for words, tags, phrases, brackets, is_accepted in page.evaluate(SCREEN):
            drawn = Tree(words, tags, [("TOP", 0, len(words)), *phrases])
            assert str(drawn) == brackets, action
            assert [list(one) for one in Tree.from_string(brackets).brackets[1:]] == phrases, action
            expected += [brackets] * is_accepted
        assert downloaded(page) == expected, action
        seen.add(tuple(expected))
    assert len(seen) > 10
