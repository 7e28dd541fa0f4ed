"""The first conjunct heads the others, and a conjunction depends on the conjunct after it."""

from sapar_allen.grammar.universal.rules import named
from sapar_allen.grammar.universal.units import Unit

_LIKE_KINDS = ("@clause|FRAG", "@noun|NP|NML|PRP", "@verb", "@adjective|ADJP", "@adverb|ADVP")


def link_conjuncts(phrase: Unit) -> None:
    if phrase.kind == "CONJP":
        return
    if phrase.kind in ("NP", "NML", "NX"):
        _group_flat_conjuncts(phrase)
    first: Unit | None = None
    for conjunction in filter(_is_conjunction, phrase.content):
        parts = [part for part in phrase.children if not part.is_punctuation]
        place = parts.index(conjunction)
        before = [part for part in parts[:place] if not _is_conjunction(part)]
        after = [part for part in parts[place + 1 :] if not _is_conjunction(part)]
        if not (before and after) or conjunction.word in named("@preconjunction"):
            continue
        left, right = _pair(before, after)
        first = left.link[0] if left.link else _link_list(phrase, left)
        right.link, conjunction.link = (first, "conj"), (right, "cc")
        for between in after[: after.index(right)]:
            between.link = (right, "")
    if first is None and phrase.kind in ("VP", "ADJP", "UCP", "NP", "PP"):
        _link_bare_list(phrase)


def _is_conjunction(unit: Unit) -> bool:
    return unit.kind in ("CC", "CONJP") or unit.word == "/"


def _are_alike(one: Unit, other: Unit) -> bool:
    groups = map(named, _LIKE_KINDS)
    return one.kind == other.kind or any({one.kind, other.kind} <= group for group in groups)


def _pair(before: list[Unit], after: list[Unit]) -> tuple[Unit, Unit]:
    """Return the conjuncts on the two sides of a conjunction."""
    for left in reversed(before[-2:]):
        for right in after[:3]:
            if _are_alike(left, right):
                return left, right
    return before[-1], next((part for part in after if part.kind != "ADVP"), after[0])


def _link_list(phrase: Unit, last: Unit) -> Unit:
    """Link the A and B of "A, B and C", where B is `last`. Return A."""
    members, place = [last], phrase.children.index(last)
    while place >= 2 and phrase.children[place - 1].word in (",", ";"):
        place -= 2
        earlier = phrase.children[place]
        fits = phrase.kind == "UCP" or _are_alike(earlier, last)
        if earlier.link or earlier.is_punctuation or not fits:
            break
        members.insert(0, earlier)
    for member in members[1:]:
        member.link = (members[0], "conj")
    return members[0]


def _link_bare_list(phrase: Unit) -> None:
    """A list can lack its conjunction. Two noun phrases are rather an apposition."""
    members = [part for part in phrase.content if phrase.kind in ("UCP", part.kind)]
    has_commas = any(child.word in (",", ";") for child in phrase.children)
    if len(members) > (2 if phrase.kind == "NP" else 1) and (has_commas or phrase.kind == "VP"):
        for member in members[1:]:
            member.link = (members[0], "conj")


def _group_flat_conjuncts(phrase: Unit) -> None:
    """Make phrases of the two sides of "the old men and young women"."""
    parts = phrase.children
    joints = [k for k, part in enumerate(parts[1:-1], start=1) if _is_conjunction(part)]
    if not joints or parts[joints[0] - 1].kind not in named("@noun") or phrase.child("NP", "PP"):
        return
    left, right = parts[: joints[0]], parts[joints[-1] + 1 :]
    end = len(parts) - (parts[-1].kind == "POS")
    nouns = [part for part in left if part.kind in named("@noun")]
    if len(nouns) == 1 and len(right) > 1 and right[0].kind == nouns[0].kind != right[-1].kind:
        return  # as in "the oil and gas prices"
    cuts = [k for k, part in enumerate(parts) if k in joints or part.word == ","]
    for after, before in reversed(list(zip([-1, *cuts], [*cuts, end], strict=True))):
        if before - after > 1:
            phrase.group("NP", after + 1, before)
