"""Each relation against its definition, on NLTK's trees and their paths from the root."""

import csv
import re

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sapar_allen import Parser, search
from sapar_allen.cli.main import main
from sapar_allen.errors import PatternError
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.searching.pattern import Pattern
from sapar_allen.searching.relations import RELATIONS
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.heads import load_head_rules
from sapar_allen.trees.syntax import parse_trees
from tests.support import RESAVED, losing


class Oracle:
    """A node is its path from the root. The label X, at any depth, is what a chain may pass."""

    def __init__(self, text):
        self.tree = nltk.Tree.fromstring(text)
        self.nodes = self.tree.treepositions()
        self.words = self.tree.treepositions("leaves")

    def label(self, a):
        return self.tree[a] if a in self.words else self.tree[a].label()

    def size(self, a):
        return 0 if a in self.words else len(self.tree[a])

    def covered(self, a):
        return [k for k, word in enumerate(self.words) if word[: len(a)] == a]

    def above(self, a, b):
        return len(a) < len(b) and b[: len(a)] == a

    def parent(self, a, b):
        return b != () and b[:-1] == a

    def sisters(self, a, b):
        return a != b and a != () != b and a[:-1] == b[:-1]

    def before(self, a, b):
        return self.covered(a)[-1] < self.covered(b)[0]

    def just_before(self, a, b):
        return self.covered(a)[-1] + 1 == self.covered(b)[0]

    def first(self, b):
        return b[-1] == 0

    def last(self, b):
        return b[-1] == self.size(b[:-1]) - 1

    def only(self, b):
        return self.size(b[:-1]) == 1

    def head(self, b):
        """By the table below: the leftmost X, or else the last child."""
        labels = [self.label((*b[:-1], k)) for k in range(self.size(b[:-1]))]
        return b[-1] == (labels.index("X") if "X" in labels else len(labels) - 1)

    def all_the_way(self, test, a, b):
        return self.above(a, b) and all(test(b[:k]) for k in range(len(a) + 1, len(b) + 1))

    def chain(self, a, b):
        """A string of neighbours from a to b, with only X in between."""
        return self.just_before(a, b) or any(
            self.label(c) == "X" and self.just_before(a, c) and self.chain(c, b) for c in self.nodes
        )


DEFINITIONS = {
    "<": Oracle.parent,
    "<<": Oracle.above,
    "..": Oracle.before,
    ".": Oracle.just_before,
    "$": Oracle.sisters,
    "$++": lambda o, a, b: o.sisters(a, b) and a[-1] < b[-1],
    "$+": lambda o, a, b: o.sisters(a, b) and a[-1] + 1 == b[-1],
    "==": lambda o, a, b: a == b,
    "<=": lambda o, a, b: a == b or o.parent(a, b),
    ":": lambda o, a, b: True,
    "<2": lambda o, a, b: b == (*a, 1),
    "<-2": lambda o, a, b: o.parent(a, b) and b[-1] == o.size(a) - 2,
    "<<<": lambda o, a, b: b in o.words and o.above(a, b),
    "<<<2": lambda o, a, b: b in o.words and o.above(a, b) and o.covered(a)[1:2] == o.covered(b),
    "<<<-1": lambda o, a, b: b in o.words and o.above(a, b) and o.covered(a)[-1:] == o.covered(b),
    "<+(X)": lambda o, a, b: (
        o.above(a, b) and o.all_the_way(lambda c: c == b or o.label(c) == "X", a, b)
    ),
    ".+(X)": Oracle.chain,
}
for mark, test in {",": "first", "-": "last", "`": "last", ":": "only", "#": "head"}.items():
    DEFINITIONS[f"<{mark}"] = lambda o, a, b, t=test: o.parent(a, b) and getattr(o, t)(b)
    DEFINITIONS[f"<<{mark}"] = lambda o, a, b, t=test: o.all_the_way(getattr(o, t), a, b)
