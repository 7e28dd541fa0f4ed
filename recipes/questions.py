"""Questions made by rule from gold statements. Each rule gives None where it does not apply."""

import random
from copy import deepcopy

from statements import Material, Statement, has_function, in_lower_case, phrase, sentence

from sapar_allen.trees.nodes import Node
from sapar_allen.trees.tree import Tree

_ASKED_BY = {"TMP": "when", "LOC": "where", "DIR": "where", "MNR": "how", "PRP": "why"}
_ADVERBS = (
    *("why/WRB", "how/WRB", "when/WRB", "where/WRB") * 3,
    *("how/WRB long/RB", "how/WRB often/RB", "how/WRB far/RB", "how/WRB long/RB ago/RB"),
)
_DETERMINERS = ("DT", "PDT", "PRP$", "CD", "QP")
_REPORTING_VERBS = (
    *("say", "think") * 4,
    *("believe", "claim", "hope", "suppose", "hear", "suggest", "imagine", "expect", "decide"),
    *("report", "admit", "assume", "feel", "write", "find", "mention", "guess", "insist"),
)
_FORMS_OF_BE = ("am", "is", "are", "was", "were", "be", "been")
_QUANTIFIERS = ("many", "several", "few", "most", "more", "such", "much")


class Questions:
    def __init__(self, material: Material, chance: random.Random) -> None:
        self._material, self._chance = material, chance
        self._gerunds = [node for node in material.phrases if _is_short_gerund(node)]
        self._definite = [node for node in material.phrases if _is_definite(node)]
        self._reporters = [one.subject for one in material.statements if _reports(one)]

    def yes_or_no(self) -> Tree:
        return sentence(phrase("SQ", *self._material.inverted(self._statement()), "?/."))

    def about_subject(self) -> Tree | None:
        statement = self._statement()
        asker = self._asker(statement.subject)
        is_bare = len(asker.leaves()) == 1
        is_identity = statement.predicate.children[-1].label == "NP-PRD"
        if is_bare and (statement.verb.label == "VBP" or is_identity):
            return None
        if statement.has_auxiliary:
            return _question(asker, statement.predicate.children)
        return _question(asker, [statement.predicate])

    def about_predicate(self) -> Tree | None:
        statement = self._statement()
        asker = self._ask_into(statement.predicate)
        return asker and _question(asker, self._material.inverted(statement))

    def about_reported_clause(self) -> Tree | None:
        """Ask about a part of what someone says or thinks: Whom do they claim (that) she met?"""
        statement = deepcopy(self._chance.choice(self._material.statements))
        verb = _main_verb_phrase(statement.predicate).children[0]
        if verb.word in _FORMS_OF_BE or not self._reporters:
            return None  # few questions with a mere "be" make sense
        asker = self._ask_into(statement.predicate)
        if not asker or len(statement.predicate.leaves()) > 6:
            return None
        that = ["that/IN"] if self._chance.random() < 0.7 else []
        reported = phrase("SBAR", *that, Node("S", list(statement)))
        predicate = phrase("VP", f"{self._chance.choice(_REPORTING_VERBS)}/VB", reported)
        reporter = deepcopy(self._chance.choice(self._reporters))
        if self._chance.random() < 0.3:
            reporter = phrase("NP-SBJ", "you/PRP")
        is_plural = reporter.leaves()[-1].word in ("I", "you", "we", "they")
        is_plural |= _core(reporter).leaves()[-1].label.endswith("S")
        auxiliary = self._chance.choice(("did/VBD", "do/VBP" if is_plural else "does/VBZ"))
        return _question(asker, phrase("SQ", auxiliary, reporter, predicate).children)

    def about_circumstance(self) -> Tree:
        asker = phrase("WHADVP", self._chance.choice(_ADVERBS))
        return _question(asker, self._material.inverted(self._statement()))

    def about_identity(self) -> Tree:
        subject = in_lower_case(self._chance.choice(self._definite))
        subject.label = "NP-SBJ"
        tag = _core(subject).leaves()[-1].label
        verbs = ("are/VBP", "were/VBD") if tag.endswith("S") else ("is/VBZ", "was/VBD", "'s/VBZ")
        askers = ("what/WP", "who/WP") if tag.startswith("NNP") else ("what/WP",)
        verb = phrase("", self._chance.choices(verbs, (4, 2, 1)[: len(verbs)])[0]).children[0]
        return _question(phrase("WHNP", self._chance.choice(askers)), [verb, subject])

    def _statement(self) -> Statement:
        """Most gold subjects are pronouns, and it is the others that are hard to find."""
        drawn = self._chance.choices(self._material.statements, k=3)
        statement = deepcopy(max(drawn, key=lambda one: one.subject.children[0].label != "PRP"))
        if statement.verb.word in ("is", "was") and self._gerunds and self._chance.random() < 0.12:
            gerund = in_lower_case(self._chance.choice(self._gerunds))
            return Statement(Node("S-NOM-SBJ", gerund.children), statement.predicate)
        return statement

    def _ask_into(self, predicate: Node) -> Node | None:
        """Remove one of the phrases after the main verb, and return the phrase that asks for it."""
        holder = _main_verb_phrase(predicate)
        parts = [child for child in holder.children[1:] if child.children]
        return self._take_out(holder, self._chance.choice(parts)) if parts else None

    def _take_out(self, holder: Node, part: Node) -> Node | None:
        """Remove what is asked about, and return the phrase that asks."""
        first, last = part.children[0], part.children[-1]
        adverbs = [word for tag, word in _ASKED_BY.items() if has_function(part, tag)]
        if adverbs and (part.kind != "PP" or self._chance.random() < 0.7):
            asker = phrase("WHADVP", f"{adverbs[0]}/WRB")
        elif part.kind == "NP":
            asker = self._asker(part)
        elif part.kind == "ADJP" and last.label == "JJ":
            asker = phrase("WHADJP", "how/WRB", last)
        elif part.kind == "PP" and first.word and last.kind == "NP" and len(part.children) == 2:
            asker = self._asker(part.children.pop())
            if len(asker.leaves()) == 1 or not (adverbs or self._chance.random() < 0.3):
                return asker  # the preposition stays behind
            asker = phrase("WHPP", first, asker)
        elif part.kind == "S" and last.label == "NP-PRD":
            return self._asker(part.children.pop())
        else:
            return None
        holder.children.remove(part)
        return asker

    def _asker(self, asked: Node) -> Node:
        core = _core(asked)
        head = core.children[-1]
        nouns = [child for child in core.children if child.kind not in _DETERMINERS]
        nouns = [noun for noun in nouns if noun.word.lower() not in _QUANTIFIERS]
        is_common = head.label in ("NN", "NNS") and all(
            noun.word or noun.kind == "ADJP" for noun in nouns
        )
        if not (is_common and nouns) or self._chance.random() < 0.2:
            is_person = head.label in ("PRP", "NNP") and head.word != "it"
            return phrase("WHNP", "who/WP" if is_person else "what/WP")
        choices: list[Node | str] = ["what/WDT", "what/WDT", "which/WDT"]
        if head.label == "NNS":
            choices += [phrase("WHADJP", "how/WRB many/JJ")] * 3
        elif len(nouns) == len(core.children):
            choices.append(phrase("WHADJP", "how/WRB much/JJ"))
        if core.children[0].label == "PRP$":
            choices.append("whose/WP$")
        asker = phrase("WHNP", self._chance.choice(choices), *nouns)
        if self._chance.random() < 0.06:
            kind = phrase("WHNP", "what/WDT", self._chance.choice(("kind/NN", "type/NN")))
            return phrase("WHNP", kind, phrase("PP", "of/IN", phrase("NP", *nouns)))
        if [child.kind for child in asked.children] == ["NP", "PP"] and self._chance.random() < 0.6:
            return phrase("WHNP", asker, asked.children[1])
        return asker


