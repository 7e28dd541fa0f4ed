"""Parsing as translation into brackets (Vinyals et al. 2015)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import END_SYMBOL, START_SYMBOL
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Embedding, Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.beam_search import BeamSearch
from allennlp.nn.util import get_text_field_mask, masked_flip
from allennlp_models.generation.modules.decoder_nets import DecoderNet
from allennlp_models.generation.modules.seq_decoders import AutoRegressiveSeqDecoder
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sapar_allen.data.fields import Example
from sapar_allen.decoding.backend import Abilities
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.models.tree_model import Encoded, TreeModel
from sapar_allen.modules.sequence.tree_constraint import WellFormedTree, most_phrases
from sapar_allen.trees.linear import LEAF, linearise, repaired_spans
from sapar_allen.trees.tree import Tree

State = dict[str, Tensor]

_SYMBOLS = "symbols"


@Model.register("sequence_parser")
class SequenceParser(TreeModel):
    """A parser that writes a tree from left to right, one bracket or leaf at a time.

    Args:
        decoder: The network that gives each next symbol, such as `stacked_lstm`.
        symbol_dim: The width of a symbol's embedding.
        reverse: Have the encoder read the words backwards. They are embedded in their own order.
        well_formed: Keep the search to trees over the sentence's words. Without it, what the search
            finds is repaired, and the metric `repair_rate` says how often.
        pos_loss_weight: The weight of the POS head's loss. 0 leaves the head out.
        alignment_loss_weight: Above 0, it teaches the attention to look at the next word that has
            no leaf yet (Kamigaito et al. 2017). It takes much longer to find that out alone.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        decoder: Lazy[DecoderNet],
        encoder: Lazy[Seq2SeqEncoder] | None = None,
        symbol_dim: int = 128,
        reverse: bool = True,
        beam_size: int = 10,
        well_formed: bool = True,
        dropout: float = 0.0,
        pos_loss_weight: float = 1.0,
        initializer: InitializerApplicator | None = None,
        alignment_loss_weight: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        width = self._add_encoder(text_field_embedder, encoder)
        self.dropout = nn.Dropout(dropout)
        self._reverse = reverse
        self._beam_size = beam_size
        self._well_formed = well_formed
        # The symbols follow from the labels, so any parser's reader and vocabulary serve.
        brackets = [side + label for chain in self.chains for label in chain for side in "()"]
        target = Vocabulary(tokens_to_add={_SYMBOLS: [START_SYMBOL, END_SYMBOL, LEAF, *brackets]})
        self._ids = target.get_token_to_index_vocabulary(_SYMBOLS)
        self.symbols = list(self._ids)
        net = decoder.construct(
            encoder_dim=width,
            target_embedding_dim=symbol_dim,
            bidirectional_input=self.encoder is not None and self.encoder.is_bidirectional(),
        )
        self._attends = getattr(net, "attends", False)
        if alignment_loss_weight and not self._attends:
            raise ConfigurationError("`alignment_loss_weight` needs a decoder with attention")
        self._alignment_loss_weight = alignment_loss_weight
        embedding = Embedding(symbol_dim, len(self.symbols))
        self.decoder = AutoRegressiveSeqDecoder(target, net, embedding, _SYMBOLS)
        self._add_tagger(width, width, pos_loss_weight)
        if initializer is not None:
            initializer(self)

    def abilities(self, needs_tags: bool) -> Abilities:
        """Return what the model can be asked for. It explains if its decoder attends."""
        found = super().abilities(needs_tags)
        return replace(found, explanation="attention") if self._attends else found

    def _encode(self, tokens: TextFieldTensors, ngrams: Tensor) -> Encoded:
        """Return the words' vectors in their own order, whichever way the encoder read them."""
        mask = get_text_field_mask(tokens)
        # Shape: (batch, words + 2 edges, width)
        states = self.dropout(self.text_field_embedder(tokens))
        if self.encoder is not None:
            states = self._turned(self.encoder(self._turned(states, mask), mask), mask)
        return Encoded(self, states, mask, ngrams)

    def _loss(self, encoded: Encoded, sentences: list[Example], spans: Tensor) -> Tensor:
        """Return the cross-entropy of the gold trees' symbols, plus any alignment loss."""
        targets = self._targets([sentence.whole_gold() for sentence in sentences], encoded)
        if not self._alignment_loss_weight:
            state = self._start(encoded)
            return self.decoder._forward_loss(state, {"": {"tokens": targets}})["loss"]
        written = targets[:, :-1]
        is_due = targets[:, 1:] > 0  # a symbol comes next, and not padding
        outputs, attention = self._follow(encoded, written)
        logits = self.decoder._output_projection_layer(outputs)
        # Shape: (batch, symbols, 1). The first word is number 1, after the sentence's edge.
        next_words = 1 + (written == self._ids[LEAF]).cumsum(1).unsqueeze(2)
        on_next_word = attention.gather(2, next_words).squeeze(2)[is_due].float()
        alignment = -on_next_word.clamp(min=1e-9).log().mean()
        loss = self.decoder._get_loss(logits, targets, targets > 0)
        return loss + self._alignment_loss_weight * alignment

    def _parse(self, members: list[Encoded], requests: Sequence[Request]) -> list[Parse]:
        """Find each sentence's symbols by beam search, and make a tree of them."""
        lengths = members[0].lengths.tolist()
        limits = [length + 2 * most_phrases(length) + 1 for length in lengths]
        beam_size = min(self._beam_size, len(self.symbols))
        search = BeamSearch(self._ids[END_SYMBOL], max(limits), beam_size)
        if self._well_formed:
            search.constraints.append(WellFormedTree(self.symbols, lengths))
        first = torch.full_like(members[0].lengths, self._ids[START_SYMBOL])
        beams, _ = search.search(first, {}, _joint_step(members))
        parses = []
        for request, best, limit in zip(requests, beams[:, 0].tolist(), limits, strict=True):
            written = [self.symbols[symbol] for symbol in best[:limit]]
            if END_SYMBOL in written:
                written = written[: written.index(END_SYMBOL)]
            spans = repaired_spans(written, len(request.words))
            tree = Tree.from_spans(request.words, request.tags or (), spans)
            self._metric.count("repair_rate", linearise(tree) != written, 1)
            parses.append(Parse(tree))
        asked = [request.options.get("explain") for request in requests]
        if any(asked):
            targets = self._targets([parse.tree for parse in parses], members[0])
            _, weights = self._follow(members[0], targets)
            for parse, rows in compress(zip(parses, weights, strict=True), asked):
                symbols = linearise(parse.tree)
                rows = rows[: len(symbols), : len(parse.tree.words) + 2]
                parse.extras["attention"] = {"symbols": symbols, "weights": rows.tolist()}
        return parses

    def _follow(self, encoded: Encoded, symbols: Tensor) -> tuple[Tensor, Tensor]:
        """Run the decoder over symbols that are known, and return its outputs and attention.

        The attention has the shape (batch, symbols, words + 2 edges).
        """
        state = self._start(encoded)
        embedded = self.decoder.target_embedder(symbols)
        state, outputs = self.decoder._decoder_net(
            state, state["encoder_outputs"], encoded.mask, embedded, symbols > 0
        )
        by_word = self._turned(state["attention"].transpose(1, 2), encoded.mask)
        return outputs, by_word.transpose(1, 2)

    def _turned(self, states: Tensor, mask: Tensor) -> Tensor:
        """Reverse each sentence, if the encoder reads backwards. Padding stays last."""
        return masked_flip(states, mask.sum(1).tolist()) if self._reverse else states

    def _start(self, encoded: Encoded) -> State:
        """Return the decoder's state before its first symbol."""
        outputs = self._turned(encoded.states, encoded.mask)
        state = {"encoder_outputs": outputs, "source_mask": encoded.mask}
        return state | self.decoder._decoder_net.init_decoder_state(state)

    def _targets(self, trees: list[Tree], encoded: Encoded) -> Tensor:
        """Return the ids of each tree's symbols, from start to end: (batch, symbols).

        Brackets whose label training never saw are left out.
        """
        rows = ([START_SYMBOL, *linearise(tree), END_SYMBOL] for tree in trees)
        ids = [
            torch.tensor([self._ids[symbol] for symbol in row if symbol in self._ids])
            for row in rows
        ]
        return pad_sequence(ids, batch_first=True).to(encoded.mask.device)


def _joint_step(members: list[Encoded]) -> Callable[..., tuple[Tensor, dict[Any, Tensor]]]:
    """Return a step of beam search that averages the members' probabilities.

    The search reorders its whole state at each step, so it is given only what steps change.
    """
    constants: list[State] = [member.model._start(member) for member in members]

    def step(last: Tensor, shared: dict[Any, Tensor], time: int) -> tuple[Tensor, Any]:
        scores = []
        changed: dict[Any, Tensor] = {}
        for index, (member, constant) in enumerate(zip(members, constants, strict=True)):
            if time == 1:  # after its first step, the search has a row for each beam
                beams = len(last) // len(member.mask)
                for key, tensor in list(constant.items()):
                    constant[key] = tensor.repeat_interleave(beams, 0)
            state = constant | {
                key: tensor for (owner, key), tensor in shared.items() if owner == index
            }
            log_probabilities, state = member.model.decoder.take_step(last, state, time)
            scores.append(log_probabilities.float())
            changed |= {
                (index, key): tensor
                for key, tensor in state.items()
                if tensor is not constant.get(key)
            }
        return torch.stack(scores).logsumexp(0) - torch.tensor(len(scores)).log(), changed

    return step
