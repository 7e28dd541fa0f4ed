"""What a grammar counts and charges, and the trees that obey it, against brute force."""

import math
import random
from collections import Counter
from functools import cache
from itertools import islice, pairwise, product

import numpy
import pytest

from sapar_allen.chart import alternatives
from sapar_allen.chart.alternatives import Alternatives
from sapar_allen.chart.k_best import ranked_trees
from sapar_allen.chart.runners_up import RunnersUp
from sapar_allen.chart.scores import EMPTY, SpanScores
from sapar_allen.decoding import well_formed
from sapar_allen.decoding.counts import Counts, pairs_in
from sapar_allen.decoding.decisions import Judge
from sapar_allen.decoding.decoder import decode_requests
from sapar_allen.decoding.families import families_of, names_in
from sapar_allen.decoding.grammar import Costs, Grammar
from sapar_allen.decoding.request import Request
from sapar_allen.decoding.tags import TagScores, WordTags
from sapar_allen.decoding.well_formed import WellFormedTrees
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.constraints import Constraints
from sapar_allen.trees.nested import to_nltk
from sapar_allen.trees.syntax import parse_trees
from sapar_allen.trees.tree import Bracket, Span, Tree
from tests.chart.test_distribution import distinct_trees
from tests.trees.strategies import random_brackets


def written_out_pairs(node, above=""):
    names = [f"({above}", *(child.label() for child in node), ")"]
    pairs = [(node.label(), left, right) for left, right in zip(names, names[1:], strict=False)]
    phrases = (child for child in node if child.height() > 2)
    return pairs + [pair for child in phrases for pair in written_out_pairs(child, node.label())]


@pytest.mark.parametrize("seed", range(30))
def test_the_pairs_are_those_of_the_nested_tree(seed):
    leaves = [f"(T{k % 3} w)" for k in range(1 + seed % 10)]
    (tree,) = parse_trees(f"(TOP {random_brackets(random.Random(seed), leaves, ['A', 'B'])})")
    expected = Counter(written_out_pairs(to_nltk(tree)))
    assert Counter(pairs_in(tree)) == expected
    by_family = (
        (family[0], *pair)
        for family in families_of(tree)
        for pair in pairwise(names_in(family, tree.tags))
    )
    assert Counter(by_family) == expected


def grammar_of(*counted):
    """Take pairs of a tree and how often it was seen."""
    counts = Counts()
    for text, times in counted:
        once = Counts.of(parse_trees(text))
        for table, own in ((counts.pairs, once.pairs), (counts.chains, once.chains)):
            table.update({key: times * count for key, count in own.items()})
    return Grammar(counts)


CLAUSE = "(TOP (S (NP (NN cats)) (VP (VB like) (NP (PRP us)))))"
SMALL_CLAUSE = "(TOP (S (NP (PRP we)) (VP (VB see) (S (NP (PRP them)) (VP (VB go))))))"
POSSESSIVE = "(TOP (S (NP (PRP we)) (VP (VB see) (NP (PRP$ her) (NN cat)))))"
ODD = "(TOP (S (ADVP (NP (NN today))) (ADVP (FW ibid)) (VP (VB go))))"
ADVERB = "(TOP (S (NP (PRP we)) (VP (VB go) (ADVP (RB now)))))"
GRAMMAR = grammar_of(
    (CLAUSE, 9000), (SMALL_CLAUSE, 3000), (POSSESSIVE, 3000), (ADVERB, 900), (ODD, 2)
)


def test_a_fault_is_what_the_trees_avoid_and_not_what_is_merely_rare():
    assert GRAMMAR.faults["S", "(TOP", "NN"] > math.log(60)
    assert GRAMMAR.faults["S", "NP", "NP"] > math.log(400)
    assert not any(GRAMMAR.faults[pair] for pair in pairs_in(parse_trees(CLAUSE)[0]))
    assert GRAMMAR.faults["NP", "(S", "FW"] == GRAMMAR.faults["NEW", "(S", "NN"] == 0
    assert grammar_of((CLAUSE, 20)).faults["S", "(TOP", "NN"] == 0


def test_a_chain_is_rare_under_ten_times_unless_the_treebank_is_small():
    assert GRAMMAR.is_usual(("ADVP",)) and not GRAMMAR.is_usual(("ADVP", "NP"))
    assert grammar_of((CLAUSE, 20), (ODD, 2)).is_usual(("ADVP", "NP"))


def test_a_repeated_tree_counts_once():
    assert Counts.of(parse_trees(CLAUSE) * 3) == Counts.of(parse_trees(CLAUSE))


def test_a_few_trees_in_a_new_style_are_no_faults_after_fine_tuning():
    flat = Counts.of(parse_trees("(TOP (S (NN cats) (VB go)))"))
    adapted = Grammar(GRAMMAR.counts.adapted_to(flat))
    assert any(GRAMMAR.faults[pair] for pair in flat.pairs)
    assert not any(adapted.faults[pair] for pair in flat.pairs)
    assert adapted.faults["NP", "(S", "VB"] > 0
    assert GRAMMAR.counts.adapted_to(GRAMMAR.counts) == GRAMMAR.counts


