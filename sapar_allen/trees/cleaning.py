"""The standard clean-up, as used for the published scores of benepar and of the paper."""

import re
from functools import lru_cache
from itertools import accumulate, compress

from sapar_allen.errors import InputError
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.chunks import ROOT_LABELS
from sapar_allen.trees.functions import bare_label, full_label, functions_of
from sapar_allen.trees.tree import ROOT, Bracket, Tree

_EMPTY_ELEMENT = "-NONE-"
MARKUP_TAG = "-NONE-MARKUP"  # a reader gives it to a leaf that is no part of the sentence
# SPMRL's features follow a label, and can hold spaces. `##` elsewhere is a word.
_FEATURES = lazy_re(r"(\([^\s()#]+)##(?:(?!\)\s*\().){0,2000}?##(?=[\s(]|$)", re.ASCII)


def strip_features(text: str) -> str:
    """Remove the features that the SPMRL treebanks write after a label, as in `(NN##case=n##`."""
    return _FEATURES.sub(r"\1", text) if "##" in text else text


def clean(tree: Tree, *, function_tags: bool = False, traces: bool = False) -> Tree:
    """Remove empty elements and function tags, and root the tree at TOP. X over X is kept.

    A tree of empty elements alone comes back with no words.

    Args:
        tree: A tree as it was written.
        function_tags: Lets phrases keep their function tags, less any indices.
        traces: Keeps empty elements and whole labels, so that only the root changes.
    """
    kept = [_is_kept(tag.upper(), traces) for tag in tree.tags]
    position = list(accumulate(kept, initial=0))  # the new place of each old fencepost
    brackets = [Bracket(ROOT, 0, position[-1])]
    above_sentence = True  # every bracket so far has been a root
    for label, start, end in tree.brackets:
        if label and start == end:
            raise InputError(f"({label[:40]}) has no word, or no tag: a leaf must be (TAG word)")
        above_sentence = (
            above_sentence and end - start == len(kept) and label.upper() in ("", *ROOT_LABELS)
        )
        if above_sentence or position[start] == position[end]:
            continue
        if not label:
            raise InputError("a bracket inside the tree has no label. Is a ')' missing before it?")
        if not traces:
            label = _with_functions(label) if function_tags else bare_label(label)
        brackets.append(Bracket(label, position[start], position[end]))
    tags = (tag if traces else bare_label(tag) for tag in compress(tree.tags, kept))
    return Tree(tuple(compress(tree.words, kept)), tuple(tags), tuple(brackets))


def _is_kept(tag: str, traces: bool) -> bool:
    """Say if a leaf stays. One that is tagged as `MARKUP_TAG` is never a trace."""
    return not tag.startswith(_EMPTY_ELEMENT) or (traces and tag != MARKUP_TAG)


@lru_cache(maxsize=4096)
def _with_functions(label: str) -> str:
    """Return a label with its function tags but no indices: NP-SBJ-1 gives NP-SBJ."""
    return full_label(label, functions_of(label))
