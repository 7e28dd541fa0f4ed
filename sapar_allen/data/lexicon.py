"""The vocabulary that holds the n-gram lexicon, so that the lexicon travels in the archive."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary

from sapar_allen.data.fields import NgramField
from sapar_allen.features.ngrams import NAMESPACE, count_occurrences, count_segments, find_ngrams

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
        """Segment the words of every `NgramField`, and keep the short, repeated segments.

        The paper's `min_pair_count` is 1, but on a small corpus nearly every pair that occurs has
        a PMI above 0, so that little would be cut. `count_in_text` counts all of a segment's
        occurrences towards `min_ngram_count`, as the paper's code does, and not only the times
        that it was cut. The three options before it are `from_instances`'s.
        """
        if max_length < 1:
            raise ConfigurationError(f"max_length must be 1 or more, not {max_length}")
        counter: dict[str, Any] = defaultdict(Counter)
        sentences = []
        for instance in instances:
            instance.count_vocab_items(counter)
            sentences += [f.forms for f in instance.fields.values() if isinstance(f, NgramField)]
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
        if _logged_coverage(counter[NAMESPACE], sentences, max_length) < 0.5 and min_pair_count < 2:
            logger.warning("The lexicon covers few words. On a small corpus, raise min_pair_count")
        # `--recover` builds the vocabulary anew, so ids must not depend on the order of reading.
        ordered = {name: dict(sorted(counts.items())) for name, counts in counter.items()}
        vocab = cls(
            ordered, min_count, pretrained_files=pretrained_files, tokens_to_add=tokens_to_add
        )
        vocab.get_index_to_token_vocabulary(NAMESPACE)  # makes the namespace, even if it is empty
        return vocab


def _logged_coverage(lexicon: dict[str, int], sentences: list[list[str]], max_length: int) -> float:
    by_length = Counter(ngram.count(" ") + 1 for ngram in lexicon)
    covered = sum(
        len(
            {
                k
                for _, start, end in find_ngrams(forms, lexicon, max_length)
                for k in range(start, end)
            }
        )
        for forms in sentences
    )
    share = covered / max(1, sum(bool(form) for forms in sentences for form in forms))
    logger.info(
        "The lexicon has %d n-grams (by length: %s), and covers %.1f%% of the words",
        *(len(lexicon), dict(sorted(by_length.items())), 100 * share),
    )
    return share
