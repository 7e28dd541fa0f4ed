"""The engine behind every door: batching, order, limits, and the isolation of a bad sentence."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

from sapar_allen.compat.launcher import ensure_allennlp
from sapar_allen.decoding.backend import Backend, Prepared
from sapar_allen.decoding.decoder import with_tags
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request, check_length
from sapar_allen.errors import InputError, SaparError
from sapar_allen.features.batches import batches_within
from sapar_allen.grammar.universal.conversion import check_is_english
from sapar_allen.inputs.items import Item, Refusal
from sapar_allen.inputs.options import Options, asked_of_many
from sapar_allen.parsing.checking import RequestMaker, with_atoms_joined
from sapar_allen.parsing.result import Result
from sapar_allen.process import option_name
from sapar_allen.text.sentence import Sentence
from sapar_allen.text.words import Segmenter
from sapar_allen.trees.heads import HeadRules, rules_for
from sapar_allen.trees.tree import MAX_WORDS

logger = logging.getLogger(__name__)

Element = TypeVar("Element")

# Sentences are sorted by length within a window. Its size is fixed, so that a resumed or
# distributed run forms the same batches as a plain one, and so gets the same floats.
WINDOW = 512
_ATOMS_IN_A_WORD = 3  # more than any Chinese text has on average


def windows(items: Iterable[Element], size: int | None = None) -> Iterator[list[Element]]:
    """Yield the items in lists of `size`, by default `WINDOW`.

    If reading fails, what was read is yielded before the error is raised. Give a smaller `size` if
    someone may wait for answers before they send more.
    """
    window: list[Element] = []
    try:
        for item in items:
            window.append(item)
            if len(window) == (size or WINDOW):
                yield window
                window = []
    except Exception:
        if window:
            yield window
        raise
    if window:
        yield window


class Engine:
    """Parses requests with a back end, in batches, so that a sentence that fails costs no other.

    Args:
        backend: Runs the model.
        max_words: A longer sentence is refused.
        batch_pieces: The most word pieces in a batch. The default is the back end's.
        tagger: Tags the requests that have no POS tags.
        head_rules: For the results' head words. The default goes by their tags.
        segmenter: Finds the words of a text. None stands for our English rules.
        language: A sentence that is plainly in another language is refused.
    """

    def __init__(
        self,
        backend: Backend,
        *,
        max_words: int = MAX_WORDS,
        batch_pieces: int | None = None,
        tagger: Backend | None = None,
        head_rules: HeadRules | None = None,
        segmenter: Segmenter | None = None,
        language: str | None = None,
    ) -> None:
        self.backend = backend
        self.max_words = max_words
        self.request = RequestMaker(max_words, segmenter, language)
        self.batch_pieces = batch_pieces or backend.batch_pieces
        self.needs_tags = backend.abilities.needs_tags and tagger is None
        self.head_rules = head_rules
        self._tagger = None if tagger is None else Engine(tagger, max_words=max_words)

    def check_options(self, options: Options) -> None:
        """Raise an `InputError` if the model could give these options for no sentence."""
        self.backend.abilities.check(Request(Sentence(), options=asked_of_many(options)))

    def results(self, items: Iterable[Item], options: Options) -> Iterator[Result]:
        """Yield a result for each of a reader's items. `options` are the caller's."""
        return self.stream(self.request(item, options) for item in items)

    def stream(self, requests: Iterable[Request | Refusal]) -> Iterator[Result]:
        """Yield one result for each, in order, in bounded memory."""
        for window in windows(requests):
            results = self.parse(window)[::-1]
            while results:  # each is let go, so that the garbage collector need not search them
                yield results.pop()

    def parse(
        self, requests: Sequence[Request | Refusal], threads: int | None = None
    ) -> list[Result]:
        """Return one result for each, in order. Where there is no parse, the result says why."""
        items = [self._prepared(request) for request in self._tagged(requests)]
        results = {
            k: Result.refused(item) for k, item in enumerate(items) if isinstance(item, Refusal)
        }
        ready = [(k, item) for k, item in enumerate(items) if isinstance(item, Prepared)]
        # The longest go first, so that the threads finish together.
        groups = batches_within(self.batch_pieces, [item.size for _, item in ready])[::-1]
        batches = [[ready[k][1] for k in group] for group in groups]
        found_by_batch = self._all_parsed(batches, threads or self.backend.threads)
        for group, found in zip(groups, found_by_batch, strict=True):
            results.update(zip((ready[k][0] for k in group), found, strict=True))
        return [results[place] for place in range(len(items))]

    def _tagged(self, requests: Sequence[Request | Refusal]) -> Sequence[Request | Refusal]:
        """Return the requests with the tagger's tags for the words that have none."""
        if self._tagger is None:
            return requests
        requests = [
            self._without_gold_tags(item) if isinstance(item, Request) else item
            for item in requests
        ]
        untagged = {
            k: item
            for k, item in enumerate(requests)
            if isinstance(item, Request) and not item.has_all_tags and item.unsplit is None
        }
        results = self._tagger.parse(
            [Request(Sentence(request.words)) for request in untagged.values()]
        )
        tagged = list(requests)
        for (place, request), result in zip(untagged.items(), results, strict=True):
            if result.error is None:
                tagged[place] = with_tags(request, result.pos_tags)
            else:
                tagged[place] = Refusal(result.error, request.sentence)
        return tagged

    def _without_gold_tags(self, request: Request) -> Request:
        """Set a treebank's own tags aside for its tree, so that the model gets the tagger's."""
        if self.backend.abilities.needs_tags and request.has_treebank_tags:
            return replace(request, tags=None, gold_tags=request.tags)
        return request

    def _prepared(self, request: Request | Refusal, encoded: Any = None) -> Prepared | Refusal:
        """Check a request against the model, and have the back end read it."""
        if isinstance(request, Refusal):
            return request
        try:
            parts_of_a_word = 1 if request.unsplit is None else _ATOMS_IN_A_WORD
            check_length(len(request.words) // parts_of_a_word, self.max_words)
            if self.needs_tags and not request.has_all_tags:
                raise InputError(
                    "this model takes POS tags as input. "
                    f"Give `pos_tags`, or name a {option_name('tagger')}"
                )
            self.backend.abilities.check(request)
            if request.options.get("traces") and self.backend.abilities.gives_functions:
                request = replace(request, options=request.options | {"function_tags": True})
            return self.backend.prepare(request, encoded)
        except Exception as error:
            return _refusal(request, error)

    def _all_parsed(
        self, batches: Sequence[Sequence[Prepared]], threads: int
    ) -> list[list[Result]]:
        """Parse the batches, on several threads if there are any."""
        if min(threads, len(batches)) <= 1:
            return list(map(self._parsed, batches))
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(self._parsed, batches))

    def _parsed(self, batch: Sequence[Prepared]) -> list[Result]:
        """Parse one batch. If it fails, as for want of memory, halve it to find the cause."""
        try:
            if any(item.request.unsplit is not None for item in batch):
                return self._split_and_parsed(batch)
            parses = self.backend.parse(batch)
            return [
                self._result(item.request, parse) for item, parse in zip(batch, parses, strict=True)
            ]
        except Exception as error:
            if len(batch) == 1:
                return [Result.refused(_refusal(batch[0].request, error))]
        # Not within `except`, whose traceback would keep the failed batch's memory.
        half = len(batch) // 2
        return self._parsed(batch[:half]) + self._parsed(batch[half:])

    def _split_and_parsed(self, batch: Sequence[Prepared]) -> list[Result]:
        """Have the model join raw Chinese into words, and then parse those."""
        items = [
            self._prepared(with_atoms_joined(item.request, ends), encoded)
            for item, (ends, encoded) in zip(batch, self.backend.word_ends(batch), strict=True)
        ]
        ready = [item for item in items if isinstance(item, Prepared)]
        parsed = iter(self._parsed(ready) if ready else ())
        return [Result.refused(one) if isinstance(one, Refusal) else next(parsed) for one in items]

    def _result(self, request: Request, parse: Parse) -> Result:
        """Finish a parse with what needs no model, and return its result."""
        trace_model = self.backend.abilities.trace_model
        try:
            if request.gold_tags:
                parse.tree = replace(parse.tree, tags=tuple(request.gold_tags))
            if request.options.get("hierplane"):
                ensure_allennlp("`hierplane`")
                from sapar_allen.predictors.hierplane import hierplane_tree

                parse.extras["hierplane_tree"] = hierplane_tree(parse.tree)
            if request.options.get("heads"):
                rules_for(parse.tree, self.head_rules)
            if request.options.get("traces") and trace_model is None:
                check_is_english(parse.tree, "traces")
        except SaparError as error:
            return Result.refused(_refusal(request, error))
        return Result(request, parse, self.head_rules, trace_model)


def _refusal(request: Request, error: Exception) -> Refusal:
    """Return the refusal for an error. One that is not ours is named as the model's failure."""
    problem = str(error)
    if not isinstance(error, SaparError):
        logger.debug("the model failed", exc_info=error)
        problem = f"the model failed on this sentence ({type(error).__name__}: {error})"
    return Refusal(problem, request.sentence)