def _question(asker: Node, clause: list[Node]) -> Tree:
    return sentence(phrase("SBARQ", asker, Node("SQ", clause), "?/."))


def _main_verb_phrase(predicate: Node) -> Node:
    """Go down past auxiliaries, and into an infinitive that completes its verb."""
    for child in predicate.children:
        is_infinitive = child.label == "S" and child.children[0].kind == "VP"
        if child.kind == "VP" or is_infinitive:
            return _main_verb_phrase(child)
    return predicate


def _core(noun_phrase: Node) -> Node:
    """Return the noun phrase less what follows its noun."""
    first = noun_phrase.children[0]
    is_base = first.kind != "NP" or first.children[-1].label == "POS"
    return noun_phrase if is_base else _core(first)


def _reports(statement: Statement) -> bool:
    is_short = len(statement.subject.leaves()) <= 4
    return is_short and statement.verb.word in ("said", "says", "told", "asked", "thought", "knew")


def _is_short_gerund(node: Node) -> bool:
    leaves = node.leaves()
    return node.label == "S-NOM" and leaves[0].label == "VBG" and len(leaves) <= 6


def _is_definite(node: Node) -> bool:
    if node.kind != "NP" or has_function(node, "TMP", "ADV", "VOC"):
        return False
    leaves = node.leaves()
    is_named = leaves[0].word.lower() == "the" or leaves[0].label == "NNP"
    is_whole = leaves[-1].label not in ("POS", ",") and 3 <= len(leaves) <= 12
    return is_named and is_whole and _core(node).leaves()[-1].label.startswith("NN")
