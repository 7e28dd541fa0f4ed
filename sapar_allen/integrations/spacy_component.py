"""The spaCy pipeline component `sapar`.

spaCy imports this module whenever it builds any pipeline, so importing it must stay cheap.
"""

import os
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Optional, Union

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.util import minibatch

from sapar_allen.archive.named import DEFAULT_MODEL
from sapar_allen.integrations.spacy_extensions import add_extensions, store
from sapar_allen.integrations.spacy_words import Word, over_tokens, words_of
from sapar_allen.trees.tree import MAX_WORDS, UNKNOWN_TAG

_DEFAULTS = {
    "model": DEFAULT_MODEL,
    "cuda_device": -1,
    "confidence": False,
    "function_tags": False,
    "head_rules": None,
    "max_words": MAX_WORDS,
}
_SAVED = "sapar_models"  # in `nlp.meta`: the models that each component was made with
_HEAD_RULES = "head_rules.txt"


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
    # `spacy.load` builds the component before it calls `from_disk`, and the paths may be gone.
    made = nlp.meta.setdefault(_SAVED, {})
    is_being_restored, made[name] = made.get(name) == models, models
    return SaparComponent(
        models,
        confidence,
        function_tags,
        load_now=not is_being_restored,
        cuda_device=cuda_device,
        max_words=max_words,
        head_rules=head_rules,
    )


class SaparComponent:
    """Parses each sentence's tokens, less white space. Without sentences, it first marks them."""

    _function_tags = False  # for a component that release 0.1.0 pickled

    def __init__(
        self,
        models: list[str],
        confidence: bool,
        function_tags: bool = False,
        load_now: bool = True,
        **options: Any,
    ) -> None:
        self._models, self._confidence, self._options = models, confidence, options
        self._function_tags = function_tags
        self._loaded: tuple[int, Any] | None = None
        if load_now:
            self._parser()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loaded": None}

    def __call__(self, doc: Any) -> Any:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Any], batch_size: int = 128) -> Iterator[Any]:
        for batch in minibatch(docs, batch_size):
            parser = self._parser()
            splits_hyphens = parser._engine.backend.abilities.splits_hyphens
            sentences = [_sentences(doc, splits_hyphens) for doc in batch]
            records = [
                _record(words, with_tags=parser.needs_pos_tags and doc.has_annotation("TAG"))
                for doc, rows in zip(batch, sentences, strict=True)
                for _, words in rows
            ]
            results = parser.parse_many(
                records, confidence=self._confidence, function_tags=self._function_tags, heads=True
            )
            for doc, rows in zip(batch, sentences, strict=True):
                store(doc, [_annotated(span, words, next(results)) for span, words in rows])
                yield doc

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """Save the models too, so that the pipeline needs neither their files nor the network."""
        from sapar_allen.graphs.preparing import runnable_model

        path = Path(path)
        # The files may be in `path` itself, if the pipeline was loaded from there.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            (new := Path(folder, "new")).mkdir()
            for number, model in enumerate(map(runnable_model, self._models)):
                copy: Any = shutil.copytree if model.is_dir() else shutil.copy
                copy(model, new / f"model-{number}")
            if Path(self._options.get("head_rules") or "").is_file():
                shutil.copy(self._options["head_rules"], new / _HEAD_RULES)
            if path.exists():
                path.rename(Path(folder, "old"))
            new.rename(path)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "SaparComponent":
        """A pipeline that release 0.1.0 saved has no models, and keeps its config's."""
        path = Path(path).absolute()
        if (path / "model-0").exists():
            self._models = [str(path / f"model-{k}") for k in range(len(self._models))]
            self._loaded = None
        if (path / _HEAD_RULES).exists():
            self._options["head_rules"] = str(path / _HEAD_RULES)
        self._parser()
        return self

    def _parser(self) -> Any:
        """Load once in each process. A forked one would hang on its parent's thread pools."""
        from sapar_allen.archive.finding import model_reference
        from sapar_allen.parsing.parser import Parser

        if self._loaded is None or self._loaded[0] != os.getpid():
            if self._loaded is not None and "torch" in sys.modules:
                sys.modules["torch"].set_num_threads(1)
            add_extensions()
            self._models = list(map(model_reference, self._models))  # the working folder may change
            self._loaded = os.getpid(), Parser.load(*self._models, **self._options)
        return self._loaded[1]


def _record(words: list[Word], *, with_tags: bool) -> dict[str, list[str]]:
    record = {"tokens": ["".join(token.text for token in word) for word in words]}
    return record | {"pos_tags": [word[-1].tag_ for word in words]} if with_tags else record


def _sentences(doc: Any, splits_hyphens: bool) -> list[tuple[Any, list[Word]]]:
    """Return each sentence that has words, with them."""
    if not doc.has_annotation("SENT_START"):
        Sentencizer()(doc)
    rows = ((span, [token for token in span if not token.is_space]) for span in doc.sents)
    return [(span, words_of(x, splits_hyphens=splits_hyphens)) for span, x in rows if x]


def _annotated(span: Any, words: list[Word], result: Any) -> dict[str, Any]:
    """Tag the tokens that have no tag. Return the parse, in types that `DocBin` can save."""
    tokens = [token for word in words for token in word]
    saved = {
        "tokens": [token.i for token in tokens],
        "error": result.error,
        "offsets": [token.idx for token in tokens],
        "bounds": [span.start, span.end],
    }
    if result.error:
        where = f"the sentence at character {span.start_char} has no parse"
        warnings.warn(f"{where}: {result.error}", stacklevel=3)
        return saved
    parse = over_tokens(result.record, words)
    for token, tag in zip(tokens, parse["pos_tags"], strict=True):
        if not token.tag_ and tag != UNKNOWN_TAG:
            token.tag_ = tag
    return saved | parse
