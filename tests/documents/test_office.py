"""Word's and OpenDocument's files give all their prose, and nothing that they hide."""

import pytest

from tests.documents.support import open_document, run, texts, word_file

WORD_STYLES = """
<w:style w:styleId="a"><w:name w:val="HTML Preformatted"/></w:style>
<w:style w:styleId="b"><w:name w:val="Source Code"/></w:style>
<w:style w:styleId="c"><w:name w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="d"><w:name w:val="toc 1"/></w:style>
"""
OPEN_STYLES = """
<style:style style:name="hidden"><style:text-properties text:display="none"/></style:style>
<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>
"""
BOX = f"<wps:txbx><w:txbxContent><w:p>{run('Mind the gap.')}</w:p></w:txbxContent></wps:txbx>"
HALF = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
RAISED = '<w:vertAlign w:val="superscript"/>'


def styled(style, text):
    return f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run(text)}'


@pytest.mark.parametrize(
    "paragraphs, expected",
    [
        ([styled("a", "We won."), styled("b", "x = 1"), styled("d", "Ferries 3")], ["We won."]),
        ([run("See ") + f"<w:fldSimple>{run('Table 1')}</w:fldSimple>"], ["See Table 1"]),
        ([run("Add ") + f"<m:oMath>{HALF}</m:oMath>" + run(" cup.")], ["Add 1/2 cup."]),
        ([run("Add 2") + f"<m:oMath><m:r><m:t>0</m:t></m:r>{HALF}</m:oMath>"], ["Add 20 1/2"]),
        ([run("20") + '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>' + run("3")], ["20±3"]),
        ([run("10") + run("6", '<w:position w:val="8"/>')], ["10⁶"]),
        ([run("In 1945") + run("2", RAISED) + run(" 10") + run("3", RAISED)], ["In 1945 10³"]),
        (
            [run("Yes") + run("No", "<w:vanish/>") + run("No", '<w:rStyle w:val="c"/>')],
            ["Yes"],
        ),
        ([run("Yes", '<w:vanish w:val="0"/>') + f"<w:moveFrom>{run('No')}</w:moveFrom>"], ["Yes"]),
        (
            [run("Name: ") + f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click')}</w:sdt>"],
            ["Name:"],
        ),
        (
            [
                f"<w:r><w:ruby><w:rt>{run('dù')}</w:rt><w:rubyBase>{run('渡')}</w:rubyBase></w:ruby></w:r>"
            ],
            ["渡"],
        ),
        ([run("We") + f"<w:r>{BOX}</w:r>" + run(" left.")], ["We left.", "Mind the gap."]),
        (
            [
                f"<mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent>"
            ],
            ["Mind the gap."],
        ),
        (
            ['<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>' + run("B"), run("irds sang.")],
            ["Birds sang."],
        ),
        (["<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run("Birds "), run("sang.")], ["Birds sang."]),
    ],
)
def test_word(saved, paragraphs, expected):
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    notes = f"<w:footnote><w:p>{run('A note.')}</w:p></w:footnote>"
    assert texts(saved("a.docx", word_file(body, WORD_STYLES, notes))) == [*expected, "A note."]


@pytest.mark.parametrize(
    "content, expected",
    [
        ("The fer<text:bookmark/><text:bookmark/>ry left.", ["The ferry left."]),
        ('Yes<text:span text:style-name="hidden">No</text:span>.', ["Yes."]),
        (
            "Yes<text:placeholder>No</text:placeholder><text:hidden-text>No</text:hidden-text>",
            ["Yes"],
        ),
        (
            "<text:ruby><text:ruby-base>渡</text:ruby-base><text:ruby-text>dù</text:ruby-text></text:ruby>",
            ["渡"],
        ),
        ('In 1945<text:span text:style-name="up">2</text:span>.', ["In 1945."]),
        ("We<draw:frame><text:p>Mind it.</text:p></draw:frame> left.", ["We left.", "Mind it."]),
        (
            "We<text:note><text:note-citation>1</text:note-citation>"
            "<text:p>A note.</text:p></text:note> left.",
            ["We left.", "A note."],
        ),
    ],
)
def test_open_document(saved, content, expected):
    body = f'<text:p text:style-name="Preformatted_20_Text">{content}</text:p>'
    assert texts(saved("a.odt", open_document(body, OPEN_STYLES))) == expected
