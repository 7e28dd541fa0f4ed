"""Trees as the page holds them: words and phrases, so that it need not read any brackets."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from sapar_allen.parsing.result import Result
from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.tree import Tree

_GAP = "-NONE-"


def page_tree(
    tree: Tree, tokens: Sequence[str] = (), notes: Sequence[Mapping[str, Any]] = ()
) -> dict[str, Any]:
    """Return a tree's `words`, and its `phrases` below the root, as plain data.

    A word has its `leaf`, as it stands in brackets, its `text`, as people write it, and its `tag`.

    Args:
        tree: The tree as it is written, with any function tags and empty elements.
        tokens: The words as they were typed. By default, they are the leaves without escapes.
        notes: A record's constituents, whose probabilities go to the phrases.
    """
    is_spoken = [tag != _GAP for tag in tree.tags]
    fences = list(accumulate(is_spoken, initial=0))  # among the words that are no gaps
    has_tokens = len(tokens) == fences[-1]
    words = []
    for position, (leaf, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
        was_typed = has_tokens and is_spoken[position]
        text = tokens[fences[position]] if was_typed else unescaped(leaf)
        words.append({"leaf": leaf, "text": text, "tag": tag})

    probabilities = {
        (note["label"], note["start"], note["end"]): round(note["probability"], 4)
        for note in notes
        if "probability" in note
    }
    phrases = []
    for bracket in tree.brackets[1:]:
        phrase = bracket._asdict()
        key = (bare_label(bracket.label), fences[bracket.start], fences[bracket.end])
        if key in probabilities:
            phrase["probability"] = probabilities[key]
        phrases.append(phrase)
    return {"words": words, "phrases": phrases}


def page_answer(result: Result) -> dict[str, Any]:
    """Return a result's `tree` and any `readings` in the page's form, or else its `error`."""
    if result.error:
        return {"error": result.error}
    record = result.record
    tokens = record["tokens"]
    answer: dict[str, Any] = {
        "tree": page_tree(Tree.from_string(record["trees"]), tokens, record["constituents"])
    }
    if "readings" in record:
        answer["readings"] = [
            {
                "tree": page_tree(Tree.from_string(reading["tree"]), tokens),
                "probability": reading["probability"],
                "difference": reading["difference"],
            }
            for reading in record["readings"]
        ]
    return answer
