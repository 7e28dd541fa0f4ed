"""Fit the temperature under which a chart parser's bracket probabilities are calibrated."""

import logging
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy
import torch
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.nn.util import move_to_device
from allennlp.training import GradientDescentTrainer, TrainerCallback
from scipy.optimize import minimize_scalar

from sapar_allen.archive.format import mark_current_version, save_temperature
from sapar_allen.chart.cyk import decode
from sapar_allen.data.batching import PieceBudgetSampler
from sapar_allen.decoding.confidence import probabilities
from sapar_allen.decoding.phrases import tree_of
from sapar_allen.decoding.stored_grammar import kept_grammar, save_grammar
from sapar_allen.errors import ArchiveError, InputError
from sapar_allen.exporting.rewriting import unpacked_for, write_archive
from sapar_allen.models.chart_parser import ChartParser
from sapar_allen.predictors.archives import open_archive, training_device
from sapar_allen.training.examples import Examples
from sapar_allen.training.grammar import learned_grammar
from sapar_allen.training.traces import add_trace_model
from sapar_allen.trees.tree import are_right

logger = logging.getLogger(__name__)

_RANGE = (0.05, 20.0)  # of the temperatures that are tried
_FEW_BRACKETS = 500
_SURE = 1e-6  # no bracket counts as surer than this, so that one slip in the gold is not decisive


@torch.no_grad()
def fit_temperature(model: ChartParser, batches: Iterable[dict[str, Any]]) -> float | None:
    """Return the temperature that minimises the log loss of the best trees' brackets.

    Scores are divided by it before they become probabilities. If the sentences with whole gold
    trees give no bracket, it is None.
    """
    charts, right = [], []
    for batch in batches:
        batch = move_to_device(batch, model._get_prediction_device())
        encoded = model.eval().encode(batch["tokens"], batch["ngrams"])
        scores = model.span_scores(encoded)
        best = decode(scores)
        golds = [sentence.gold for sentence in batch["sentences"]]
        charts.append((scores, best, golds))
        for gold, phrases in zip(golds, best.phrases(), strict=True):
            if gold is not None:
                right += are_right(tree_of(gold.words, gold.tags, phrases, model.chains), gold)
    if not right:
        return None

    def log_loss(log_temperature: float) -> float:
        """Return how badly the brackets' probabilities foretell which of them are right."""
        sure = []
        for scores, best, golds in charts:
            found = probabilities(scores.tempered(math.exp(log_temperature)), best, model.chains)
            for gold, row in zip(golds, found, strict=True):
                if gold:
                    sure.extend(row)
        return -numpy.log(numpy.where(right, sure, 1 - numpy.array(sure)) + _SURE).mean()

    bounds = tuple(map(math.log, _RANGE))
    found = minimize_scalar(log_loss, bounds=bounds, method="bounded", options={"xatol": 0.05})
    logger.info("The temperature is %.3f, from %d brackets", math.exp(found.x), len(right))
    if len(right) < _FEW_BRACKETS:
        logger.warning("%d brackets are too few to calibrate confidence well", len(right))
    return math.exp(found.x)


@TrainerCallback.register("calibrate")
class Calibrate(TrainerCallback):
    """Fits what decoding needs beside the weights, and keeps it in the run.

    A model that asks for a grammar gets that of the training data, as training starts. Validation
    goes without it, since a half-trained model would break it in every sentence.

    The temperature is fitted on the validation data, when training ends. With no such data, the
    temperature that fine-tuning started from is cleared.
    """

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        """Learn and save the traces and the grammar, if the config asks for them."""
        super().on_start(trainer, is_primary, **kwargs)
        model = trainer.model
        if not isinstance(model, ChartParser):
            return
        reader = getattr(trainer.data_loader, "reader", None)
        if is_primary and reader and getattr(reader, "learns_traces", False):
            path = trainer.data_loader.data_path
            trees = path if isinstance(path, str) else path["trees"]
            add_trace_model(Path(self.serialization_dir), reader.treebank, [trees])
        model.grammar = None
        if model.learns_grammar:
            instances = trainer.data_loader.iter_instances()
            grammar = learned_grammar(instances, Path(self.serialization_dir))
            if grammar and is_primary:
                save_grammar(self.serialization_dir, grammar)
                mark_current_version(Path(self.serialization_dir))  # it may come of an older model

    def on_end(
        self,
        trainer: GradientDescentTrainer,
        metrics: Any = None,
        is_primary: bool = True,
        **_: Any,
    ) -> None:
        """Give the model its grammar, and fit and save the temperature."""
        batches = trainer._validation_data_loader
        model = trainer.model
        if not (metrics and isinstance(model, ChartParser)):
            return
        model.grammar = kept_grammar(self.serialization_dir)
        if is_primary:
            model.temperature = fit_temperature(model, batches or ())
            save_temperature(self.serialization_dir, model.temperature)


def calibrate(model: str, dev: Examples, output: Path) -> None:
    """Copy an archive, with its temperature fitted to these trees. It runs on any GPU."""
    with unpacked_for(model, output, dev.treebank.sources(dev.path, output)) as folder:
        archive = open_archive(folder, training_device())
        parser, reader = archive.model, archive.validation_dataset_reader
        if not isinstance(parser, ChartParser):
            raise ArchiveError(f"{model} is no chart parser, so it gives no probabilities")
        reader.treebank = dev.treebank
        data_path = dev.data_path(dev.path)
        batches = MultiProcessDataLoader(
            reader, data_path, batch_sampler=PieceBudgetSampler(1024, shuffle=False), quiet=True
        )
        batches.index_with(parser.vocab)
        temperature = fit_temperature(parser, batches)
        if temperature is None:
            raise InputError(f"{dev.path} has no whole tree in which the model finds a phrase")
        save_temperature(folder, temperature)
        write_archive(folder, output)
