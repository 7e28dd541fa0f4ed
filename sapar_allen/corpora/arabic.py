"""The Arabic Treebank's words in Arabic script, and its long tags in short form."""

import re
from functools import lru_cache

from sapar_allen.patterns import lazy_re

_BUCKWALTER = {
    **dict(zip("'|>&<}AbptvjHxd*rzs$SDTZEg", map(chr, range(0x0621, 0x063B)), strict=True)),
    **dict(zip("_fqklmnhwYyFNKaui~o", map(chr, range(0x0640, 0x0653)), strict=True)),
    **dict(zip("`{PJRVG", "\u0670\u0671\u067e\u0686\u0698\u06a4\u06af", strict=True)),
    **dict(zip("OWI", "\u0623\u0624\u0625", strict=True)),  # the XML-safe spellings of > & <
}
_TO_ARABIC = str.maketrans(_BUCKWALTER)
_NOT_ARABIC_TAGS = ("PUNC", "LATIN", "NON_ALPHABETIC", "NON_ARABIC")
_MARKUP = lazy_re(r"^MERGE_with_previous_token:|\[null\]|-LRB-null-RRB-")
_ESCAPE = lazy_re(r"(-(?:LRB|RRB|LSB|RSB|PLUS|MINUS)-)")
# A digit, or a Latin letter that stands for no Arabic one.
_NOT_BUCKWALTER = lazy_re(r"[0-9BCLMQUXce]")


def arabic_script(word: str, tag: str) -> str:
    """Return a word in Arabic script, given it in Buckwalter's transliteration.

    Punctuation, numbers and Latin words, which the tag or the letters give away, are not changed.
    """
    is_comma_of_number = (word, tag) == ("r", "PUNC")
    if tag.startswith(_NOT_ARABIC_TAGS) and not is_comma_of_number:
        return word
    letters = (_MARKUP.sub("", word) or word).replace("-LCB-", "{").replace("-RCB-", "}")
    parts = _ESCAPE.split(letters)  # the escapes fall at the odd indices
    if _NOT_BUCKWALTER.search("".join(parts[::2])):
        return word
    parts[::2] = [part.translate(_TO_ARABIC) for part in parts[::2]]
    return "".join(parts)


_NOMINALS = {
    **dict.fromkeys(("NOUN", "DIALECT", "FOREIGN", "TYPO", "LATIN", "GRAMMAR_PROBLEM"), "NN"),
    **{"ABBREV": "NN", "NOUN_PROP": "NNP", "ADJ": "JJ", "ADJ_COMP": "JJR"},
}
# The first pattern that fits a whole morpheme's tag wins.
_OTHERS = (
    (r"(PV|IV)_PASS|VERB_PASSIVE", "VBN"),
    (r"PV|VERB_PERFECT", "VBD"),
    (r"IV|PSEUDO_VERB|VERB|VERB_IMPERFECT", "VBP"),
    (r"CV|VERB_IMPERATIVE", "VB"),
    (r"NOUN\.VN", "VBG"),
    (r"ADJ\.VN", "VN"),
    (r"NOUN_NUM|NUM", "CD"),
    (r"NOUN_QUANT", "NOUN_QUANT"),
    (r"ADJ_NUM", "ADJ_NUM"),
    (r"PUNC|NUMERIC_COMMA", "PUNC"),
    (r"(PRON|[PIC]VSUFF_DO).*", "PRP"),
    (r"POSS_PRON.*", "PRP$"),
    (r"DEM_PRON.*", "DT"),
    (r"(REL|EXCLAM|INTERROG)_PRON", "WP"),
    (r"(REL|INTERROG)_ADV", "WRB"),
    (r"CONJ", "CC"),
    (r"PREP|SUB_CONJ|FUNC_WORD", "IN"),
    (r"ADV", "RB"),
    (r"INTERJ", "UH"),
    (r"(.*_)?PART", "RP"),
)
_PLURAL = lazy_re(r"NSUFF_(MASC|FEM)_(DU|PL)")


@lru_cache(maxsize=4096)
def short_tag(tag: str) -> str:
    """Return a long tag's short form in the augmented Bies set, which goes by the word's stem.

    A tag with no known stem is kept.
    """
    morphemes = tag.split("+")
    found = []
    for morpheme in morphemes:
        if short := _NOMINALS.get(morpheme):
            plural = "S" if short.startswith("NN") and _PLURAL.search(tag) else ""
            determiner = "DT" if "DET" in morphemes else ""
            return determiner + short + plural
        found += [short for pattern, short in _OTHERS if re.fullmatch(pattern, morpheme)][:1]
    stems = [short for short in found if short != "RP"] or found  # a particle can prefix a verb
    if stems:
        return stems[0]
    return "DT" if tag == "DET" else tag
