"""From the names of models to an engine. Only here does parsing reach for torch and AllenNLP."""

import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path

from sapar_allen.archive.configs import part_without_graph, reader_of, splits_words
from sapar_allen.archive.named import named_models
from sapar_allen.archive.runtime import DESCRIPTION, Runtime, load_description
from sapar_allen.archive.unpacking import check_unpacked, has_member, stored_config, unpack
from sapar_allen.compat.launcher import ensure_allennlp
from sapar_allen.decoding.backend import Backend, check_ensemble, check_tagger
from sapar_allen.errors import ArchiveError, InputError
from sapar_allen.parsing.engine import Engine
from sapar_allen.process import importing_advice
from sapar_allen.runtime.backend import OnnxBackend
from sapar_allen.runtime.exported_model import ExportedModel
from sapar_allen.runtime.session import has_cuda
from sapar_allen.runtime.version_2 import Version2Model
from sapar_allen.store.finding import checked_model_name, model_config, path_for_torch, stored_path
from sapar_allen.store.preparing import path_for_onnx_runtime
from sapar_allen.store.splitters import stored_splitter
from sapar_allen.text.segmenters import default_segmenter, load_segmenter
from sapar_allen.text.words import Segmenter
from sapar_allen.trees.heads import load_head_rules
from sapar_allen.trees.tree import MAX_WORDS


@dataclass(frozen=True)
class EngineOptions:
    """All that a process needs in order to build the same engine as another."""

    model: str
    ensemble: tuple[str, ...] = ()  # further models, which parse together with the first
    tagger: str | None = None
    cuda_device: int = -1
    max_words: int = MAX_WORDS
    batch_pieces: int | None = None
    head_rules: str | None = None
    packages: tuple[str, ...] = ()  # to import first, for a user's own parts
    segmenter: str | Segmenter | None = None  # in the place of the model's usual one
    any_language: bool = False
    threads: int | None = None  # for a process that is ours alone, such as a cluster's worker

    def word_finder(self) -> Segmenter | None:
        """Return what splits a text into words, or None for our English rules."""
        if callable(self.segmenter):
            return self.segmenter
        if self.segmenter:
            lender = stored_splitter(self.segmenter) if self.segmenter in named_models() else None
            return lender or load_segmenter(self.segmenter)
        config = model_config(self.model)
        needs_tokens = reader_of(config).get("needs_tokens", False)
        if needs_tokens and (splitter := stored_splitter(self.model)):
            return splitter
        return load_segmenter(
            default_segmenter(splits_words=splits_words(config), needs_tokens=needs_tokens)
        )

    def language(self) -> str | None:
        """Return the one language that is parsed, or None if any is."""
        return None if self.any_language else reader_of(model_config(self.model)).get("language")

    def anchored(self) -> "EngineOptions":
        """Return options that mean the same from any working folder."""
        is_file = self.head_rules and Path(self.head_rules).is_file()
        return replace(
            self,
            model=checked_model_name(self.model),
            ensemble=tuple(map(checked_model_name, self.ensemble)),
            tagger=self.tagger and checked_model_name(self.tagger),
            head_rules=os.path.abspath(self.head_rules or "") if is_file else self.head_rules,
        )

    def for_this_process(self) -> "EngineOptions":
        """Return the options with one thread if this is a worker process.

        A worker shares the cores with others, and a forked one would hang on torch's threads.
        """
        library = sys.modules.get("multiprocessing")  # any worker has imported it already
        return replace(self, threads=1) if library and library.parent_process() else self

    def files(self) -> list[Path]:
        """Return what loading reads."""
        models = [stored_path(name) for name in (self.model, self.tagger, *self.ensemble) if name]
        return [*models, Path(self.head_rules)] if self.head_rules else models


