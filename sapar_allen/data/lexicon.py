"""The lexicon of n-grams that spans attend to: Section 3.2 and Appendix A of the paper.

The training sentences are cut wherever two neighbours have a low pointwise mutual information
(PMI, Eq. 10, in `_joined_pairs`), and the short, repeated segments are kept. They live in the
vocabulary, so that they travel in the archive.
"""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary

from sapar_allen.data.fields import NgramField
from sapar_allen.features.ngrams import DELIMITER, NAMESPACE, find_ngrams

logger = logging.getLogger(__name__)


@Vocabulary.register("ngram_lexicon", constructor="from_corpus")
class NgramLexicon(Vocabulary):
    """The usual vocabulary, and in the namespace `ngrams` the lexicon of Section 3.2."""

    @classmethod
    def from_corpus(
        cls,
        instances: Iterable[Instance],
        threshold: float = 0.0,
        max_length: int = 5,
        min_ngram_count: int = 2,
        min_pair_count: int = 2,
        min_count: dict[str, int] | None = None,
        pretrained_files: dict[str, str] | None = None,
        tokens_to_add: dict[str, list[str]] | None = None,
        count_in_text: bool = False,
    ) -> "NgramLexicon":
        """Build the vocabulary, and the lexicon from the words of every `NgramField`.

        `min_count`, `pretrained_files` and `tokens_to_add` mean what they do in AllenNLP's
        `Vocabulary.from_instances`.

        Args:
            instances: The sentences.
            threshold: Two neighbours are joined if their PMI is above this.
            max_length: The most words in an n-gram.
            min_ngram_count: How often a segment must be cut, to be kept.
            min_pair_count: How often two neighbours must occur, to be joined. The paper has 1.
                On a small corpus nearly every pair then has a PMI above 0, and little is cut.
            count_in_text: Count all of a segment's occurrences, as the paper's code does, and
                not only the times that it was cut.
        """
        if max_length < 1:
            raise ConfigurationError(f"max_length must be 1 or more, not {max_length}")
        counter: dict[str, Any] = defaultdict(Counter)
        sentences = []
        for instance in instances:
            instance.count_vocab_items(counter)
            for field in instance.fields.values():
                if isinstance(field, NgramField):
                    sentences.append(field.forms)

        # Section 3.2: cut the sentences by PMI, and keep the segments that are short and repeated.
        segments = count_segments(sentences, threshold=threshold, min_pair_count=min_pair_count)
        counts = {
            " ".join(segment): count
            for segment, count in segments.items()
            if len(segment) <= max_length
        }
        if count_in_text:
            counts = count_occurrences(sentences, list(counts), max_length)
        counter[NAMESPACE] = {
            ngram: count for ngram, count in counts.items() if count >= min_ngram_count
        }

        coverage = _logged_coverage(counter[NAMESPACE], sentences, max_length)
        if coverage < 0.5 and min_pair_count < 2:
            logger.warning("The lexicon covers few words. On a small corpus, raise min_pair_count")
        # `--recover` builds the vocabulary anew, so ids must not depend on the order of reading.
        ordered = {name: dict(sorted(counts.items())) for name, counts in counter.items()}
        vocab = cls(
            ordered, min_count, pretrained_files=pretrained_files, tokens_to_add=tokens_to_add
        )
        vocab.get_index_to_token_vocabulary(NAMESPACE)  # makes the namespace, even if it is empty
        return vocab


def count_segments(
    sentences: Sequence[Sequence[str]], *, threshold: float, min_pair_count: int
) -> Counter[tuple[str, ...]]:
    """Cut the sentences between all neighbours that are not joined, and count the segments.

    This is the segmentation of Appendix A. Punctuation is joined to nothing, and is no segment.

    Args:
        sentences: Each one's words, in the form that `lexicon_form` gives.
        threshold: Two neighbours are joined if their PMI is above this, the paper's t.
        min_pair_count: How often they must also occur together.
    """
    joined = _joined_pairs(sentences, threshold, min_pair_count)
    segments: Counter[tuple[str, ...]] = Counter()
    for sentence in sentences:
        start = 0
        for end in range(1, len(sentence) + 1):
            neighbours = tuple(sentence[end - 1 : end + 1])  # the last word has no partner
            if neighbours not in joined:
                if sentence[start] != DELIMITER:
                    segments[tuple(sentence[start:end])] += 1
                start = end
    return segments


def _joined_pairs(
    sentences: Sequence[Sequence[str]], threshold: float, min_pair_count: int
) -> set[tuple[str, str]]:
    """Return the neighbours that are common enough, and whose PMI is above the threshold."""
    words = Counter(word for sentence in sentences for word in sentence if word != DELIMITER)
    pairs = Counter(
        pair for sentence in sentences for pair in pairwise(sentence) if DELIMITER not in pair
    )
    word_total, pair_total = words.total(), pairs.total()
    joined = set()
    for (first, second), count in pairs.items():
        # Eq. 10: the log of p(first second) over p(first) p(second).
        pmi = math.log(count * word_total**2 / (pair_total * words[first] * words[second]))
        if count >= min_pair_count and pmi > threshold:
            joined.add((first, second))
    return joined


def count_occurrences(
    sentences: Sequence[Sequence[str]], ngrams: Sequence[str], max_length: int
) -> dict[str, int]:
    """Count how often each n-gram stands in the sentences, whether or not it was cut there."""
    ids = {ngram: number for number, ngram in enumerate(ngrams)}
    matches = (match for forms in sentences for match in find_ngrams(forms, ids, max_length))
    return Counter(ngrams[number] for number, _, _ in matches)


def _logged_coverage(lexicon: dict[str, int], sentences: list[list[str]], max_length: int) -> float:
    """Return the share of the words that lie in some n-gram, and log it with the lexicon's size."""
    by_length = Counter(ngram.count(" ") + 1 for ngram in lexicon)
    covered = 0
    for forms in sentences:
        matches = find_ngrams(forms, lexicon, max_length)
        covered += len({word for _, start, end in matches for word in range(start, end)})
    word_count = sum(len(forms) - forms.count(DELIMITER) for forms in sentences)
    share = covered / max(1, word_count)
    logger.info(
        "The lexicon has %d n-grams (by length: %s), and covers %.1f%% of the words",
        len(lexicon),
        dict(sorted(by_length.items())),
        100 * share,
    )
    return share
