"""Paragraphs in random styles, in each format, give every word again, once and in order."""

import random
import re

import pytest

from tests.documents.support import open_document, run, texts, typeset, word_file


def paragraphs(chance):
    """Return paragraphs of pieces. No two words are alike, and a piece can end within a word."""
    names = iter(
        chance.sample([f"{a}o{b}a{c}" for a in "bdgklm" for b in "nprst" for c in "kmnprs"], 180)
    )
    found = []
    for _ in range(chance.randint(2, 6)):
        text = " ".join(next(names) for _ in range(chance.randint(1, 30))).capitalize() + "."
        words = [word.span() for word in re.finditer(r"\w+", text)]
        cuts = sorted(start + 2 for start, _ in chance.sample(words, min(3, len(words))))
        found.append(
            [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        )
    return found


def writer(inline, blocks, whole="".join):
    def write(paragraphs, chance):
        styled = ("".join(chance.choice(inline).format(x) for x in pieces) for pieces in paragraphs)
        return whole([chance.choice(blocks).format(paragraph) for paragraph in styled])

    return write


WRITERS = {
    "html": writer(
        ["{}", "<b>{}</b>", "<span class='a'>{}</span>", "<a href='/'>{}</a>", "{}<!-- no -->"],
        ["<p>{}", "<pre>{}</pre>", "<h2>{}</h2>", "<ul><li>{}</ul>", "<table><tr><td>{}</table>"],
    ),
    "md": writer(
        ["{}", "{}", "[{}](/a)", "<b>{}</b>"],
        ["{}", "\t{}", "    {}", "> {}", "- {}", "## {}", "---\n\n{}", "| {} |\n|---|"],
        "\n\n".join,
    ),
    "docx": writer(
        [
            run("{}"),
            run("{}", '<w:b/><w:rFonts w:ascii="Courier"/>') + "<w:bookmarkStart/>",
            f"<w:ins>{run('{}')}</w:ins><w:del><w:r><w:delText>no</w:delText></w:r></w:del>",
            f"<w:hyperlink><w:smartTag>{run('{}')}</w:smartTag></w:hyperlink>",
            f"<w:sdt><w:sdtPr/><w:sdtContent>{run('{}')}</w:sdtContent></w:sdt>",
        ],
        [
            "<w:p>{}</w:p>",
            '<w:p><w:pPr><w:pStyle w:val="Any"/><w:tabs><w:tab/></w:tabs></w:pPr>{}</w:p>',
            "<w:tbl><w:tr><w:tc><w:p>{}</w:p></w:tc></w:tr></w:tbl>",
            "<w:p><w:r><w:pict><w:txbxContent><w:p>{}</w:p></w:txbxContent></w:pict></w:r></w:p>",
        ],
        lambda blocks: word_file("".join(blocks)),
    ),
    "odt": writer(
        ["{}", "<text:span>{}</text:span>", "<text:a>{}</text:a>", "<text:bookmark/>{}"],
        [
            "<text:h>{}</text:h>",
            '<text:p text:style-name="Preformatted_20_Text">{}</text:p>',
            "<text:list><text:list-item><text:p>{}</text:p></text:list-item></text:list>",
            "<text:p><draw:frame><text:p>{}</text:p></draw:frame></text:p>",
        ],
        lambda blocks: open_document("".join(blocks)),
    ),
    "pdf": writer(
        ["#[{}]", "#strong[{}]", "#emph[{}]", '#text(font: "DejaVu Sans Mono")[{}]'],
        ["{}", "= {}", "- {}", "#pad(left: 2em)[{}]", "#text(8pt)[{}]", "#par(justify: true)[{}]"],
        lambda blocks: typeset(
            '#set page(width: 12cm, height: 8cm, columns: 2, margin: 1.5cm, numbering: "1")\n'
            "#set text(hyphenate: false)\n" + "\n\n".join(blocks)
        ),
    ),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_word_is_found_once_and_in_order(saved, suffix):
    for seed in range(12 if suffix == "pdf" else 60):
        chance = random.Random(seed)
        written = paragraphs(chance)
        path = saved(f"a.{suffix}", WRITERS[suffix](written, chance))
        assert " ".join(texts(path)).split() == " ".join(map("".join, written)).split(), seed
