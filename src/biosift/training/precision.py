"""Where to train, and in which precision."""

import ctypes
import platform
import time

import torch

from biosift.errors import InputError, option
from biosift.runtime.hardware import Device, check_device
from biosift.training.recipe import set_to

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}

_CPU_BF16 = ("avx512_bf16", "amx_bf16", "bf16", "sve_bf16")


def choose_device(device: Device) -> torch.device:
    check_device(device)
    if device != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if device == "cuda":
        raise InputError(
            "torch sees no CUDA device. Check the driver with nvidia-smi, and install a CUDA "
            f"build of torch; or pass {option('device', 'cpu')}."
        )
    return torch.device("cpu")


def choose_precision(asked: str, device: torch.device) -> str:
    if asked == "fp16" and device.type == "cpu":
        raise InputError(f"fp16 training needs a CUDA device. Use {set_to('precision', 'auto')}.")
    if asked != "auto":
        return asked
    if device.type == "cuda":  # before Ampere, as on a T4, bf16 is only emulated
        return "bf16" if torch.cuda.get_device_capability(device)[0] >= 8 else "fp16"
    native = any(torch.cpu.get_capabilities().get(flag) for flag in _CPU_BF16)
    # A virtual machine can show the instructions and still not run them.
    return "bf16" if native and _seconds(torch.bfloat16) < _seconds(torch.float32) else "fp32"


def keep_freed_memory() -> None:
    """Have glibc keep freed memory, or each step would pay to fault its large tensors in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        library = ctypes.CDLL(None)
        library.mallopt(trim_threshold, 1 << 30)
        library.mallopt(mmap_threshold, 32 << 20)


def _seconds(dtype: torch.dtype) -> float:
    """The best time of a product that is typical of training."""
    left, right = torch.ones(600, 384, dtype=dtype), torch.ones(384, 1536, dtype=dtype)
    times = []
    for _ in range(16):
        began = time.perf_counter()
        left @ right
        times.append(time.perf_counter() - began)
    return min(times)
