"""The engine's back end for a torch model: from requests to tensors, and through the model."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from allennlp.data import Batch, Instance
from allennlp.nn.util import move_to_device

from sapar_allen.data.batching import piece_count
from sapar_allen.decoding.backend import Abilities, Prepared, WordEnds, joint_abilities
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.models.tree_model import Encoded, TreeModel
from sapar_allen.trees.tree import ROOT, Bracket, Tree

_CPU_PIECES = 1024
_GPU_PIECES = 8192
_RECORD_KEYS = ("trees", "tokens", "pos_tags", "constituents")


class Member(NamedTuple):
    """A model, with the reader that has its tokenizer."""

    model: Any
    reader: Any

    def abilities(self) -> Abilities:
        """Return what the model can be asked for. One that is no `TreeModel` gives trees only."""
        if isinstance(self.model, TreeModel):
            return self.model.abilities(self.reader.needs_pos_tags)
        return Abilities(self.reader.needs_pos_tags)

    def instance(self, request: Request) -> Instance:
        """Return a request's words and tags as an indexed instance."""
        instance = self.reader.text_to_instance(
            request.words, request.tags, escaped=request.sentence.has_leaves
        )
        self.reader.apply_token_indexers(instance)
        instance.index_fields(self.model.vocab)
        return instance

    def tensors(self, instances: Sequence[Instance]) -> dict[str, Any]:
        """Return the instances as one padded batch, on the model's device."""
        device = next(self.model.parameters()).device
        return move_to_device(Batch(instances).as_tensor_dict(), device)

    def encode(self, instances: Sequence[Instance]) -> Encoded:
        """Return the model's vectors for a batch's words."""
        tensors = self.tensors(instances)
        return self.model.encode(tensors["tokens"], tensors["ngrams"])

    def forward(self, instances: Sequence[Instance]) -> list[Parse]:
        """Return the parses that the model's own `forward` gives, with any keys that it adds."""
        output = self.model(**self.tensors(instances))
        return [_parse_in(output, row) for row in range(len(instances))]


class TorchBackend:
    """Runs torch models for the engine.

    Several members are an ensemble. Its tags, grammar and explanations are the first one's.
    """

    threads = 1  # torch spreads each batch over the cores itself

    def __init__(self, first: Member, *others: Member) -> None:
        self.members = [first, *others]
        self.abilities = joint_abilities([member.abilities() for member in self.members])
        on_cpu = first.model._get_prediction_device() < 0
        self.batch_pieces = _CPU_PIECES if on_cpu else _GPU_PIECES

    def use_threads(self, count: int) -> None:
        """Set the number of torch's threads, for the whole process."""
        torch.set_num_threads(count)

    def prepare(self, request: Request, encoded: None = None) -> Prepared:
        """Index a request for each member. Its size is in the first one's word pieces."""
        instances = [member.instance(request) for member in self.members]
        return Prepared(request, piece_count(instances[0]), instances)

    @torch.inference_mode()
    def word_ends(self, batch: Sequence[Prepared]) -> list[WordEnds]:
        """Say where the words end in text that has no spaces, by the first member's splitter.

        Parsing encodes again, since other embedders may need the words.
        """
        first = self.members[0]
        key, embedder = next(iter(first.model.word_splitters().items()))
        tokens = first.tensors([item.inputs[0] for item in batch])["tokens"][key]
        scores = embedder.splitter(embedder.piece_states(tokens["pieces"], tokens["sizes"]))
        return [
            WordEnds((row[lasts[1 : len(item.request.words)]] > 0).tolist())
            for item, row, lasts in zip(batch, scores, tokens["positions"], strict=True)
        ]

    @torch.inference_mode()
    def parse(self, batch: Sequence[Prepared]) -> list[Parse]:
        """Return a parse for each request of a batch, by all the members together."""
        first = self.members[0]
        requests = [item.request for item in batch]
        by_member = list(zip(*(item.inputs for item in batch), strict=True))
        if isinstance(first.model, TreeModel):
            encoded = list(map(Member.encode, self.members, by_member))
            parses = first.model.parse(encoded, requests)
            if type(first.model).forward is not TreeModel.forward:  # a subclass may add keys
                for parse, own in zip(parses, first.forward(by_member[0]), strict=True):
                    parse.extras |= own.extras
        else:
            parses = first.forward(by_member[0])
        return parses


def _parse_in(output: dict[str, Any], row: int) -> Parse:
    """Return one sentence's parse from the output of a model's `forward`.

    A `forward` of the user's own answers with a list for each key of a record.
    """
    record = {key: column[row] for key, column in output.items() if column[row] is not None}
    words = tuple(record["tokens"])
    phrases = (
        Bracket(phrase["label"], phrase["start"], phrase["end"])
        for phrase in record["constituents"]
    )
    tree = Tree(words, tuple(record["pos_tags"]), (Bracket(ROOT, 0, len(words)), *phrases))
    extras = {key: value for key, value in record.items() if key not in _RECORD_KEYS}
    return Parse(tree, extras=extras)
