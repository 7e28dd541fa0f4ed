"""Chunks, edits, shapes and frequencies, on trees that are written here or drawn at random."""

import math
import random
import re
from functools import cache
from itertools import combinations, pairwise

import pytest

from sapar_allen import InputError, Result, Sentence, Tree, frequencies, measure, search
from sapar_allen.cli.main import main
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.editing.chunks import Limit, Ruler
from sapar_allen.text.chinese import atoms
from sapar_allen.text.words import find_words
from sapar_allen.trees.tree import Bracket
from tests.trees.strategies import random_brackets

FERRY = Tree.from_string(
    "(TOP (S (NP (DT The) (NN ferry)) (VP (VBD left) (PP (IN at) (NP (NN dawn)))) (. .)))"
)
BIRDS = Tree.from_string("(TOP (S (NP (NNS Birds)) (VP (VBD sang)) (. .)))")
PARTS = ["the", "ferry", "didn't", "John's", "well-known", "left,", "(really)", '"so"', "café", "—"]
PARTS += ["$5", "extraordinarily", "a", "naïve!", "\n"]


def result_of(text, tree):
    found = find_words(text)
    sentence = Sentence(found.words, text, found.offsets)
    return Result(Request(sentence), Parse(Tree(tuple(found.words), tree.tags, tree.brackets)))


def random_result(chance, most_parts):
    parts = chance.choices(PARTS, k=chance.randint(0, most_parts))
    text = "Then" + "".join(chance.choice([" ", " ", "  "]) + part for part in parts) + "."
    leaves = ["(NN x)"] * len(find_words(text).words)
    tree = Tree.from_string(f"(TOP (S {random_brackets(chance, leaves, ['NP', 'VP'])}))")
    return result_of(text, tree)


def marked(text):
    """Return the result of a text with some phrases in braces, and those phrases."""
    plain = re.sub("[{}]", "", text)
    found = find_words(plain)
    brackets = [("TOP", 0, len(found.words))]
    for count, match in enumerate(re.finditer(r"\{(.*?)\}", text)):
        start = match.start() - 2 * count
        inside = [k for k, at in enumerate(found.offsets) if start <= at < start + len(match[1])]
        brackets.append(("NP", inside[0], inside[-1] + 1))
    kind = type(FERRY.brackets[0])
    result = result_of(
        plain, Tree((), ("NN",) * len(found.words), tuple(map(kind._make, brackets)))
    )
    return result, result.constituents


def test_chunks_are_the_cheapest_of_all_the_ways_to_cut():
    chance = random.Random(1)
    for _ in range(200):
        result, limit = random_result(chance, 7), chance.randint(16, 30)
        ruler = Ruler(result.flat_tree(), result.sentence, Limit(limit))
        first, *inner, last = ruler.cuts
        ways = (
            list(pairwise([first, *cuts, last]))
            for count in range(len(inner) + 1)
            for cuts in combinations(inner, count)
        )
        is_whole = set(pairwise(ruler.cuts))
        allowed = (w for w in ways if all(ruler.size(*c) <= limit or c in is_whole for c in w))
        cheapest = min(sum(ruler.cost(*chunk) for chunk in way) for way in allowed)
        ours = sum(ruler.cost(chunk.start, chunk.end) for chunk in result.chunks(limit))
        assert ours == pytest.approx(cheapest)


def test_chunks_cover_the_sentence_and_cut_no_typed_word():
    chance = random.Random(2)
    for _ in range(300):
        result = random_result(chance, 25)
        by_size, by_words = result.chunks(30), result.chunks(words=4)
        for chunks in (by_size, by_words):
            assert [word for chunk in chunks for word in chunk.text.split()] == result.text.split()
            assert all(result.text[one.start_char : one.end_char] == one.text for one in chunks)
            assert not any(chunk.text[0] in ",.—)" for chunk in chunks)
        assert all(
            len(one.text) <= 30 or len(re.findall(r"\s\W*\w", one.text)) == 0 for one in by_size
        )
        assert all(len(re.findall(r"\S*\w\S*", chunk.text)) <= 4 for chunk in by_words)


def test_chunks_keep_a_phrase_that_wrapping_would_break():
    result = result_of("The ferry left at dawn.", FERRY)
    assert [chunk.text for chunk in result.chunks(17)] == ["The ferry", "left at dawn."]
    for wrong in ({"characters": 0}, {"characters": 4.5}, {"characters": 9, "words": 2}):
        with pytest.raises(InputError, match="limit"):
            result.chunks(**wrong)


