"""From the names of models to an engine. Only here does parsing reach for torch and AllenNLP."""

from dataclasses import dataclass
from pathlib import Path

from sapar_allen.archive.finding import find_model, ready_model
from sapar_allen.compat.launcher import ensure_allennlp
from sapar_allen.parsing.engine import Engine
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

    def files(self) -> list[Path]:
        """Return what loading reads."""
        models = [find_model(name) for name in (self.model, self.tagger, *self.ensemble) if name]
        return [*models, Path(self.head_rules)] if self.head_rules else models


def load_engine(options: EngineOptions) -> Engine:
    head_rules = load_head_rules(options.head_rules) if options.head_rules else None
    if options.packages:
        prepare_allennlp(options.packages)
    models = [ready_model(name) for name in (options.model, *options.ensemble)]
    tagger = None if options.tagger is None else ready_model(options.tagger)
    ensure_allennlp()
    from sapar_allen.predictors.archives import load_backend, load_tagger

    return Engine(
        load_backend(models, options.cuda_device),
        max_words=options.max_words,
        batch_pieces=options.batch_pieces,
        head_rules=head_rules,
        tagger=None if tagger is None else load_tagger(tagger, options.cuda_device),
    )


def prepare_allennlp(packages: tuple[str, ...]) -> None:
    ensure_allennlp()
    from sapar_allen.predictors.archives import include_packages

    include_packages(packages)
