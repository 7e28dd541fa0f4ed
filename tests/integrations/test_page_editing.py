"""Correcting trees on the page: each edit makes just its own change."""

import json

import pytest

from sapar_allen import Parser
from sapar_allen.cli.main import main
from sapar_allen.trees.tree import Tree
from tests.fixed_trees import MAN_IN_GARDEN, SAW_IN_GARDEN, SENTENCE
from tests.integrations.browsing import (
    card,
    choose,
    downloaded,
    expect,
    make_phrase,
    open_file,
    parsed,
    phrase,
    remove_phrase,
    saved,
    word,
)
from tests.support import FIXTURES, ROOT

WE_WON = "(TOP (S (NP (PRP We)) (VP (VBD won)) (. .)))"


def test_a_label_a_tag_or_a_phrase_changes_and_nothing_else_does(page):
    first = parsed(page)
    code = first.locator("code")
    make_phrase(first, "VP", 4)
    make_phrase(first, "ADJP", 4)
    expected = MAN_IN_GARDEN.replace("(NN man)", "(ADJP (NN man))")
    expect(code).to_have_text(expected)

    remove_phrase(first, "NP", 0, 2)
    expected = expected.replace("(NP (DT The) (NN dog))", "(DT The) (NN dog)")
    expect(code).to_have_text(expected)

    first.locator(".tag[data-position='2']").click()
    expect(first.locator(".tags [value=VBN]")).to_have_attribute("title", "past participle")
    choose(first, "VBN")
    expect(code).to_have_text(expected.replace("VBD", "VBN"))

    for _ in range(4):
        page.keyboard.press("Control+z")
    expect(code).to_have_text(MAN_IN_GARDEN)
    expect(first.locator(".status")).to_have_text("Not checked")
    first.locator(".redo").click()
    expect(code).to_contain_text("(VP (NN man))")


def test_a_new_phrase_takes_the_place_of_those_that_cross_it_and_the_parser_can_mend_the_rest(page):
    first = parsed(page)
    make_phrase(first, "NML", 1, 2)
    expect(first.locator(".hint")).to_contain_text("What crossed it is gone: NP, VP.")
    make_phrase(first, "PP", 3, 4)
    remove_phrase(first, "NML", 1, 3)
    remove_phrase(first, "NP", 6, 8)
    make_phrase(first, "ADJP", 7)
    first.locator(".accept").click()
    first.locator(".again").click()
    expect(first.locator(".status")).to_have_text("Corrected, not accepted")
    expect(first.locator("code")).to_have_text(
        MAN_IN_GARDEN.replace("(NP (DT the) (NN man))", "(PP (DT the) (NN man))").replace(
            "(NP (DT the) (NN garden))", "(DT the) (ADJP (NN garden))"
        )
    )


def test_a_selection_can_be_cancelled_and_leaves_no_hidden_choice(page):
    first = parsed(page)
    for cancel in (
        lambda: word(first, 0).click(),
        lambda: page.keyboard.press("Escape"),
        lambda: first.locator(".close").click(),
    ):
        word(first, 0).click()
        page.keyboard.type("PP")
        cancel()
        expect(page.locator(".panel, .selected")).to_have_count(0)
    word(first, 2).click()
    word(first, 4).click()
    expect(first.locator(".name")).to_have_value("")
    expect(first.locator("code")).to_have_text(MAN_IN_GARDEN)
    page.keyboard.type("a(b\n")
    expect(page.locator("#error")).to_contain_text("no spaces or round brackets")
    expect(first.locator("code")).to_have_text(MAN_IN_GARDEN)


def test_sentences_and_words_can_be_joined_and_split_and_that_can_be_undone(page):
    first = parsed(page, "He works at Yahoo! Finance in London.")
    expect(page.locator("section")).to_have_count(2)
    first.locator(".join").click()
    expect(page.locator(".wording")).to_have_text(["He works at Yahoo ! Finance in London ."])
    expect(first.locator(".phrase")).to_have_count(1)

    word(first, 3).click()
    first.locator(".edit-word").click()
    first.locator(".join-words").click()
    word(first, 3).click()
    word(first, 6).click()
    first.locator(".edit-word").click()
    first.locator(".cut[value='3']").click()
    first.locator(".edit-word").click()
    first.locator(".spelling").fill("Hà (Nội)")
    page.keyboard.press("Enter")
    expect(first.locator("code")).to_contain_text("(NN Yahoo!) (NN Finance)")
    expect(first.locator("code")).to_contain_text("(NN Hà_-LRB-Nội-RRB-) (NN don)")
    first.locator(".split").click()
    wordings = ["He works at Yahoo! Finance in", "Hà (Nội) don ."]
    expect(page.locator(".wording")).to_have_text(wordings)

    card(page, 1).locator(".undo").click()
    for _ in range(4):
        first.locator(".undo").click()
    expect(page.locator(".wording")).to_have_text(["He works at Yahoo!", "Finance in London."])


