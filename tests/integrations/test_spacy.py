import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from sapar_allen import Parser
from sapar_allen.errors import NonConstituentError
from sapar_allen.integrations.spacy_extensions import add_extensions
from tests.support import FIXTURES, python

DOCUMENT = "\n The old dog  ate the\nbread.\n\nWe won (again). "


@pytest.fixture(scope="module")
def parser(archive):
    return Parser.load(archive.parent)


@pytest.fixture(scope="module")
def nlp(archive):
    nlp = spacy.blank("en")
    nlp.add_pipe("sapar", config={"model": str(archive), "confidence": True, "max_words": 30})
    return nlp


def nested(span):
    """Rebuild a parse string from `labels` and `children` alone."""
    children = list(span._.children)
    assert all(child._.parent == span for child in children)
    if not children:
        return span._.parse_string
    text = " ".join(map(nested, children))
    for label in reversed(span._.labels or ["TOP"]):
        text = f"({label} {text})"
    return text


def test_spans_have_benepars_attributes_and_white_space_is_passed_over(nlp, parser):
    doc = nlp(DOCUMENT)
    sentences = list(doc.sents)
    assert len(sentences) == 2
    for sentence in sentences:
        words = [token for token in sentence if not token.is_space]
        expected = parser.parse([token.text for token in words])
        assert expected.brackets in (sentence._.parse_string, f"(TOP {sentence._.parse_string})")
        root, *below = sentence._.constituents
        assert (
            root == sentence and nested(root) == sentence._.parse_string and root._.parent is None
        )
        assert [span[0] for span in below if len(span) == 1] == words
        assert len(root._.probabilities) == len(root._.labels)
    assert doc[0].is_space and doc[0]._.labels == () and doc[0]._.parent is None
    assert doc[1]._.parse_string.endswith(" The)") and doc[1] in doc[1]._.parent
    with pytest.raises(NonConstituentError):
        _ = doc[2:-2]._.labels


def strings(docs):
    return [[sentence._.parse_string for sentence in doc.sents] for doc in docs]


def test_docs_survive_batches_docbin_pickle_and_two_processes(nlp):
    texts = [DOCUMENT, "", "  ", "Birds sing."]
    docs = list(map(nlp, texts))
    saved = DocBin(docs=docs, store_user_data=True).to_bytes()
    assert strings(DocBin().from_bytes(saved).get_docs(nlp.vocab)) == strings(docs)
    assert strings(nlp.pipe(texts, batch_size=3)) == strings(docs)
    assert strings(nlp.pipe(texts, batch_size=1, n_process=2)) == strings(docs)
    copy = pickle.loads(pickle.dumps(nlp.get_pipe("sapar")))
    assert strings([copy(nlp.make_doc(DOCUMENT))]) == strings(docs[:1])


def test_a_long_sentence_costs_no_other_and_a_stale_parse_is_refused(nlp):
    with pytest.warns(UserWarning, match="over the limit"):
        doc = nlp("word " * 40 + ". We won.")
    long, short = doc.sents
    assert "won" in short._.parse_string
    with pytest.raises(NonConstituentError, match="over the limit"):
        _ = long._.parse_string
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    with pytest.raises(ValueError, match="retokenised"):
        _ = doc[-2]._.labels


def test_spacy_finds_the_component_by_its_entry_point_and_pays_nothing_for_it(tmp_path):
    code = (
        "import spacy, sys; print(spacy.blank('en').has_factory('sapar'), "
        "'allennlp' in sys.modules, spacy.tokens.Span.has_extension('labels'))"
    )
    assert python(code, cwd=tmp_path).stdout.split() == ["True", "False", "False"]


def test_another_librarys_attributes_are_pointed_out_and_answer_for_its_own_docs(nlp):
    ours = Span.remove_extension("labels")
    Span.set_extension("labels", getter=lambda _: "theirs")
    with pytest.warns(UserWarning, match=r"benepar, has set \._\.labels\."):
        add_extensions()
    assert nlp.make_doc("Go")[:]._.labels == "theirs" and isinstance(nlp("Go")[:]._.labels, tuple)
    Span.set_extension("labels", getter=ours[2], force=True)


def test_hyphenated_words_are_joined_for_the_model_and_tokens_get_tags(nlp, parser):
    doc = nlp.make_doc("The well-to-do dog - ate it.")
    doc[0].tag_ = "MINE"
    (sentence,) = nlp.get_pipe("sapar")(doc).sents
    expected = parser.parse(["The", "well-to-do", "dog", "-", "ate", "it", "."])
    texts = {span.text.replace(" ", "") for span in sentence._.constituents if span._.labels}
    assert texts == {x.text.replace(" ", "") for x in expected.constituents}
    word, rest = expected.pos_tags[1], expected.pos_tags[2:]
    assert [token.tag_ for token in doc] == ["MINE", word, "HYPH", word, "HYPH", word, *rest]
    for part in (sentence[:3].as_doc(), Doc.from_docs([doc, doc], exclude=["user_data"])):
        with pytest.raises(ValueError, match="Span.as_doc keep no parse"):
            _ = part[0]._.labels


