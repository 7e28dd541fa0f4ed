"""From a reader's sentence to a checked `Request`: its words, its language and its corrections."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from sapar_allen.decoding.request import Request, check_length
from sapar_allen.errors import InputError
from sapar_allen.files.lines import is_undecodable, wrong_encoding
from sapar_allen.inputs.items import NO_WORDS, Item, Refusal
from sapar_allen.inputs.options import Options, asked_of_many
from sapar_allen.inputs.records import checked_strings
from sapar_allen.parsing.corrections import constraints_of, with_own_brackets
from sapar_allen.patterns import lazy_re
from sapar_allen.process import option_name
from sapar_allen.text.chinese import COMMON_HAN, atoms, word_stretches
from sapar_allen.text.language import check_language
from sapar_allen.text.sentence import Sentence
from sapar_allen.text.sentences import is_plainly_several
from sapar_allen.text.words import Segmenter, find_words
from sapar_allen.trees.tree import UNKNOWN_TAG

_LONGEST_HAN_WORD = 15
_LONGEST_LONE_HAN_WORD = 4  # with no other word beside it
_CHUNK = lazy_re(r"\S+")


class RequestMaker:
    """Makes a request of each sentence that can be parsed, and a refusal of any other.

    Args:
        max_words: The most words that a sentence may have.
        segmenter: Finds the words of a text. None stands for our English rules.
        language: A sentence that is plainly in another language is refused.
        warns: Whether to warn, once, of a text that is plainly several sentences.
    """

    def __init__(
        self,
        max_words: int,
        segmenter: Segmenter | None,
        language: str | None = None,
        *,
        warns: bool = True,
    ) -> None:
        self.max_words, self.segmenter, self.language = max_words, segmenter, language
        self._warns = warns

    def __call__(self, item: Item, defaults: Options) -> Request | Refusal:
        """Return the request for an item. `defaults` are the caller's options, checked already."""
        if isinstance(item, Refusal):
            return item
        sentence, options = item.sentence, defaults | item.options
        try:
            has_corrections = options.pop("corrections", False)
            if has_corrections and sentence.text is not None and not sentence.words:
                sentence, options = with_own_brackets(sentence, options)
            self._check_text(sentence)
            if sentence.text is not None and not sentence.words:
                sentence = self._with_words(sentence)
            if not sentence.words:
                return Refusal(NO_WORDS, sentence, is_blank=True)
            if self.language:
                check_language(sentence.full_text, self.language, item.context)
            return self._request(sentence, options, item.gold_tags)
        except InputError as error:
            return Refusal(str(error), sentence)

    def _check_text(self, sentence: Sentence) -> None:
        """Refuse bad bytes, and text that has far too many words, before the slower splitting."""
        if sentence.text is None:
            _check_encoding("".join(sentence.words))
            return
        _check_encoding(sentence.text)
        if len(sentence.text) > 2 * self.max_words and self.segmenter is not atoms:
            check_length(sum(1 for _ in _CHUNK.finditer(sentence.text)), self.max_words)

    def _with_words(self, sentence: Sentence) -> Sentence:
        text = sentence.text or ""
        found = find_words(text, self.segmenter)
        if self._warns and is_plainly_several(text, found, self.segmenter):
            self._warns = False
            where = sentence.source.where or repr(text[:40])
            cure = option_name("input_format", "text", in_python="`parse_text`")
            warnings.warn(
                f"{where}: this text is several sentences, and gets one tree. "
                f"To split it, use {cure}",
                stacklevel=1,
            )
        return Sentence(found.words, text, found.offsets, source=sentence.source)

    def _request(
        self, sentence: Sentence, options: Options, gold_tags: Sequence[str] | None
    ) -> Request:
        if sentence.text is not None and not self.segmenter:
            _check_is_spaced(sentence.text)
        request = Request(sentence, gold_tags=gold_tags, options=asked_of_many(options))
        if sentence.text is not None and self.segmenter is atoms:
            return replace(request, unsplit=options)
        return _with_tags_and_constraints(request, options)


def with_atoms_joined(request: Request, ends: Sequence[bool]) -> Request | Refusal:
    """Join a Chinese sentence's atoms into words. Words that were given stay as they are.

    `ends` says after which atoms the model ends a word.
    """
    if request.unsplit is None:
        return request
    apart = request.sentence
    stretches = list(word_stretches(apart.full_text, apart.words, apart.starts, ends))
    sentence = replace(
        apart,
        words=[apart.text_of(first, last + 1) for first, last in stretches],
        starts=[apart.starts[first] for first, _ in stretches],
    )
    if apart.in_document:
        offsets = [apart.characters(first, last + 1) for first, last in stretches]
        sentence = replace(sentence, in_document=offsets)
    try:
        joined = replace(request, sentence=sentence, unsplit=None)
        return _with_tags_and_constraints(joined, request.unsplit)
    except InputError as error:
        return Refusal(str(error), sentence)


def _with_tags_and_constraints(request: Request, options: Options) -> Request:
    """Add the options that speak of the words, once those are known."""
    tags = options.get("pos_tags")
    if tags is not None:
        _check_tags(tags, len(request.words))
        tags = list(tags)
    constraints = constraints_of(options, request.sentence)
    if tags or constraints:
        return replace(request, tags=tags, constraints=constraints)
    return request


def _check_tags(tags: object, word_count: int) -> None:
    if isinstance(tags, (list, tuple)):  # None leaves a word's tag to the model
        tags = [UNKNOWN_TAG if tag is None else tag for tag in tags]
    names = checked_strings(tags, "pos_tags")
    _check_encoding("".join(names))
    if len(names) != word_count:
        raise InputError(f"{len(names)} `pos_tags` for {word_count} words")


def _check_is_spaced(text: str) -> None:
    """Refuse Chinese text with no spaces, which our English rules would take for one word."""
    if text.isascii():
        return
    chunks = text.split()
    longest = _LONGEST_LONE_HAN_WORD if len(chunks) == 1 else _LONGEST_HAN_WORD
    if any(len(COMMON_HAN.findall(chunk)) > longest for chunk in chunks):
        raise InputError(
            "Chinese text must be split into words first: "
            f"give its tokens, name a {option_name('segmenter')}, or use the model `zh`"
        )


def _check_encoding(text: str) -> None:
    if is_undecodable(text) or "\0" in text:
        raise InputError(wrong_encoding())
