"""The predictor behind `allennlp predict` and `sapar parse`."""

from collections.abc import Iterator
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, DatasetReader, Instance
from allennlp.models import Model, load_archive
from allennlp.nn.util import move_to_device
from allennlp.predictors import Predictor

from sapar_allen.data.batching import batches_within, piece_count
from sapar_allen.predictors.records import Record, line_record, read_records, words_and_tags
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
    no tags of their own.
    """

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        max_words: int = MAX_WORDS,
        batch_pieces: int | None = None,
        tagger: str | None = None,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        self._max_words = max_words
        self._batch_pieces = batch_pieces or (_CPU_PIECES if self.cuda_device < 0 else _GPU_PIECES)
        self._tagger = None if tagger is None else self._load_tagger(tagger)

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
        sentences = {}
        for index, record in enumerate(inputs):
            try:
                sentences[index] = self._words_and_tags(record)
            except InputError as error:
                where = getattr(record, "where", "")
                results[index]["error"] = f"{where}: {error}" if where else str(error)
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
        for index, result in zip(sentences, self.predict_batch_instance(instances), strict=True):
            results[index] = result
        for record, result in zip(inputs, results, strict=True):
            if isinstance(record, dict) and "id" in record:
                result["id"] = record["id"]
        return results

    def predict_instance(self, instance: Instance) -> Json:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Json]:
        for instance in instances:
            self._dataset_reader.apply_token_indexers(instance)
            instance.index_fields(self._model.vocab)
        results: list[Json] = [{} for _ in instances]
        for batch in batches_within(self._batch_pieces, list(map(piece_count, instances))):
            tensors = Batch([instances[index] for index in batch]).as_tensor_dict()
            tensors.pop("spans", None)  # a gold tree is no input, and its loss no output
            with torch.inference_mode():
                output = self._model(**move_to_device(tensors, self.cuda_device))
            for row, index in enumerate(batch):
                results[index] = {key: values[row] for key, values in output.items()}
        return results

    def _json_to_instance(self, json_dict: Json) -> Instance:
        return self._dataset_reader.text_to_instance(*self._words_and_tags(json_dict))

    def _words_and_tags(self, record: Json) -> tuple[list[str], list[str] | None]:
        words, tags = words_and_tags(record, self._max_words)
        if tags is None and self._tagger is None and self._dataset_reader.needs_pos_tags:
            raise InputError(
                "this model takes POS tags as input. Give `pos_tags`, or name a `tagger` archive"
            )
        return words, tags

    def _load_tagger(self, path: str) -> "ChartParserPredictor":
        archive = load_archive(path, cuda_device=self.cuda_device)
        reader = archive.validation_dataset_reader
        if getattr(archive.model, "tagger", None) is None or reader.needs_pos_tags:
            raise ConfigurationError(f"{path} cannot tag: it has no POS head, or itself needs tags")
        return ChartParserPredictor(archive.model, reader, max_words=self._max_words)
