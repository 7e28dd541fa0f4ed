import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from sapar_allen.cli.main import main
from sapar_allen.drawing.letters import columns
from tests.support import RESAVED, losing, run

GOLD = "(TOP (S (VP (VB see) (NP (NN dogs)) (PP (IN with) (NN it)))))\n"
PREDICTED = "(TOP (S (VP (VB see) (NP (NP (NN dogs)) (ADVP (IN with) (NN it))))))\n"


@pytest.fixture
def draw(tmp_path, capsys):
    def draw(text, *options, gold=None, lost=0):
        (tmp_path / "in").write_text(text, encoding="utf-8", newline="")
        if gold:
            (tmp_path / "gold").write_text(gold)
            options = (*options, "--gold", tmp_path / "gold")
        capsys.readouterr()
        with losing(lost):
            main(["draw", str(tmp_path / "in"), *map(str, options)])
        return capsys.readouterr().out

    return draw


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
    notes = ElementTree.parse(tmp_path / "tree.SVG").iterfind(".//{*}title")
    assert any("% sure" in note.text and "the" in note.text for note in notes)
    assert "hidden" not in (tmp_path / "tree.SVG").read_text("utf-8")  # some programs draw that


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


def test_square_brackets_are_read_in_their_usual_forms(draw):
    expected = draw("(S (NP the dog) (VP (V ate) (NP it)))")
    for typed in (
        "[S [NP the dog] [VP [V ate] [NP it]]]",
        "[.S [.NP the dog ]\n [.VP [.V [ate]] [.NP it ] ] ]",
    ):
        assert draw(typed) == expected


def test_traces_stay_if_asked_for_and_words_show_as_typed(draw):
    tree = "(S (NP-SBJ-1 (-NONE- *T*-2)) (VP (VB go) (X -LRB-) (CD 1\\/2)))"
    shown = {x.text for x in texts(draw(tree, "--format", "svg", "--traces"))}
    assert {"NP-SBJ-1", "*T*-2", "(", "1/2"} < shown and "*T*" not in draw(tree)


def test_the_textbook_look_has_triangles_and_no_root_or_tags(draw):
    tree = "(TOP (S (NP (DT the) (NN dog)) (VP (V left))))"
    svg = draw(tree, "--format", "svg", "--style", "textbook")
    assert {x.text for x in texts(svg)} == {"S", "NP", "VP", "V", "the", "dog", "left"}
    assert svg.count("Z") == 1
    assert "[{NP} [{the dog}, roof]" in draw(tree, "--format", "latex", "--style", "textbook")
    assert "TOP" not in draw(tree, "--style", "textbook")


def test_png_and_pdf_show_the_trees(draw, tmp_path):
    pytest.importorskip("typst")
    pdfium, images = pytest.importorskip("pypdfium2"), pytest.importorskip("PIL.Image")
    for name in ("a.pdf", "a.png"):
        draw(GOLD + '(S (X #panic"))\n', "-o", tmp_path / name)
    pages = [
        page.get_textpage().get_text_range() for page in pdfium.PdfDocument(tmp_path / "a.pdf")
    ]
    assert "dogs" in pages[0] and '#panic"' in pages[1]
    darkest, lightest = images.open(tmp_path / "a.png").convert("L").getextrema()
    assert darkest < 60 and lightest == 255


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
@pytest.mark.parametrize("style", ["treebank", "textbook"])
def test_the_latex_compiles(draw, tmp_path, style):
    tree = "(S (NP ($ $) (CD 5%)) (X \\input{a_b}],~=) (VP (-LRB- -LRB-) (NN café&#^)))"
    draw(tree, "--style", style, "-o", tmp_path / "tree.tex")
    page = r"\documentclass{article}\usepackage[linguistics]{forest}\begin{document}\input{tree}"
    (tmp_path / "page.tex").write_text(page + r"\end{document}")
    run("pdflatex", "-halt-on-error", "page.tex", cwd=tmp_path, stdin=subprocess.DEVNULL)
    pdfium = pytest.importorskip("pypdfium2")
    assert "5%" in pdfium.PdfDocument(tmp_path / "page.pdf")[0].get_textpage().get_text_range()
