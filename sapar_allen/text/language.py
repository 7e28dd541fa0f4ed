"""Refuse text that is plainly in another language than the model's."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from sapar_allen.documents.sieve import count_words
from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.patterns import lazy_regex
from sapar_allen.process import option_name
from sapar_allen.text.context import Context
from sapar_allen.text.english import DANGLING, OPENERS

MANY_LANGUAGES = "xx"  # the code for no one language, and the name of the ready model for that

_PAIRS = """
af Afrikaans ar Arabic bg Bulgarian bn Bengali ca Catalan cs Czech cy Welsh da Danish de German
el Greek en English es Spanish et Estonian eu Basque fa Persian fi Finnish fr French he Hebrew
hi Hindi hr Croatian hu Hungarian id Indonesian is Icelandic it Italian ja Japanese ko Korean
la Latin lt Lithuanian lv Latvian nl Dutch no Norwegian pl Polish pt Portuguese ro Romanian
ru Russian sk Slovak sl Slovene sr Serbian sv Swedish sw Swahili ta Tamil th Thai tl Tagalog
tr Turkish uk Ukrainian ur Urdu vi Vietnamese zh Chinese
""".split()  # noqa: SIM905
_NAMES = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))
_READY_MODELS = {"en": "en_fast", "zh": "zh"}

# No other widely written language has these. Most sentences are settled by them, at no cost.
_ONLY_ENGLISH = frozenset(
    """the and that with this you your from have were which they their there would could should
    been what when where who how she it its but not about into than these those our
    are""".split()  # noqa: SIM905
)
_ENGLISH_SHARE = 0.1  # of a text's words
_ALSO_ENGLISH = DANGLING | OPENERS | {"i"}  # other languages have some of these, as `a` and `we`
_HAN_SHARE = 0.2  # of a text's words, where each character counts as one
_KANA_SHARE = 0.1  # of its Chinese characters. A name in Chinese text can have a few

_HAN = lazy_regex(r"\p{Han}")
_KANA_OR_HANGUL = lazy_regex(r"[\p{Hira}\p{Kana}\p{Hang}]")
_UNSPACED = r"[\p{Han}\p{Hira}\p{Kana}\p{Thai}]"
_WORD = lazy_regex(rf"(?V1){_UNSPACED}|[\p{{L}}\p{{M}}--{_UNSPACED}]+")
_SPACE_AMONG_UNSPACED = lazy_regex(rf"(?<={_UNSPACED}) (?={_UNSPACED})")
_LATIN = lazy_regex(r"\p{Latin}+")
_OTHER_SCRIPT = lazy_regex(r"(?V1)[\p{L}--\p{Latin}][\p{L}\p{M}--\p{Latin}]*")
_BROKEN_WORD = lazy_regex(r"(?<=\p{Ll})-\s+(?=\p{Ll})")
_ADDRESS_OR_CODE = lazy_regex(r"(?<![!-~])[!-~]*(?:[@#/_=\d]|[a-z]\.[a-z]|-[LR].B-)[!-~]*")
_CAPITALISED = r"\b[\p{Lu}&&\p{Latin}][\p{L}-]+"
_FULL_NAME = lazy_regex(rf"(?V1)(?<=\w ){_CAPITALISED}(?: (?:\w\w )?{_CAPITALISED})+")
_QUOTATION = lazy_regex(r"""(?:["“«]|``) ?(?:[^ "“”«»]+ ){0,7}[^ "“”«»]+ ?(?:["”»]|'')""")

_LONGEST_SAMPLE = 2000  # characters
_FEWEST_WORDS = 4  # in the Latin script, since fewer say too little
_FEWEST_TELLING_WORDS = 2  # that could be no names, or that are in another script
# A language's lead is the log of its odds against the model's, over the root of the text's size in
# bytes. The library takes overlapping n-grams for independent evidence, and so is far too sure.
_LEAST_LEAD = 3.0
_LEAD_FOR_ENGLISH_WORDS = 8.0  # more, times the share of the words that English has too
# A paragraph is judged by itself if it has so many words.
_WORDS_OF_SEVERAL_SENTENCES, _WORDS_OF_A_LONG_SENTENCE = 12, 30
_OWN_SHARE = 0.25  # of its sentences. With so many in the model's language, it only quotes another


def check_language(text: str, language: str, context: Context | None = None) -> None:
    """Raise an `InputError` if a sentence is plainly not in the model's language.

    Args:
        text: The sentence.
        language: The model's, as a code of ISO 639-1, such as `en`.
        context: Where the sentence stands, if it is part of a document.
    """
    if other := refused_language(text, language, context):
        ready = _READY_MODELS.get(other)
        own_model = f"Use the model `{ready}`. " if ready else ""
        raise InputError(
            f"this is {language_name(other)}, and the model is for {language_name(language)}. "
            f"{own_model}To parse it all the same, give {option_name('any_language')}. "
            f"The model `{MANY_LANGUAGES}` parses many languages"
        )


def language_name(code: str) -> str:
    """Return a language's English name for a message, or a phrase with its code if we have none."""
    return _NAMES.get(code, f"the language `{code}`")


