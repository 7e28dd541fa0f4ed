"""Let a predictor of ours read and batch the input of `allennlp predict`.

The command decodes strictly, standard input in the locale's encoding, and hides line numbers: one
bad byte would end the run, and an error record could not say where it came from. It also parses
one line at a time by default, several times slower than need be.
"""

import json
from contextlib import nullcontext
from typing import Any

from sapar_allen.errors import InputError


def read_any_line(predict: Any) -> None:
    stock_run = predict._PredictManager.run

    def run(manager: Any) -> None:
        predictor, path = manager._predictor, manager._input_file
        if not hasattr(predictor, "needs_pos_tags") or not hasattr(predictor, "predict_file"):
            stock_run(manager)
        elif manager._dataset_reader is not None:
            if getattr(manager._dataset_reader, "needs_pos_tags", False):
                raise InputError(
                    "this model takes POS tags, and a treebank's own would flatter it. "
                    "Use `sapar parse --input-format trees`, with --tags or --tagger"
                )
            if manager._batch_size == 1:
                from sapar_allen.parsing.engine import WINDOW

                manager._batch_size = WINDOW
            stock_run(manager)
        else:
            pairs = predictor.predict_file(
                predict.cached_path(path) if "://" in path else path,
                # On standard input, someone may wait for each answer before sending more.
                manager._batch_size if path == "-" or manager._batch_size > 1 else None,
            )
            with manager._output_file or nullcontext():
                for index, (record, answer) in enumerate(pairs):
                    line = predictor.dump_line(answer)
                    manager._maybe_print_to_console_and_file(index, line, json.dumps(record))

    predict._PredictManager.run = run
