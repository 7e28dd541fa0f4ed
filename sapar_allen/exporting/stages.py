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
from sapar_allen.modules.heads.head import WordHead
from sapar_allen.modules.spans.boundary_difference import fenceposts_of
from sapar_allen.modules.spans.softmax import SOFTMAX_TABLES, span_softmax
from sapar_allen.predictors.backend import Member
from sapar_allen.text.sentence import Sentence

_LENGTHS = ((11, 4), (1,), (220, 3, 40))  # of the sentences in each batch: padded, short, and long
_WORDS = ("The", "old", "ferry", ",", "which", "was", "late", ",", "left", "at", "dawn", ".")


def example_batches(member: Member) -> list[dict[str, Any]]:
    """Their words come from the model's lexicon too, so that attention has work to do."""
    lexicon = member.model.vocab.get_index_to_token_vocabulary(NAMESPACE).values()
    ngrams = sorted(islice(lexicon, 2, 2000), key=len)  # past the padding and the unknown one
    words = cycle([*" ".join(ngrams[:: max(1, len(ngrams) // 20)]).split(), *_WORDS])
    requests = (
        [Request(Sentence(list(islice(words, length))), ["NN"] * length) for length in lengths]
        for lengths in _LENGTHS
    )
    return [member.tensors(list(map(member.instance, batch))) for batch in requests]


def embedder_of(model: Any, key: str) -> Any:
    return getattr(model.text_field_embedder, f"token_embedder_{key}")


def encoder_stage(model: Any, key: str, batches: list[dict[str, Any]]) -> Stage:
    embedder, examples = embedder_of(model, key), []
    for batch in batches:
        tokens = batch["tokens"][key]
        pieces = tokens["pieces"][:, : embedder.window]
        mask = torch.arange(pieces.size(1)) < tokens["sizes"].sum(1, keepdim=True)
        examples.append({"pieces": pieces, "mask": mask.long()})
    title = f"the encoder, a `{embedder.transformer.config.model_type}`,"
    return Stage(title, lambda inputs: {"states": embedder._encode(**inputs)}, examples)


@torch.no_grad()
def head_stages(
    model: Any, kinds: dict[str, str], batches: list[dict[str, Any]]
) -> dict[str, Stage]:
    """`kinds` has each embedder's key, with the name of its input to the graph of tables."""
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


def _splitter_stage(embedder: Any, key: str, batches: list[dict[str, Any]]) -> Stage:
    tokens = (batch["tokens"][key] for batch in batches)
    examples = [{"states": embedder.piece_states(own["pieces"], own["sizes"])} for own in tokens]
    return Stage("the splitter", lambda inputs: {"scores": embedder.splitter(**inputs)}, examples)


def _table_inputs(model: Any, kinds: dict[str, str], batch: dict[str, Any]) -> Tensors:
    inputs = {"ngrams": batch["ngrams"]}
    for key, kind in kinds.items():
        tokens = batch["tokens"][key]
        if kind == "vectors":
            inputs |= {kind: embedder_of(model, key)(**tokens), "mask": tokens["mask"]}
        else:
            inputs[kind] = tokens["tokens"]
    return inputs


def _tables(model: Any, kinds: dict[str, str], inputs: Tensors) -> Tensors:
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
    """Return its tables, with some of its spans."""
    words = tables["fenceposts"].size(1) - 2
    starts, ends = torch.triu_indices(words + 1, words + 1, 1)[:, :: 1 + words // 4].contiguous()
    spans = {"starts": starts, "ends": ends, "labels": torch.zeros_like(starts)}
    # In a graph these are always fp64, even if this example's small logits did not need that.
    wide = {name: tables[name].double() for name in tables.keys() & SOFTMAX_TABLES}
    return {name: table[0] for name, table in (tables | wide).items()} | spans


def _spans(model: Any, inputs: Tensors) -> Tensors:
    starts, ends = inputs["starts"], inputs["ends"]
    outputs = {"scores": model.span_scorer.scores(inputs, starts, ends)}
    if "categories" in inputs:  # the tables count the fencepost before the sentence's edge
        outputs["weights"] = span_softmax(inputs, starts + 1, ends + 1).float()
    return outputs


def _phrase_logits(head: nn.Module, inputs: Tensors) -> Tensors:
    return {"logits": head(*(inputs[name] for name in ("fenceposts", "starts", "ends", "labels")))}


class _Given(nn.Module):
    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return tokens


@contextmanager
def _given_vectors(model: Any, key: str) -> Iterator[None]:
    """The encoder has a graph of its own, so its word vectors are an input here."""
    name, embedder = f"token_embedder_{key}", embedder_of(model, key)
    setattr(model.text_field_embedder, name, _Given())
    try:
        yield
    finally:
        setattr(model.text_field_embedder, name, embedder)
