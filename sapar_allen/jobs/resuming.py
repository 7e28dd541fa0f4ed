"""Check that what an earlier run wrote belongs to this run's input, before going on after it."""

import json
import re
from collections.abc import Sequence

from sapar_allen.decoding.request import Request
from sapar_allen.grammar.conllu import forms_of
from sapar_allen.grammar.conversions import IN_BLOCKS
from sapar_allen.inputs.items import Item, Refusal
from sapar_allen.inputs.records import ANSWER_KEYS, Record, record_on_line, sentence_keys
from sapar_allen.jobs.job import ROWS, Job, Written
from sapar_allen.parsing.checking import RequestMaker
from sapar_allen.parsing.result import Result
from sapar_allen.patterns import lazy_re
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.escapes import leaf_text

_LEAF = lazy_re(r"\((?!-NONE- )[^\s()]+ ([^\s()]+)\)")
_FORM = lazy_re(r"^\d+\t([^\t]*)", re.MULTILINE)
_NO_PARSE = "it had no parse"
# The key that answers each option, in a record or in its constituents.
_ANSWERS = {
    "k_best": "k_best",
    "readings": "readings",
    "confidence": "probability",
    "heads": "head",
    "function_tags": "functions",
    "traces": "traces",
}


class EarlierOutput:
    """Compares an earlier run's sentences with a job's input, without loading the model."""

    def __init__(self, job: Job) -> None:
        engine = job.engine
        self._job = job
        self._request = RequestMaker(
            engine.max_words, engine.word_finder(), engine.language(), warns=False
        )

    def absent(self, item: Item) -> Written | None:
        """Return what a sentence counts as if it cannot have left any text, and otherwise None."""
        if self._job.output_format not in IN_BLOCKS:
            return None
        request = self._request(item, self._job.options)
        if isinstance(request, Refusal):
            return self._job.written(Result.refused(request))
        if len(request.words) > self._job.engine.max_words:
            return Written(None, item.sentence.source.message(_NO_PARSE))
        return None

    def matched(self, text: str, item: Item) -> Written | None:
        """Return what an earlier run's text counts as, or None if it is not this sentence's."""
        request = self._request(item, self._job.options)
        record: Record = {}
        if self._job.writes_records:
            found = record_on_line(text, item.sentence.source)
            record = {} if isinstance(found, Refusal) else found
            if not _has_source(record, request):
                return None
        if "error" in record or text == "\n":
            if isinstance(request, Refusal) and request.is_blank:
                return Written(text, is_blank=True)
            return Written(text, record.get("error") or item.sentence.source.message(_NO_PARSE))
        if isinstance(request, Request) and self._answers(text, record, request):
            return Written(text)
        return None

    def _answers(self, text: str, record: Record, request: Request) -> bool:
        """Say if the text has the request's words and, in a record, all that was asked for."""
        words = list(request.words)
        if self._job.writes_records:
            has_words = _same_words(record.get("tokens", ()), words, request)
            return has_words and _has_all_asked(record, request)
        if self._job.output_format in IN_BLOCKS:
            return _same_words(_conllu_forms(_FORM.findall(text)), _conllu_forms(words), request)
        leaves = words if request.sentence.has_leaves else list(map(leaf_text, words))
        return text.startswith("(") and _same_words(_LEAF.findall(text), leaves, request)


def _has_source(record: Record, request: Request | Refusal) -> bool:
    """Say if a record has the sentence's place and other columns. Its file may have moved."""
    wanted = json.loads(json.dumps(sentence_keys(request.sentence)))
    wanted.pop("file", None)
    if isinstance(request, Request) and request.unsplit is not None and "offsets" in wanted:
        wanted["offsets"] = record.get("offsets")  # ours are those of atoms, and not of words
    written = {key: record[key] for key in record.keys() - {*ANSWER_KEYS, "file", ROWS}}
    if "row" in wanted:
        return written == wanted
    return written.items() >= wanted.items()  # a model of the user's may add keys


def _has_all_asked(record: Record, request: Request) -> bool:
    tags = zip(request.gold_tags or request.tags or (), record.get("pos_tags", ()), strict=False)
    if not all(given in (None, written) for given, written in tags):
        return False
    phrases = record.get("constituents", ())
    keys = {*record, *(key for phrase in phrases for key in phrase)}
    asked = [key for option, key in _ANSWERS.items() if option in request.options]
    return not phrases or keys.issuperset(asked)


def _conllu_forms(words: Sequence[str]) -> list[str]:
    return forms_of(Sentence(words).without_escapes())


def _same_words(written: Sequence[str], words: Sequence[str], request: Request) -> bool:
    """Say if two lists of words agree. Atoms need only spell the same, since a model joins them."""
    if request.unsplit is None:
        return list(written) == list(words)
    return "".join("".join(written).split()) == "".join(words)
