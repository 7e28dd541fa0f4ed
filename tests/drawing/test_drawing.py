from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from sapar_allen.cli.main import main
from sapar_allen.drawing.letters import columns
from tests.support import RESAVED, losing

GOLD = "(TOP (S (VP (VB see) (NP (NN dogs)) (PP (IN with) (NN it)))))\n"
PREDICTED = "(TOP (S (VP (VB see) (NP (NP (NN dogs)) (ADVP (IN with) (NN it))))))\n"


@pytest.fixture
def draw(tmp_path, capsys):
    def run(text, *options, gold=None, lost=0):
        (tmp_path / "in").write_text(text, encoding="utf-8", newline="")
        if gold:
            (tmp_path / "gold").write_text(gold)
            options = (*options, "--gold", tmp_path / "gold")
        capsys.readouterr()
        with losing(lost):
            main(["draw", str(tmp_path / "in"), *map(str, options)])
        return capsys.readouterr().out

    return run


def texts(svg):
    return [x for x in ElementTree.fromstring(svg).iter() if x.tag.endswith("}text")]


def test_wrong_and_missing_brackets_are_marked(draw):
    gold = f"(S (X other))\n{GOLD}"
    terminal = draw(PREDICTED, gold=gold)
    assert terminal.count("NP✗") == terminal.count("ADVP✗") == 1 and terminal.count("✗") == 2
    assert terminal.endswith("missing: PP over with it\n")
    drawn = {x.text: x.attrib for x in texts(draw(PREDICTED, "--format", "svg", gold=gold))}
    assert len({drawn[label]["fill"] for label in ("VP", "ADVP✗", "PP", "TOP")}) == 4
    assert float(drawn["with"]["x"]) < float(drawn["PP"]["x"]) < float(drawn["it"]["x"])


def test_a_repeated_sentence_meets_its_own_gold_tree(draw):
    assert "✗" not in draw(GOLD + PREDICTED, "--only", 2, gold=GOLD + PREDICTED)


@pytest.mark.parametrize("resave", RESAVED)
def test_a_resaved_file_gives_the_same_drawing(draw, resave):
    assert draw(RESAVED[resave](GOLD + PREDICTED)) == draw(GOLD + PREDICTED)


def test_users_text_stays_text(draw):
    tree = "(<b> (<i> <script>) (X &amp;\x1b[2J) (X </svg><img/src=x>))"
    assert "\x1b" not in draw(tree)
    assert {"<b>", "<script>", "&amp;\ufffd[2J"} < {
        x.text for x in texts(draw(tree, "--format", "svg"))
    }
    tags, page = [], HTMLParser()
    page.handle_starttag = lambda tag, _: tags.append(tag)
    page.feed(draw(tree, "--format", "html"))
    assert "text" in tags and not {"script", "img", "b", "i", "link"} & set(tags)


def test_arabic_runs_leftwards_and_chinese_lines_up_in_a_terminal(draw):
    places = {
        x.text: float(x.get("x")) for x in texts(draw("(S (A كتب) (B الولد))", "--format", "svg"))
    }
    assert places["كتب"] > places["الولد"]
    *_, tags, _, words = draw("(S (A 中华人民共和国) (B x))").splitlines()
    assert columns(words) == columns(tags)


def test_a_bad_or_very_deep_tree_costs_no_other(draw, caplog):
    deep = "(S " * 2000 + "(X deep)" + ")" * 2000
    text = f"(S (NN a b c))\n{deep}\n{GOLD}"
    assert draw(text, lost=2) == "\n" + draw(GOLD)
    assert "line 1" in caplog.text and "line 2: the tree is 2001 deep" in caplog.text
    assert {"deep", "dogs"} < {x.text for x in texts(draw(text, "--format", "svg", lost=1))}
    assert draw(text, "--only", 3) == draw(GOLD)


def test_a_models_phrases_carry_their_confidence_and_ngrams(draw, archive, tmp_path):
    draw("The dog ate the bread.\n", "--model", archive, "-o", tmp_path / "tree.SVG")
    groups = ElementTree.parse(tmp_path / "tree.SVG").iterfind(".//*[@visibility='hidden']")
    assert any("% sure" in (note := "".join(x.itertext())) and "the" in note for x in groups)


def test_latex_keeps_every_word_as_text(tmp_path):
    (tmp_path / "in").write_text("(S (NP ($ $) (CD 5%)) (X \\input{a_b}],~) (-LRB- -LRB-))")
    main(["draw", str(tmp_path / "in"), "-o", str(tmp_path / "out.tex")])
    assert (tmp_path / "out.tex").read_text().splitlines()[3:] == [
        r"\begin{forest}",
        r"  [{TOP} [{S} [{NP} [{\$} [{\$}]]",
        r"  [{CD} [{5\%}]]]",
        r"  [{X} [{\textbackslash{}input\{a\_b\}],\textasciitilde{}}]]",
        r"  [{-LRB-} [{(}]]]]",
        r"\end{forest}",
    ]
