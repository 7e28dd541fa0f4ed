"""One graph, on ONNX Runtime."""

import math
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy
from numpy import ndarray

from sapar_allen.errors import ArchiveError, MissingLibraryError
from sapar_allen.extras import require

_CUDA = "CUDAExecutionProvider"
_TYPES: dict[str, type[numpy.generic]] = {
    "tensor(bool)": numpy.bool_,
    "tensor(double)": numpy.float64,
    "tensor(float)": numpy.float32,
    "tensor(int32)": numpy.int32,
    "tensor(int64)": numpy.int64,
}
_MOST_THREADS = 16  # unless OMP_NUM_THREADS asks for more
_CONTROL_GROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])  # newer, older


def has_cuda() -> bool:
    """Say if the installed ONNX Runtime is a build that can use a GPU.

    Raises a `MissingLibraryError` if that build was installed, and the plain one has overwritten
    it.
    """
    from importlib import metadata  # slow to import, and a CPU never asks

    if _CUDA in require("onnxruntime").get_available_providers():
        return True
    if any(metadata.distributions(name="onnxruntime-gpu")):
        raise MissingLibraryError(
            "onnxruntime has overwritten the files of onnxruntime-gpu. Run: "
            "pip uninstall onnxruntime onnxruntime-gpu && pip install onnxruntime-gpu"
        )
    return False


def thread_count() -> int:
    """Return OMP_NUM_THREADS, as torch would, or else the cores that this process may use."""
    chosen = os.environ.get("OMP_NUM_THREADS", "")
    if chosen.isdecimal() and int(chosen):
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _allowed_by_container(), _MOST_THREADS)


def _allowed_by_container() -> int:
    """Return the cores' worth of time that a Linux container may use, or else `_MOST_THREADS`."""
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # there is no such file, or the quota is `max`
            quota, period = " ".join((_CONTROL_GROUP / name).read_text() for name in names).split()
            if int(quota) > 0:
                return math.ceil(int(quota) / int(period))
    return _MOST_THREADS


class Session:
    """A loaded graph, which is called with arrays by name, and gives arrays by name.

    A call runs on the caller's thread alone. The engine gives each core a batch of its own.

    Attributes:
        inputs: The numpy type of each input, by name.
        outputs: The names of the outputs.
        seconds: The CPU time that it has run for, during which it leaves Python's lock to others.
    """

    def __init__(self, path: Path, cuda_device: int = -1) -> None:
        runtime = require("onnxruntime")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would plan and keep memory for each shape of batch
        options.enable_cpu_mem_arena = False  # each graph would keep the most that it ever needed
        options.log_severity_level = 4  # an error reaches us as an exception
        providers = [(_CUDA, {"device_id": cuda_device})] if cuda_device >= 0 else []
        if providers:
            runtime.preload_dlls()  # or it would not find the CUDA that pip has installed
        try:
            self._session = runtime.InferenceSession(
                str(path),
                options,
                [*providers, "CPUExecutionProvider"],
                enable_fallback=0,  # which would print to standard output, among the trees
                # In version 1.23, this makes an operator that has no form for double precision.
                disabled_optimizers=["MatmulTransposeFusion"],
            )
        except Exception as error:  # its errors share no other base
            raise ArchiveError(f"the model's {path.name} could not be loaded: {error}") from None
        if providers and _CUDA not in self._session.get_providers():
            raise ArchiveError(f"ONNX Runtime could not start on GPU {cuda_device}")
        self.inputs = {value.name: _TYPES[value.type] for value in self._session.get_inputs()}
        self.outputs = [value.name for value in self._session.get_outputs()]
        self.seconds = 0.0

    def __call__(self, arrays: Mapping[str, ndarray]) -> dict[str, ndarray]:
        """Run the graph on those of `arrays` that it takes, and return all its outputs.

        Each is first cast to its input's type, since numpy's default integer varies by platform.
        """
        given = {
            name: arrays[name].astype(dtype, copy=False) for name, dtype in self.inputs.items()
        }
        start = time.thread_time()
        found = self._session.run(self.outputs, given)
        spent = time.thread_time() - start
        self.seconds += spent
        return dict(zip(self.outputs, found, strict=True))

    def close(self) -> None:
        """Unload the graph, and so let go of its file of weights."""
        del self._session
