"""Time span scoring and decoding: the fast form against Eq. 5 to 9 as the paper writes them.

Width 1024, five categories, about one match a word, random weights. The sentences have a
treebank's lengths or, by default, lengths drawn to resemble the Wall Street Journal's.
"""

import random

import numpy
import torch
from allennlp.data import Vocabulary
from common import THREADS, options, race, read_trees, report
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sapar_allen.chart.cyk import best_spans, decode
from sapar_allen.chart.scores import SpanScores
from sapar_allen.features.batches import batches_within
from sapar_allen.modules.span_attention import CategoricalSpanAttention
from sapar_allen.modules.spans.scorer import SpanScorer

WIDTH, HIDDEN, LABELS, ENTRIES = 1024, 250, 100, 1200
LENGTH_SHARES = (70, 22, 5, 2, 1)  # of the matches, by n-gram length
Batch = tuple[Tensor, Tensor, Tensor, Tensor]  # states, mask, n-grams, lengths


def random_matches(length: int) -> Tensor:
    rows = set()
    for start in range(length):
        size = min(length - start, random.choices(range(1, 6), LENGTH_SHARES)[0])
        rows.add((2 + (size - 1) * ENTRIES + random.randrange(ENTRIES), start, start + size))
    return torch.tensor(sorted(rows))


def random_batch(lengths: list[int]) -> Batch:
    mask = torch.arange(max(lengths) + 2) < torch.tensor(lengths).unsqueeze(1) + 2
    ngrams = pad_sequence([random_matches(length) for length in lengths], batch_first=True)
    return torch.randn(*mask.shape, WIDTH), mask, ngrams, torch.tensor(lengths)


def fast(scorer: SpanScorer, batch: Batch) -> Tensor:
    states, mask, ngrams, lengths = batch
    score, chunk = scorer(states, mask, ngrams)

    def of(starts: numpy.ndarray, ends: numpy.ndarray) -> numpy.ndarray:
        return score(torch.from_numpy(starts), torch.from_numpy(ends)).numpy()

    return torch.from_numpy(numpy.stack(decode(SpanScores(of, lengths.numpy(), chunk))))


def literal(scorer: SpanScorer, batch: Batch) -> Tensor:
    """Score each sentence's spans once, with no padding, and decode with the same CYK."""
    states, _, ngrams, lengths = batch
    fences = states.size(1) - 1
    chart = torch.zeros(len(lengths), fences, fences)
    labels = torch.zeros_like(chart, dtype=torch.long)
    for row, length in enumerate(lengths.tolist()):
        starts, ends = torch.triu_indices(length + 1, length + 1, 1)
        vectors = scorer.extractor(
            states[row : row + 1, : length + 2],
            torch.stack([starts + 1, ends], dim=-1).unsqueeze(0),
            ngrams=ngrams[row : row + 1] + torch.tensor([0, 1, 1]),
        )
        scores = scorer.output(scorer.norm(scorer.hidden(vectors[0])).relu())
        best = torch.nn.functional.pad(scores, (1, 0)).max(-1)
        chart[row, starts, ends], labels[row, starts, ends] = best
    starts, ends = map(torch.from_numpy, best_spans(chart.numpy(), lengths.numpy()))
    return torch.stack([starts, ends, labels[torch.arange(len(lengths))[:, None], starts, ends]])


@torch.inference_mode()
def main() -> None:
    args = options(__doc__, needs_treebank=False).parse_args()
    torch.set_num_threads(THREADS)
    torch.manual_seed(0)
    random.seed(0)
    if args.treebank:
        lengths = [len(tree.words) for tree in read_trees(args.treebank)]
    else:
        lengths = [max(2, round(random.gammavariate(4.5, 5.2))) for _ in range(273)]
    lexicon = [" ".join([str(k)] * size) for size in range(1, 6) for k in range(ENTRIES)]
    extractor = CategoricalSpanAttention(WIDTH, Vocabulary(tokens_to_add={"ngrams": lexicon}))
    scorer = SpanScorer(extractor, HIDDEN, LABELS).eval()
    groups = batches_within(1024, [length + 2 for length in lengths])
    batches = [random_batch([lengths[index] for index in group]) for group in groups]

    trees = {}
    sides = {
        side.__name__: lambda side=side: trees.update({side: [side(scorer, x) for x in batches]})
        for side in (fast, literal)
    }
    fast(scorer, batches[0])  # compiles the kernels, and fills the table of values
    times = race(sides, rounds=5)
    agree = [(a == b).all(2).all(0) for a, b in zip(trees[fast], trees[literal], strict=True)]
    results = {
        "sentences": len(lengths),
        "mean_length": sum(lengths) / len(lengths),
        "share_of_identical_trees": torch.cat(agree).float().mean().item(),
        "literal_ms_a_sentence": 1000 * times["literal"] / len(lengths),
        "fast_ms_a_sentence": 1000 * times["fast"] / len(lengths),
        "speedup": times["literal"] / times["fast"],
    }
    report(results, args.json)


if __name__ == "__main__":
    main()
