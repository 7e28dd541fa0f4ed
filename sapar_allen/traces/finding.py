"""The steps that find a tree's gaps, in order."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from sapar_allen.traces.choosing import Chooser, TraceModel
from sapar_allen.traces.control import link_controller
from sapar_allen.traces.extraposition import displaced, expletive
from sapar_allen.traces.movement import moved_from, quoted
from sapar_allen.traces.nodes import CLAUSES, Gap, Node, nodes_of
from sapar_allen.traces.objects import passive_object, shared_objects
from sapar_allen.traces.subjects import empty_complementiser, empty_subject, units
from sapar_allen.trees.tree import Tree

ENGLISH_MODEL = Path(__file__).with_name("english.json.gz")


@cache
def english_model() -> TraceModel:
    """Return the model that comes with the package. recipes/english_traces.py builds it."""
    return TraceModel.load(ENGLISH_MODEL)


def find_gaps(tree: Tree, model: TraceModel | None = None) -> list[Gap]:
    """Return the gaps of a tree that has no empty elements. By default, it is taken for English."""
    return gaps_among(*nodes_of(tree), model or english_model())


def gaps_among(phrases: list[Node], words: list[Node], chooser: Chooser) -> list[Gap]:
    """Return the gaps among a tree's nodes. Each step can see what those before it have found."""
    phrases = [phrase for phrase in phrases if phrase.children]
    clauses = [phrase for phrase in phrases if phrase.label in ("S", "SQ", "SINV")]
    subjects = _found(empty_subject(clause, words, chooser) for clause in clauses)
    objects = _found(passive_object(one, chooser) for one in phrases if one.label == "VP")
    gaps = [*subjects, *objects]
    for phrase in reversed(phrases):  # from the inside out, so that each takes its nearest gap
        if phrase.label in ("SBAR", "SBARQ"):
            gaps += _of_a_wh_phrase(phrase, chooser)
        elif phrase.label in CLAUSES or phrase.label == "PRN":
            gaps += _of_a_fronted_phrase(phrase, words, chooser)
    for phrase in phrases:
        if phrase.label in ("S", "VP", "PP") and len(phrase.children) > 2:
            gaps += shared_objects(phrase, {gap.parent for gap in gaps}, chooser)
    gaps += _found(expletive(clause, chooser) or displaced(clause, chooser) for clause in clauses)
    gaps += units(words, chooser)
    by_phrase = {gap.parent: gap for gap in objects}
    for gap in (*subjects, *objects):
        if gap.kind == "*":
            link_controller(gap, by_phrase, chooser)
    return gaps


def _found(gaps: Iterable[Gap | None]) -> list[Gap]:
    return [gap for gap in gaps if gap]


def _of_a_wh_phrase(phrase: Node, chooser: Chooser) -> Iterator[Gap]:
    """Yield any `0` of an SBAR, and the traces of its wh-phrase, which that `0` can be."""
    mover: Node | Gap | None = phrase.child("WHNP", "WHADVP", "WHPP", "WHADJP")
    if mover is None and phrase.label == "SBAR":
        mover = empty_complementiser(phrase, chooser)
        yield from _found([mover])
    clause = phrase.child(*CLAUSES)
    if mover and mover.label and clause:
        yield from moved_from(mover, clause, chooser)


def _of_a_fronted_phrase(clause: Node, words: list[Node], chooser: Chooser) -> Iterator[Gap]:
    """Yield the trace of a quotation before its verb, or of another phrase that is tagged TPC."""
    if gap := quoted(clause, words, chooser):
        yield gap
        return
    for topic in clause.children:
        if "TPC" in topic.functions and topic.label not in CLAUSES:
            predicates = (one for one in clause.children if one.label == "VP" and one is not topic)
            if predicate := next(predicates, None):
                yield from moved_from(topic, predicate, chooser)