def scores_of(chart, chunk=999):
    """Take one sentence's chart, of shape (fences, fences, labels)."""
    lengths = numpy.array([len(chart) - 1])
    return SpanScores(lambda starts, ends: chart[starts, ends].astype("float32"), lengths, chunk)


TOY_CHAINS, TOY_TAGS = [(), ("A",), ("B", "A")], ("x", "y")
TOY_GRAMMAR = grammar_of(("(TOP (B (A (A (x w)) (y w))))", 1))


def toy_case(length, seed, chunk=999, **options):
    """Return random scores under random costs: the search, and each tree's score by brute force."""
    draw = numpy.random.default_rng(seed)
    chart = draw.normal(size=(length + 1, length + 1, len(TOY_CHAINS)))
    chart[..., EMPTY] = 0
    logits = draw.normal(size=(length, len(TOY_TAGS)))
    openings, names = ["(", "(TOP", "(A", "(B"], ["A", "B", *TOY_TAGS]
    every_pair = product(["TOP", "A", "B"], [*openings, *names], [*names, ")"])
    table = {pair: (draw.random() < 0.25) * 6 * draw.random() for pair in every_pair}
    judge = Judge(TOY_GRAMMAR, Costs(table.get), TOY_CHAINS, 1.5)
    found = Alternatives(scores_of(chart, chunk))
    tags = WordTags(TagScores(TOY_TAGS, logits), [None] * length)
    words = ["w"] * length
    search = WellFormedTrees(found, 0, found.best.phrases()[0], words, tags, judge, **options)

    @cache
    def score(tree):
        ids = [TOY_TAGS.index(tag) for tag in tree.tags]
        cost = sum(table[pair] for pair in written_out_pairs(to_nltk(tree)))
        cost += (logits.max(-1) - logits[range(length), ids]).sum()
        spans = (chart[start, end, TOY_CHAINS.index(labels)] for start, end, labels in tree.spans())
        return sum(spans) - judge.scale * cost

    return search, score


def ranked(search):
    return search.ranked(ranked_trees(RunnersUp(search._chart), 0))


