"""AllenNLP's door to the engine: the predictor behind `allennlp predict`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from sapar_allen.decoding.request import check_length
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.inputs.items import NO_WORDS, Input, Item, Refusal
from sapar_allen.inputs.options import options_of_record
from sapar_allen.inputs.readers import read_any_lines, record_on_any_line
from sapar_allen.inputs.records import item_of_record
from sapar_allen.parsing.engine import windows
from sapar_allen.parsing.loading import EngineOptions, engine_around
from sapar_allen.predictors.archives import ensemble_of
from sapar_allen.predictors.backend import Member
from sapar_allen.store.finding import path_for_torch
from sapar_allen.text.segmenters import default_segmenter
from sapar_allen.text.sentence import NO_SOURCE, Sentence
from sapar_allen.trees.tree import MAX_WORDS

Json = dict[str, Any]


@Predictor.register("chart_parser")
class ChartParserPredictor(Predictor):
    """Parses JSON records, and gives one result for each, in order.

    A record that cannot be parsed gives `error`. However many records come at once, they are sorted
    by length and run in batches.

    Args:
        max_words: A longer sentence is refused.
        batch_pieces: The most word pieces in a batch.
        tagger: An archive whose POS head tags the records that bring no tags of their own.
        ensemble: Further archives that parse together with this one.
        defaults: Keys, such as `k_best`, for the records that lack them.
        head_rules: The rules that find each phrase's head word.
        segmenter: What splits a sentence into words, if not the model's default.
        any_language: Do not check that the text is in the model's language.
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
        head_rules: str | None = None,
        segmenter: str | None = None,
        any_language: bool = False,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        partners = [path_for_torch(str(name)) for name in ensemble]
        backend = ensemble_of(Member(model, dataset_reader), partners, self.cuda_device)
        usual = getattr(dataset_reader, "splitter", None) or default_segmenter(
            splits_words=backend.abilities.splits_words,
            needs_tokens=getattr(dataset_reader, "needs_tokens", False),
        )
        options = EngineOptions(
            model="",  # it is loaded already
            tagger=str(tagger) if tagger else None,
            cuda_device=self.cuda_device,
            max_words=max_words,
            batch_pieces=batch_pieces,
            head_rules=head_rules,
            segmenter=segmenter or usual,
        )
        language = None if any_language else getattr(dataset_reader, "language", None)
        self._engine = engine_around(backend, options, language)
        self._defaults = options_of_record(defaults or {})
        self.needs_pos_tags = self._engine.needs_tags

    def predict(self, sentence: str) -> Json:
        """Return the record of one sentence, which is given as text."""
        return self.predict_json({"sentence": sentence})

    def predict_json(self, inputs: Json) -> Json:
        """Return the answer to one record, such as `{"tokens": ["Go", "!"]}`."""
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Json]) -> list[Json]:
        """Return the answer to each record, in order."""
        return self._answers(map(item_of_record, inputs))

    def predict_instance(self, instance: Instance) -> Json:
        """Return the record of one of the reader's instances."""
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Json]:
        """Return the record of each of the reader's instances, with the tags that it has."""
        examples = (instance["sentences"].metadata for instance in instances)
        return self._answers(
            Input(
                Sentence(example.words, has_leaves=example.escaped),
                {"pos_tags": example.tags},
                gold_tags=example.tags,
            )
            for example in examples
        )

    def load_line(self, line: str) -> Json:
        """Return the record on a line of input, or one with `error` if it cannot be read."""
        return _as_json(record_on_any_line(line.lstrip("\ufeff"), NO_SOURCE))

    def predict_file(self, path: str, window_size: int | None) -> Iterator[tuple[Json, Json]]:
        """Yield each record with its answer. `allennlp predict` calls this."""
        failures = Failures()
        has_parsed_any = False
        for window in windows(read_any_lines(path), window_size):
            records = [_as_json(record) for _, record in window]
            answers = self.predict_batch_json(records)  # a subclass may have its own
            for (source, _), record, answer in zip(window, records, answers, strict=True):
                if "error" not in answer:
                    has_parsed_any = True
                if problem := answer.get("error"):
                    answer["error"] = source.message(problem)
                    if problem != NO_WORDS:
                        failures.add(answer["error"])
                yield record, answer
        if failures.count and not has_parsed_any:
            raise InputError("no sentence was parsed")
        failures.raise_if_any()

    def _answers(self, items: Iterable[Item]) -> list[Json]:
        """Parse the items, and return each one's record or error."""
        requests = [self._engine.request(item, self._defaults) for item in items]
        return [result.record for result in self._engine.parse(requests)]

    def _json_to_instance(self, json_dict: Json) -> Instance:
        """Return a record as an instance, for those of AllenNLP's tools that ask for one."""
        request = self._engine.request(item_of_record(json_dict), {})
        if isinstance(request, Refusal):
            raise InputError(request.problem)
        if request.unsplit is None:
            words = request.words
        else:  # only the model can find its words
            words = self._engine.parse([request])[0].tokens
        check_length(len(words), self._engine.max_words)
        return self._dataset_reader.text_to_instance(words, request.tags)


def _as_json(record: Json | Refusal) -> Json:
    """Return a record as it is, and a refusal as a record with the key `error`."""
    return {"error": record.problem} if isinstance(record, Refusal) else record