def test_a_saved_pipeline_stands_alone(quick_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(quick_model, "mine.tar.gz")
    nlp = spacy.blank("en")
    nlp.add_pipe("sapar", config={"model": "mine.tar.gz"})
    monkeypatch.chdir(tmp_path.parent)
    nlp.to_disk(tmp_path / "saved")
    expected = strings([nlp(DOCUMENT)])
    (tmp_path / "mine.tar.gz").unlink()
    (tmp_path / "saved").rename(tmp_path / "moved")
    spacy.load(tmp_path / "moved").to_disk(tmp_path / "moved")
    assert strings([spacy.load(tmp_path / "moved")(DOCUMENT)]) == expected
    with pytest.raises(FileNotFoundError):
        spacy.blank("en").add_pipe("sapar", config={"model": "mine.tar.gz"})(nlp.make_doc("Go"))


@pytest.mark.parametrize("way", ["source", "rename"])
def test_a_saved_pipeline_stands_alone_however_it_got_its_component(quick_model, tmp_path, way):
    nlp = spacy.blank("en")
    nlp.add_pipe("sapar", config={"model": str(shutil.copy(quick_model, tmp_path / "model"))})
    if way == "source":
        source, nlp = nlp, spacy.blank("en")
        nlp.add_pipe("sapar", source=source)
    else:
        nlp.rename_pipe("sapar", "trees")
    expected = next(nlp("We won.").sents)._.parse_string
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "model").unlink()
    assert next(spacy.load(tmp_path / "saved")("We won.").sents)._.parse_string == expected


def test_a_model_given_to_spacy_load_wins_over_the_saved_one(quick_model, tmp_path):
    nlp, other = spacy.blank("en"), str(FIXTURES / "archives/v1.tar.gz")
    nlp.add_pipe("sapar", config={"model": str(quick_model)})
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.sapar.model": other})
    text = "The old dog ate the bread in the garden."
    saved, given = (next(x(text).sents)._.parse_string for x in (nlp, loaded))
    assert given != saved and given in Parser.load(other).parse(text).brackets


@spacy.Language.component("count_threads")
def count_threads(doc):
    doc.user_data["threads"] = PIPELINES[0].get_pipe("sapar")._parser()._engine.backend.threads
    return doc


PIPELINES = []


def test_each_worker_takes_one_thread(quick_model, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    PIPELINES[:] = [nlp := spacy.blank("en")]
    nlp.add_pipe("sapar", config={"model": str(quick_model)})
    nlp.add_pipe("count_threads")
    assert nlp("Go.").user_data["threads"] == 3
    assert [doc.user_data["threads"] for doc in nlp.pipe(["Go."] * 2, n_process=2)] == [1, 1]


def test_benepar_can_be_imported_after_us(quick_model, tmp_path):
    (tmp_path / "benepar.py").write_text(
        "from spacy.tokens import Span\nSpan.set_extension('labels', getter=lambda _: 'theirs')\n"
    )
    program = """import sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("sapar", config={"model": sys.argv[1]})
import benepar
print(nlp("We won.")[:]._.labels, nlp.make_doc("We won.")[:]._.labels)
"""
    assert python(program, quick_model, cwd=tmp_path).stdout.split() == ["('S',)", "theirs"]


def test_a_parse_string_has_the_tags_that_the_tokens_have(nlp):
    doc = nlp.make_doc("We won.")
    doc[0].tag_ = "NNP"
    doc = nlp.get_pipe("sapar")(doc)
    doc[1].tag_ = "VBN"  # as a later component might
    assert all(f"({token.tag_} {token})" in doc[:]._.parse_string for token in doc)


def test_an_opening_quote_or_parenthesis_begins_its_sentence(nlp):
    sentences = ["We won.", '"It rained."', "(The dog ran.)", "“Go.”"]
    assert [sentence.text for sentence in nlp(" ".join(sentences)).sents] == sentences


def test_dependencies_tags_and_noun_chunks_are_filled_where_they_are_absent(quick_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("sapar", config={"model": str(quick_model)})
    text = "The well-fed dog ate the bread.\n\n We won."
    results = Parser.load(quick_model).parse_text(text)
    for doc in (nlp(text), next(nlp.pipe([text], n_process=2))):
        assert [sentence.text.strip() for sentence in doc.sents] == [one.text for one in results]
        by_end = {token.idx + len(token): token for token in doc}
        for result in results:
            tokens = [by_end[end] for _, end in result.offsets]
            for token, (head, relation, upos) in zip(
                tokens, result.universal_dependencies, strict=True
            ):
                expected = (token, "ROOT") if head == -1 else (tokens[head], relation)
                assert (token.head, token.dep_, token.pos_) == (*expected, upos)
        chunks = [phrase.text for result in results for phrase in result.base_noun_phrases]
        assert [chunk.text for chunk in doc.noun_chunks] == chunks and chunks

    theirs = {"heads": [1, 1], "deps": ["nsubj", "ROOT"], "pos": ["X", "X"]}
    doc = nlp(spacy.tokens.Doc(nlp.vocab, ["dog", "ran"], **theirs))
    assert [(token.dep_, token.pos_) for token in doc] == [("nsubj", "X"), ("ROOT", "X")]
    assert not list(doc.noun_chunks)
