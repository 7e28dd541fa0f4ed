"""Copy an archive, with ONNX graphs that parse faster, and without torch."""

import logging
from pathlib import Path

from sapar_allen.exporting.planning import Planner
from sapar_allen.exporting.rewriting import check_has_encoder, unpacked_for, write_archive
from sapar_allen.predictors.archives import load_member

logger = logging.getLogger(__name__)


def export(model: str, output: Path, precision: str = "int8") -> None:
    """Write a copy of a model with ONNX graphs, which are checked against the model itself.

    Where a part has no graph, the pretrained encoder alone is exported, with a warning.

    Args:
        model: A model's name or path.
        precision: `int8` or `fp32`.
    """
    with unpacked_for(model, output) as folder:
        check_has_encoder(folder, model)
        planner = Planner(folder, load_member(folder, -1))
        planner.write_plan()
        planner.build_and_check(folder, precision)
        if planner.obstacle:
            logger.warning(
                "%s has no ONNX graph. Only the encoder is exported, so the copy still needs torch",
                planner.obstacle,
            )
        write_archive(folder, output)
