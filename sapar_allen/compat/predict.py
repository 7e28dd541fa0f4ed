"""Let a predictor read the input of `allennlp predict` itself.

The command decodes strictly, standard input in the locale's encoding, and hides line numbers. So
one bad byte would end the run, and an error record could not say where it came from.
"""

from collections.abc import Iterator
from typing import Any


def read_any_line(predict: Any) -> None:
    stock = predict._PredictManager._get_json_data

    def get_json_data(manager: Any) -> Iterator[Any]:
        if not hasattr(manager._predictor, "read_records"):
            return stock(manager)
        path = manager._input_file
        return manager._predictor.read_records(path if path == "-" else predict.cached_path(path))

    predict._PredictManager._get_json_data = get_json_data