CONVERSES = {sign: sign.replace("<", ">") for sign in DEFINITIONS if re.match("<<?(?![<=])", sign)}
CONVERSES |= {"..": ",,", ".": ",", "$++": "$--", "$+": "$-", ".+(X)": ",+(X)"}
for sign, converse in CONVERSES.items():
    DEFINITIONS.setdefault(converse, lambda o, a, b, f=DEFINITIONS[sign]: f(o, b, a))
for alias, sign in {"$$": "$", "$..": "$++", "$,,": "$--", "$.": "$+", "$,": "$-"}.items():
    DEFINITIONS[alias] = DEFINITIONS[sign]

SHAPES = st.recursive(
    st.sampled_from(["(X ?)", "(? ?)"]),
    lambda below: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        st.sampled_from("X?"),
        st.lists(below, min_size=1, max_size=3),
    ),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    path = tmp_path_factory.mktemp("heads") / "table"
    path.write_text("* left X\n* right\n")
    return load_head_rules(str(path))


def test_every_relation_has_a_definition_here():
    assert RELATIONS.keys() <= DEFINITIONS.keys()


@pytest.mark.parametrize("sign", DEFINITIONS)
@settings(max_examples=12)
@given(first=SHAPES, second=SHAPES)
def test_each_relation_equals_its_definition(rules, sign, first, second):
    numbers = iter(range(1000))
    text = re.sub(r"\?", lambda _: f"n{next(numbers)}", f"(? {first} (X {second}))")
    oracle, (tree,) = Oracle(text), parse_trees(text)
    for label in sorted(set(map(oracle.label, oracle.nodes))):
        targets = [b for b in oracle.nodes if oracle.label(b) == label]
        related = [a for a in oracle.nodes if any(DEFINITIONS[sign](oracle, a, b) for b in targets)]
        found = Pattern(f"__ {sign} {label}", rules).find(SentenceTree(tree, Sentence(tree.words)))
        assert [(x.label, x.start, x.end) for x in found] == [
            (oracle.label(a), oracle.covered(a)[0], oracle.covered(a)[-1] + 1) for a in related
        ]


TREE = """( (S (NP-SBJ-1 (PRP$ My) (JJ old) (NN dog)) (VP (VBD tried) (S (NP-SBJ (-NONE- *-1))
  (VP (TO to) (VP (VB run) (PP-DIR (IN into) (NP (NP (NN rain)) (CC and) (NP (NN snow))))))))
  (, ,) (PRN (-LRB- -LRB-) (RB twice) (-RRB- -RRB-)) (. .)))"""


@pytest.mark.parametrize(
    "pattern, expected",
    [
        ("NP", ["rain and snow", "rain", "snow"]),
        ("@NP < JJ", ["My old dog"]),
        ("/^NP-/ | PRN", ["My old dog", "( twice )"]),
        ("/-SBJ$/", ["My old dog"]),
        ("VB|VBD|PRP$", ["My", "tried", "run"]),
        ("!/^(N|J)/ > @NP", ["My", "and"]),
        ("NP !< CC", ["rain", "snow"]),
        ("NP < NN < CC", []),
        ("NP < (NP < NN) & < CC", ["rain and snow"]),
        ("NN [$- JJ | >> (NP $+ CC)]", ["dog", "rain"]),
        ("NN $- JJ | < snow", ["dog", "snow"]),
        ("NN ![$- JJ | < snow]", ["rain"]),
        ("JJ < old || TO > VP", ["old", "to"]),
        ("JJ < old | TO > VP", ["old", "to"]),
        ("PRN < (RB | CC)", ["( twice )"]),
        ("[JJ | NN < rain] > @NP", ["old", "rain"]),
        ("NP < NN=a < rain | RB=a", ["twice"]),
        ("PP-DIR <<< snow", ["into rain and snow"]),
        ("VP <<< NN", []),
        ("(NP < NN) $+ CC", ["rain"]),
        ("NP=a $++ ~a", ["rain"]),
        ("NN=n > (__ <- =n <, =n)", ["rain", "snow"]),
        ("NP <... { NP ; CC < and ; NP }", ["rain and snow"]),
        ("NP <... { NP ; CC }", []),
        ('"," > S', [","]),
        ("PRN", ["( twice )"]),
        ("VBD >># (S > ROOT)", ["tried"]),
        ("__ > (__ > _ROOT_) < twice", []),
        ("RB > (__ > (__ > _ROOT_))", ["twice"]),
    ],
)
def test_the_language(pattern, expected):
    assert [" ".join(x.words) for x in search(pattern, [TREE], exact_labels=True)] == expected


