"""How many cores this process may use, and whether it has a GPU."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from biosift.errors import InputError, ModelError, option

Device = Literal["auto", "cpu", "cuda"]

CUDA_INSTALL = (
    "pip uninstall -y onnxruntime onnxruntime-gpu, then pip install 'onnxruntime-gpu[cuda,cudnn]'"
)


def thread_count(asked: int | None = None, *, cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """Unless a number is asked for, follow the CPU affinity and a container's quota."""
    if asked is not None:
        if asked < 1:
            raise InputError(f"threads must be 1 or more, not {asked}.")
        return asked
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # v2, v1
        with suppress(OSError, ValueError):  # no quota reads "max"
            text = " ".join((cgroup / file).read_text("ascii") for file in files)
            quota, period = map(int, text.split())
            if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores


def check_device(device: str) -> None:
    if device not in get_args(Device):
        raise InputError(f"device must be auto, cpu or cuda, not {device!r}.")


def offers_cuda(device: Device) -> bool:
    """Say whether to try ONNX Runtime's CUDA provider, and refuse an install that lacks it."""
    check_device(device)
    if device == "cpu":
        return False
    import onnxruntime

    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        return True
    if _is_installed("onnxruntime-gpu"):
        raise ModelError(
            "The CPU package onnxruntime is masking onnxruntime-gpu. "
            f"Run {CUDA_INSTALL}; or pass {option('device', 'cpu')}."
        )
    if device == "cuda":
        raise ModelError(f"This ONNX Runtime has no CUDA support. Run {CUDA_INSTALL}.")
    return False


def _is_installed(package: str) -> bool:
    from importlib.metadata import distributions

    return any(distributions(name=package))
