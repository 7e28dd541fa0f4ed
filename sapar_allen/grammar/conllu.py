"""A sentence's dependencies as a block of CoNLL-U, which UD's own tools accept."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import quote

from sapar_allen.grammar.universal.conversion import Dependency
from sapar_allen.patterns import lazy_re
from sapar_allen.text.sentence import Sentence, Source
from sapar_allen.trees.broken_words import rejoined

_UNSAFE_IN_AN_ID = lazy_re(r"[\s/%\ud800-\udfff]")  # a slash marks a parallel treebank


def sentence_id(source: Source) -> str:
    """Return an id that leads back to the input, such as `reviews.csv:row3:id=a17:s2`.

    What an id cannot hold is escaped as in a URL.
    """
    parts = [source.container]
    if source.row is not None:
        parts.append(f"row{source.row}")
    elif source.number is not None:
        parts.append(f"{source.unit}{source.number}")
    if source.users_id is not None:
        parts.append(f"id={source.users_id}")
    if source.sentence_number is not None:
        parts.append(f"s{source.sentence_number}")
    joined = ":".join(filter(None, parts)) or "1"
    return _UNSAFE_IN_AN_ID.sub(lambda found: quote(found[0], "", errors="replace"), joined)


def conllu_block(
    sentence: Sentence,
    tags: Sequence[str],
    dependencies: Sequence[Dependency],
    lemmas: Sequence[str],
    features: Sequence[str],
) -> str:
    """Return a sentence's lines of CoNLL-U, without the blank line that ends them."""
    forms = forms_of(sentence)
    gaps = _gaps(sentence)
    text = "".join(form + gap for form, gap in zip(forms, gaps, strict=True)).rstrip()
    lines = [f"# sent_id = {sentence_id(sentence.source)}", f"# text = {text}"]
    for position, (head, relation, upos) in enumerate(dependencies):
        space = "_" if gaps[position] else "SpaceAfter=No"
        # The columns are ID, FORM, LEMMA, UPOS, XPOS and FEATS, then HEAD, DEPREL, DEPS and MISC.
        word = (
            position + 1,
            forms[position],
            lemmas[position],
            upos,
            tags[position],
            features[position],
        )
        arc = (head + 1, relation, "_", space)
        lines.append("\t".join(map(str, word + arc)))
    return unicodedata.normalize("NFC", "\n".join(lines) + "\n")


def forms_of(sentence: Sentence) -> list[str]:
    """Return the words as CoNLL-U writes them: composed, and with single spaces inside."""
    typed = (rejoined(sentence.full_text[start:end]) for start, end in sentence.places)
    words = (" ".join(word.split()) or "_" for word in typed)
    return [unicodedata.normalize("NFC", word) for word in words]


def _gaps(sentence: Sentence) -> list[str]:
    """Return what follows each word. The text must be one line, with nothing but its words."""
    gaps = (sentence.full_text[end:start] for (_, end), (start, _) in pairwise(sentence.places))
    return [*(" " if gap.strip(" ") else gap for gap in gaps), " "]
