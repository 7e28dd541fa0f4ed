"""What UD demands of every arc, whatever phrase it came from. Its validator checks the same."""

from sapar_allen.grammar.universal.arcs import NO_HEAD, Arcs, upos_of

# The relation that a word takes in the place of one that its universal tag rules out.
_BY_UPOS = {
    ("advmod", "NOUN"): "obl",
    ("advmod", "PROPN"): "obl",
    ("advmod", "NUM"): "obl",
    ("advmod", "PRON"): "obl",
    ("advmod", "INTJ"): "discourse",
    ("advmod", "X"): "dep",
    ("nummod", "ADJ"): "amod",
    ("nummod", "ADV"): "advmod",
}
_BEFORE_ITS_HEAD = {"appos": "nmod", "conj": "parataxis"}  # those two must follow their heads
_OF_A_NOMINAL = frozenset(["nsubj", "obj", "iobj", "obl", "nmod", "vocative", "expl"])


def obey_constraints(arcs: Arcs) -> None:
    """Rename each relation that UD does not allow between its two words."""
    relations = arcs.relations
    for word, head in enumerate(arcs.heads):
        relation = relations[word]
        if relation in ("advmod", "nummod"):
            upos = upos_of(arcs.words[word], relation)
            relations[word] = _BY_UPOS.get((relation, upos), relation)
        elif word < head:
            relations[word] = _BEFORE_ITS_HEAD.get(relation, relation)
    for word, head in enumerate(arcs.heads):
        is_oblique = relations[word].startswith("obl") and head != NO_HEAD
        if is_oblique and relations[head].partition(":")[0] in _OF_A_NOMINAL:
            relations[word] = "nmod" + relations[word].removeprefix("obl")
