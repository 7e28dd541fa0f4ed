"""HTML and Markdown lose no prose, in a file, a string or a table's cell."""

import pytest

from sapar_allen import InputError, Parser
from sapar_allen.cli.main import main
from tests.documents.support import records, texts

STORY = "The old ferry left the harbor at dawn with nine sheep on board."
PAGE = f"""<body class="with-sidebar"><nav><a href="/">Home</a></nav>
<div class="shareBar">Tell a friend</div><p>{STORY}<p>It came back.
<ul><li class="ad">Buy<li>Tea</ul>
<section id="related-work">Others did too.</section><aside>Weather</aside><button>Go</button>
<footer>Terms</footer>"""


@pytest.fixture(scope="module")
def parser(fixed_model):
    return Parser.load(fixed_model)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("\tWe *won*.\n\n\tThey lost\n\tit all.", ["We won.", "They lost it all."]),
        ("Title\n\n    Birds sang.\n\n> \tWe heard.", ["Title", "Birds sang.", "We heard."]),
        ("Lunch costs $$. Dinner is $$$.", ["Lunch costs $$.", "Dinner is $$$."]),
        (
            "If x<y and z>w, ask <your name>.\n\n<Laughs>",
            ["If x<y and z>w, ask <your name>.", "<Laughs>"],
        ),
        ("Use the <code> tag for mc<sup>2</sup>.", ["Use the <code> tag for mc²."]),
        ('!!! what a day\n\n!!! note "Mind it"\n    Yes', ["!!! what a day", '"Mind it" Yes']),
        ("1945. What a year", ["1945.", "What a year"]),
        ("[Bob]: 3.5\n\nSee [it].\n\n[it]: a.md", ["[Bob]: 3.5", "See it."]),
        ("$$ is cheap. It was not $$ at all.", ["$$ is cheap.", "It was not $$ at all."]),
        ("```\nWe won.\n\n```py\nno\n```\n", ["We won."]),
        ("{{name}} has ordered {{item}}", ["{{name}} has ordered {{item}}"]),
        ("It was ~quite~ ~~not~~ good.", ["It was quite  good."]),
        ("[Tom]: Goodbye.\n\n[1]: https://example.org", ["[Tom]: Goodbye."]),
        ("---\nNote: we won.\n\nThey lost.\n\n---\n", ["Note: we won.", "They lost."]),
        ("---\ntitle: No\ntags:\n  - no\n\nDate: no\n---\nYes", ["Yes"]),
        ("We ran\n```sh\nIt *failed*.\n\n    We left.", ["We ran", "It failed.", "We left."]),
        ("Yes\n\n```\n```\n\n~~~py\nno\n~~~\n\n$$\nx\n$$\n", ["Yes"]),
    ],
)
def test_markdown(saved, text, expected):
    assert texts(saved("a.md", text)) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("<pre>We won.\nThey lost.</pre><pre class='lang-c'>x;</pre>", ["We won.", "They lost."]),
        ("Since 1961<sup>4</sup> by 10<sup>6</sup>", ["Since 1961 by 10⁶"]),
        ("10<sup><i>9</i></sup> or 10<span style='vertical-align:super'>6</span>", ["10⁹ or 10⁶"]),
        ("Add <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", ["Add 1/2"]),
        (
            f"<article><h1>Ahoy</h1><div class='article-body'>{STORY}</div></article>No",
            ["Ahoy", STORY],
        ),
        (
            f"<main>{STORY}<div id='social-life'>Yes</div><p class='tag-ads'>So</main>",
            [STORY, "Yes", "So"],
        ),
        ("<label>Age</label><label>Town</label>", ["Age  Town"]),
        (f"<div>Log in</div><main><p>{STORY}</p><p>Yes</p></main>", [STORY, "Yes"]),
        (f"<div id='comments'><p>{STORY}</div>", [STORY]),
    ],
)
def test_html(saved, text, expected):
    assert texts(saved("a.html", text)) == expected


def test_only_the_article_is_read_and_one_line_counts_the_rest(saved, caplog, fixed_model, capsys):
    first, second = saved("in/a.html", PAGE), saved("in/b.html", PAGE)
    assert texts(first.parent) == [STORY, "It came back.", "Tea", "Others did too."] * 2
    (line,) = caplog.messages
    assert "around the article (16 words)" in line and "`whole_page`" in line
    start, end = records(second)[1].sentence.characters(0, 4)
    assert PAGE[start:end] == "It came back."
    main(["parse", str(fixed_model), str(first), "--whole-page"])
    assert len(capsys.readouterr().out.splitlines()) == 10


@pytest.mark.parametrize(
    "cell",
    [
        "Wrap it in `<i>` and `</i>`.",
        "Put <em> around it.",
        "The <br> tag ends a line.",
        "Type <u> and </u> around it.",
    ],
)
def test_a_cell_that_speaks_of_a_tag_keeps_it(parser, cell):
    ((result,),) = parser.parse_documents([cell])
    assert result.text == cell


def test_a_string_can_be_markdown_or_html(parser):
    text = "# Ferries\n\n- We **won**."
    _, second = parser.parse_text(text, input_format="markdown")
    assert [text[start:end] for start, end in second.offsets] == ["We", "won", "."]
    (results,) = parser.parse_documents([PAGE], input_format="html")
    assert results[0].text == STORY
    assert parser.parse_text(PAGE, input_format="html", whole_page=True)[0].text == "Home"
    with pytest.raises(InputError, match="none of text, html, markdown"):
        parser.parse_text(text, input_format="pdf")


def test_too_much_markup_is_refused_and_costs_no_other_text(parser):
    (refused,), (sound,) = parser.parse_documents(["*" * 1_000_001, "Yes"], input_format="markdown")
    assert "over the limit of 1,000,000 lines and marks" in refused.error and sound.text == "Yes"


@pytest.mark.parametrize("edge", ["|", ""])
def test_a_cell_beyond_a_markdown_tables_header_is_read(parser, edge):
    text = f"| Ship | News |\n|---|---|\n{edge}Ferry | It left. | Nobody came.{edge}\n| Tug |\n"
    results = parser.parse_text(text, input_format="markdown")
    expected = ["Ship", "News", "Ferry", "It left.", "Nobody came.", "Tug"]
    assert [text[one.start_char : one.end_char] for one in results] == expected
