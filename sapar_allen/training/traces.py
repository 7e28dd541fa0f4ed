"""Learn where empty elements go, and what they stand for, from a treebank that has them."""

import logging
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.traces.choosing import KEPT_FILE, Option, TraceModel
from sapar_allen.traces.describing import is_object, verb_stem
from sapar_allen.traces.finding import gaps_among
from sapar_allen.traces.nodes import Gap, Node, nodes_of
from sapar_allen.trees.cleaning import clean
from sapar_allen.trees.empty import empty_elements, real_positions
from sapar_allen.trees.functions import bare_label, functions_of, without_functions
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)

_Features = dict[tuple[str, str], int]  # by an option's name and the feature
_WITHOUT_FUNCTIONS = 0.25  # of the trees, so that a parser with no function tags is served too
FEWEST_TRACES = 1000  # fewer must not replace the English model that comes with the package
_FEWEST_USES = 3  # of a verb, for it to get a class
_CLASSES = 5
_SCALE = 100  # of the weights, which are kept as whole numbers


def learned_trace_model(trees: Iterable[Tree]) -> TraceModel | None:
    """Return the model that some trees teach, or None if they have too few empty elements."""
    trees = list(trees)
    if sum(len(empty_elements(tree)) for tree in trees if _has_penn_clause(tree)) < FEWEST_TRACES:
        return None
    chance = random.Random(1)
    sentences = [_with_gold_gaps(tree, chance.random() < _WITHOUT_FUNCTIONS) for tree in trees]
    teacher = _Teacher(_verb_classes(sentences))
    for phrases, words, gaps in sentences:
        teacher.gold = gaps
        gaps_among(phrases, words, teacher)
    return TraceModel(_fitted(teacher.differences), teacher.verbs)


def add_trace_model(folder: Path, treebank: Treebank, data_paths: Iterable[str]) -> None:
    """Learn the traces of a treebank, if it has enough, and keep their model in a run's folder."""
    keeping = copy(treebank)
    keeping.function_tags = keeping.traces = True
    readable = [path for path in data_paths if path != STANDARD_INPUT]  # which is read only once
    entries = (entry for path in readable for entry in keeping.entries(path))
    if model := learned_trace_model(entry.tree for entry in entries if entry.tree):
        (folder / KEPT_FILE).parent.mkdir(exist_ok=True)
        model.save(folder / KEPT_FILE)
        logger.info("The model has learned the traces of its treebank")


def _has_penn_clause(tree: Tree) -> bool:
    """Say if a tree has an S, since the rules know the Penn Treebank's labels alone."""
    return any(bare_label(bracket.label) == "S" for bracket in tree.brackets)


def _with_gold_gaps(tree: Tree, drops_functions: bool) -> tuple[list[Node], list[Node], list[Gap]]:
    """Return the phrases and words of a tree's clean form, and its empty elements as their gaps."""
    cleaned = clean(tree, function_tags=True)
    if not cleaned.words:
        return [], [], []
    phrases, words = nodes_of(without_functions(cleaned) if drops_functions else cleaned)
    real = real_positions(tree)
    kept = [k for k, (_, start, end) in enumerate(tree.brackets) if real[start] < real[end]]
    nodes: dict[int | None, Node | Gap] = dict(zip(kept, phrases, strict=True))
    elements = empty_elements(tree)
    gaps = []
    for element in elements:
        own = element.brackets
        is_subject = bool(own) and "SBJ" in functions_of(tree.brackets[own[0]].label)
        parent = phrases[kept.index(element.parent)]
        gaps.append(Gap(element.kind, element.label, parent, element.position, None, is_subject))
        gaps[-1].has_complementiser = len(own) > 1 and tree.brackets[own[1]].label.startswith(
            "SBAR"
        )
        if element.label:
            nodes[own[0]] = gaps[-1]
    for gap, element in zip(gaps, elements, strict=True):
        gap.antecedent = nodes.get(element.antecedent_number)
    return phrases, words, gaps


