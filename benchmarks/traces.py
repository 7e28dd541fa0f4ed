"""Score the traces of English parses, with gold words, and the clauses that follow their gaps.

With `gold` for the model, the traces are added to the gold trees, with their function tags.

example:
  python benchmarks/traces.py en nltk:treebank#160-199
"""

import argparse
from collections import Counter

from sapar_allen import Parser, Sentence, Tree
from sapar_allen.corpora.choosing import treebank_for
from sapar_allen.grammar.clauses import clauses_of
from sapar_allen.scoring.traces import trace_scores
from sapar_allen.traces.finding import find_gaps
from sapar_allen.traces.writing import with_gaps
from sapar_allen.trees.cleaning import clean
from sapar_allen.trees.empty import EmptyElement, empty_elements, real_positions
from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.functions import bare_label, functions_of
from sapar_allen.trees.heads import is_english
from sapar_allen.trees.nested import parents


def filler(tree: Tree, element: EmptyElement) -> tuple[int, int] | None:
    """Return the words that a gap stands for. For an empty pronoun, they are the noun before it."""
    start, end = element.antecedent[1:] if element.antecedent else (0, 0)
    if start < end or element.antecedent_number is None:
        return (start, end) if start < end else None
    above = parents(tree)[0]
    label, first, _ = tree.brackets[above[above[element.antecedent_number]]]
    return (real_positions(tree)[first], start) if bare_label(label) == "NP" else None


def main_verbs(tree: Tree, number: int) -> set[int]:
    """Return the position of the main verb of a clause or a verb phrase, or of each conjunct's."""
    above, above_words = parents(tree)
    below = [k for k, parent in enumerate(above) if parent == number]
    if inner := [k for k in below if bare_label(tree.brackets[k].label) == "VP"]:
        return {verb for phrase in inner for verb in main_verbs(tree, phrase)}
    real = real_positions(tree)
    own = (k for k, parent in enumerate(above_words) if parent == number)
    return {real[k] for k in own if tree.tags[k].startswith("VB")}


def far_arguments(gold: Tree, parse: Tree) -> Counter[str]:
    """Count the subjects and objects that a gold *T* or *RNR* stands for, and those that are found.

    One is found if the clause of its verb has, in that role, a part whose head is among its words.
    """
    counts: Counter[str] = Counter()
    clauses = clauses_of(parse, Sentence(parse.words)) if is_english(parse) else []
    for element in empty_elements(gold):
        if element.kind not in ("*T*", "*RNR*") or element.label != "NP":
            continue
        functions = functions_of(gold.brackets[element.brackets[0]].label)
        is_object = not functions and bare_label(gold.brackets[element.parent].label) == "VP"
        words, verbs = filler(gold, element), main_verbs(gold, element.parent)
        if not (words and verbs and (is_object or "SBJ" in functions)):
            continue
        role = "objects" if is_object else "subjects"
        own = [clause for clause in clauses if clause.verb.start in verbs]
        parts = [part for one in own for part in (one.objects if is_object else [one.subject])]
        is_found = any(part and words[0] <= part.head < words[1] for part in parts)
        counts.update({role: 1, f"{role} found": is_found})
    return counts


def main() -> None:
    layout = argparse.RawDescriptionHelpFormatter
    options = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    options.add_argument("model")
    options.add_argument("treebank")
    options.add_argument("--reader")
    args = options.parse_args()
    treebank = treebank_for(args.treebank, reader=args.reader)
    treebank.traces = True
    gold = [tree for tree in treebank.read(args.treebank) if clean(tree).words]
    parses = [clean(tree, function_tags=True) for tree in gold]
    if args.model == "gold":
        traced = [with_gaps(tree, find_gaps(tree)) for tree in parses]
    else:
        parser = Parser.load(args.model, any_language=True)
        words = (list(map(unescaped, tree.words)) for tree in parses)
        traced = [result.flat_tree() for result in parser.parse_many(words, traces=True)]
        parses = [clean(tree, function_tags=True) for tree in traced]
    print(f"{'kind':12} {'gold':>6} {'found':>6} {'detection':>9} {'linking':>8}")
    for kind, row in trace_scores(zip(gold, traced, strict=True)).items():
        print(f"{kind:12} {row.gold:6} {row.predicted:6} {row.detection:9.1f} {row.linking:8.1f}")
    counts = sum(map(far_arguments, gold, parses), Counter())
    for roles in (["subjects"], ["objects"], ["subjects", "objects"]):
        wanted = sum(counts[role] for role in roles)
        found = sum(counts[f"{role} found"] for role in roles)
        print(f"far {' and '.join(roles)}: {found} of {wanted}, {found / max(1, wanted):.1%}")


if __name__ == "__main__":
    main()