def load_engine(options: EngineOptions) -> Engine:
    """Load the models that the options name, and return their engine."""
    device = options.cuda_device
    if not isinstance(device, Integral):
        raise InputError(f"`cuda_device` is a GPU's number, or -1 for the CPU, and not {device!r}")
    if options.threads and "torch" in sys.modules:  # before it is used
        sys.modules["torch"].set_num_threads(options.threads)
    if options.packages:
        prepare_allennlp(options.packages)
    backend = load_backend([options.model, *options.ensemble], device)
    if options.threads:
        backend.use_threads(options.threads)
    return engine_around(backend, options, options.language())


def engine_around(backend: Backend, options: EngineOptions, language: str | None) -> Engine:
    """Return the engine for a back end that is loaded already, with any tagger that it needs."""
    tagger = None
    if options.tagger is not None:
        tagger = check_tagger(load_backend([options.tagger], options.cuda_device), options.tagger)
    return Engine(
        backend,
        segmenter=options.word_finder(),
        language=language,
        max_words=options.max_words,
        batch_pieces=options.batch_pieces,
        head_rules=load_head_rules(options.head_rules) if options.head_rules else None,
        tagger=tagger,
    )


def load_backend(names: Sequence[str], cuda_device: int) -> Backend:
    """Load a model or an ensemble: on ONNX Runtime where it can run there, and else on torch."""
    has_runtime = find_spec("onnxruntime") is not None
    if cuda_device < 0 or (has_runtime and has_cuda()):
        # The int8 operators are for CPUs.
        paths = [path_for_onnx_runtime(name, None if cuda_device < 0 else "fp32") for name in names]
        if has_runtime and all(has_member(path, DESCRIPTION) for path in paths):
            return _onnx_backend(paths, cuda_device)
        ensure_allennlp(_lack_of_graphs(paths))
    else:
        ensure_allennlp("a GPU, unless onnxruntime-gpu is installed,")
        paths = list(map(path_for_torch, names))
    from sapar_allen.predictors.archives import torch_backend

    return torch_backend(paths, cuda_device)


def _lack_of_graphs(paths: Sequence[Path]) -> str:
    """Begin the message that a model needs torch. Advise an export only where that can help."""
    for path in paths:
        if not has_member(path, DESCRIPTION) and (part := part_without_graph(stored_config(path))):
            return (
                f"{part} has no ONNX graph. If it is a class of your own, its file must be "
                f"imported first, {importing_advice()}. And the model"
            )
    return (
        "this model has no graphs, which `sapar export` or `sapar pack` would give it. "
        "Until then it"
    )


def _onnx_backend(paths: Sequence[Path], cuda_device: int) -> Backend:
    models: list[ExportedModel] = []
    with ExitStack() as stack:
        for path in paths:
            models.append(_exported_model(path, cuda_device, stack))
            check_ensemble(models[0].chains, models[-1].chains, path)
        backend = OnnxBackend(models, on_gpu=cuda_device >= 0)
        weakref.finalize(backend, stack.pop_all().close)
    return backend


def _exported_model(path: Path, cuda_device: int, leftovers: ExitStack) -> ExportedModel:
    """Open an exported model, unpacking it first if it is an archive.

    Windows deletes no file that is mapped into memory, so `leftovers` does that later.
    """
    folder = path if path.is_dir() else Path(tempfile.mkdtemp())
    try:
        if folder == path:
            check_unpacked(path, path)
        else:
            unpack(path, folder)
        runtime = load_description(Runtime, folder)
        kind = Version2Model if runtime.heads is None else ExportedModel
        model = kind(folder, runtime, cuda_device)
    except FileNotFoundError as error:
        raise ArchiveError(f"{path} is damaged: {error}") from None
    finally:
        if folder != path:
            shutil.rmtree(folder, ignore_errors=True)
    if folder != path and folder.exists():
        leftovers.callback(shutil.rmtree, folder, ignore_errors=True)
        leftovers.callback(model.close)
    return model


def prepare_allennlp(packages: tuple[str, ...]) -> None:
    """Make sure that AllenNLP is there, and import the user's own packages."""
    ensure_allennlp("this command")
    from sapar_allen.predictors.archives import include_packages

    include_packages(packages)
