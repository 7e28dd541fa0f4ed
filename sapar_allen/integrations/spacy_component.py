"""The spaCy pipeline component `sapar`.

spaCy imports this module whenever it builds any pipeline, so importing it must stay cheap.
"""

import inspect
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, Optional, Union

from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span
from spacy.util import load_config, minibatch

from sapar_allen.archive.named import DEFAULT_MODEL
from sapar_allen.archive.run_files import has_weights
from sapar_allen.errors import InputError, ModelNotFoundError
from sapar_allen.files.outputs import written_whole
from sapar_allen.inputs.options import OPTIONS, options_of_call
from sapar_allen.integrations.spacy_extensions import add_extensions, store
from sapar_allen.integrations.spacy_words import (
    Word,
    needs_splitting,
    over_tokens,
    with_characters_joined,
)
from sapar_allen.trees.tree import MAX_WORDS, UNKNOWN_TAG

if TYPE_CHECKING:
    from sapar_allen.parsing.parser import Parser
    from sapar_allen.parsing.result import Result

_OPTIONS = [option.name for option in OPTIONS.values() if option.about.in_spacy]
_HEAD_RULES = "head_rules.txt"


def make_component(
    nlp: Language,
    name: str,
    *,
    model: Union[str, list[str]] = DEFAULT_MODEL,  # noqa: UP007 (spaCy 3.3 needs this spelling)
    cuda_device: int = -1,
    max_words: int = MAX_WORDS,
    head_rules: Optional[str] = None,  # noqa: UP045
    any_language: bool = False,
    **asked: bool,
) -> "SaparComponent":
    """Build the component, for `nlp.add_pipe("sapar")`.

    `model` is one model, or a list for an ensemble. `asked` has the switches for further output,
    such as `confidence`.
    """
    from sapar_allen.integrations.spacy_dependencies import offer_noun_chunks

    offer_noun_chunks(nlp.vocab)  # here, since docs come back from other processes as bytes
    loading = {"cuda_device": cuda_device, "max_words": max_words, "head_rules": head_rules}
    is_saved = name in nlp._config["components"]  # a saved pipeline always opens
    if not (any_language or is_saved):
        _check_language(nlp.lang, _listed(model)[0])
    return SaparComponent(_listed(model), asked, **loading, any_language=any_language)


def _check_language(of_pipeline: str, model: str) -> None:
    """Raise an error if a model is for another language than the pipeline is."""
    from sapar_allen.archive.configs import reader_of
    from sapar_allen.store.finding import model_config
    from sapar_allen.text.language import MANY_LANGUAGES, language_name

    with suppress(ModelNotFoundError):  # the first use will say so
        of_model = reader_of(model_config(model)).get("language")
        if of_model and of_pipeline != of_model and MANY_LANGUAGES not in (of_pipeline, of_model):
            raise InputError(
                f"the pipeline is for {language_name(of_pipeline)}, and the model {model} for "
                f"{language_name(of_model)}. To use it all the same, set `any_language`. "
                f"The model `{MANY_LANGUAGES}` parses many languages"
            )


def _register(factory: Any) -> None:
    """Make a function spaCy's factory `sapar`, with a keyword for each switch.

    spaCy checks a config against the signature, so that must name each option.
    """
    *parameters, _ = inspect.signature(factory).parameters.values()
    switch = inspect.Parameter("switch", inspect.Parameter.KEYWORD_ONLY, annotation=bool)
    parameters += [switch.replace(name=name, default=False) for name in _OPTIONS]
    factory.__signature__ = inspect.Signature(parameters)
    defaults = {parameter.name: parameter.default for parameter in parameters[2:]}
    Language.factory("sapar", default_config=defaults, func=factory)


_register(make_component)


