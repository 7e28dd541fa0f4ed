"""Structure that a flat noun phrase does not show: hyphenated words, and people's names."""

from itertools import groupby

from sapar_allen.grammar.universal.rules import named
from sapar_allen.grammar.universal.units import Unit


def group_hyphenated(phrase: Unit) -> None:
    """The three words of "well - known" become one modifier."""
    if phrase.kind not in ("NP", "NML", "ADJP", "VP"):
        return
    for place in range(len(phrase.children) - 2, 0, -1):
        parts = phrase.children[place - 1 : place + 2]
        if 3 == len(parts) < len(phrase.children) and parts[1].word == "-" and parts[0].word:
            last = parts[2].last_word.kind
            if last in named("@noun|CD") and phrase.kind != "VP":
                phrase.group("NML", place - 1, place + 2)
            elif last in named("@adjective|VBN|VBG") and phrase.kind != "VP":
                phrase.group("ADJP", place - 1, place + 2)


def link_names(phrase: Unit) -> None:
    """The first word of a person's name heads the others. In other names, the last word does."""
    if phrase.kind not in ("NP", "NML"):
        return
    for is_name, run in groupby(phrase.children, key=lambda part: part.kind in ("NNP", "NNPS")):
        words = [word for word in run if not word.link]
        titles = [k for k, word in enumerate(words[:-1]) if word.word in named("@title")]
        givens = [k for k, word in enumerate(words[:-1]) if word.word in named("@given-name")]
        if not is_name or len(words) < 2 or words[-1].word in named("@not-a-surname"):
            continue
        if titles or givens:
            name = words[titles[-1] + 1 if titles else givens[0] :]
        else:
            name = words if _may_be_a_person(words) else []
        for word in name[1:]:
            word.link = (name[0], "flat")
        for title in (words[k] for k in titles):
            title.link = (name[0], "nmod:desc")


def _may_be_a_person(words: list[Unit]) -> bool:
    has_initial = any(len(word.word.rstrip(".")) == 1 for word in words[:-1])
    return has_initial or any(word.word in named("@name-particle") for word in words[:-1])