def every_tree(length, score):
    """Return each bracketing's score under its best tags."""
    found = {}
    for phrases in distinct_trees(length):
        spans = [Span(*span, TOY_CHAINS[label]) for span, label in phrases.items()]
        taggings = product(TOY_TAGS, repeat=length)
        tagged = [Tree.from_spans(["w"] * length, tags, spans) for tags in taggings]
        found[tagged[0].brackets] = max(map(score, tagged))
    return found


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("length, patience", [(1, 9), (2, 0), (3, 0), (3, 20), (3, 9999)])
def test_a_thorough_search_ranks_every_tree_as_brute_force_does(
    length, patience, seed, monkeypatch
):
    monkeypatch.setattr(well_formed, "_PATIENCE", patience)
    monkeypatch.setattr(well_formed, "_PATIENCE_A_TREE", 1)
    monkeypatch.setattr(alternatives, "_MOST_KEPT", 12)  # so that some spans are scored again
    search, score = toy_case(length, seed, chunk=2, is_thorough=True)
    expected, found = every_tree(length, score), list(ranked(search))
    assert [tree.brackets for tree, _ in found] == sorted(expected, key=expected.get, reverse=True)
    assert [value for _, value in found] == pytest.approx(sorted(expected.values())[::-1], abs=1e-4)
    assert score(search.best_tree) == pytest.approx(max(expected.values()), abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_a_mended_tree_comes_first_and_all_the_others_follow_in_order(seed):
    search, score = toy_case(3, seed)
    expected = every_tree(3, score)
    (first, best_score), *others = ranked(search)
    assert first == search.best_tree and best_score == pytest.approx(score(first), abs=1e-4)
    del expected[first.brackets]
    assert [tree.brackets for tree, _ in others] == sorted(expected, key=expected.get, reverse=True)
    capped = [min(best_score, expected[tree.brackets]) for tree, _ in others]
    assert [value for _, value in others] == pytest.approx(capped, abs=1e-4)


@pytest.mark.parametrize("is_thorough", [False, True])
def test_a_long_sentence_that_is_all_faults_still_gets_its_trees(is_thorough):
    search, _ = toy_case(60, 0, is_thorough=is_thorough)
    found = list(islice(ranked(search), 4))
    assert len({tree.brackets for tree, _ in found}) == 4
    assert [value for _, value in found] == sorted((value for _, value in found), reverse=True)


CHAINS = [(), ("S",), ("NP",), ("VP",), ("ADVP",), ("ADVP", "NP")]
TAGS = ("NN", "VB", "PRP", "PRP$", "RB")


def parsed(words, spans, tag_logits, grammar=GRAMMAR, tags=None, constraints=None, **options):
    """Parse under scores that are written out. Any other label scores -9, and any other tag -20."""
    words = words.split()
    chart = numpy.full((len(words) + 1, len(words) + 1, len(CHAINS)), -9.0)
    chart[..., EMPTY] = 0
    for (labels, start, end), value in spans.items():
        chart[start, end, CHAINS.index(tuple(labels.split()))] = value
    logits = numpy.array([[own.get(tag, -20.0) for tag in TAGS] for own in tag_logits])
    request = Request(Sentence(words), tags, options=options, constraints=constraints)
    scores = [TagScores(TAGS, logits)]
    return decode_requests([request], scores_of(chart), CHAINS, [1.0], scores, grammar)[0]


NO_SUBJECT = (
    "cats like us",
    {("S", 0, 3): 5, ("NP", 0, 1): -0.5, ("VP", 1, 3): 5, ("NP", 2, 3): 5},
    [{"NN": 0}, {"VB": 0}, {"PRP": 0}],
)


def test_a_missing_bracket_is_mended_for_every_kind_of_answer():
    assert "(S (NN cats)" in str(parsed(*NO_SUBJECT, grammar=None).tree)
    parse = parsed(*NO_SUBJECT, k_best=3, readings=2, confidence=True)
    assert str(parse.tree) == CLAUSE
    assert parse.k_best[0] == (parse.tree, pytest.approx(14.5)) and len(parse.k_best) == 3
    assert [reading.tree for reading in parse.readings] == [parse.tree]
    assert parse.probabilities[1] == pytest.approx(1 / (1 + math.exp(0.5)), abs=0.01)
    assert parse.readings[0].probability < parse.probabilities[1]


def test_tags_for_all_the_words_steer_nothing():
    tree = parsed(*NO_SUBJECT, tags=["VB", "VB", "VB"]).tree
    assert tree.tags == ("VB",) * 3 and tree.brackets == parse_trees(CLAUSE)[0].brackets


def test_a_bracket_of_which_the_model_is_sure_outweighs_the_grammar():
    words, spans, tags = NO_SUBJECT
    assert "(S (NN cats)" in str(parsed(words, spans | {("NP", 0, 1): -30}, tags).tree)


HER_DUCK = (
    "we see her duck",
    {("S", 0, 4): 9, ("NP", 0, 1): 9, ("VP", 1, 4): 9, ("NP", 2, 4): 3}
    | {("S", 2, 4): 2.8, ("NP", 2, 3): -0.2, ("VP", 3, 4): -2, ("ADVP NP", 3, 4): -1},
    [{"PRP": 0}, {"VB": 0}, {"PRP$": 0, "PRP": -1}, {"NN": 0, "VB": -4, "RB": -5}],
)


def requiring(*bracket):
    return Constraints.of_brackets([Bracket(*bracket)], [], [])


def test_a_tree_gives_way_to_a_fixed_tag_and_tags_give_way_to_a_correction():
    assert "(NP (PRP$ her) (NN duck))" in str(parsed(*HER_DUCK).tree)
    clause = "(S (NP (PRP her)) (VP (VB duck)))"
    assert clause in str(parsed(*HER_DUCK, tags=[None, None, None, "VB"]).tree)
    corrected = parsed(*HER_DUCK, constraints=requiring("VP", 3, 4), k_best=2)
    assert clause in str(corrected.tree) and corrected.k_best[0][0] == corrected.tree


def test_a_correction_brings_in_no_rare_chain_unless_it_asks_for_it():
    rare, adverb = Span(3, 4, ("ADVP", "NP")), requiring("ADVP", 3, 4)
    assert rare in parsed(*HER_DUCK, grammar=None, constraints=adverb).tree.spans()
    parse = parsed(*HER_DUCK, constraints=adverb, k_best=50)
    assert "(ADVP (RB duck))" in str(parse.tree)
    assert not any(len(span.labels) > 1 for tree, _ in parse.k_best for span in tree.spans())
    both = adverb.with_more([Bracket("NP", 3, 4)], [])
    assert rare in parsed(*HER_DUCK, constraints=both).tree.spans()


def test_a_rare_chain_of_the_plain_parse_outlasts_a_correction_elsewhere():
    words, spans, tags = HER_DUCK
    case = words, spans | {("ADVP NP", 3, 4): 30}, tags
    for constraints in (None, requiring("NP", 0, 1)):
        assert Span(3, 4, ("ADVP", "NP")) in parsed(*case, constraints=constraints).tree.spans()


def test_a_model_with_no_grammar_keeps_its_brackets_and_borrows_one_for_its_tags(monkeypatch):
    monkeypatch.setattr("sapar_allen.decoding.decoder.borrowed_grammar", lambda tags: GRAMMAR)
    assert "(S (NN cats)" in str(parsed(*NO_SUBJECT, grammar=None, k_best=2).k_best[0][0])
    corrected = parsed(*HER_DUCK, grammar=None, constraints=requiring("VP", 3, 4))
    assert "(NP (PRP$ her) (VP (VB duck)))" in str(corrected.tree)
    steered = parsed(*HER_DUCK, grammar=None, tags=[None, None, None, "VB"])
    assert "(S (NP (PRP her)) (VP (VB duck)))" in str(steered.tree)