class SaparComponent:
    """Parses each sentence's tokens, less white space. Without sentences, it first marks them.

    The model is loaded when it is first needed: `spacy.load` builds a component before it calls
    `from_disk`, and the path in its config may be gone.
    """

    def __init__(self, models: list[str], asked: dict[str, bool], **options: Any) -> None:
        self._models = list(map(_anchored, models))
        self._configured = {"model": models, "head_rules": options["head_rules"]}
        self._asked: dict[str, Any] = asked
        self._options = options
        if options["head_rules"]:
            self._options["head_rules"] = _anchored(options["head_rules"])
        self._loaded: tuple[int, Parser] | None = None  # with the id of its process
        add_extensions()

    def __getstate__(self) -> dict[str, Any]:
        """Leave the loaded model out of a pickle."""
        return vars(self) | {"_loaded": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a pickled component.

        A pickle of release 0.2.0 has each option as an attribute of its own.
        """
        vars(self).update({"_asked": {name: state.get(f"_{name}") for name in _OPTIONS}} | state)

    def __call__(self, doc: Doc) -> Doc:
        """Parse one doc, and return it."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Yield each doc with its parse, parsing the sentences of `batch_size` docs together."""
        from sapar_allen.integrations.spacy_dependencies import fill
        from sapar_allen.integrations.spacy_sentences import inputs_of, sentences_of

        for batch in minibatch(docs, batch_size):
            parser = self._parser()
            texts = [doc.text for doc in batch]
            sentences = list(map(sentences_of, batch, texts, repeat(parser._engine)))
            are_raw = [needs_splitting(doc, parser._engine) for doc in batch]
            with_tags = parser.needs_pos_tags
            items = [
                item
                for doc, text, rows, is_raw in zip(batch, texts, sentences, are_raw, strict=True)
                for item in inputs_of(doc, text, rows, is_raw=is_raw, with_tags=with_tags)
            ]
            results = parser._engine.results(items, options_of_call(self._asked, OPTIONS.values()))
            for doc, rows, is_raw in zip(batch, sentences, are_raw, strict=True):
                parsed = [(span, words, next(results)) for span, words in rows]
                if is_raw:
                    parsed = with_characters_joined(doc, parsed)
                store(doc, [_annotated(*sentence) for sentence in parsed])
                fill(doc, [(words, result) for _, words, result in parsed])
                yield doc

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """Save the models too, so that the pipeline needs neither their files nor the network."""
        from sapar_allen.store.preparing import path_for_onnx_runtime

        # The files may be in `path` itself, if the pipeline was loaded from there.
        with written_whole(Path(path)) as folder:
            folder.mkdir()
            for number, model in enumerate(map(path_for_onnx_runtime, self._models)):
                copy: Any = shutil.copytree if model.is_dir() else shutil.copy
                copy(model, folder / f"model-{number}")
            if Path(self._options.get("head_rules") or "").is_file():
                shutil.copy(self._options["head_rules"], folder / _HEAD_RULES)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "SaparComponent":
        """Take the saved model and head rules, unless `spacy.load` was given others."""
        path = Path(path).absolute()
        config = path.parent / "config.cfg"
        saved = self._configured
        if config.is_file():
            saved = saved | load_config(config, interpolate=True)["components"].get(path.name, {})
        if (path / "model-0").exists() and _listed(saved["model"]) == self._configured["model"]:
            self._models = [str(path / f"model-{number}") for number in range(len(self._models))]
        if (path / _HEAD_RULES).exists() and saved["head_rules"] == self._configured["head_rules"]:
            self._options["head_rules"] = str(path / _HEAD_RULES)
        self._loaded = None
        self._parser()
        return self

    def _parser(self) -> "Parser":
        """Return the parser, which is loaded once in each process.

        A forked process would hang on its parent's thread pools.
        """
        from sapar_allen.parsing.loading import EngineOptions
        from sapar_allen.parsing.parser import Parser

        if self._loaded is None or self._loaded[0] != os.getpid():
            add_extensions()
            first, *others = self._models
            options = EngineOptions(first, tuple(others), **self._options)
            self._loaded = os.getpid(), Parser(options.for_this_process())
        return self._loaded[1]


def _listed(model: str | list[str]) -> list[str]:
    """Return one model's name, or several, as a list."""
    return [model] if isinstance(model, str) else list(model)


def _anchored(name: str) -> str:
    """Return the absolute path of a model's or a file's name. Any other name stays as it is.

    The working folder may change before the file is read.
    """
    is_path = (
        Path(name).is_file() or Path(name, "model.tar.gz").is_file() or has_weights(Path(name))
    )
    return os.path.abspath(name) if is_path else name


def _annotated(span: Span, words: list[Word], result: "Result") -> dict[str, Any]:
    """Tag the tokens that have no tag. Return the parse, in types that `DocBin` can save."""
    tokens = [token for word in words for token in word]
    saved = {
        "tokens": [token.i for token in tokens],
        "error": result.error,
        "offsets": [token.idx for token in tokens],
        "bounds": [span.start, span.end],
        "follows_tokens": True,  # for its tags. A doc of release 0.2.0 or before keeps ours
    }
    if result.error:
        where = f"the sentence at character {span.start_char} has no parse"
        warnings.warn(f"{where}: {result.error}", stacklevel=3)
        return saved
    parse = over_tokens(result, words)
    are_universal = UNIVERSAL_TAGS.keys() >= set(parse["pos_tags"])
    for token, tag in zip(tokens, parse["pos_tags"], strict=True):
        if not token.tag and tag != UNKNOWN_TAG:
            token.tag_ = tag
        if are_universal and not token.pos:
            token.pos_ = tag
    return saved | parse
