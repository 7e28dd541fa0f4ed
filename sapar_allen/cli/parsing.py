"""Parse an input for a subcommand that goes on to analyse or draw the results."""

import argparse
import logging
from collections.abc import Iterable, Iterator
from typing import Any

from more_itertools import chunked

from sapar_allen.compat.launcher import ensure_allennlp
from sapar_allen.predictors.loading import include_packages, load_predictor
from sapar_allen.predictors.records import WINDOW, Record

logger = logging.getLogger(__name__)


def prepare_allennlp(args: argparse.Namespace) -> None:
    ensure_allennlp()
    include_packages(args.include_package)
    logging.getLogger("allennlp").setLevel(logging.WARNING)


def chosen_predictor(args: argparse.Namespace, model: str) -> Any:
    prepare_allennlp(args)
    return load_predictor(model, getattr(args, "cuda_device", -1))


def parsed(
    predictor: Any, records: Iterable[Record], **keys: Any
) -> Iterator[tuple[Record, dict[str, Any]]]:
    """Yield each record with its result, and report the errors."""
    for window in chunked(records, WINDOW):
        for record in window:
            record.update(keys)
        for record, result in zip(window, predictor.predict_batch_json(window), strict=True):
            if "error" in result:
                logger.warning("%s", result["error"])
            yield record, result
