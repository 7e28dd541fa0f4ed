"""From the text of a pattern to its conditions, by recursive descent."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from sapar_allen.errors import PatternError
from sapar_allen.searching import relations
from sapar_allen.searching.conditions import (
    All,
    Condition,
    Either,
    Label,
    Lemma,
    Link,
    Name,
    Not,
    SameLabel,
)
from sapar_allen.searching.relations import RELATIONS, Relation

MAX_LENGTH, MAX_NESTING = 20_000, 50

_WORD = r"""(?:PRP\$|WP\$|[^\s()/|@!#%&=?\[\]<>~.,$:;{}"]+)|"(?:[^"\\]|\\.)+\""""
_NAME = r"[^\W\d]\w*"
_SIGNS = "|".join(map(re.escape, sorted(RELATIONS, key=len, reverse=True)))
_RELATION = rf"(?:<<<|[<>])-?\d+(?!\w)|[<>.,]\+(?=\()|<\.\.\.|{_SIGNS}"
_STARTS_A_CONDITION = rf"[!?\[(\s]*(?:{_RELATION})"


class PatternReader:
    """Reads the text of one pattern, from left to right.

    Attributes:
        names: The names that the pattern has given to nodes so far.
        mentions: How often a name or a variable has stood in it so far.
        labels: Its tests of labels so far.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0  # the offset of what comes next
        self._depth = 0  # of nesting
        self._negations = 0  # how many `!` apply to what comes next
        self.mentions = 0
        self.labels: list[Label] = []
        self.names: set[str] = set()
        self._given: set[str] = set()  # the names that are taken, in this branch of each choice

    def read(self) -> Condition:
        """Return the whole pattern as a condition, or raise a `PatternError` that shows where."""
        if len(self._text) > MAX_LENGTH:
            raise PatternError(f"a pattern can have {MAX_LENGTH} characters")
        condition = self._choice(self._node, r"\|\|?")
        if self._sees(r"\S"):
            self._fail("a relation, such as < or $, or the end should come here")
        return condition

    def _choice(self, read_one: Callable[[], Condition], bar: str) -> Condition:
        """Read one or more branches, parted by the regular expression `bar`.

        Each branch may give the same names as the others.
        """
        before = self._given
        after: set[str] = set()
        choices: list[Condition] = []
        while not choices or self._take(bar):
            self._given = set(before)
            choices.append(read_one())
            after |= self._given
        self._given = after
        return choices[0] if len(choices) == 1 else Either(choices)

    def _node(self) -> Condition:
        """Read a node with its relations, as in `NP < DT`."""
        node = self._target()
        if self._sees(_STARTS_A_CONDITION):
            return All([node, self._either()])
        return node

    def _target(self) -> Condition:
        """Read a node, which must be in parentheses to have relations of its own."""
        if not (opening := self._take(r"[\[(]")):
            return self._description()
        with self._within("]" if opening == "[" else ")"):
            return self._choice(self._node, r"\|\|?")

    def _either(self) -> Condition:
        """Read relations of which one must hold, as in `< DT | < JJ`."""
        return self._choice(self._all, rf"\|\|?(?={_STARTS_A_CONDITION})")

    def _all(self) -> Condition:
        """Read relations that must all hold, as in `< DT < JJ`. An `&` between them is optional."""
        parts = [self._condition()]
        while self._take("&") or self._sees(_STARTS_A_CONDITION):
            parts.append(self._condition())
        return parts[0] if len(parts) == 1 else All(parts)

    def _condition(self) -> Condition:
        """Read one relation with its target, or a group of them, after any `!` or `?`."""
        if self._sees(r"!\s*\?|\?\s*!"):
            self._fail("a relation cannot be both negated and optional")
        if self._take("!"):
            self._negations += 1
            with self._within(""):
                part = self._condition()
            self._negations -= 1
            return Not(part)
        if self._take(r"\?"):
            with self._within(""):
                part = self._condition()
            return Either([part, Not(part)])
        if opening := self._take(r"[\[(]"):
            with self._within("]" if opening == "[" else ")"):
                return self._either()
        sign = self._take(_RELATION) or self._fail("a relation, such as < or $, should come here")
        if sign == "<...":
            return self._exact_children()
        return self._link(self._relation(sign))

    def _relation(self, sign: str) -> Relation:
        """Return the relation that a sign stands for. For `<+(VP)` and such, read the label too."""
        if sign in RELATIONS:
            return RELATIONS[sign]
        if sign.endswith("+"):
            self._take(r"\(")
            with self._within(")"):
                return relations.repeated(RELATIONS[sign[0]], self._label().fits)
        number = int(sign.lstrip("<>")[:9])
        if number == 0:
            self._fail("children are counted from 1")
        if sign.startswith("<<<"):
            return relations.nth_word(number)
        down = relations.nth_child(number)
        return down if sign[0] == "<" else relations.upwards(down)

    def _link(self, relation: Relation, *, with_relations: bool = False) -> Link:
        """Read a relation's target. `with_relations` lets it have its own with no parentheses."""
        before = self.mentions
        target = self._node() if with_relations else self._target()
        return Link(relation, target, has_names=self.mentions > before)

    def _exact_children(self) -> Condition:
        """Read the `{ B ; C }` of `<... { B ; C }`, which lists all of a node's children."""
        if not self._take(r"\{"):
            self._fail("{ should come here")
        parts: list[Condition] = []
        with self._within("}"):
            while not parts or self._take(";"):
                parts.append(self._link(relations.nth_child(len(parts) + 1), with_relations=True))
        one_more = Link(relations.nth_child(len(parts) + 1), Label(), has_names=False)
        return All([*parts, Not(one_more)])

    def _description(self) -> Condition:
        """Read what a node must be: `=name`, or a label, lemma, `~name` or `_ROOT_`."""
        parts: list[Condition] = []
        if self._take("=(?!=)"):
            return Name(self._name(is_new=False))
        if self._take("~"):
            parts.append(SameLabel(self._name(is_new=False)))
        elif self._take(r"\{lemma:"):
            with self._within("}"):
                lemmas = self._take(r"[^\s{}]+") or self._fail("a lemma should come here")
            parts.append(Lemma(frozenset(lemmas.lower().split("|"))))
        elif self._take(r"_ROOT_\b"):
            parts.append(Not(Link(RELATIONS[">"], Label(), has_names=False)))
        else:
            parts.append(self._label())
        if self._take("=(?!=)"):
            parts.append(Name(self._name(is_new=True)))
        return parts[0] if len(parts) == 1 else All(parts)

    def _label(self) -> Label:
        """Read a test of a label: `NP|VP`, `/regex/` or `__`, after any `!` or `@`."""
        marks = self._take("!@|@!|[!@]") or ""
        label = Label(is_bare="@" in marks, is_negated="!" in marks)
        self.labels.append(label)
        if self._take(r"__(?!\w)"):
            return label
        if self._sees("/"):
            label.regex = self._regex()
            label.variables = dict(self._variables(label.regex))
            return label
        words = [self._word()]
        while self._take(rf"(?<!\s)\|(?=(?:{_WORD}))"):  # a bar beside a space parts whole nodes
            words.append(self._word())
        label.labels = frozenset(words)
        return label

    def _word(self) -> str:
        """Read one label, and return it without any quotes and escapes."""
        word = self._take(_WORD)
        if word is None:
            self._fail('a label should come here. Write punctuation as in "," or /^,$/')
        return re.sub(r"\\(.)", r"\1", word[1:-1]) if word.startswith('"') else word

    def _regex(self) -> re.Pattern[str]:
        """Read a regular expression between slashes."""
        source = self._take(r"/(?:[^/\\]|\\.)*/") or self._fail("this / is never closed")
        try:
            return re.compile(source[1:-1])
        except (re.error, RecursionError, OverflowError) as error:
            self._at -= len(source) - 1 - (getattr(error, "pos", None) or 0)
            self._fail(f"the regular expression is wrong: {getattr(error, 'msg', error)}")

    def _variables(self, regex: re.Pattern[str]) -> Iterator[tuple[str, int]]:
        """Read each `#1%index` after a regular expression. Yield its name and its group."""
        while found := self._take(rf"#\d{{1,3}}%{_NAME}"):
            group, name = found[1:].split("%")
            if int(group) > regex.groups:
                self._fail(f"the regular expression has no group {group}")
            self.mentions += 1
            yield f"%{name}", int(group)

    def _name(self, *, is_new: bool) -> str:
        """Read a node's name: one that is given here if `is_new`, or else one given earlier."""
        name = self._take(_NAME) or self._fail("a name should come here")
        if is_new and self._negations:
            self._fail("a node that must not be there can have no name", back=len(name))
        if is_new and name in self._given:
            self._fail(
                f"two nodes are called {name}. For that node again, write ={name}", len(name)
            )
        if not is_new and name not in self._given:
            self._fail(f"no node is called {name} yet", back=len(name))
        self.names.add(name)
        self._given.add(name)
        self.mentions += 1
        return name

    @contextmanager
    def _within(self, closing: str) -> Iterator[None]:
        """Go one level deeper, and afterwards read the bracket `closing`, unless that is empty."""
        self._depth += 1
        if self._depth > MAX_NESTING:
            self._fail(f"a pattern can be nested {MAX_NESTING} deep")
        yield
        if closing and not self._take(re.escape(closing)):
            self._fail(f"{closing} or a relation should come here")
        self._depth -= 1

    def _sees(self, regex: str) -> re.Match[str] | None:
        """Pass over white space, and return the match if `regex` comes next, without taking it."""
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1
        return re.compile(regex).match(self._text, self._at)

    def _take(self, regex: str) -> str | None:
        """Read and return what comes next if it matches `regex`, or else return None."""
        found = self._sees(regex)
        if not found:
            return None
        self._at = found.end()
        return found[0]

    def _fail(self, problem: str, back: int = 0) -> NoReturn:
        """Raise a `PatternError` that points at the present place, or `back` characters before."""
        at = self._at - back
        first = max(0, at - 60)
        shown = re.sub(r"\s", " ", self._text[first : at + 30])
        raise PatternError(
            f"the pattern, at character {at + 1}: {problem}\n  {shown}\n  {' ' * (at - first)}^"
        )
