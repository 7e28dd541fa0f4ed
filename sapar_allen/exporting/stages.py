"""A chart parser as the stages that become graphs: its encoder, tables, spans and heads."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from typing import Any

import torch
from torch import Tensor, nn

from sapar_allen.archive.runtime import SPANS, SPLITTER, TABLES
from sapar_allen.decoding.request import Request
from sapar_allen.exporting.tracing import Stage, Tensors
from sapar_allen.features.ngrams import NAMESPACE
from sapar_allen.models.chart_parser import ChartParser
from sapar_allen.models.tree_model import TreeModel
from sapar_allen.modules.heads.head import WordHead
from sapar_allen.modules.spans.boundary_difference import fenceposts_of
from sapar_allen.modules.spans.softmax import SOFTMAX_TABLES, span_softmax
from sapar_allen.modules.words.transformer_words import TransformerWordsEmbedder
from sapar_allen.predictors.backend import Member
from sapar_allen.text.sentence import Sentence

_LENGTHS = ((11, 4), (1,), (220, 3, 40))  # of the sentences in each batch: padded, short, and long
_WORDS = ("The", "old", "ferry", ",", "which", "was", "late", ",", "left", "at", "dawn", ".")


def example_batches(member: Member) -> list[dict[str, Any]]:
    """Return the batches of made-up sentences on which graphs are traced and checked.

    Their words come from the model's lexicon too, so that attention has work to do.
    """
    lexicon = member.model.vocab.get_index_to_token_vocabulary(NAMESPACE).values()
    ngrams = sorted(islice(lexicon, 2, 2000), key=len)  # past the padding and the unknown one
    step = max(1, len(ngrams) // 20)
    lexicon_words = " ".join(ngrams[::step]).split()
    words = cycle([*lexicon_words, *_WORDS])
    requests = (
        [Request(Sentence(list(islice(words, length))), ["NN"] * length) for length in lengths]
        for lengths in _LENGTHS
    )
    return [member.tensors(list(map(member.instance, batch))) for batch in requests]


def embedder_of(model: TreeModel, key: str) -> TransformerWordsEmbedder:
    """Return the embedder of word pieces that has this key in the model's config."""
    return getattr(model.text_field_embedder, f"token_embedder_{key}")


def encoder_stage(model: TreeModel, key: str, batches: list[dict[str, Any]]) -> Stage:
    """Return the stage from word pieces to their states, for the embedder with this key."""
    embedder = embedder_of(model, key)
    examples = []
    for batch in batches:
        tokens = batch["tokens"][key]
        pieces = tokens["pieces"][:, : embedder.window]
        mask = torch.arange(pieces.size(1)) < tokens["sizes"].sum(1, keepdim=True)
        examples.append({"pieces": pieces, "mask": mask.long()})
    title = f"the encoder, a `{embedder.transformer.config.model_type}`,"
    return Stage(title, lambda inputs: {"states": embedder._encode(**inputs)}, examples)


@torch.no_grad()
def head_stages(
    model: ChartParser, kinds: dict[str, str], batches: list[dict[str, Any]]
) -> dict[str, Stage]:
    """Return the stages that follow the encoder, by the names of their graphs.

    Args:
        kinds: Each embedder's key, with the name of its input to the graph of tables.
    """
    examples = [_table_inputs(model, kinds, batch) for batch in batches]
    tables = Stage("the parser", partial(_tables, model, kinds), examples)
    sentences = [_first_sentence(tables.run(inputs)) for inputs in examples]
    stages = {TABLES: tables, SPANS: Stage("the span scorer", partial(_spans, model), sentences)}
    for key, head in model.all_heads().items():
        if not isinstance(head, WordHead):
            stages[key] = Stage(f"the head `{key}`", partial(_phrase_logits, head), sentences)
    for key in model.word_splitters():
        stages[SPLITTER] = _splitter_stage(embedder_of(model, key), key, batches)
    return stages


