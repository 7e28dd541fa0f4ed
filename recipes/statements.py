"""Plain English statements from gold trees, and the steps by which rules rebuild them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import NamedTuple

from penn_style.questions import is_auxiliary

from sapar_allen.trees.functions import functions_of
from sapar_allen.trees.nodes import Node, from_nodes, to_nodes
from sapar_allen.trees.tree import ROOT, Tree

_LONGEST = 18  # words
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_UNTIDY = {"``", "''", ":", ".", "-LRB-", "-RRB-", "UH", "SYM", "FW", "LS"}
_WHOLE_FORMS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "is"}
_IRREGULAR = """
has:have had:have did:do does:do went:go goes:go made:make said:say took:take came:come saw:see
got:get gave:give found:find thought:think told:tell became:become left:leave felt:feel knew:know
brought:bring began:begin kept:keep held:hold wrote:write stood:stand heard:hear meant:mean
met:meet ran:run paid:pay sat:sit spoke:speak led:lead grew:grow lost:lose fell:fall sent:send
built:build drew:draw broke:break spent:spend rose:rise drove:drive bought:buy wore:wear won:win
chose:choose sold:sell caught:catch threw:throw ate:eat taught:teach fought:fight sang:sing
flew:fly shot:shoot struck:strike
"""
_BASE_FORMS = dict(pair.split(":") for pair in _IRREGULAR.split())
_ENDINGS = (("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""), ("d", ""), ("ed", ""))


class Statement(NamedTuple):
    subject: Node
    predicate: Node  # a VP that begins with its finite verb

    @property
    def verb(self) -> Node:
        return self.predicate.children[0]

    @property
    def has_auxiliary(self) -> bool:
        return is_auxiliary(self.verb, self.predicate)


class Material:
    """What the rules need of a treebank that has function tags."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        roots = [to_nodes(tree) for tree in trees]
        self.counts = Counter((leaf.label, leaf.word) for root in roots for leaf in root.leaves())
        self.phrases = [node for root in roots for node in root.phrases() if _is_tidy(node)]
        found = (statement for root in roots for statement in _statements(root))
        self.statements = [
            statement
            for statement in found
            if statement.has_auxiliary or self.base_form(statement.verb)
        ]

    def base_form(self, verb: Node) -> str | None:
        """Take the candidate that the treebank has most often as a bare verb."""
        word = verb.word.lower()
        if verb.label == "VBP" or word in _BASE_FORMS:
            return _BASE_FORMS.get(word, word)
        stems = [word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old)]
        stems += [stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]]  # stopped
        best = max(stems, key=lambda stem: self.counts["VB", stem], default="")
        return best if self.counts["VB", best] else None

    def bare(self, statement: Statement) -> Node:
        """Return the predicate of a statement with no auxiliary, with its verb's base form."""
        verb = Node("VB", word=self.base_form(statement.verb) or "")
        return Node("VP", [verb, *statement.predicate.children[1:]])

    def inverted(self, statement: Statement) -> list[Node]:
        """Return the children of an SQ or SINV: an auxiliary, the subject, and the rest."""
        subject, verb = statement.subject, statement.verb
        if not statement.has_auxiliary:
            return [Node(verb.label, word=_DO[verb.label]), subject, self.bare(statement)]
        rest = statement.predicate.children[1:]
        if rest and rest[0].word.replace("’", "'") == "n't":
            return [verb, rest[0], subject, *rest[1:]]
        return [verb, subject, *rest]


def phrase(label: str, *parts: Node | str) -> Node:
    """A string holds words with their tags, as in "how/WRB many/JJ"."""
    children = []
    for part in parts:
        if isinstance(part, Node):
            children.append(part)
        else:
            pairs = (word.split("/") for word in part.split())
            children += [Node(tag, word=word) for word, tag in pairs]
    return Node(label, children)


def sentence(top: Node) -> Tree:
    first = next(leaf for leaf in top.leaves() if leaf.word[0].isalnum())
    first.word = first.word[0].upper() + first.word[1:]
    return from_nodes(Node(ROOT, [top]))


def in_lower_case(node: Node) -> Node:
    """Return a copy that can stand inside a sentence."""
    node = deepcopy(node)
    first = node.leaves()[0]
    if first.word.istitle() and first.word != "I" and not first.label.startswith("NNP"):
        first.word = first.word.lower()
    return node


def has_function(node: Node, *tags: str) -> bool:
    return any(tag in tags for tag in functions_of(node.label))


def _is_tidy(node: Node) -> bool:
    leaves = node.leaves()
    are_words = all(leaf.label not in _UNTIDY and not leaf.word.endswith("-") for leaf in leaves)
    return are_words and len(leaves) <= _LONGEST and any(leaf.word[0].isalnum() for leaf in leaves)


def _statements(root: Node) -> Iterator[Statement]:
    """Clauses below a wh-word are left out, since they have a gap."""
    for parent in root.phrases():
        is_whole = parent.kind in (ROOT, "S") or parent.children[0].label == "IN"
        for clause in parent.children if is_whole else ():
            pairs = zip(clause.children, clause.children[1:], strict=False)
            for subject, predicate in pairs if clause.kind == "S" else ():
                if has_function(subject, "SBJ") and _is_simple(predicate):
                    statement = Statement(in_lower_case(subject), deepcopy(predicate))
                    word = statement.verb.word.replace("’", "'")
                    statement.verb.word = _WHOLE_FORMS.get(word, word)
                    if _is_tidy(Node("S", list(statement))):
                        yield statement


def _is_simple(predicate: Node) -> bool:
    if predicate.label != "VP" or predicate.children[0].label not in (*_DO, "MD"):
        return False
    verb, last = predicate.children[0].word, predicate.children[-1]
    is_ambiguous = verb[1:] in ("s", "d") and verb[0] in "'’" and last.kind == "VP"  # is, or has
    is_list = any(child.kind in ("CC", ",") for child in predicate.children)
    return verb.islower() and not is_list and not is_ambiguous
