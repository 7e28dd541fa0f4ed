"""What all the formats share. pandoc and LibreOffice saved the fixtures."""

import io
import json
import shutil
import zipfile

import pytest

from sapar_allen import Parser, search
from sapar_allen.cli.main import main
from tests.documents.support import records, sentences
from tests.support import FIXTURES, losing

SAVED = FIXTURES / "documents"
FORMATS = ["md", "html", "docx", "odt", "pdf"]


@pytest.fixture(scope="module")
def parser(fixed_model):
    return Parser.load(fixed_model)


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_same_essay_gives_the_same_trees(parser, suffix):
    plain, other = (parser.parse_file(SAVED / f"essay.{end}") for end in ("txt", suffix))
    trees, found = ([x.brackets for x in results] for results in (plain, other))
    assert len(trees) == 18
    if suffix in ("odt", "pdf"):  # these do not mark their line of code as such
        assert found[:7] == trees[:7] and found[-2:] == trees[-2:]
    else:
        assert found == trees
    assert trees[0] == "(TOP (S (NN Why) (NN we) (NN kept) (NN the) (NN ferry)))"


@pytest.mark.parametrize("suffix", ["md", "html"])
@pytest.mark.parametrize(
    "encoding, end", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_offsets_in_markup_lead_back_into_the_file(parser, saved, suffix, encoding, end):
    text = (SAVED / f"essay.{suffix}").read_text("utf-8").replace("\n", end)
    path = saved(f"a.{suffix.upper()}", text.encode(encoding))
    text, results = "\ufeff" * (encoding == "utf-8-sig") + text, list(parser.parse_file(path))
    pairs = (pair for x in results for pair in zip(x.tokens, x.offsets, strict=True))
    odd = {(word, text[start:end]) for word, (start, end) in pairs if text[start:end] != word}
    assert odd <= {("&", "&amp;"), ("n't", "n&#39;t")} and len(results) == 18
    last = results[-1]
    assert last.text == "The ferry still leaves at dawn." == last.constituents[0].text
    assert text[last.start_char : last.end_char].startswith("The ferry")
    assert last.sentence.source.where.endswith(f"line {text[: last.start_char].count(end) + 1}")
    assert "# text = The ferry still leaves at dawn.\n" in last.written_as("conllu")


def test_a_record_of_another_format_has_its_place_and_its_own_text(parser):
    for suffix, place in (("docx", {"paragraph": 3}), ("pdf", {"page": 1})):
        result = list(parser.parse_file(SAVED / f"essay.{suffix}"))[4]
        assert result.record.items() >= place.items() and result.text.startswith("Fish suffer")
        assert [result.text[start:end] for start, end in result.offsets] == result.tokens


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("a.html", "<title>No</title><p>Tom<b>my</b> won<p>A<br><br>B", ["Tommy won", "A", "B"]),
        ("a.html", "<script>a<b</script><!-- No -->1 &lt; 2&nbsp;<pre><code>x</pre>", ["1 < 2"]),
        ("a.html", 'Yes<sup><a href="#cite_note-1">[1]</a></sup><div hidden>No</div>', ["Yes"]),
        ("a.html", "In 1945.<sup>3</sup> 5 m<sup>2</sup><![ if x ]>", ["In 1945 .", "5 m²"]),
        ("a.html", "<p hidden>No<p><a>Home</a><a>Help</a>", ["Home Help"]),
        ("a.md", "One\n\n---\n## Two\nkey: three\n\n---\n", ["One", "Two", "key : three"]),
        ("a.md", "!!! note\n\n    Use <title>\n\n$$ x $$\n\n::: tip", ["Use < title >"]),
        ("a.html", "<p>Run <code>make</code>.<p><code>x = 1</code>", ["Run make ."]),
        ("a.html", "Yes<del>a", ["Yes", "<del> is never closed, so the rest was not read"]),
        ("a.html", b'<meta charset="iso-8859-1"><p>caf\xe9 \x93a\x94', ['café " a "']),
        (
            "a.md",
            "Né ![no](a.png) [it][1] 5\\*3[^n]\n\n[1]: b.c\n[^n]: Note",
            ["Né it 5*3", "Note"],
        ),
        (
            "a.md",
            "> Yes\n> sir\n\n```\nno\n```\n\n<div>\nIn it\n</div>\n\n- [x] Done",
            ["Yes sir", "In it", "Done"],
        ),
    ],
)
def test_only_prose_is_read(saved, name, text, expected):
    assert sentences(saved(name, text)) == expected