def refused_language(text: str, language: str, context: Context | None = None) -> str | None:
    """Return the language for which a sentence is refused, or None if it passes.

    In a document, it goes by the sentence's paragraph. One that is too short to tell much, such as
    a heading, is refused only if the text around it is foreign too.
    """
    if language == MANY_LANGUAGES or _is_evidently(text, language):
        return None
    if context is None:
        return other_language(text, language)
    return _other_in_document(context, language)


@lru_cache(maxsize=16)  # the sentences of a paragraph ask the same
def _other_in_document(context: Context, language: str) -> str | None:
    paragraph = " ".join(context.paragraph)
    if not _are_enough(_telling_words(paragraph)):
        return _other_throughout(context.surroundings, language)
    other = _other_throughout(context.paragraph, language)
    is_several = len(context.paragraph) > 1
    enough = _WORDS_OF_SEVERAL_SENTENCES if is_several else _WORDS_OF_A_LONG_SENTENCE
    if other is None or count_words(paragraph) >= enough:
        return other
    return _other_throughout(context.surroundings, language)


def _other_throughout(sentences: Sequence[str], language: str) -> str | None:
    """Return the other language of some sentences together, unless many are in `language`."""
    other = other_language(" ".join(sentences), language)
    if other is None:
        return None
    own = sum(_seems_to_be(sentence, language) for sentence in sentences)
    return other if own < _OWN_SHARE * len(sentences) else None


def other_language(text: str, language: str) -> str | None:
    """Return the code of a text's language if that is plainly not `language`, or else None."""
    words = [] if _is_evidently(text, language) else _telling_words(text)
    if not _are_enough(words):
        return None
    best, lead = _likeliest(words, language)
    if language == "zh" and best != "zh" and not _HAN.search(text):  # the script settles it
        return best
    if language == "en":
        shared = sum(word.lower() in _ALSO_ENGLISH for word in words)
        lead -= _LEAD_FOR_ENGLISH_WORDS * shared / len(words)
    if lead < _LEAST_LEAD or _only_quotes_another(text, language):
        return None
    return best


def _only_quotes_another(text: str, language: str) -> bool:
    """Say if a text has short quotations, and is in `language` outside them."""
    outside, count = _QUOTATION.subn(" ", text[:_LONGEST_SAMPLE])
    return count > 0 and _seems_to_be(outside, language)


def _seems_to_be(text: str, language: str) -> bool:
    """Say if a text is more likely in `language` than in any other."""
    if _is_evidently(text, language):
        return True
    words = _telling_words(text)
    return len(words) >= _FEWEST_TELLING_WORDS and _likeliest(words, language)[0] == language


def _likeliest(words: Sequence[str], language: str) -> tuple[str, float]:
    """Return the likeliest language of some words, and its lead over `language`."""
    joined = _SPACE_AMONG_UNSPACED.sub("", " ".join(words)).split()
    sample = f" {' '.join(dict.fromkeys(joined))} "  # a repeated word is no new evidence
    scores = dict(_detector().rank(sample))
    if language not in scores:  # the library does not know it, and would refuse all its text
        return language, 0.0
    best = max(scores, key=scores.__getitem__)
    return best, (scores[best] - scores[language]) / math.sqrt(len(sample.encode()))


def _is_evidently(text: str, language: str) -> bool:
    """Say if common words or the script show that a text is in `language`, with no detector.

    Only English and Chinese can be told so.
    """
    if language not in ("en", "zh"):
        return False
    words = _WORD.findall(text.lower())
    if language == "en":
        return sum(word in _ONLY_ENGLISH for word in words) > _ENGLISH_SHARE * len(words)
    han, kana = len(_HAN.findall(text)), len(_KANA_OR_HANGUL.findall(text))
    return han > _HAN_SHARE * len(words) and kana <= _KANA_SHARE * han


def _telling_words(text: str) -> list[str]:
    """Return a text's words, less its addresses, its full names and any few in another script."""
    text = _BROKEN_WORD.sub("", " ".join(text[:_LONGEST_SAMPLE].split()))
    text = _ADDRESS_OR_CODE.sub(" ", text.lower() if text.isupper() else text)
    if len(_LATIN.findall(text)) >= 2 * len(_OTHER_SCRIPT.findall(text)):
        text = _OTHER_SCRIPT.sub(" ", text)
    return _WORD.findall(_FULL_NAME.sub(" ", text))


def _are_enough(words: Sequence[str]) -> bool:
    """Say if there are enough different words to tell a language by."""
    different = {word for word in words if len(word) > 1 or not word.isascii()}
    in_other_script = sum(len(word) > 1 and not _LATIN.match(word) for word in different)
    if in_other_script >= _FEWEST_TELLING_WORDS:
        return True
    no_names = sum(not word[0].isupper() for word in different)
    return len(different) >= _FEWEST_WORDS and no_names >= _FEWEST_TELLING_WORDS


@cache
def _detector() -> Any:
    """Load the detector of languages. Its model comes with it, so nothing is fetched."""
    library = require("py3langid.langid")
    return library.LanguageIdentifier.from_pickled_model(library.MODEL_FILE)