def test_a_script_with_no_spaces_is_cut_between_words_and_never_before_a_mark():
    words = ["我们", "明天", "走", "，", "你", "呢", "？"]
    sentence = Sentence(words, "".join(words), [0, 2, 4, 5, 6, 7, 8])
    result = Result(Request(sentence), Parse(Tree.from_spans(words, ["NN"] * 7, [])))
    assert [chunk.text for chunk in result.chunks(2)] == ["我们", "明天", "走，", "你", "呢？"]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("The old ferry left the harbor {at dawn}.", "The old ferry left the harbor."),
        ("{At dawn}, the ferry left.", "The ferry left."),
        ("Ann, {our friend}, left.", "Ann left."),
        ("Ann — {our friend} — left.", "Ann left."),
        ("It left, {which was sad}.", "It left."),
        ('It is ({very}) old and "{good}".', "It is old and."),
        ('He said, "{Today}, we leave."', 'He said, "we leave."'),
        ("{Today} iPhones  sell {well} here.", "iPhones  sell here."),
        ("{today} we left", "we left"),
        ("We did{n't} go {home} {then}!", "We did go!"),
        ("{Go away}.", ""),
        ("The plan—{a bad one}—failed.", "The plan failed."),
        ("We won—{they} lost.", "We won—lost."),
        ("He paid ${900} for it.", "He paid $ for it."),
        ("He lives {in the U.S.}", "He lives."),
    ],
)
def test_a_removal_puts_the_marks_and_the_capital_right(text, expected):
    result, phrases = marked(text)
    assert result.without(*phrases) == result.without(phrases) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("好，我用 Python 写。", "好，我用写。"),
        ("我用好，Python 写。", "我用好，写。"),
        ("我 用 Python 写 。", "我 用 写 。"),
    ],
)
def test_chinese_loses_the_spaces_around_a_latin_word_with_it(text, expected):
    found = find_words(text, atoms)
    place = found.words.index("Python")
    brackets = (Bracket("TOP", 0, len(found.words)), Bracket("NP", place, place + 1))
    tree = Tree(tuple(found.words), ("NN",) * len(found.words), brackets)
    result = Result(Request(Sentence(found.words, text, found.offsets)), Parse(tree))
    assert result.without(result.constituents) == expected


def test_a_fronted_phrase_keeps_its_comma():
    tree = Tree.from_string(
        "(TOP (S (RB However) (, ,) (PP (IN in) (NN May)) (, ,) "
        "(NP (PRP we)) (VP (VBD left)) (. .)))"
    )
    result = result_of("However, in May, we left.", tree)
    assert result.without(result.phrases("PP")) == "However, we left."


def test_empty_elements_are_no_words_to_count_or_show():
    tree = "(S (NP (PRP It)) (VP (VBD was) (VP (VBN sold) (NP (-NONE- *-1)) (ADVP (RB then)))))"
    (row,) = frequencies("VP < VBN", tree, of="words", traces=True)
    (match,) = search("ADVP", tree, traces=True)
    assert (row["value"], match.left) == ("sold then", "It was sold")


def test_replacing_one_phrase_or_several():
    result, (first, second) = marked("{The ferry} left  {at dawn}.")
    assert result.replaced(first, "a bus") == "A bus left  at dawn."
    assert result.replaced([first, second], ["we", ""]) == "We left."
    assert result.replaced([first, second], "X") == "X left  X."
    with pytest.raises(InputError, match="2 phrases"):
        result.replaced([first, second], ["we"])
    with pytest.raises(InputError, match="not a phrase of this sentence"):
        marked("Our train is late.")[0].without(first)


def test_an_edit_changes_nothing_outside_its_phrase_but_the_repairs():
    chance = random.Random(3)
    for _ in range(400):
        result = random_result(chance, 12)
        phrase = chance.choice(result.constituents)
        before, after = result.text[: phrase.start_char], result.text[phrase.end_char :]
        assert result.replaced(phrase, "Q") == f"{before}Q{after}"
        text = result.without(phrase)
        assert re.sub(r"\W", "", text).lower() == re.sub(r"\W", "", before + after).lower()
        if text:
            start, end = (part.strip(' \n,—()"') for part in (before, after))
            assert text.startswith(start) and text[1:].endswith(re.sub(r"^\W*\w", "", end))