@pytest.mark.parametrize("name", ["root", "ROOT", "TOP"])
def test_a_root_answers_to_its_own_name_and_the_usual_ones(name):
    assert len(list(search(f"S > {name}", ["(root (S (NN a)))"]))) == 1


def test_named_nodes_optional_ones_and_traces():
    found = list(search("@NP < NN=noun ?< JJ=adjective", [TREE]))
    assert [{k: x.words for k, x in match.named.items()} for match in found] == [
        {"noun": ["dog"], "adjective": ["old"]},
        *({"noun": [word]} for word in ("rain", "snow")),
    ]
    linked = r"/^NP.*-(\d+)$/#1%index .. /^\*-(\d+)$/#1%index"
    assert [x.label for x in search(linked, [TREE], traces=True)] == ["NP-SBJ-1"]
    assert not list(search(linked, [TREE.replace("*-1", "*-2")], traces=True))


def test_patterns_in_the_style_of_complexity_measures():
    finite = "[<# MD|VBZ|VBP|VBD | < CC < (VP <# MD|VBZ|VBP|VBD)]"
    clause = f"S|SINV|SQ [> ROOT <, (VP <# VB) | < (VP {finite})]"
    trees = [
        "(ROOT (S (NP (PRP We)) (VP (VBD said) (SBAR (S (NP (PRP it)) (VP (VBD rained)))))))",
        "(TOP (S (VP (VB Try) (S (VP (TO to) (VP (VB go)))))))",
    ]
    assert [(x.sentence, x.start) for x in search(clause, trees)] == [(1, 0), (1, 2), (2, 0)]


@pytest.mark.parametrize(
    "pattern, column, problem",
    [
        ("VP < (PP < NP", 14, r"\) or a relation"),
        ("VP PP", 4, "a relation"),
        ("VP < ", 6, "a label"),
        ("VP < /(a/", 7, "regular expression is wrong"),
        ("VP < /a", 6, "never closed"),
        ("VP < =x", 7, "no node is called x"),
        ("VP !< NP=x", 10, "no name"),
        ("NP=a $ VP=a", 11, "two nodes are called a"),
        ("NP=a | VP < =a", 14, "no node is called a"),
        ("VP <0 NP", 6, "from 1"),
        ("A" + " < (A" * 60, 256, "nested 50 deep"),
    ],
)
def test_a_bad_pattern_is_pointed_at(pattern, column, problem):
    with pytest.raises(PatternError, match=f"character {column}: .*{problem}") as caught:
        Pattern(pattern)
    assert str(caught.value).endswith(" " * min(column - 1, 60) + "^")


@given(st.text('AB_<>$.,:!?&|@=~#%()[]{};/"-+1 ', max_size=14))
@settings(max_examples=600)
def test_any_pattern_runs_or_is_refused(text):
    try:
        found = list(search(text, ["(A (B x) (A (B y)))"]))
    except PatternError as error:
        assert "^" in str(error)
    else:
        assert len(found) <= 7


