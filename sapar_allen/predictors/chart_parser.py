"""The predictor behind `allennlp predict` and `sapar parse`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, DatasetReader, Instance
from allennlp.models import Model
from allennlp.nn.util import move_to_device
from allennlp.predictors import Predictor

from sapar_allen.data.batching import batches_within, piece_count
from sapar_allen.data.fields import Sentence
from sapar_allen.predictors.loading import archive_file, open_archive
from sapar_allen.predictors.records import Record, line_record, read_records, words_and_tags
from sapar_allen.predictors.results import with_hierplane
from sapar_allen.trees.request import Request
from sapar_allen.trees.textfile import InputError
from sapar_allen.trees.tree import MAX_WORDS

Json = dict[str, Any]

_CPU_PIECES = 1024
_GPU_PIECES = 8192


@Predictor.register("chart_parser")
class ChartParserPredictor(Predictor):
    """One result for each record, in order. A record that cannot be parsed gives `error`.

    However many records come at once, they are sorted by length and run in batches of at most
    `batch_pieces` word pieces. `tagger` is an archive whose POS head tags the records that bring
    no tags of their own. `ensemble` lists further archives that parse together with this one.
    `defaults` has keys, such as `k_best`, for the records that lack them.
    """

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        max_words: int = MAX_WORDS,
        batch_pieces: int | None = None,
        tagger: str | None = None,
        ensemble: Sequence[str] = (),
        defaults: Json | None = None,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        self._max_words = max_words
        self._batch_pieces = batch_pieces or (_CPU_PIECES if self.cuda_device < 0 else _GPU_PIECES)
        self._tagger = None if tagger is None else self._load_tagger(tagger)
        self._partners = [self._load_partner(path) for path in ensemble]
        self._defaults = defaults or {}
        readers = [dataset_reader, *(partner._dataset_reader for partner in self._partners)]
        self.needs_pos_tags = tagger is None and any(x.needs_pos_tags for x in readers)

    def load_line(self, line: str) -> Record:
        return line_record(line.lstrip("\ufeff"), "")

    def read_records(self, path: str) -> Iterator[Record]:
        """`allennlp predict` reads its input with this."""
        return read_records(path)

    def predict(self, sentence: str) -> Json:
        return self.predict_json({"sentence": sentence})

    def predict_json(self, inputs: Json) -> Json:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Json]) -> list[Json]:
        results: list[Json] = [{} for _ in inputs]
        sentences, requests = {}, {}
        for index, record in enumerate(inputs):
            try:
                sentence = self._words_and_tags(record)
                requests[index] = Request.of({**self._defaults, **record}, len(sentence[0]))
                if hasattr(self._model, "check"):  # a user's own model may lack it
                    self._model.check(requests[index])
                sentences[index] = sentence
            except InputError as error:
                results[index] = _failure(record, error)
        if self._tagger is not None:
            untagged = {index: words for index, (words, tags) in sentences.items() if tags is None}
            tagged = self._tagger.predict_batch_json([{"tokens": x} for x in untagged.values()])
            for index, result in zip(untagged, tagged, strict=True):
                sentences[index] = (untagged[index], result["pos_tags"])
        instances = [
            self._dataset_reader.text_to_instance(
                *sentence, escaped=getattr(inputs[index], "escaped", False)
            )
            for index, sentence in sentences.items()
        ]
        for index, instance in zip(sentences, instances, strict=True):
            field = instance["sentences"]
            field.metadata = replace(field.metadata, request=requests[index])
        for index, result in zip(sentences, self.predict_batch_instance(instances), strict=True):
            try:
                results[index] = with_hierplane(result) if requests[index].hierplane else result
            except InputError as error:
                results[index] = _failure(inputs[index], error)
        for record, result in zip(inputs, results, strict=True):
            if isinstance(record, dict) and "id" in record:
                result["id"] = record["id"]
        return results

    def predict_instance(self, instance: Instance) -> Json:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Json]:
        self._index(instances)
        results: list[Json] = [{} for _ in instances]
        for batch in batches_within(self._batch_pieces, list(map(piece_count, instances))):
            tensors = self._tensors([instances[index] for index in batch])
            tensors.pop("spans", None)  # a gold tree is no input, and its loss no output
            with torch.inference_mode():
                if self._partners:
                    tensors["partners"] = [x._encode(tensors["sentences"]) for x in self._partners]
                output = self._model(**tensors)
            for row, index in enumerate(batch):
                results[index] = {key: x[row] for key, x in output.items() if x[row] is not None}
        return results

    def _index(self, instances: list[Instance]) -> None:
        for instance in instances:
            self._dataset_reader.apply_token_indexers(instance)
            instance.index_fields(self._model.vocab)

    def _tensors(self, instances: list[Instance]) -> Json:
        return move_to_device(Batch(instances).as_tensor_dict(), self.cuda_device)

    def _encode(self, sentences: list[Sentence]) -> Any:
        """Read another member's batch, with this one's own tokenizer and lexicon."""
        instances = [self._dataset_reader.text_to_instance(x.words, x.tags) for x in sentences]
        self._index(instances)
        tensors = self._tensors(instances)
        return self._model.encode(tensors["tokens"], tensors["ngrams"])

    def _json_to_instance(self, json_dict: Json) -> Instance:
        return self._dataset_reader.text_to_instance(*self._words_and_tags(json_dict))

    def _words_and_tags(self, record: Json) -> tuple[list[str], list[str] | None]:
        words, tags = words_and_tags(record, self._max_words)
        if tags is None and self.needs_pos_tags:
            raise InputError(
                "this model takes POS tags as input. Give `pos_tags`, or name a `tagger` archive"
            )
        return words, tags

    def _load_tagger(self, path: str) -> "ChartParserPredictor":
        archive = open_archive(path, self.cuda_device)
        reader = archive.validation_dataset_reader
        if getattr(archive.model, "tagger", None) is None or reader.needs_pos_tags:
            raise ConfigurationError(f"{path} cannot tag: it has no POS head, or itself needs tags")
        return ChartParserPredictor(archive.model, reader, max_words=self._max_words)

    def _load_partner(self, path: str) -> "ChartParserPredictor":
        archive = open_archive(archive_file(path), self.cuda_device)
        if type(archive.model) is not type(self._model):
            raise ConfigurationError(
                f"{path} cannot join the ensemble: it is another kind of model"
            )
        if archive.model.chains != self._model.chains:
            raise ConfigurationError(
                f"{path} cannot join the ensemble: its labels, or their order, differ. "
                "Train the members on the same trees"
            )
        return ChartParserPredictor(archive.model, archive.validation_dataset_reader)


def _failure(record: Json, error: InputError) -> Json:
    where = getattr(record, "where", "")
    return {"error": f"{where}: {error}" if where else str(error)}
