"""Reading trees on the page, in Chromium, against a real server on loopback."""

from dataclasses import replace
from xml.etree import ElementTree

from sapar_allen.cli.main import main
from sapar_allen.parsing.engine import Engine
from tests.documents.support import run, word_file
from tests.fixed_trees import MAN_IN_GARDEN, SENTENCE, FixedTrees
from tests.integrations.browsing import (
    MAX_WORDS,
    answer,
    card,
    downloaded,
    expect,
    make_phrase,
    open_file,
    parsed,
    phrase,
    saved,
    submit,
    word,
)
from tests.integrations.test_server_process import until

LONG = " and ".join(["the dog saw the man"] * 10) + "."
ARABIC = "(TOP (S (PUNCT -LRB-) (VP (VERB قرأ) (NP (NOUN الولد)) (NP (PROPN Python)))))"
TRACED = (
    "(TOP (SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP we))"
    " (VP (VB see) (NP (-NONE- *T*-1)))) (. ?)))"
)
UNTRACED = "(TOP (SBARQ (WHNP (WP What)) (SQ (VBD did) (NP-SBJ (PRP we)) (VP (VB see))) (. ?)))"


def test_a_tree_can_be_saved_and_copied_and_follows_a_dark_theme(page):
    first = parsed(page)
    texts = [node.text for node in ElementTree.parse(saved(page, "button.svg")).iter()]
    assert "garden" in texts
    assert saved(page, "button.png").read_bytes().startswith(b"\x89PNG")

    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(new Error()) }")
    first.locator(".copy").press("Enter")
    expect(page.locator("#error")).to_contain_text("would not copy")
    assert page.evaluate("getSelection().toString()") == MAN_IN_GARDEN

    page.emulate_media(color_scheme="dark")
    for selector, style in (("body", "backgroundColor"), (".paper", "fill")):
        colour = page.locator(selector).evaluate(f"(x) => getComputedStyle(x).{style}")
        assert colour == "rgb(23, 25, 28)"


def test_on_a_phone_words_are_legible_from_the_start_and_a_tap_explains_a_label(page):
    page.set_viewport_size({"width": 390, "height": 800})
    first = parsed(page, f"{LONG} {SENTENCE}")
    box = word(first, 0).locator("text").bounding_box()
    assert box["height"] >= 16 and 0 <= box["x"] < 50
    assert first.locator("svg").bounding_box()["width"] > 2000
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    first.locator(".fit").click()
    assert first.locator("svg").bounding_box()["width"] <= 390

    second = card(page, 1)
    phrase(second, "NP", 0, 2).click()
    expect(second.locator(".about")).to_have_text("NP: noun phrase")
    expect(second.locator("code")).to_have_text(MAN_IN_GARDEN)
    box = word(second, 0).bounding_box()
    assert box["y"] + box["height"] <= second.locator(".panel").bounding_box()["y"]


def test_a_long_tree_of_sapar_draw_shows_whole_and_can_be_enlarged(page, fixed_model, tmp_path):
    (tmp_path / "in").write_text(LONG)
    output = tmp_path / "a.html"
    main(["draw", str(tmp_path / "in"), "--model", str(fixed_model), "-o", str(output)])
    page.goto("data:text/html,")
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        page.set_content(output.read_text("utf-8"))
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
    page.wait_for_timeout(300)
    assert page.locator("h2").all_text_contents() == ["1. We won."]


def test_trees_come_as_they_are_parsed_and_the_run_can_be_stopped_and_resumed(page):
    asked = []
    page.route("**/parse", lambda x: asked.append(x) or len(asked) == 3 or x.continue_())
    submit(page, "The dog ate. " * 70)
    until(lambda: page.wait_for_timeout(20) or len(asked) == 3)
    page.click("#stop")
    expect(page.locator("#status")).to_have_text("40 parsed, 30 waiting")
    expect(page.locator("section")).to_have_count(20)
    expect(page.locator("#error")).to_be_hidden()
    page.click("#resume")
    expect(page.locator("#status")).to_have_text("70 parsed")
    page.click("#next")
    expect(page.locator(".number").first).to_have_text("21.")
    page.fill("#number", "65")
    page.press("#number", "Enter")
    expect(page.locator("section:has(.tree:focus) .number")).to_have_text("65.")


