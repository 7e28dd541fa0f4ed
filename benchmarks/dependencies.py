"""Score a model's Universal Dependencies and clauses against a UD treebank, with gold words.

UAS, LAS and UPOS are CoNLL 2018's: punctuation counts, and a relation's subtype does not. A lemma
must be right in its letter case too.
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from common import report

from sapar_allen import Parser, Result

Words = list[list[str]]  # the ten columns of each
Arc = tuple[str, int, int]  # subject or object, the predicate's head word, and the argument's
ROLES = {"nsubj": "subject", "nsubj:pass": "subject", "obj": "object"}


def read_sentences(file: Path, every: int) -> list[Words]:
    sentences, documents = [], 0
    for block in file.read_text("utf-8").strip().split("\n\n"):
        documents += "# newdoc" in block
        rows = (line.split("\t") for line in block.splitlines())
        if documents % every == 0:
            sentences.append([row for row in rows if row[0].isdigit()])
    return sentences


def clause_arcs(result: Result, *, with_shared: bool) -> set[Arc]:
    """UD has no arc to a shared subject or object, and calls a clausal subject `csubj`."""
    arcs, words = set(), result.universal_dependencies
    for clause in result.clauses:
        head = (clause.predicate or clause.verb).head
        for role, part in (("subject", clause.subject), ("object", clause.object)):
            if part and (with_shared or words[part.head].head == head):
                arcs.add((role, head, part.head))
    return arcs


def count_invalid(results: list[Result]) -> int:
    """Count the sentences in which UD's validator finds an error at level 3. Warnings are none."""
    blocks = (result.written_as("conllu") for result in results)
    lines = (re.sub(r"(?m)^# sent_id.*\n", "", block) for block in blocks)
    text = "".join(f"# sent_id = {number}\n{block}\n" for number, block in enumerate(lines))
    command = [
        sys.executable,
        "-m",
        "udtools.cli",
        "--lang",
        "en",
        "--level",
        "3",
        "--max-err",
        "0",
    ]
    said = subprocess.run(command, input=text, text=True, capture_output=True, check=False).stderr
    if "*** PASSED" not in said and "*** FAILED" not in said:
        sys.exit(said)
    return len(set(re.findall(r"Sent (\d+)\]: \[L\d (?!WARNING)", said)))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    add = options.add_argument
    add("model", metavar="MODEL")
    add("conllu", type=Path)
    add("--every", type=int, default=1, metavar="N", help="score only each Nth document")
    add("--no-function-tags", dest="function_tags", action="store_false")
    add("--validate", action="store_true", help="count the sentences that UD's validator passes")
    add("--json", action="store_true")
    args = options.parse_args()
    gold = read_sentences(args.conllu, args.every)
    tokens = ([row[1] for row in words] for words in gold)
    results = Parser.load(args.model, any_language=True).parse_many(
        tokens, function_tags=args.function_tags
    )
    counts: Counter[str] = Counter()
    results = list(results)
    for words, result in zip(gold, results, strict=True):
        for row, (head, relation, upos) in zip(words, result.universal_dependencies, strict=True):
            has_head = int(row[6]) - 1 == head
            has_relation = row[7].partition(":")[0] == relation.partition(":")[0]
            counts.update(words=1, uas=has_head, las=has_head and has_relation, upos=row[3] == upos)
        counts["lemmas"] += sum(map(str.__eq__, (row[2] for row in words), result.lemmas))
        right = {
            (ROLES[row[7]], int(row[6]) - 1, int(row[0]) - 1) for row in words if row[7] in ROLES
        }
        for name, with_shared in (("own", False), ("all", True)):
            found = clause_arcs(result, with_shared=with_shared)
            counts.update({f"{name}_right": len(found & right), name: len(found) + len(right)})
    by_word = ("uas", "las", "upos", "lemmas")
    scores = {name: 100 * counts[name] / counts["words"] for name in by_word}
    for name in ("own", "all"):
        scores[f"{name}_arguments_f1"] = 200 * counts[f"{name}_right"] / counts[name]
    if args.validate:
        scores["valid_at_level_3"] = 100 * (1 - count_invalid(results) / len(gold))
    report({"sentences": len(gold)} | scores, args.json)


if __name__ == "__main__":
    main()
