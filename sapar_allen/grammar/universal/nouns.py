"""Structure that a flat noun phrase does not show: hyphenated words, and people's names."""

from itertools import groupby

from sapar_allen.grammar.universal.rules import named
from sapar_allen.grammar.universal.units import Unit


def group_hyphenated(phrase: Unit) -> None:
    """Make one modifier of the three words of "well - known" and the like."""
    if phrase.label not in ("NP", "NML", "ADJP", "VP"):
        return
    for place in range(len(phrase.children) - 2, 0, -1):
        parts = phrase.children[place - 1 : place + 2]
        has_other_children = len(parts) == 3 and len(phrase.children) > 3
        if has_other_children and parts[1].word == "-" and parts[0].word:
            last = parts[2].last_word.label
            if last in named("@noun|CD") and phrase.label != "VP":
                phrase.group("NML", place - 1, place + 2)
            elif last in named("@adjective|VBN|VBG") and phrase.label != "VP":
                phrase.group("ADJP", place - 1, place + 2)


def link_names(phrase: Unit) -> None:
    """Link the words of a person's name, and any title, to the name's first word.

    In other names the last word is the head, so they are left to the tables.
    """
    if phrase.label not in ("NP", "NML"):
        return
    for is_name, run in groupby(phrase.children, key=lambda part: part.label in ("NNP", "NNPS")):
        words = [word for word in run if not word.link]
        if not is_name or len(words) < 2 or words[-1].word in named("@not-a-surname"):
            continue
        titles = [k for k, word in enumerate(words[:-1]) if word.word in named("@title")]
        givens = [k for k, word in enumerate(words[:-1]) if word.word in named("@given-name")]
        if titles:
            name = words[titles[-1] + 1 :]
        elif givens:
            name = words[givens[0] :]
        elif _may_be_a_person(words):
            name = words
        else:
            continue
        for word in name[1:]:
            word.link = (name[0], "flat")
        for title in (words[k] for k in titles):
            title.link = (name[0], "nmod:desc")


def _may_be_a_person(words: list[Unit]) -> bool:
    """Say if a name has an initial, or a particle such as `van`, before its last word."""
    has_initial = any(len(word.word.rstrip(".")) == 1 for word in words[:-1])
    return has_initial or any(word.word in named("@name-particle") for word in words[:-1])