def test_tables_keep_their_columns_and_their_cells_can_hold_html(parser, tmp_path):
    import pandas

    cells = ["We won.<br /><br />Tom &amp; Ann lost.", None, "Birds sang."]
    days = pandas.to_datetime(["2026-03-02"] * 3)
    pandas.DataFrame({"id": [1, 2, 3], "day": days, "Text": cells}).to_parquet(
        tmp_path / "a.parquet"
    )
    expected = [(1, "We won."), (1, "Tom & Ann lost."), (3, "Birds sang.")]
    for path in (SAVED / "reviews.xlsx", tmp_path / "a.parquet"):
        results = [x for x in parser.parse_file(path) if not x.is_blank]
        assert [(x.id, x.text) for x in results] == expected
        assert json.loads(json.dumps(results[0].record))["day"].startswith("2026-03-02")
        assert cells[0][slice(*results[1].offsets[1])] == "&amp;"
    ((typed,),) = parser.parse_documents(["If a <b and c> d, ask <ann@b.org>.<br>"])
    assert typed.text == "If a <b and c> d, ask <ann@b.org>."


def zipped(**members):
    with zipfile.ZipFile(
        buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as file:
        for name, content in members.items():
            file.writestr(f"{name}.xml", content)
    return buffer.getvalue()


def test_a_file_that_cannot_be_read_says_why_and_costs_no_other(saved):
    from PIL import Image

    Image.new("L", (9, 9)).save(scan := io.BytesIO(), "PDF")
    cases = {
        "scan.pdf": (scan.getvalue(), "has no text"),
        "locked.pdf": ((SAVED / "encrypted.pdf").read_bytes(), "is encrypted"),
        "cut.pdf": ((SAVED / "essay.pdf").read_bytes()[:900], "is damaged"),
        "cut.docx": ((SAVED / "essay.docx").read_bytes()[:5000], "is damaged"),
        "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted"),
        "locked.odt": (zipped(manifest="<m:encryption-data/>"), "is encrypted"),
        "huge.docx": (zipped(document=b" " * 101_000_000), "over the limit of 100 MB"),
        "other.xlsx": (zipped(a="<a/>"), "is damaged"),
        "cut.parquet": (b"PAR1", "is damaged"),
        "misnamed.txt": (b"%PDF-1.4 Hello there.", "a PDF file"),
        "old.doc": (b"", "Save it as .docx"),
    }
    paths = [saved(name, content) for name, (content, _) in cases.items()]
    *failed, sound = records(*paths, saved("sound.html", "<p>We won."))
    for record, (name, (_, cause)) in zip(failed, cases.items(), strict=True):
        assert name in record.problem and cause in record.problem
    assert sound.sentence.words == ["We", "won", "."]


def test_a_mixed_folder_is_read_whole_by_every_command(fixed_model, parser, tmp_path, capsys):
    folder, model = str(shutil.copytree(SAVED, tmp_path / "in")), str(fixed_model)
    with losing(1):  # the encrypted file
        main(["parse", model, folder, "-o", str(tmp_path / "out.jsonl")])
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    with_code = len(records(SAVED / "essay.odt", SAVED / "essay.pdf"))
    assert sum("trees" in json.loads(line) for line in lines) == 4 * 18 + with_code + 3
    main(["search", "S", f"{folder}/essay.docx", "--model", model, "--count"])
    count = len(list(search("S", parser.parse_file(SAVED / "essay.txt"))))
    assert capsys.readouterr().out.split()[-1].split(",")[-1] == str(count) == "18"
    with losing(1):
        main(["search", "S", str(tmp_path / "out.jsonl")])
    assert "ferry" in capsys.readouterr().out
