"""Add to finished parses what the model says of their phrases, such as function tags."""

from collections.abc import Callable, Sequence

from sapar_allen.archive.runtime import FUNCTIONS_HEAD
from sapar_allen.decoding.explanations import Attention, warn_if_uniform
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.trees.tree import Bracket


def annotate(
    parses: Sequence[Parse],
    requests: Sequence[Request],
    attention: Callable[[int, Sequence[Bracket]], Attention],
    labels: Callable[[str, int, Sequence[Bracket]], list],
    own_heads: Sequence[str],
) -> None:
    """Add the n-grams and function tags that were asked for, and what a user's own heads give.

    The parses are changed in place.

    Args:
        attention: Takes a row of the batch and its phrases, and gives their weights for n-grams.
        labels: Takes the key of a head, a row and its phrases, and gives that head's labels.
        own_heads: The keys of the heads that a user has added to the model.
    """
    explained = []
    for row, (parse, request) in enumerate(zip(parses, requests, strict=True)):
        if request.options.get("explain"):
            parse.ngrams = []
            if own := parse.tree.brackets[1:]:
                explained.append(attention(row, own))
                parse.ngrams = explained[-1].listed()
        if request.options.get("function_tags"):
            phrases = parse.all_phrases()
            found = map(tuple, labels(FUNCTIONS_HEAD, row, phrases))
            parse.functions = dict(zip(phrases, found, strict=True))
        parse.extras |= {key: labels(key, row, parse.tree.brackets[1:]) for key in own_heads}
    warn_if_uniform(explained)
