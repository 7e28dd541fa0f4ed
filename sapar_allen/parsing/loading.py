"""From the names of models to an engine. Only here does parsing reach for torch and AllenNLP."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path

from sapar_allen.archive.finding import find_model, ready_model
from sapar_allen.archive.runtime import DESCRIPTION
from sapar_allen.archive.unpacking import check_unpacked, has_member, unpack
from sapar_allen.compat.launcher import ensure_allennlp
from sapar_allen.errors import ArchiveError, InputError
from sapar_allen.graphs.preparing import runnable_model
from sapar_allen.parsing.backend import Backend, check_ensemble, check_tagger
from sapar_allen.parsing.engine import Engine
from sapar_allen.parsing.onnx.session import has_cuda
from sapar_allen.text.words import Segmenter, load_segmenter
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
    segmenter: str | Segmenter | None = None  # in the place of the English rules
    threads: int | None = None  # for a process that is ours alone, such as a cluster's worker

    def word_finder(self) -> Segmenter | None:
        return load_segmenter(self.segmenter) if isinstance(self.segmenter, str) else self.segmenter

    def files(self) -> list[Path]:
        """Return what loading reads."""
        models = [find_model(name) for name in (self.model, self.tagger, *self.ensemble) if name]
        return [*models, Path(self.head_rules)] if self.head_rules else models


def load_engine(options: EngineOptions) -> Engine:
    device = options.cuda_device
    if not isinstance(device, Integral):
        raise InputError(f"`cuda_device` is a GPU's number, or -1 for the CPU, and not {device!r}")
    head_rules = load_head_rules(options.head_rules) if options.head_rules else None
    if options.packages:
        prepare_allennlp(options.packages)
    tagger = None
    if options.tagger is not None:
        tagger = check_tagger(load_backend([options.tagger], device), options.tagger)
    segmenter = options.word_finder()
    backend = load_backend([options.model, *options.ensemble], device)
    if options.threads:
        backend.use_threads(options.threads)
    return Engine(
        backend,
        segmenter=segmenter,
        max_words=options.max_words,
        batch_pieces=options.batch_pieces,
        head_rules=head_rules,
        tagger=tagger,
    )


def load_backend(names: Sequence[str], cuda_device: int) -> Backend:
    """Take ONNX Runtime if all the models were exported whole, and it can use the device."""
    has_runtime = find_spec("onnxruntime") is not None
    if cuda_device < 0 or (has_runtime and has_cuda()):
        # The int8 operators are for CPUs.
        paths = [runnable_model(name, None if cuda_device < 0 else "fp32") for name in names]
        if has_runtime and all(has_member(path, DESCRIPTION) for path in paths):
            return _onnx_backend(paths, cuda_device)
        ensure_allennlp("a model that was not exported whole")
    else:
        ensure_allennlp("a GPU, unless onnxruntime-gpu is installed,")
        paths = list(map(ready_model, names))
    from sapar_allen.predictors.archives import torch_backend

    return torch_backend(paths, cuda_device)


def _onnx_backend(paths: Sequence[Path], cuda_device: int) -> Backend:
    from sapar_allen.parsing.onnx.backend import OnnxBackend
    from sapar_allen.parsing.onnx.model import ExportedModel

    models = []
    for path in paths:
        with ExitStack() as stack:
            folder = path
            if path.is_dir():
                check_unpacked(path, path)
            else:
                temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
                unpack(path, folder := Path(stack.enter_context(temporary)))
            try:
                models.append(ExportedModel(folder, cuda_device))
            except FileNotFoundError as error:
                raise ArchiveError(f"{path} is damaged: {error}") from None
        check_ensemble(models[0].chains, models[-1].chains, path)
    return OnnxBackend(models, on_gpu=cuda_device >= 0)


def prepare_allennlp(packages: tuple[str, ...]) -> None:
    ensure_allennlp("this command")
    from sapar_allen.predictors.archives import include_packages

    include_packages(packages)
