"""Spare CPU training the page faults of taking its memory from the system at every step."""

import ctypes
import platform
from typing import Any

from allennlp.training import TrainerCallback

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h


@TrainerCallback.register("keep_freed_memory")
class KeepFreedMemory(TrainerCallback):
    """Has glibc keep freed memory for reuse, for the rest of the process."""

    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        if platform.libc_ver()[0] == "glibc" and trainer.cuda_device.type == "cpu":
            library = ctypes.CDLL(None)
            library.mallopt(_M_MMAP_MAX, 0)
            library.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
