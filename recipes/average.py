"""Average the weights of a ready model's stages."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy
from numpy import ndarray

from sapar_allen.archive.run_files import ARRAYS
from sapar_allen.archive.tensors import read_tensors, save_arrays
from sapar_allen.archive.vocabulary import entries
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import ArchiveError
from sapar_allen.exporting.packing import pack, unpack_for_training
from sapar_allen.exporting.rewriting import write_archive
from sapar_allen.runtime.graph_builder import Weights
from sapar_allen.training.calibration import calibrate
from sapar_allen.training.examples import Examples

_MOST_STEPS = 127  # on each side of zero, in an adapter's matrix


def averaged(stages: Sequence[Weights]) -> dict[str, ndarray]:
    """Return the mean of the stages' weights.

    A row that an earlier stage lacks, such as a new n-gram's, counts as the last stage's.
    """
    *earlier, last = stages
    mean = {name: tensor.copy() for name, tensor in last.items()}
    for weights in earlier:
        for name, tensor in weights.items():
            shared = (*map(slice, tensor.shape), ...)
            # By differences, so that a frozen weight keeps every bit and need not be packed.
            mean[name][shared] += (tensor - last[name][shared]) / len(stages)
    return mean


def with_rounded_adapters(weights: Weights) -> dict[str, ndarray]:
    """Return the weights with each adapter's numbers on a coarse grid, so that they compress well.

    A step is a power of two, whose multiples lose nothing in half precision.
    """
    rounded = dict(weights)
    for name, matrix in weights.items():
        if ".lora_" in name and matrix.any():
            step = 2 ** numpy.ceil(numpy.log2(abs(matrix).max() / _MOST_STEPS))
            rounded[name] = (numpy.rint(matrix / step) * step).astype(matrix.dtype)
    return rounded


def check_grew_from(earlier: Path, later: Path) -> None:
    """Refuse two unpacked archives whose rows stand for different labels, tags or n-grams."""
    for file in (earlier / "vocabulary").glob("*.txt"):
        own, others = entries(earlier, file.stem), entries(later, file.stem, needed=True)
        if file.stem != "non_padded_namespaces" and own != others[: len(own)]:
            raise ArchiveError(f"the last stage did not grow from the others: {file.name} differs")


def average(models: Sequence[str], dev: str, output: Path) -> None:
    """Write a packed archive with the mean of the models' weights, calibrated on the trees `dev`.

    The models are packed, and in the order of their training. The result takes its vocabulary,
    its config and all its other files from the last. Its adapters are rounded.
    """
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(len(models))]
        for model, folder in zip(models, folders, strict=True):
            folder.mkdir()
            unpack_for_training(model, folder)
        for folder in folders[:-1]:
            check_grew_from(folder, folders[-1])
        weights = averaged([read_tensors(folder / ARRAYS) for folder in folders])
        save_arrays(with_rounded_adapters(weights), folders[-1])
        mean, calibrated = Path(scratch, "mean.tar.gz"), Path(scratch, "calibrated.tar.gz")
        write_archive(folders[-1], mean)
        calibrate(str(mean), Examples(dev, Treebank()), calibrated)
        pack(str(calibrated), output)
