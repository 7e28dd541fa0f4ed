import pytest

from sapar_allen import ParseError, Parser, measure
from sapar_allen.documents.sieve import Sieve
from sapar_allen.errors import InputError
from sapar_allen.inputs.prose import read_markup, read_plain, read_text
from sapar_allen.parsing.loading import EngineOptions
from sapar_allen.text.language import check_language, refused_language
from sapar_allen.text.sentence import NO_SOURCE

pytest.importorskip("py3langid")


@pytest.mark.parametrize(
    "text, name",
    [
        ("De veerboot vertrok vanmorgen heel vroeg.", "Dutch"),
        ("Die Fähre hat den Hafen heute sehr früh verlassen.", "German"),
        ("Die Kinder spielen im Garten mit dem Ball.", "German"),
        ("LE BATEAU EST PARTI TRÈS TÔT CE MATIN.", "French"),
        ("Le bateau est parti très tôt ce matin.", "French"),
        ("El barco salió muy temprano esta mañana.", "Spanish"),
        ("Паром ушёл сегодня очень рано утром.", "Russian"),
        ("غادرت العبارة الميناء في وقت مبكر من صباح اليوم.", "Arabic"),
        ("我们今天早上看见一条大船离开了。", "Chinese, .* Use the model `zh`"),
    ],
)
def test_another_language_is_named(text, name):
    with pytest.raises(InputError, match=f"this is {name}") as refusal:
        check_language(text, "en")
    assert "the model is for English" in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "Jean-Paul Sartre met Simone de Beauvoir at Les Deux Magots.",
        "We ate crème brûlée, paella and sauerkraut.",
        "Ann sighed “c'est la vie, mon ami”.",
        "A sign read 欢迎光临中国北京 in red.",
        'He said "je ne sais pas pourquoi mon ami".',
        "I hav a dog hiz nam iz Max he iz big.",
        "Consti-\ntutional amend-\nments re-\nquire rati-\nfication.",
        "Ludwig van Beethoven",
        "$20 per adult, $10 per child",
        "Sterol analyses of fetal lungs.",
        "Wild type (n = 8), heterozygote (Het; n = 14), mutant (n = 6)",
    ],
)
def test_names_loanwords_and_short_quotations_are_english(text):
    assert check_language(text, "en") is None


def test_chinese_can_hold_latin_words_but_is_not_english_or_japanese():
    assert check_language("我用 Microsoft Word for Mac 写信。", "zh") is None
    for text, name in (
        ("We went home very late.", "English"),
        ("新型電気自動車の販売台数が過去最高を記録。", "Japanese"),
        ("今日はとてもいい天気です。", "Japanese"),
    ):
        with pytest.raises(InputError, match=f"this is {name}, and the model is for Chinese"):
            check_language(text, "zh")


def test_the_model_for_many_languages_is_named_and_never_refuses():
    with pytest.raises(InputError, match="The model `xx` parses many languages$"):
        check_language(GERMAN, "en")
    assert refused_language(GERMAN, "xx") is None


def test_a_language_that_the_library_lacks_is_not_refused():
    assert refused_language("Mo fẹ́ràn láti máa ka ìwé ní alẹ́.", "yo") is None


MENU = "We ate tacos al pastor, frijoles de la olla, arroz con pollo."
ENGLISH = "My aunt came to visit. We walked to town. It was a long day."
GERMAN = "Die Kinder spielen im Garten mit dem Ball. Danach gehen sie alle nach Hause."


def refused(items):
    return [x.sentence.text for x in items if refused_language(x.sentence.text, "en", x.context)]


@pytest.mark.parametrize(
    "text",
    [
        f"{ENGLISH} {MENU}",
        f"{MENU}\n\n{ENGLISH}",
        f"{ENGLISH}\n\n{MENU}\n\n{ENGLISH}",
        f"{MENU} I like food.",
        f"I like food.\n{MENU}",
    ],
)
def test_no_sentence_of_an_english_document_is_refused(text):
    assert refused_language(MENU, "en") == "es"
    assert refused(read_text(text, NO_SOURCE, None)) == []


def test_a_foreign_paragraph_is_refused_and_its_neighbours_are_not():
    text = f"{ENGLISH}\n\nOur Song\n\n{GERMAN}\n\n{ENGLISH}"
    assert " ".join(refused(read_text(text, NO_SOURCE, None))) == GERMAN
    page = "".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n"))
    assert " ".join(refused(read_markup(page, "html", NO_SOURCE, None, Sieve()))) == GERMAN


def test_a_foreign_document_is_refused_with_its_shortest_sentences():
    items = list(read_text(f"Sommer\n\n{GERMAN}\n\nJa.\n", NO_SOURCE, None))
    assert len(refused(items)) == len(items) == 4


def test_looking_ahead_neither_waits_for_a_pipe_nor_loses_what_was_read():
    def lines():
        yield "We left.\n"
        raise InputError("no more")

    assert next(read_plain(lines(), NO_SOURCE, None, reads_ahead=False)).sentence.text == "We left."
    items = read_plain(lines(), NO_SOURCE, None)
    assert next(items).sentence.text == "We left."
    with pytest.raises(InputError, match="no more"):
        next(items)


@pytest.fixture(scope="module")
def english_model(fixed_model):
    """Give the model to every door as one for English."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(EngineOptions, "language", lambda _: "en")
        yield str(fixed_model)


def test_an_essay_with_a_menu_is_measured_and_the_menu_alone_is_refused(english_model):
    parser = Parser.load(english_model)
    assert measure(parser.parse_text(f"{ENGLISH} {MENU}"))["S"] == 4
    with pytest.raises(ParseError, match="this is Spanish"):
        parser.parse(MENU)


def test_a_spacy_doc_is_judged_by_its_paragraphs(english_model):
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("sapar", config={"model": english_model})
    with pytest.warns(UserWarning, match="this is German") as refusals:
        doc = nlp(f"{MENU} {ENGLISH}\n\n{GERMAN}")
    assert sum("has no parse" in str(one.message) for one in refusals) == 2
    assert "tacos" in next(doc.sents)._.parse_string
