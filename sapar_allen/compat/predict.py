"""Let a predictor of ours read and batch the input of `allennlp predict`.

The command decodes strictly, standard input in the locale's encoding, and hides line numbers: one
bad byte would end the run, and an error record could not say where it came from. It also parses
one line at a time by default, several times slower than need be.
"""

from collections.abc import Iterator
from typing import Any

_RECORDS_AT_ONCE = 512


def read_any_line(predict: Any) -> None:
    stock_run = predict._PredictManager.run
    stock_records = predict._PredictManager._get_json_data

    def is_ours(manager: Any) -> bool:
        return hasattr(manager._predictor, "read_records")

    def run(manager: Any) -> None:
        # On standard input, someone may be waiting for each answer before sending the next line.
        if is_ours(manager) and manager._batch_size == 1 and manager._input_file != "-":
            manager._batch_size = _RECORDS_AT_ONCE
        stock_run(manager)

    def records(manager: Any) -> Iterator[Any]:
        if not is_ours(manager):
            return stock_records(manager)
        path = manager._input_file
        return manager._predictor.read_records(predict.cached_path(path) if "://" in path else path)

    predict._PredictManager.run = run
    predict._PredictManager._get_json_data = records
