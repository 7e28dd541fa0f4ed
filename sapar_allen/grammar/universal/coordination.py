"""Link the conjuncts of a phrase: the parts that `and`, `or` or commas join.

The first conjunct heads the others, and a conjunction depends on the conjunct after it.
"""

from sapar_allen.grammar.universal.rules import named
from sapar_allen.grammar.universal.units import Unit

_LIKE_LABELS = ("@clause|FRAG", "@noun|NP|NML|PRP", "@verb", "@adjective|ADJP", "@adverb|ADVP")


def free_paired_adverbs(phrase: Unit) -> None:
    """Make `not`, `only` and `also` in "not only A but also B" the adverbs of A and B."""
    for conjunction in [child for child in phrase.children if child.label == "CONJP"]:
        adverbs = [word for word in conjunction.children if word.word in named("@focusing")]
        later = phrase.children[phrase.children.index(conjunction) + 1 :]
        conjunct = next((part for part in later if not part.is_punctuation), None)
        if adverbs and conjunct and not _is_conjunction(conjunct):
            phrase.dissolve(conjunction)
            for adverb in adverbs:
                adverb.link = (conjunct, "advmod")


def link_conjuncts(phrase: Unit) -> None:
    """Link a phrase's later conjuncts to its first, and each conjunction to the one after it."""
    if phrase.label == "CONJP" or len(phrase.children) < 2:
        return
    if phrase.label in ("NP", "NML", "NX"):
        _group_flat_conjuncts(phrase)
    first: Unit | None = None
    for conjunction in filter(_is_conjunction, phrase.content):
        parts = [part for part in phrase.children if not part.is_punctuation]
        place = parts.index(conjunction)
        before = list(filter(_may_be_conjunct, parts[:place]))
        after = list(filter(_may_be_conjunct, parts[place + 1 :]))
        if not (before and after) or conjunction.word in named("@preconjunction"):
            continue
        left, right = _pair(before, after)
        first = left.link[0] if left.link else _link_list(phrase, left)
        right.link = (first, "conj")
        conjunction.link = (right, "cc")
        for between in after[: after.index(right)]:
            between.link = (right, "")
    if first is None and phrase.label in ("VP", "ADJP", "UCP", "NP", "PP"):
        _link_bare_list(phrase)


def _is_conjunction(unit: Unit) -> bool:
    return unit.label in ("CC", "CONJP") or unit.word == "/"


def _may_be_conjunct(unit: Unit) -> bool:
    is_linked_adverb = unit.link is not None and unit.link[1] == "advmod"
    return not (_is_conjunction(unit) or is_linked_adverb)


def _are_alike(one: Unit, other: Unit) -> bool:
    """Say if two units have the same label, or labels of one family, such as NN and NP."""
    groups = map(named, _LIKE_LABELS)
    return one.label == other.label or any({one.label, other.label} <= group for group in groups)


def _pair(before: list[Unit], after: list[Unit]) -> tuple[Unit, Unit]:
    """Return the conjuncts on the two sides of a conjunction."""
    for left in reversed(before[-2:]):
        for right in after[:3]:
            if _are_alike(left, right):
                return left, right
    return before[-1], next((part for part in after if part.label != "ADVP"), after[0])


def _link_list(phrase: Unit, last: Unit) -> Unit:
    """Link the A and B of "A, B and C", where B is `last`. Return A."""
    members = [last]
    place = phrase.children.index(last)
    while place >= 2 and phrase.children[place - 1].word in (",", ";"):
        place -= 2
        earlier = phrase.children[place]
        fits = phrase.label == "UCP" or _are_alike(earlier, last)
        if earlier.link or earlier.is_punctuation or not fits:
            break
        members.insert(0, earlier)
    for member in members[1:]:
        member.link = (members[0], "conj")
    return members[0]


def _link_bare_list(phrase: Unit) -> None:
    """Link the members of a list that has no conjunction.

    Noun phrases must be three, since two are rather an apposition.
    """
    members = [part for part in phrase.content if phrase.label in ("UCP", part.label)]
    if len(members) < (3 if phrase.label == "NP" else 2):
        return
    if phrase.label == "VP" or any(child.word in (",", ";") for child in phrase.children):
        for member in members[1:]:
            member.link = (members[0], "conj")


def _group_flat_conjuncts(phrase: Unit) -> None:
    """Make phrases of the two sides of "the old men and young women"."""
    parts = phrase.children
    joints = [k for k, part in enumerate(parts[1:-1], start=1) if _is_conjunction(part)]
    if not joints or parts[joints[0] - 1].label not in named("@noun") or phrase.child("NP", "PP"):
        return
    left, right = parts[: joints[0]], parts[joints[-1] + 1 :]
    end = len(parts)
    if parts[-1].label == "POS":  # a possessive belongs to the whole
        end -= 1
    nouns = [part for part in left if part.label in named("@noun")]
    if len(nouns) == 1 and len(right) > 1 and right[0].label == nouns[0].label != right[-1].label:
        return  # as in "the oil and gas prices"
    cuts = [k for k, part in enumerate(parts) if k in joints or part.word == ","]
    for after, before in reversed(list(zip([-1, *cuts], [*cuts, end], strict=True))):
        if before - after > 1:
            phrase.group("NP", after + 1, before)
