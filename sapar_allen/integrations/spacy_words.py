"""spaCy's tokens as the words that a model learned, and that model's parse over the tokens."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

    from sapar_allen.parsing.engine import Engine
    from sapar_allen.parsing.result import Result

Word = list["Token"]  # the tokens that make one word
Parsed = tuple["Span", list[Word], "Result"]  # a sentence, its words, and its result

LINKS = ("-", "‐", "‑", "/")


def words_of(tokens: list["Token"], *, splits_hyphens: bool) -> list[Word]:
    """Group a sentence's tokens into the words that the model knows.

    spaCy makes three tokens of `well-known`, which is one word in the Penn Treebank's style.
    """
    marks = (place for place, token in enumerate(tokens) if len(token) == 1 and token.text in LINKS)
    links = set() if splits_hyphens else {place for place in marks if _joins(tokens, place)}
    if not links:
        return [[token] for token in tokens]
    words: list[Word] = []
    for place, token in enumerate(tokens):
        if place in links or place - 1 in links:
            words[-1].append(token)
        else:
            words.append([token])
    return words


def needs_splitting(doc: "Doc", engine: "Engine") -> bool:
    """Say if a doc's tokens are mere characters, among which the model can find the words.

    Unless it is given a segmenter, spaCy makes a token of each character of Chinese text.
    """
    if not engine.backend.abilities.splits_words:
        return False
    return all(len(token) == 1 or token.is_space for token in doc)


def with_characters_joined(doc: "Doc", parsed: list[Parsed]) -> list[Parsed]:
    """Merge the tokens into the model's words, and return the same sentences over those."""
    sentences = []
    for span, words, result in parsed:
        places = [(word[0].idx, word[0].idx + 1) for word in words]
        if not result.error:
            shift = span.start_char
            places = [(shift + start, shift + end) for start, end in result.offsets]
        sentences.append(((span.start_char, span.end_char), places, result))
    with doc.retokenize() as retokenizer:
        for _, places, _ in sentences:
            for start, end in places:
                if end - start > 1:
                    retokenizer.merge(doc.char_span(start, end))
    return [
        (doc.char_span(*bounds), [list(doc.char_span(*place)) for place in places], result)
        for bounds, places, result in sentences
    ]


def over_tokens(result: "Result", words: list[Word]) -> dict[str, Any]:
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
    for phrase in result._with_heads():
        phrases.append(phrase | {"start": fences[phrase["start"]], "end": fences[phrase["end"]]})
        if "head" in phrase:
            phrases[-1]["head"] = fences[phrase["head"] + 1] - 1
    return {"pos_tags": tags, "constituents": phrases}


def _joins(tokens: list["Token"], place: int) -> bool:
    """Say if a hyphen or a slash touches a letter or digit on each side."""
    if not 0 < place < len(tokens) - 1:
        return False
    before, link, after = tokens[place - 1 : place + 2]
    touch = before.idx + len(before) == link.idx and link.idx + 1 == after.idx
    return touch and before.text[-1].isalnum() and after.text[0].isalnum()