def test_a_refused_sentence_is_counted_and_can_be_found_and_mended(page):
    too_long = "The " + "old " * MAX_WORDS + "dog ran."
    parsed(page, "We won. " * 30 + too_long + " We won." * 19)
    expect(page.locator("#status")).to_have_text("49 parsed, 1 refused")
    page.click("#refused")
    expect(page.locator(".number")).to_have_text(["31."])
    expect(page.locator("section .error")).to_contain_text(f"over the limit of {MAX_WORDS}")
    page.click(".retype")
    page.fill("dialog textarea", "The dog ran.")
    answer(page, "Parse it")
    expect(page.locator("#status")).to_have_text("50 parsed")
    expect(page.locator("code")).to_contain_text("(VP (VBD ran))")


def test_a_sentence_that_is_too_large_to_send_costs_no_other(page, page_server):
    page_server.serve(max_bytes=200)
    open_file(page, "story.txt", f"We won.\n\n{'Very ' * 50}long.\n\nBirds sang.")
    expect(page.locator("#status")).to_have_text("2 parsed, 1 refused")


def test_a_failure_is_in_view_and_the_trees_stay_and_can_still_be_corrected(page):
    parsed(page, "We won. " * 8)
    for route, fail, message in (
        ("**/page/**", lambda x: x.abort(), "does not answer"),
        ("**/page/parse", lambda x: x.fulfill(status=500, body="Oops"), "went wrong"),
    ):
        page.route(route, fail)
        submit(page, SENTENCE)
        expect(page.locator("#error")).to_contain_text(message)
        card(page, 7).locator(".again").click()
        expect(page.locator("#error")).to_contain_text(message)
        expect(page.locator("#error")).to_be_in_viewport(ratio=1)
        assert page.evaluate("scrollY") > 1000
        expect(page.locator(".tree svg")).to_have_count(8)
        page.unroute(route)

    # Hidden, since laying out a megabyte takes the browser long.
    too_much = "(box) => Object.assign(box, {hidden: true, value: 'x'.repeat(1100000)})"
    page.locator("#text").evaluate(too_much)
    page.click("#parse")
    expect(page.locator("#error")).to_contain_text("too long")
    page.route("**/page/**", lambda x: x.abort())
    make_phrase(card(page, 0), "ADVP", 0)
    expect(page.locator("code").first).to_contain_text("(ADVP (PRP We))")


def test_doubtful_phrases_stand_out_and_can_come_first(page):
    parsed(page, f"We won. The old dog ate the bread. {SENTENCE} Birds sang.")
    expect(page.locator(".doubtful text")).to_have_text(["NP 75%", "NP 60%"])
    labels = card(page, 1).locator(".phrase text")
    expect(labels).to_have_text(["S 100%", "NP 100%", "VP 100%", "NP 90%"])
    page.check("#doubts input")
    order = ["4. Birds sang.", f"3. {SENTENCE}", "2. The old dog ate the bread.", "1. We won."]
    expect(page.locator("h2")).to_have_text(order)
    make_phrase(card(page, 0), "PP", 0)
    expect(page.locator("h2")).to_have_text(order)


def test_roles_show_at_once_are_explained_and_are_in_every_tree_of_the_download(page):
    first = parsed(page, "We won.")
    first.locator(".accept").click()
    open_file(page, "more.trees", "(S (NP (NNS Birds)) (VP (VBD sang)) (. .))")
    answer(page, "Add to the list")
    plain = downloaded(page)
    assert len(plain) == 2 and "SBJ" not in "".join(plain)

    page.route("**/page/parse", lambda route: route.abort())
    page.check("#roles input")
    expect(first.locator(".legend")).to_have_text("SBJ: subject")
    page.click("#download")
    expect(page.locator("#error")).to_contain_text("Some trees have no roles yet")
    page.unroute("**/page/parse")
    with_roles = [tree.replace("(NP", "(NP-SBJ") for tree in plain]
    assert downloaded(page) == with_roles == page.locator("code").all_text_contents()

    phrase(first, "VP", 1, 2).click()
    first.locator(".roles [value=TMP]").click()
    assert downloaded(page)[0] == with_roles[0].replace("(VP", "(VP-TMP")
    page.uncheck("#roles input")
    assert downloaded(page) == plain