def test_looking_at_a_reading_changes_nothing_until_it_is_taken(page):
    first = parsed(page)
    first.locator(".accept").click()
    expect(first.locator(".status")).to_have_text("Accepted")
    first.locator(".readings").click()
    expect(first.locator("code")).to_have_text(SAW_IN_GARDEN)
    expect(first.locator(".remark")).to_contain_text("Reading 2 of 2 (25% likely).")
    expect(first.locator(".remark")).to_contain_text("“in the garden” belongs to a larger")
    expect(first.locator(".status")).to_have_text("Another reading, not saved")
    assert downloaded(page) == [MAN_IN_GARDEN]
    first.locator(".readings").click()
    expect(first.locator("code")).to_have_text(MAN_IN_GARDEN)
    expect(first.locator(".status")).to_have_text("Accepted")

    first.locator(".readings").click()
    first.locator(".take").click()
    expect(first.locator(".status")).to_have_text("Corrected and accepted")
    assert downloaded(page) == [SAW_IN_GARDEN]


def test_each_reading_of_a_real_model_is_the_tree_that_its_words_describe(page, page_server):
    parser, text = Parser.load("en_fast"), "We saw the man with a telescope."
    page_server.serve(parser._engine, "en_fast")
    first = parsed(page, text)
    readings = parser.parse(text, readings=5).readings
    for reading in readings[1:]:
        first.locator(".readings").click()
        expect(first.locator(".remark")).to_contain_text(reading["difference"])
        expect(first.locator("code")).to_have_text(reading["tree"])
    we_use_it = "(VP (VBD saw) (NP (DT the) (NN man)) (PP (IN with)"
    assert any(we_use_it in reading["tree"] for reading in readings[:3])


def test_equal_sentences_are_separate(page):
    parsed(page, "We won. We won.")
    for place, label in enumerate(("PP", "ADVP")):
        make_phrase(card(page, place), label, 0)
    card(page, 1).locator(".undo").click()
    page.click("#unaccepted")
    expect(page.locator(".status")).to_have_text(["Corrected, not accepted"])
    card(page, 0).locator(".tree").press("Control+Enter")
    page.select_option("#filter", "all")
    expected = [WE_WON.replace("NP", "PP"), WE_WON]
    expect(page.locator("code")).to_have_text(expected)
    assert downloaded(page) == expected[:1] and downloaded(page, "#all") == expected


@pytest.mark.parametrize("device", ["Mouse", "Keyboard"])
def test_a_tree_that_the_model_cannot_give_is_reached_with_one_device(page, device, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import page_annotator

    gold = (
        "(TOP (SQ (X (X (NP (JJ The) (NML (NN do) (SYM g)))) (VP (VBD saw) (DT the)))"
        " (PP (NN manin) (NP (DT the) (NN garden)) (. .))))"
    )
    parsed(page, SENTENCE)
    page_annotator.reach(getattr(page_annotator, device)(page), Tree.from_string(gold))
    assert downloaded(page) == [gold]


def test_a_download_teaches_a_model_the_corrected_tree(page, page_server, quick_model, tmp_path):
    page_server.serve(Parser.load(quick_model)._engine)
    text = "The dog ran."
    first = parsed(page, text)
    make_phrase(first, "NML", 1, 2)
    first.locator(".tag[data-position='2']").click()
    page.keyboard.type("MOVE\n")
    first.locator(".accept").click()
    corrected = first.locator("code").text_content()
    assert "(NML" in corrected and "(MOVE ran)" in corrected

    steps = json.dumps({"data_loader.batches_per_epoch": 60})
    options = ["-s", str(tmp_path / "run"), "--epochs", "1", "--rate-scale", "2", "-o", steps]
    main(["finetune", str(FIXTURES / "archives/v2.tar.gz"), str(saved(page)), *options])
    assert Parser.load(tmp_path / "run/model.tar.gz").parse(text).brackets == corrected


def test_a_gap_can_be_added_and_tied_to_its_antecedent(page):
    open_file(page, "one.trees", "(S (NP (PRP We)) (VP (VBD won) (-NONE- 0)))")
    first = card(page, 0)
    word(first, 1).click()
    first.locator(".edit-word").click()
    first.locator(".gap-after").click()
    first.locator(".edit-word").click()
    first.locator(".spelling").fill("*-1")
    first.locator(".respell").click()
    choose(first, "NP")
    phrase(first, "NP", 0, 1).click()
    page.keyboard.type("np-1\n")
    expect(first.locator(".trace")).to_have_count(1)
    expected = "(TOP (S (NP-1 (PRP We)) (VP (VBD won) (NP (-NONE- *-1)) (-NONE- 0))))"
    assert downloaded(page) == [expected]
