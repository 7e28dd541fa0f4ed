"""The spaCy pipeline component `sapar`.

spaCy imports this module whenever it builds any pipeline, so importing it must stay cheap.
"""

import os
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Optional, Union

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.util import minibatch

from sapar_allen.integrations.spacy_extensions import add_extensions, store
from sapar_allen.trees.tree import MAX_WORDS

_DEFAULTS = {
    "cuda_device": -1,
    "confidence": False,
    "function_tags": False,
    "head_rules": None,
    "max_words": MAX_WORDS,
}


@Language.factory("sapar", default_config=_DEFAULTS)
def make_component(
    nlp: Language,
    name: str,
    model: Union[str, list[str]],  # noqa: UP007 (spaCy 3.3 cannot check the other spelling)
    cuda_device: int,
    confidence: bool,
    max_words: int,
    function_tags: bool = False,
    head_rules: Optional[str] = None,  # noqa: UP045
) -> "SaparComponent":
    models = [model] if isinstance(model, str) else model
    return SaparComponent(
        models,
        confidence,
        function_tags,
        cuda_device=cuda_device,
        max_words=max_words,
        head_rules=head_rules,
    )


class SaparComponent:
    """Parses each sentence's tokens, less white space. Without sentences, it first marks them."""

    _function_tags = False  # for a component that release 0.1.0 pickled

    def __init__(
        self, models: list[str], confidence: bool, function_tags: bool = False, **options: Any
    ) -> None:
        self._models, self._confidence, self._options = models, confidence, options
        self._function_tags = function_tags
        self._loaded: tuple[int, Any] | None = None
        self._parser()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loaded": None}

    def __call__(self, doc: Any) -> Any:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Any], batch_size: int = 128) -> Iterator[Any]:
        for batch in minibatch(docs, batch_size):
            parser, sentences = self._parser(), [_sentences(doc) for doc in batch]
            records = (
                _record(tokens, with_tags=parser.needs_pos_tags and doc.has_annotation("TAG"))
                for doc, rows in zip(batch, sentences, strict=True)
                for _, tokens in rows
            )
            results = parser.parse_many(
                records, confidence=self._confidence, function_tags=self._function_tags, heads=True
            )
            for doc, rows in zip(batch, sentences, strict=True):
                parsed = list(zip(rows, results, strict=False))
                for (span, _), result in parsed:
                    if result.error:
                        where = f"the sentence at character {span.start_char} has no parse"
                        warnings.warn(f"{where}: {result.error}", stacklevel=2)
                store(doc, parsed)
                yield doc

    def _parser(self) -> Any:
        """Load once in each process. A forked one would hang on its parent's thread pools."""
        from sapar_allen.parsing.parser import Parser

        if self._loaded is None or self._loaded[0] != os.getpid():
            if self._loaded is not None:
                import torch

                torch.set_num_threads(1)
            add_extensions()
            self._loaded = os.getpid(), Parser.load(*self._models, **self._options)
        return self._loaded[1]


def _record(tokens: list[Any], *, with_tags: bool) -> dict[str, list[str]]:
    record = {"tokens": [token.text for token in tokens]}
    return record | {"pos_tags": [token.tag_ for token in tokens]} if with_tags else record


def _sentences(doc: Any) -> list[tuple[Any, list[Any]]]:
    """Return each sentence that has words, with them."""
    if not doc.has_annotation("SENT_START"):
        Sentencizer()(doc)
    rows = ((span, [token for token in span if not token.is_space]) for span in doc.sents)
    return [(span, tokens) for span, tokens in rows if tokens]
