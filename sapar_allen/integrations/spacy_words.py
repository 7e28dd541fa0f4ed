"""spaCy's tokens as the words that a model learned, and that model's parse over the tokens."""

from typing import Any

Word = list[Any]  # the tokens that make one word
Parsed = tuple[Any, list[Word], Any]  # a sentence, its words, and its result

LINKS = ("-", "‐", "‑", "/")


def words_of(tokens: list[Any], *, splits_hyphens: bool) -> list[Word]:
    """spaCy makes three tokens of `well-known`, which is one word in the Penn Treebank's style."""
    words: list[Word] = []
    for place, token in enumerate(tokens):
        if not splits_hyphens and (_is_link(tokens, place) or _is_link(tokens, place - 1)):
            words[-1].append(token)
        else:
            words.append([token])
    return words


def needs_splitting(doc: Any, engine: Any) -> bool:
    """Unless it is given a segmenter, spaCy makes a token of each character of Chinese text."""
    if not engine.backend.abilities.splits_words:
        return False
    return all(len(token) == 1 or token.is_space for token in doc)


def with_characters_joined(doc: Any, parsed: list[Parsed]) -> list[Parsed]:
    """Merge the tokens into the model's words, and return the same sentences over those."""
    sentences = []
    for span, words, result in parsed:
        places = [(word[0].idx, word[0].idx + 1) for word in words]
        if not result.error:
            places = [(span.start_char + a, span.start_char + b) for a, b in result.offsets]
        sentences.append(((span.start_char, span.end_char), places, result))
    with doc.retokenize() as retokenizer:
        for place in (place for _, places, _ in sentences for place in places):
            if place[1] - place[0] > 1:
                retokenizer.merge(doc.char_span(*place))
    return [
        (doc.char_span(*bounds), [list(doc.char_span(*place)) for place in places], result)
        for bounds, places, result in sentences
    ]


def over_tokens(result: Any, words: list[Word]) -> dict[str, Any]:
    """Return the tags and phrases by token. A joined word's parts share its tag."""
    fences = [0]
    for word in words:
        fences.append(fences[-1] + len(word))
    tags = [
        "HYPH" if len(word) > 1 and token.text in LINKS else tag
        for word, tag in zip(words, result.pos_tags, strict=True)
        for token in word
    ]
    phrases = []
    for keys, phrase in zip(result.record["constituents"], result.constituents, strict=True):
        phrases.append(keys | {"start": fences[phrase.start], "end": fences[phrase.end]})
        if phrase.head is not None:
            phrases[-1]["head"] = fences[phrase.head + 1] - 1
    return {"pos_tags": tags, "constituents": phrases}


def _is_link(tokens: list[Any], place: int) -> bool:
    if not 0 < place < len(tokens) - 1 or tokens[place].text not in LINKS:
        return False
    before, link, after = tokens[place - 1 : place + 2]
    touch = before.idx + len(before) == link.idx and link.idx + 1 == after.idx
    return touch and before.text[-1].isalnum() and after.text[0].isalnum()
