"""A model folder, ready to run on ONNX Runtime.

Each window is one call, on one thread. No padding and no other window can then touch its result,
which dynamic quantisation would otherwise allow, and cores scale better than threads within a call.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from biosift.errors import ModelError
from biosift.files.cache import cached, entry_path
from biosift.runtime.folder import TOKENIZER, ModelFolder
from biosift.runtime.hardware import CUDA_INSTALL, Device, offers_cuda, thread_count
from biosift.runtime.vocabulary import POSITIONS, Vocabulary, Window
from biosift.runtime.weights import Floats

if TYPE_CHECKING:
    from biosift.runtime.graph import Precision

T = TypeVar("T")
R = TypeVar("R")

_log = logging.getLogger(__name__)
onnxruntime.disable_telemetry_events()  # for a program that imported it before biosift
_BUILD = 2  # raise it when graph.build writes something different
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


class Runner(Protocol):
    """What prediction needs from a network. Training supplies one that runs on torch."""

    vocabulary: Vocabulary

    def run(self, windows: Sequence[Window]) -> list[Floats]:
        """Return one array for each window: [positions, outputs], or [1, 1] for a single score."""


class HeadRunner(Protocol):
    """The same for a network with several heads."""

    def head(self, name: str, inputs: Mapping[str, NDArray[Any]]) -> list[Floats]:
        """Run one of the graphs that read the encoder's outputs."""


def is_prepared(folder: ModelFolder) -> bool:
    return entry_path(_key(folder, "int8")).is_dir()


def prepare(folder: ModelFolder, precision: "Precision" = "int8") -> Path:
    """Return the folder's network in the cache, building it the first time."""

    def build(target: Path) -> None:
        from biosift.runtime import graph

        _log.info("Preparing the model %s for its first use.", folder.name)
        graph.build(folder, precision, target)

    return cached(_key(folder, precision), build)


def _key(folder: ModelFolder, precision: str) -> str:
    return f"{folder.identity}-{precision}-{_BUILD}"


class Model:
    def __init__(self, built: Path, *, threads: int | None = None, provider: str = _CPU) -> None:
        self.threads, self._built = thread_count(threads), built
        self._session = self._open("model", provider)
        self._head = cache(self._open)  # a run that needs no head never loads one
        try:
            self.vocabulary = Vocabulary((built / TOKENIZER).read_text(encoding="utf-8"))
        except (OSError, ValueError, ModelError) as error:
            raise self._damaged(error) from None
        self._outputs = [output.name for output in self._session.get_outputs()]
        self._takes_positions = any(each.name == POSITIONS for each in self._session.get_inputs())
        self.on_cuda = _CUDA in self._session.get_providers()

    def _open(self, graph: str, provider: str = _CPU) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.enable_mem_pattern = False  # it would keep a plan for every length
        try:
            session = onnxruntime.InferenceSession(
                self._built / f"{graph}.onnx",
                options,
                [provider],
                # On a CPU this fused kernel takes several times as long as its two parts.
                disabled_optimizers=["SkipLayerNormFusion"] if provider == _CPU else [],
            )
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise self._damaged(error) from None
        session.disable_fallback()
        return session

    def _damaged(self, error: Exception) -> ModelError:
        return ModelError(
            f"The prepared model in {self._built} does not load ({str(error)[:200]}). "
            "Delete that folder, and it will be prepared again."
        )

    @classmethod
    def load(
        cls, folder: ModelFolder, *, threads: int | None = None, device: Device = "auto"
    ) -> Self:
        if offers_cuda(device):
            onnxruntime.preload_dlls()
            model = cls(prepare(folder, "fp16"), threads=threads, provider=_CUDA)
            if model.on_cuda:
                return model
            if device == "cuda":
                raise ModelError(
                    f"CUDA did not start. Check the driver with nvidia-smi, and run {CUDA_INSTALL}."
                )
            _log.info("CUDA did not start, so this runs on the CPU.")
        return cls(prepare(folder), threads=threads)

    def outputs(
        self, window: Window, positions: NDArray[np.int64] | None = None
    ) -> dict[str, Floats]:
        """Return each of the encoder graph's outputs by name, at `positions` or else at all."""
        inputs = {"ids": window.ids[None], "types": window.types[None]}
        if self._takes_positions:
            inputs[POSITIONS] = np.arange(len(window.ids)) if positions is None else positions
        rows = slice(None) if self._takes_positions or positions is None else positions
        arrays = self._session.run(None, inputs)
        return {name: array[0, rows] for name, array in zip(self._outputs, arrays, strict=True)}

    def run_one(self, window: Window) -> Floats:
        """Return the first output, which is the only one of most models."""
        return self.outputs(window)[self._outputs[0]]

    def head(self, name: str, inputs: Mapping[str, NDArray[Any]]) -> list[Floats]:
        arrays: list[Floats] = self._head(name).run(None, inputs)
        return arrays

    def run(self, windows: Sequence[Window]) -> list[Floats]:
        return list(self.map(self.run_one, windows))

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Apply `function` on the model's threads, in order, reading only a little ahead."""
        if self.threads == 1:
            yield from map(function, items)
            return
        pool, pending = ThreadPoolExecutor(self.threads), deque[Future[R]]()
        source, failure = iter(items), None
        try:
            while True:
                try:
                    pending.append(pool.submit(function, next(source)))
                except StopIteration:
                    break
                except Exception as error:  # what was read before the fault still counts
                    failure = error
                    break
                if len(pending) > 4 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
        if failure:
            raise failure