def _splitter_stage(
    embedder: TransformerWordsEmbedder, key: str, batches: list[dict[str, Any]]
) -> Stage:
    """Return the stage from the states of pieces to the scores for a word's end."""
    tokens = (batch["tokens"][key] for batch in batches)
    examples = [{"states": embedder.piece_states(own["pieces"], own["sizes"])} for own in tokens]
    splitter = embedder.splitter
    assert splitter is not None
    return Stage("the splitter", lambda inputs: {"scores": splitter(**inputs)}, examples)


def _table_inputs(model: ChartParser, kinds: dict[str, str], batch: dict[str, Any]) -> Tensors:
    """Return a batch's inputs to the graph of tables, with the encoder's word vectors."""
    inputs = {"ngrams": batch["ngrams"]}
    for key, kind in kinds.items():
        tokens = batch["tokens"][key]
        if kind == "vectors":
            inputs |= {kind: embedder_of(model, key)(**tokens), "mask": tokens["mask"]}
        else:
            inputs[kind] = tokens["tokens"]
    return inputs


def _tables(model: ChartParser, kinds: dict[str, str], inputs: Tensors) -> Tensors:
    """Run the stage of tables: all that follows the encoder and is linear in the length."""
    tokens = {key: {"tokens": inputs[kind]} for key, kind in kinds.items()}
    key = next(key for key, kind in kinds.items() if kind == "vectors")
    tokens[key]["mask"] = inputs["mask"]
    with _given_vectors(model, key):
        _, states, mask, ngrams = model.encode(tokens, inputs["ngrams"])
    tables = model.span_scorer.tables(states, mask, ngrams)
    for key, head in model.all_heads().items():
        if isinstance(head, WordHead):
            tables[key] = head(states[:, 1:-1])
    return tables | {"fenceposts": fenceposts_of(states, mask)[:, 1:]}


def _first_sentence(tables: Tensors) -> Tensors:
    """Return the tables of a batch's first sentence, with some of its spans to score."""
    words = tables["fenceposts"].size(1) - 2
    every_span = torch.triu_indices(words + 1, words + 1, 1)
    step = 1 + words // 4
    starts, ends = every_span[:, ::step].contiguous()
    spans = {"starts": starts, "ends": ends, "labels": torch.zeros_like(starts)}
    # In a graph these are always fp64, even if this example's small logits did not need that.
    wide = {name: tables[name].double() for name in tables.keys() & SOFTMAX_TABLES}
    return {name: table[0] for name, table in (tables | wide).items()} | spans


def _spans(model: ChartParser, inputs: Tensors) -> Tensors:
    """Run the stage of spans: their labels' scores and, with attention, their n-grams' weights."""
    starts, ends = inputs["starts"], inputs["ends"]
    outputs = {"scores": model.span_scorer.scores(inputs, starts, ends)}
    if "categories" in inputs:  # the tables count the fencepost before the sentence's edge
        outputs["weights"] = span_softmax(inputs, starts + 1, ends + 1).float()
    return outputs


def _phrase_logits(head: nn.Module, inputs: Tensors) -> Tensors:
    """Run the stage of a head that labels phrases, such as the one for function tags."""
    logits = head(inputs["fenceposts"], inputs["starts"], inputs["ends"], inputs["labels"])
    return {"logits": logits}


class _Given(nn.Module):
    """Stands in for an embedder, and returns the vectors that it is given as tokens."""

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Return `tokens` as they are."""
        return tokens


@contextmanager
def _given_vectors(model: ChartParser, key: str) -> Iterator[None]:
    """Within this block, the embedder `key` takes word vectors, and passes them on.

    The encoder has a graph of its own, so its word vectors are an input here.
    """
    name = f"token_embedder_{key}"
    embedder = embedder_of(model, key)
    setattr(model.text_field_embedder, name, _Given())
    try:
        yield
    finally:
        setattr(model.text_field_embedder, name, embedder)
