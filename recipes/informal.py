"""Chat, posts and speech, made by rule from gold statements.

They are bracketed as written/README.md says. Each rule gives None where it does not apply.
"""

import random
from copy import deepcopy

from penn_style.questions import BE
from statements import Material, Statement, has_function, phrase, sentence

from sapar_allen.trees.nodes import Node, from_nodes
from sapar_allen.trees.tree import ROOT, Tree

_OPENERS = """
afaik aww bruh btw dang fwiw fyi haha hmm icl idk iirc imho imo istg lmao lol nah ngl oof omfg omg
smh tbf tbh tldr ugh welp wtf yay yikes
"""
_CLOSERS = """
btw ffs fml fr frfr haha hehe iirc imo jk lmao lmfao lol lolol ngl rofl smh tbf tbh ugh xd xx
"""
_ADVERBS = "asap atm irl rn rn tho tho tho tmrw tonite"
_EMOJI = "😂 😭 😅 😍 🙏 🔥 🎉 💀 🙃 👀 ✨ 😤 🥲 ❤️ 👍 🤷 :-RRB- :-LRB- ;-RRB- :P :D :/"
_FILLERS = "oh well yeah uh um no okay"
_PAUSES = (",/,",) * 6 + ("--/:", "--/:", "")
_OPEN_ENDS = ("VBD", "VBP", "VBZ", "MD", "IN", "TO")
_LONGEST = 10  # words of a statement


class Informal:
    def __init__(self, material: Material, chance: random.Random) -> None:
        self._material, self._chance = material, chance
        self._nouns = [word for tag, word in material.counts if tag == "NN" and word.isalpha()]

    def chat_word(self) -> Tree | None:
        """An abbreviation is easily taken for a name, and so for a part of the next phrase."""
        if not (statement := self._short_statement()):
            return None
        parts, draw = list(statement), self._chance.random()
        if draw < 0.5:
            parts.insert(0, phrase("INTJ", self._one_of(_OPENERS, "UH")))
        if 0.4 < draw < 0.8:
            parts.append(phrase("INTJ", self._one_of(_CLOSERS, "UH")))
        if draw >= 0.8:
            adverb = self._one_of(_ADVERBS, "RB")
            label = "ADVP" if adverb.word in ("tho", "irl") else "ADVP-TMP"
            _lowest_verb_phrase(statement.predicate).children.append(phrase(label, adverb))
        return self._as_typed(phrase("S", *parts))

    def decorated(self) -> Tree | None:
        """A hashtag, a mention or an emoji stands outside the subject and the predicate."""
        if not (statement := self._short_statement()):
            return None
        first, second = self._chance.choices(self._nouns, k=2)
        tag = self._chance.choice((first.lower(), first.upper(), first.title() + second.title()))
        name = first.lower() + self._chance.choice(("", "_hq", "7", "1990", second.lower()))
        hashtag = phrase("NP", Node("NN", word=f"#{tag}"))
        mention = phrase("NP-VOC", Node("NN", word=f"@{name}"))
        emoji = phrase("INTJ", self._one_of(_EMOJI, "UH"))
        if self._chance.random() < 0.4:
            opener = self._chance.choice((mention, mention, hashtag, emoji))
            return self._as_typed(phrase("S", opener, *statement))
        return self._as_typed(phrase("S", *statement, self._chance.choice((hashtag, emoji))))

    def restart(self) -> Tree | None:
        """The subject's first word is said again. Only the whole phrase is the subject."""
        if not (statement := self._short_statement()):
            return None
        word = statement.subject.leaves()[0]
        if word.label not in ("PRP", "PRP$", "DT", "EX"):
            return None
        filler = [phrase("INTJ", self._one_of(_FILLERS, "UH")), ",/,"]
        parts: list[Node | str] = [*self._chance.choice(([], filler, ["and/CC"], ["but/CC"]))]
        pause = self._chance.choice(_PAUSES)
        for _ in range(self._chance.choice((1, 1, 2))):
            parts += [phrase("NP", deepcopy(word)), pause]
        if pause == ",/," and self._chance.random() < 0.2:
            parts += [phrase("INTJ", self._one_of("uh um", "UH")), pause]
        return sentence(phrase("S", *parts, *statement, "./."))

    def run_on(self) -> Tree | None:
        first, second = self._short_statement(), self._short_statement()
        if not first or not second:
            return None
        return self._as_typed(phrase("S", phrase("S", *first), phrase("S", *second)))

    def dropped_copula(self) -> Tree | None:
        if not (statement := self._short_statement()) or statement.verb.word not in BE:
            return None
        _, *rest = statement.predicate.children
        if len(rest) != 1 or len(statement.subject.leaves()) > 3:
            return None
        if rest[0].kind == "VP" and rest[0].children[0].label == "VBG":
            return self._as_typed(phrase("S", statement.subject, *rest))
        if rest[0].kind == "ADJP" and has_function(rest[0], "PRD"):
            return self._as_typed(phrase("FRAG", statement.subject, *rest))
        return None

    def _short_statement(self) -> Statement | None:
        """A statement that ends as "she said" does may have lost a part, and is left out."""
        statement = self._chance.choice(self._material.statements)
        words = phrase("S", *statement).leaves()
        if len(words) > _LONGEST or words[-1].label.startswith(_OPEN_ENDS):
            return None
        return deepcopy(statement)

    def _one_of(self, words: str, tag: str) -> Node:
        return Node(tag, word=self._chance.choice(words.split()))

    def _as_typed(self, top: Node) -> Tree:
        """Return the tree of a message, which is more often than not in lower case."""
        if self._chance.random() < 0.6:
            for leaf in top.leaves():
                leaf.word = leaf.word.lower() if leaf.word[0].isalpha() else leaf.word
            return from_nodes(Node(ROOT, [top]))
        return sentence(top)


def _lowest_verb_phrase(predicate: Node) -> Node:
    last = predicate.children[-1]
    return _lowest_verb_phrase(last) if last.kind == "VP" else predicate