def _verb_classes(sentences: Sequence[tuple[list[Node], list[Node], list[Gap]]]) -> dict[str, str]:
    """Return a class for each verb, by the share of its uses that have an object, full or empty."""
    uses: Counter[str] = Counter()
    with_objects: Counter[str] = Counter()
    for phrases, _, gaps in sentences:
        with_gaps = {gap.parent for gap in gaps if gap.label == "NP"}
        for phrase in phrases:
            if phrase.label == "VP" and phrase.verb() and not phrase.child("VP"):
                uses[verb := verb_stem(phrase)] += 1
                with_objects[verb] += phrase in with_gaps or any(map(is_object, phrase.children))
    return {
        verb: str(min(_CLASSES - 1, _CLASSES * with_objects[verb] // count))
        for verb, count in uses.items()
        if count >= _FEWEST_USES
    }


class _Teacher:
    """A `Chooser` that answers as the treebank does, and notes what set each right answer apart.

    Attributes:
        gold: The gaps of the tree at hand.
        differences: For each wrong answer so far, the right one's features less its own.
    """

    def __init__(self, verbs: dict[str, str]) -> None:
        self.verbs = verbs
        self.transitivity = TraceModel({}, verbs).transitivity
        self.gold: list[Gap] = []
        self.differences: list[_Features] = []

    def choose(self, options: Sequence[Option], *, may_decline: bool = True) -> Option | None:
        """Return the first option that the treebank agrees with."""
        right = [one for one in options if any(_agrees(one, gap) for gap in self.gold)]
        chosen = right[0] if right else None
        if chosen or may_decline:
            wrong: list[Option | None] = [one for one in options if one not in right]
            for other in [*wrong, None] if chosen and may_decline else wrong:
                difference = Counter(_features(chosen))
                difference.subtract(_features(other))
                self.differences.append({key: count for key, count in difference.items() if count})
        return chosen


def _features(option: Option | None) -> list[tuple[str, str]]:
    return [(option.name, feature) for feature in option.features] if option else []


def _agrees(option: Option, gold: Gap) -> bool:
    """Say if a gold gap is what an option claims. An option with no antecedent leaves that open."""
    claim = option.gap
    if claim.antecedent and not _is_same(claim.antecedent, gold.antecedent):
        return False
    if option.is_further_down:
        return claim.kind == gold.kind and gold.parent.is_within(claim.parent)
    is_any_subject = claim.is_subject and not claim.antecedent
    return (
        (claim.kind == gold.kind or is_any_subject)
        and (claim.parent is gold.parent or claim.kind == "*U*")
        and (claim.position, claim.is_subject) == (gold.position, gold.is_subject)
        and claim.has_complementiser == gold.has_complementiser
        and (claim.label == gold.label or claim.kind == "*T*")
    )


def _is_same(claimed: Node | Gap, gold: Node | Gap | None) -> bool:
    if isinstance(claimed, Gap) and isinstance(gold, Gap):
        return claimed.parent is gold.parent and claimed.label == gold.label
    return claimed is gold


def _fitted(differences: Sequence[_Features]) -> dict[str, dict[str, int]]:
    """Return weights under which right answers outscore wrong ones, by a linear SVM."""
    if len(differences) < 2:
        return {}
    # Every other row is turned around, since the library wants two classes.
    signs = [(-1) ** number for number in range(len(differences))]
    vectoriser = DictVectorizer(sort=False)
    table = vectoriser.fit_transform(
        {"\t".join(key): sign * count for key, count in difference.items()}
        for sign, difference in zip(signs, differences, strict=True)
    )
    table.indices, table.indptr = table.indices.astype("int32"), table.indptr.astype("int32")
    model = LinearSVC(C=0.05, dual=True, fit_intercept=False, random_state=1).fit(table, signs)
    weights: dict[str, dict[str, int]] = {}
    for key, weight in zip(vectoriser.feature_names_, model.coef_[0], strict=True):
        if whole := round(_SCALE * weight):
            name, feature = key.split("\t", 1)
            weights.setdefault(name, {})[feature] = whole
    return weights
