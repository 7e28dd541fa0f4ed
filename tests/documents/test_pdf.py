"""A PDF's sentences come through whole, however its pages are set."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.documents.support import records, sentences, texts, typeset
from tests.support import FIXTURES

BODY = "\n\n".join((FIXTURES / "documents/essay.txt").read_text("utf-8").split("\n\n")[1:3] * 4)
PAGE = "#set page(height: 9cm, margin: (y: 2cm, x: 1.5cm), {})\n".format
JUSTIFIED = "#set par(justify: true)\n"
LAYOUTS = {
    "running heads": PAGE('width: 8cm, numbering: "1", header: [The Harbour Review]') + JUSTIFIED,
    "columns": PAGE('width: 14cm, columns: 2, numbering: "1"') + JUSTIFIED,
    "wide spaces": PAGE("width: 11cm, columns: 2") + JUSTIFIED + "#set text(hyphenate: false)\n",
    "double spacing": PAGE("width: 9cm") + "#set par(leading: 2em, spacing: 2em)\n",
    "typewriter": PAGE("width: 12cm") + '#set text(font: "DejaVu Sans Mono")\n',
    "line numbers": '#set page(width: 12cm, margin: 2cm)\n#set par.line(numbering: "1")\n',
}


def rewritten(content, change):
    import pypdfium2

    document = pypdfium2.PdfDocument(content)
    change(document)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_sentences_cross_lines_columns_and_pages(saved, layout):
    path = saved("a.pdf", typeset(LAYOUTS[layout] + BODY))
    assert sentences(path) == sentences(saved("a.txt", BODY))
    assert records(path)[-1].sentence.source.number > 1 or layout == "line numbers"


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_page_keeps_its_numbers_and_its_sentences(saved, turn):
    text = "The fare rose to 3.75 on 14 June 2019, and Ann Norvath paid it at 7:05 each day."
    turned_text = typeset(f"#rotate({turn}deg, reflow: true, block(width: 5cm)[{text}])")
    upright = typeset(f"#block(width: 5cm)[{text}]")
    turned_page = rewritten(upright, lambda document: document[0].set_rotation(turn))
    assert texts(saved("a.pdf", turned_text)) == texts(saved("b.pdf", turned_page)) == [text]


def test_a_float_does_not_interrupt_a_sentence(saved):
    start = "The members of the harbour committee argued about the ferry and the new bridge for"
    source = PAGE("width: 8cm") + JUSTIFIED + f"{start} #linebreak(justify: true) #pagebreak()"
    caption = "These boats lie at anchor in the old harbour at dawn."
    path = saved("a.pdf", typeset(f"{source}{caption}\n\nthree hours."))
    assert [text.replace("-\n", "") for text in texts(path)] == [f"{start} three hours.", caption]


@pytest.mark.parametrize(
    "source, expected",
    [
        (
            "It ended in 1945#footnote[Some say later.] and prices#footnote[Of bread.] rose.",
            ["It ended in 1945 and prices rose.", "Some say later.", "Of bread."],
        ),
        ("#set super(typographic: false)\nIt holds 10#super[3] cells.", ["It holds 10³ cells."]),
        ("Add $1/2$ cup of milk.", ["Add 1/2 cup of milk."]),
        ("It is (a+b)#super[2] in all.", ["It is (a+b)² in all."]),
        (
            "+ Pour the water in\n+ Add all the rice",
            ["1. Pour the water in", "2. Add all the rice"],
        ),
        ("#text(3em)[W] inter came early that year.", ["Winter came early that year."]),
        ("#text(3em)[A] ferry left early that year.", ["A ferry left early that year."]),
        ("We met in M#box(width: 0pt)[¨]unster, didn´t we?", ["We met in Münster, didn´t we?"]),
        (
            "1 Open the lid wide.\\\n2 Add 4 cups.\\\n3 Wait for an hour.",
            ["1 Open the lid wide.", "2 Add 4 cups.", "3 Wait for an hour."],
        ),
        (
            "#table(columns: 3)[Hull][12][3.50][Mast][13][4.25]",
            ["Hull 12 3.50", "Mast 13 4.25"],
        ),
    ],
)
def test_what_is_printed_in_pieces_is_read_as_it_looks(saved, source, expected):
    assert texts(saved("a.pdf", typeset(source))) == expected


@pytest.mark.parametrize(
    "pages",
    [
        [
            [
                "1 cup of flour sifted twice over",
                "2 large eggs beaten with a fork",
                "3 more of the same kind",
            ]
        ],
        [
            [
                "It was heard first in",
                "1998 and the case went on until",
                "1999 when the judge left the bench.",
            ]
        ],
        [[str(score) for score in range(70, 88)]],
        [["The number of sheep on board was:", "#v(2em)", "1945"]],
        [
            [f"Sheep {n} weighed {kg} kg", "#v(2em)", f"It ate {kg} figs."]
            for n, kg in ((1, 63), (2, 58))
        ],
    ],
)
def test_the_texts_own_numbers_are_not_taken_for_a_margins(saved, pages):
    source = "#pagebreak()".join("\\\n".join(lines) for lines in pages)
    expected = [
        word for lines in pages for line in lines for word in line.split() if "#" not in word
    ]
    found = " ".join(texts(saved("a.pdf", typeset(source)))).split()
    assert found == expected


def test_chinese_lines_are_joined_with_no_space():
    from sapar_allen.documents.paragraphs import PrintedLine, paragraphs_of

    lines = [("渡轮从明天起改在早上七", 172), ("点以前离开码头开往对岸", 172), ("小岛。", 76)]
    printed = [
        PrintedLine(text, 1, 50, right, 700 - 30 * number, 12, 12)
        for number, (text, right) in enumerate(lines)
    ]
    assert [x.text for x in paragraphs_of(printed)] == ["".join(text for text, _ in lines)]


@pytest.mark.parametrize("pictures", [1, 2])
def test_a_page_with_a_picture_is_counted_unless_most_are_scans(saved, caplog, pictures):
    import pypdfium2
    from PIL import Image

    Image.new("L", (9, 9)).save(scan := io.BytesIO(), "PDF")

    def add_pictures(document):
        for _ in range(pictures):
            document.import_pages(pypdfium2.PdfDocument(scan.getvalue()))

    first, *problems = texts(saved("a.pdf", rewritten(typeset("We won."), add_pictures)))
    assert first == "We won."
    if pictures == 1:
        assert not problems and "pictures with no text (1 page)" in caplog.text
    else:
        assert len(problems) == 2 and "OCR" in problems[0]


def test_threads_can_read_at_once():
    path = FIXTURES / "documents/essay.pdf"
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(texts, [path] * 12)) == [texts(path)] * 12
