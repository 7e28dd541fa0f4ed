"""The lemma of an English word, its form in a dictionary, from the word and its POS tag."""

import gzip
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from sapar_allen.errors import MissingLibraryError
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.escapes import plain_text, unescaped

# The tags of inflected words, each with its class in the table and the ending of its regular form.
_INFLECTED = {
    **dict.fromkeys(("NNS", "NNPS"), ("noun", "(?<=[^s])s|(?<=ch|sh|ss)es|(?<=x)es")),
    "VBZ": ("verb", "(?<=[^s])s|(?<=ch|sh|ss)es|(?<=x)es"),
    **dict.fromkeys(("VBD", "VBN"), ("verb", "'?ed|'d")),
    "VBG": ("verb", "ing|in'"),
    **dict.fromkeys(("JJR", "JJS"), ("adj", "er|est")),
    **dict.fromkeys(("RBR", "RBS"), ("adv", "er|est")),
}
_NAMES = ("NNP", "NNPS", "ADD")
_LOST_ITS_E = lazy_re(r"(?:i[sz]|[^aeo]at|[bgkp]l|[cuv]|dg|[^aeiou][aiou][kmsz])$")
# The words that the table lacks, or has in another sense: each tag's, as `word:lemma`.
_SMALL_WORDS = {
    "PRP": "i:I me:I us:we him:he her:she them:they 's:we 'em:they u:you mine:my yours:your",
    "PRP$": "ur:your",
    "DT": "an:a these:this those:that",
    "RB": "n't:not nt:not",
    "TO": "na:to ta:to",
    "MD": "'ll:will ll:will wo:will ca:can sha:shall 'd:would d:would",
    "VBP": "wan:want am:be are:be 'm:be m:be 're:be re:be r:be ai:be 've:have ve:have",
    "VBZ": "'s:be s:be ai:be",
    "VBD": "'d:have",
    "VB": "'ve:have",
    "VBG": "gon:go",
    "NNS": "leaves:leaf",
    "JJR": "more:more less:less",
    "JJS": "most:most least:least",
    "RBR": "more:more less:less later:late",
    "RBS": "most:most least:least",
    "POS": "':'s s:'s",
    "FW": "am:a.m. pm:p.m. etc:etc.",
    "NN": "am:a.m. pm:p.m. etc:etc.",
}
# Plurals that are words of their own, as is a decade such as 1990s.
_NO_SINGULAR = lazy_re(
    r"people|thanks|regards|congratulations|troops|clothes|pants|jeans|goods|media|data|police"
    r"|headquarters|means|series|species|earnings|savings|surroundings|odds|scissors|'?\d+s"
)
_PERFECT_AFTER_S = ("been", "got", "had")  # before these, 's is `has`
_PASSIVE_WITH_A_NOUN = ("called", "named", "considered", "deemed", "titled", "entitled")
_OPENS_AN_OBJECT = ("PRP", "DT", "NN", "CD")


def lemmas_of(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """Return each word's lemma, given its tag in the Penn Treebank's set. Names keep their case."""
    lemmas = list(map(_lemma, words, tags))
    for position, lemma in enumerate(lemmas):
        if lemma == "be" and stands_for_has(words, tags, position):
            lemmas[position] = "have"
    return lemmas


def stands_for_has(words: Sequence[str], tags: Sequence[str], position: int) -> bool:
    """Say if a word is the `'s` of "he's been" or "he's found it", whose verb has an object."""
    if plain_text(words[position]).lower() != "'s":
        return False
    verb = position + 1
    while tags[verb : verb + 1] and tags[verb] == "RB":
        verb += 1
    if verb == len(words) or not tags[verb].startswith("VB"):
        return False
    word, following = words[verb].lower(), "".join(tags[verb + 1 : verb + 2])
    has_object = tags[verb] in ("VBN", "VBD") and following.startswith(_OPENS_AN_OBJECT)
    return word in _PERFECT_AFTER_S or (has_object and word not in _PASSIVE_WITH_A_NOUN)


@lru_cache(maxsize=2**16)
def _lemma(word: str, tag: str) -> str:
    if not any(map(str.isalnum, word)) and tag != "POS":
        return unescaped(word)
    typed = plain_text(word)
    lower = typed.lower()
    if lemma := _small_words(tag).get(lower):
        return lemma
    if tag == "CD":
        return lower.replace(",", "")
    if tag == "NNS" and _NO_SINGULAR.fullmatch(lower):
        return lower
    keeps_case = tag in _NAMES or (tag.startswith(("NN", "JJ")) and _is_proper(typed))
    form = typed if keeps_case else lower
    if tag not in _INFLECTED:
        return form
    word_class, ending = _INFLECTED[tag]
    first, hyphen, last = form.rpartition("-")
    listed = _table().get(f"{last},{word_class}") or _table().get(f"{last.lower()},{word_class}")
    if listed is None:
        return first + hyphen + _without_ending(last, ending, word_class)
    lemma = listed.partition("/")[0]
    return first + hyphen + (last[0] + lemma[1:] if keeps_case else lemma)


def _is_proper(word: str) -> bool:
    """Say if a noun or an adjective has capitals of its own, as `American` and `DVD` do."""
    if word.islower() or len(word) == 1:
        return not word.islower()
    classes = ("noun", "adj")
    is_common = any(f"{word.lower()},{word_class}" in _table() for word_class in classes)
    has_entry = any(f"{word},{word_class}" in _table() for word_class in classes)
    return not is_common and (has_entry or not word.istitle() or word.endswith(("an", "ese", "i")))


def _without_ending(word: str, ending: str, word_class: str) -> str:
    """Return the lemma of a word that is not in the table, as if it were regular."""
    stem, count = re.subn(f"(?<=..)(?:{ending})$", "", word)
    if not count:
        return word
    if stem.endswith("ie") or (stem.endswith("i") and word.endswith(("ed", "er", "est"))):
        return stem.removesuffix("e")[:-1] + "y"
    if word.endswith("s") and word_class != "adj":
        return stem.removesuffix("'")
    if stem[-1] == stem[-2] and stem[-1] not in "lsfzeo":
        return stem[:-1]
    return stem + "e" if _LOST_ITS_E.search(stem) else stem


@cache
def _small_words(tag: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in _SMALL_WORDS.get(tag, "").split())


@cache
def _table() -> dict[str, str]:
    """Read LemmInflect's table, which has a word's lemmas under a key such as `gave,verb`.

    Importing the library would import spaCy, wherever that is installed, and take seconds.
    """
    library = find_spec("lemminflect")
    if library is None or library.origin is None:
        raise MissingLibraryError("lemmas need a library that is absent: pip install lemminflect")
    file = Path(library.origin).with_name("resources") / "lemma_lu.csv.gz"
    rows = (
        line.rpartition(",") for line in gzip.decompress(file.read_bytes()).decode().splitlines()
    )
    return {key: lemmas for key, _, lemmas in rows}
