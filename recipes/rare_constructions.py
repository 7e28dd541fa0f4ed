"""Rare constructions made by rule from gold statements.

Each rule gives None where it does not apply.
"""

import random
from collections import defaultdict
from copy import deepcopy

from penn_style.questions import BE
from statements import Material, Statement, has_function, in_lower_case, phrase, sentence

from sapar_allen.trees.nodes import Node
from sapar_allen.trees.tree import Tree

_SAYING = "said said said cried replied answered added whispered muttered observed continued"
_NEGATIVES = ("never", "rarely", "seldom", "hardly")
_OF_POSITION = "stood lay sat hung came stands lies sits comes rose lived appeared is was are were"


class Constructions:
    def __init__(self, material: Material, chance: random.Random) -> None:
        self._material, self._chance = material, chance
        self._by_verb: dict[tuple[str, ...], list[Statement]] = defaultdict(list)
        for statement in material.statements:
            self._by_verb[_frame(statement)].append(statement)
        parts = (
            statement.predicate.children[1:]
            for statement in material.statements
            if statement.verb.word in BE
        )
        self._predicatives = [
            rest[0] for rest in parts if len(rest) == 1 and has_function(rest[0], "PRD")
        ]
        self._names = [node for node in material.phrases if _is_speaker(node)]

    def command(self) -> Tree | None:
        """It is the verbs that could be nouns which mislead a parser."""
        statement = self._statement()
        predicate = statement.predicate.children[-1]
        if not statement.has_auxiliary:
            predicate = self._material.bare(statement)
        elif statement.verb.label != "MD" or predicate.kind != "VP":
            return None
        verb, *rest = predicate.children
        is_noun_too = self._material.counts["NN", verb.word] >= 3
        if verb.label != "VB" or not rest or rest[0].kind in ("S", "SBAR") or not is_noun_too:
            return None
        words = rest[0].children
        if len(words) > 1 and (words[0].label, words[-1].label) == ("DT", "NNS"):
            del words[0]
        return sentence(phrase("S", predicate, self._chance.choice(("./.",) * 6 + ("!/.", ""))))

    def gapping(self) -> Tree | None:
        """The second clause has lost its verb, or its subject too."""
        first = self._statement()
        second = deepcopy(self._chance.choice(self._by_verb[_frame(first)]))
        left_over = second.predicate.children[1:]
        kinds = [part.kind for part in left_over]
        sizes = [len(part.leaves()) for part in (*first, *second)]
        if first.has_auxiliary or max(sizes) > 7 or _words(first) == _words(second):
            return None
        if kinds == ["NP", "PP"]:
            both = phrase("VP", first.predicate, "and/CC", Node("VP", left_over))
            return sentence(phrase("S", first.subject, both, "./."))
        if kinds not in (["NP"], ["PP"]) or left_over[0].children[0].label == "PRP":
            return None
        speaker = in_lower_case(self._chance.choice(self._names))
        is_pronoun = second.subject.children[0].label == "PRP"
        subject = speaker if is_pronoun else second.subject
        joint = self._chance.choice(("and/CC", "and/CC", ",/, and/CC", ";/:"))
        pause = ",/," if joint == ";/:" or self._chance.random() < 0.15 else ""
        gapped = phrase("S", subject, pause, *left_over)
        return sentence(phrase("S", phrase("S", *first), joint, gapped, "./."))

    def unlike_coordination(self) -> Tree | None:
        statement = self._statement()
        first, second = statement.predicate.children[-1], self._chance.choice(self._predicatives)
        kinds = {first.kind, second.kind}
        is_copula = statement.verb.word in BE and has_function(first, "PRD")
        is_short = max(len(first.leaves()), len(second.leaves())) <= 7
        if not (is_copula and is_short and len(kinds) == 2 and kinds <= {"NP", "ADJP", "PP"}):
            return None
        first, second = (Node(part.kind, deepcopy(part.children)) for part in (first, second))
        joint = self._chance.choice(("and/CC", "and/CC", "and/CC", "but/CC"))
        statement.predicate.children[-1] = phrase("UCP-PRD", first, joint, second)
        return sentence(phrase("S", *statement, "./."))

    def quotation(self) -> Tree:
        quoted = phrase("S-TPC", *self._statement())
        verb = phrase("VP", f"{self._chance.choice(_SAYING.split())}/VBD")
        speaker = in_lower_case(self._chance.choice(self._names))
        return sentence(phrase("SINV", '"/``', quoted, ",/, \"/''", verb, speaker, "./."))

    def fronted_place(self) -> Tree | None:
        statement = self._statement()
        verb, *rest = statement.predicate.children
        is_place = len(rest) == 1 and rest[0].kind == "PP" and has_function(rest[0], "LOC", "DIR")
        is_heavy = len(statement.subject.leaves()) > 1
        if not (is_place and is_heavy and verb.word in _OF_POSITION.split()):
            return None
        rest[0].label += "-TPC"
        return sentence(phrase("SINV", rest[0], phrase("VP", verb), statement.subject, "./."))

    def fronted_negative(self) -> Tree | None:
        statement = self._statement()
        if any(leaf.label == "RB" for leaf in statement.predicate.leaves()):
            return None
        adverb = phrase("ADVP-TMP", f"{self._chance.choice(_NEGATIVES)}/RB")
        opener = self._chance.choice((adverb, adverb, "nor/CC"))
        return sentence(phrase("SINV", opener, *self._material.inverted(statement), "./."))

    def inverted_condition(self) -> Tree | None:
        condition = self._statement()
        if not condition.has_auxiliary or condition.verb.word not in ("had", "should"):
            return None
        results = self._chance.choices(self._material.statements, k=60)
        result = deepcopy(
            max(results, key=lambda drawn: drawn.verb.word in ("would", "might", "will"))
        )
        clause = phrase("SBAR-ADV", phrase("SINV", *self._material.inverted(condition)))
        return sentence(phrase("S", clause, ",/,", *result, "./."))

    def _statement(self) -> Statement:
        return deepcopy(self._chance.choice(self._material.statements))


def _frame(statement: Statement) -> tuple[str, ...]:
    return statement.verb.word, *(child.kind for child in statement.predicate.children[1:])


def _words(statement: Statement) -> list[str]:
    return [leaf.word for leaf in statement.predicate.leaves()]


def _is_speaker(node: Node) -> bool:
    tags = [child.label for child in node.children]
    return node.label == "NP-SBJ" and tags in (["NNP"], ["NNP", "NNP"], ["PRP$", "NN"])