def test_markup_gives_its_prose_and_text_stays_text(page):
    for text in (
        "<html><script>x = 1</script><p>We <b>won</b>.</p><p>Birds sang.</p></html>",
        "We **won**.\n\n- [Birds](birds.html) sang.\n\n```\nx = 1\n```",
    ):
        parsed(page, text)
        expect(page.locator(".wording")).to_have_text(["We won.", "Birds sang."])
    expect(page.locator("#note")).to_contain_text("Left out as no prose: code")
    open_file(page, "essay.docx", word_file(f"<w:p>{run('The dog ran.')}</w:p>"))
    expect(page.locator(".wording")).to_have_text(["The dog ran."])
    open_file(page, "odd.trees", "(<i>S (<u>NN <b>bold</b>))")
    expect(page.locator(".word text")).to_have_text(["<b>bold</b>"])
    page.click(".phrase")
    expect(page.locator("main :is(i, u, b:not(.about))")).to_have_count(0)


def test_arabic_runs_from_right_to_left_by_its_first_letter(page):
    open_file(page, "arabic.trees", f"{ARABIC}\n(TOP (S (PROPN Python) (NOUN لغةبرمجةجميلة)))")
    for place, is_leftwards in ((0, True), (1, False)):
        expect(word(card(page, place), 0)).to_be_visible()
        xs = [one.bounding_box()["x"] for one in card(page, place).locator(".word").all()]
        assert xs == sorted(xs, reverse=is_leftwards)
    word(card(page, 0), 0).click()
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".word.selected")).to_have_text("قرأ")
    assert downloaded(page)[0] == ARABIC


def test_traces_are_drawn_come_back_unharmed_and_outlive_an_edit_while_hidden(page):
    expect(page.locator("#traces")).to_be_hidden()
    open_file(page, "question.mrg", TRACED)
    expect(page.locator(".trace[data-gap='4']")).to_have_attribute("data-antecedent", "WHNP-1")
    assert downloaded(page) == [TRACED]
    page.uncheck("#traces input")
    assert downloaded(page) == [UNTRACED] == page.locator("code").all_text_contents()
    make_phrase(card(page, 0), "S", 2, 3)
    page.check("#traces input")
    clause = TRACED.replace("(NP-SBJ", "(S (NP-SBJ").replace("*T*-1)", "*T*-1))")
    assert downloaded(page) == [clause]


def test_a_model_that_has_traces_is_asked_for_them(page):
    def with_traces(route):
        details = route.fetch().json()
        route.fulfill(json=details | {"extras": [*details["extras"], "traces"]})

    def traced(route):
        assert route.request.post_data_json["traces"] is True
        read = route.request.url.replace("/parse", "/read")
        (sentence,) = route.fetch(url=read, post_data=TRACED).json()["sentences"]
        route.fulfill(json={"sentences": [{"tree": sentence["tree"]}]})

    page.route("**/page/model", with_traces)
    page.route("**/page/parse", traced)
    first = parsed(page, "What did we see?")
    expect(first.locator("code")).to_have_text(UNTRACED.replace("-SBJ", ""))
    page.check("#traces input")
    expect(first.locator("code")).to_have_text(TRACED.replace("-SBJ", ""))


def test_a_restart_with_another_model_is_taken_up(page, page_server):
    class OtherTrees(FixedTrees):
        abilities = replace(FixedTrees.abilities, gives_probabilities=False)

    parsed(page, "We won. Birds sang.").locator(".accept").click()
    page_server.serve(Engine(OtherTrees()), "other")
    parsed(page, "We won. Birds sang.")
    expect(page.locator("#model")).to_contain_text("other")
    expect(page.locator("#doubts")).to_be_hidden()
    expect(card(page, 0).locator(".phrase text").first).to_have_text("S 100%")
    expect(card(page, 1).locator(".phrase text").first).to_have_text("S")