def test_a_searchs_matches_serve_as_phrases():
    result = result_of("The ferry left at dawn.", FERRY)
    assert result.without(search("PP", result)) == "The ferry left."
    assert result.replaced(search("NP", result), "it") == "It left at it."


def test_templates_and_productions():
    assert FERRY.template() == BIRDS.template() == "(S (NP) (VP) (.))"
    assert FERRY.template(3) == "(S (NP (DT) (NN)) (VP (VBD) (PP)) (.))"
    assert BIRDS.productions() == ["S -> NP VP .", "NP -> NNS", "VP -> VBD"]


@cache
def forest_distance(first, second):
    """The defining recursion, on tuples of (label, children)."""
    if not (first and second):
        return sum(1 + forest_distance(children, ()) for _, children in first or second)
    (label, children), (other, others) = first[-1], second[-1]
    renamed = (label != other) + forest_distance(children, others)
    return min(
        1 + forest_distance(first[:-1] + children, second),
        1 + forest_distance(first, second[:-1] + others),
        renamed + forest_distance(first[:-1], second[:-1]),
    )


def test_the_edit_distance_is_that_of_the_defining_recursion():
    from nltk import Tree as NltkTree

    def nested(node):
        return node.label(), tuple(nested(child) for child in node if not isinstance(child, str))

    chance = random.Random(4)
    for _ in range(60):
        leaves = (chance.choices(["(NN a)", "(VB b)"], k=chance.randint(1, 4)) for _ in range(2))
        texts = [f"(TOP {random_brackets(chance, own, ['NP', 'VP'])})" for own in leaves]
        expected = forest_distance(*(nested(NltkTree.fromstring(text))[1] for text in texts))
        assert Tree.from_string(texts[0]).distance(Tree.from_string(texts[1])) == expected


def test_the_diversity_of_templates_by_hand_and_in_any_language():
    found = measure([FERRY, BIRDS, "(TOP (NP (NN Tea)))", "(TOP (NP (NNS Cups)))"], templates=2)
    assert (found["templates"], found["template_entropy"]) == (3, 1.5)
    assert found["template_repetition"] == pytest.approx(1 / 6)
    foreign = measure(["(TOP (NP (NOUN شاي)))"], templates=2)
    assert (foreign["templates"], foreign["W"]) == (1, None)


def test_frequencies_and_what_is_typical(tmp_path, capsys):
    """The first corpus has 10 words with 2 `the`, and the second 4 words with none."""
    assert frequencies("NP", [FERRY, FERRY, BIRDS], of="productions")[-1] == {
        "value": "NP -> NNS",
        "count": 1,
        "per_million": 1e6 / 12,
    }
    rows = frequencies("NP <, __=first", [FERRY] * 2, node="first", against=[BIRDS] * 2)
    assert [row["value"] for row in rows] == ["dawn", "the", "birds"]
    assert rows[1]["log_likelihood"] == pytest.approx(2 * 2 * math.log(2 / (10 * 2 / 14)))
    assert rows[2]["log_likelihood"] == pytest.approx(-2 * 2 * math.log(2 / (4 * 2 / 14)))
    for name, tree in (("a.trees", FERRY), ("b.trees", BIRDS)):
        (tmp_path / name).write_text(f"{tree}\n")
    paths = [str(tmp_path / "a.trees"), "--against", str(tmp_path / "b.trees")]
    main(["search", "VP < __=part", "--show", "part", "--frequencies", "labels", *paths])
    assert capsys.readouterr().out.splitlines()[1].startswith("VBD,1,200000.0,1,500000.0,-0.")


def test_the_command_writes_a_table_of_chunks(fixed_model, tmp_path, capsys):
    (file := tmp_path / "a.txt").write_text("Birds sang. The old dog ate the bread.")
    flags = ["--input-format", "text", "--output-format", "chunks", "--chunk-characters", "15"]
    main(["parse", str(fixed_model), str(file), *flags])
    rows = [line.split(",")[2:5] for line in capsys.readouterr().out.splitlines()[1:]]
    assert rows == [
        ["Birds sang.", "0", "11"],
        ["The old dog", "12", "23"],
        ["ate the bread.", "24", "38"],
    ]
