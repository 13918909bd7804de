"""From a torch network to a whole model folder, checked by reloading it as prediction does."""

import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import save

from biosift.errors import ModelError
from biosift.files.atomic import atomic_file
from biosift.runtime.folder import CONFIG, GRAPH, TOKENIZER, WEIGHTS, Config, ModelFolder
from biosift.runtime.graph import build
from biosift.runtime.model import Model
from biosift.runtime.vocabulary import Vocabulary, Window
from biosift.training.batches import TorchRunner
from biosift.training.networks.encoded import Encoded

_OPSET = 23  # the first with a fused Attention operator
_TOLERANCE = 1e-3  # of the largest output


def export_graph(network: Encoded, sample: Window) -> bytes:
    """Return the network's graph for one window of any length, with each weight as an input."""
    inputs = tuple(torch.from_numpy(array)[None] for array in (sample.ids, sample.types))
    length = {1: torch.export.Dim.DYNAMIC}
    for name in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            program = torch.onnx.export(
                network.eval(),
                inputs,
                input_names=["ids", "types"],
                output_names=["output"],
                dynamic_shapes=(length, length),
                opset_version=_OPSET,
                dynamo=True,
                optimize=False,  # the optimiser would rename and merge weights
                verbose=False,
            )
        except torch.onnx.OnnxExporterError as error:
            cause = str(error.__cause__ or error).strip().splitlines()[0][:200]
            raise ModelError(f"This encoder does not export ({cause}). Choose another.") from None
    assert program is not None
    graph = (model := program.model_proto).graph
    stored = network.state_dict()
    for tensor in [tensor for tensor in graph.initializer if tensor.name in stored]:
        info = onnx.helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims)
        graph.input.append(info)
        graph.initializer.remove(tensor)
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]  # stack traces, with the paths of this installation
    del graph.value_info[:]
    return bytes(model.SerializeToString())


def write_folder(
    path: Path, config: Config, graph: bytes, network: Encoded, vocabulary: Vocabulary
) -> None:
    """The config comes last, so that a folder that has one is whole."""
    tensors = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    (path / CONFIG).unlink(missing_ok=True)
    for name, content in (
        (GRAPH, graph),
        (WEIGHTS, save(tensors)),
        (TOKENIZER, vocabulary.json.encode()),
        (CONFIG, config.to_json().encode()),
    ):
        with atomic_file(path / name) as file:
            file.write(content)


def check_folder(path: Path, runner: TorchRunner, samples: Sequence[Window]) -> None:
    """Raise ModelError unless the folder, loaded without torch, computes what torch does."""
    with tempfile.TemporaryDirectory(prefix="biosift-", ignore_cleanup_errors=True) as scratch:
        build(ModelFolder.open(path), "fp32", Path(scratch))
        found = Model(Path(scratch), threads=1).run(samples)
    for got, expected in zip(found, runner.run(samples), strict=True):
        gap = np.abs(got - expected).max()
        if not gap <= _TOLERANCE * max(np.abs(expected).max(), 1):
            raise ModelError(
                f"The exported network differs from the trained one by {gap:.3g}, so this "
                "encoder is not supported. Choose another."
            )