def test_a_deep_tree_needs_no_recursion_and_a_nested_pattern_no_exponential_time():
    deep = "(A " * 3000 + "(B x)" + ")" * 3000
    assert len(list(search("B >>: A", [deep]))) == 1
    assert not list(
        search("A" + " << (A" * 20 + " < C" + ")" * 20, ["(A " * 60 + "(B x)" + ")" * 60])
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=a.mrg").write_text(f"(S (NN x y))\n{TREE}\n")
    (tmp_path / "b.mrg").write_text("(TOP (NP (NN tea)))\n\n(TOP (INTJ (UH Oh)))\n")
    return tmp_path


def test_the_command_prints_file_sentence_and_match_and_passes_a_bad_tree(folder, capsys, caplog):
    with losing(1):
        main(["search", "NP <: NN=n", "."])
    assert capsys.readouterr().out.splitlines() == [
        *("=a.mrg\t2\t(NP (NN rain))", "=a.mrg\t2\t(NP (NN snow))", "b.mrg\t1\t(NP (NN tea))")
    ]
    assert "=a.mrg, line 1" in caplog.text
    with losing(1):
        main(["search", "@NP < JJ=a < NN=n", "--words", "--show", "n", "--show", "a", "=a.mrg"])
    assert capsys.readouterr().out == "=a.mrg\t2\tdog\told\n"


@pytest.mark.parametrize("way", RESAVED)
def test_counts_are_csv_with_a_column_for_each_pattern(folder, capsys, way):
    (folder / ".patterns").write_bytes(
        RESAVED[way]("# Two\nnouns NN\nverbs  /^VB/ > VP\n").encode()
    )
    (folder / "=a.mrg").write_text(TREE)
    main(["search", "--patterns", ".patterns", "--named", "oh", "UH", ".", "--count"])
    rows = list(csv.reader(capsys.readouterr().out.splitlines()))
    assert rows == [["file", "nouns", "verbs", "oh"], ["'=a.mrg", *"320"], ["b.mrg", *"101"]]
    main(["search", "PRN", "b.mrg", "--count"])
    assert capsys.readouterr().out == "file,count\nb.mrg,0\n"


def test_plain_text_is_parsed_with_a_model_and_refused_without(archive, tmp_path, capsys, caplog):
    sentences = ["The old dog ate the bread.", "We won the race."]
    (tmp_path / "essay.txt").write_text(" ".join(sentences))
    main(["search", "NP", str(tmp_path), "--model", str(archive)])
    expected = search("NP", Parser.load(archive).parse_many(sentences))
    lines = [f"{tmp_path}/essay.txt\t{x.sentence}\t{x}" for x in expected]
    assert capsys.readouterr().out.splitlines() == lines and lines
    with pytest.raises(SystemExit, match="failed"):
        main(["search", "NP", str(tmp_path)])
    assert "give a model" in caplog.text


TAGGED = "(TOP (S (NP-SBJ (DT The) (NN ferry)) (VP (VBD left) (NP (NN port)))))"


@pytest.mark.parametrize("pattern", ["S < NP", "S !< NP", "/^NP$/", "__=x .. ~x"])
def test_a_search_stops_where_function_tags_would_change_its_matches(pattern):
    with pytest.raises(PatternError, match="NP finds NP-SBJ. Write @NP .* `exact_labels`"):
        list(search(pattern, [TAGGED]))


def test_either_cure_counts_alike_in_brackets_and_in_records(tmp_path, capsys):
    (tmp_path / "a.trees").write_text(TAGGED)
    (tmp_path / "a.jsonl").write_text(f'{{"trees": "{TAGGED}"}}')
    for options, count in ((["@NP"], 2), (["NP", "--exact-labels"], 1), (["VP < NP"], 1)):
        for name in ("a.trees", "a.jsonl"):
            main(["search", *options, str(tmp_path / name)])
            assert len(capsys.readouterr().out.splitlines()) == count


def test_a_chain_backwards_is_the_converse_of_one_forwards():
    tree = "(S (NP (DT The) (NN ferry)) (ADVP (RB never)) (VP (VBD left)))"
    assert [one.named["x"].label for one in search("VP ,+(ADVP) NN|DT=x", [tree])] == ["NN"]
    assert [one.label for one in search("NN|DT .+(ADVP) VP", [tree])] == ["NN"]
