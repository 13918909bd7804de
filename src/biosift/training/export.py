"""From a torch network to a whole model folder, checked by reloading it as prediction does."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from safetensors.torch import save
from torch import Tensor
from torch.export import Dim

from biosift.errors import ModelError
from biosift.files.atomic import atomic_file
from biosift.files.scratch import scratch_folder
from biosift.runtime.folder import CONFIG, GRAPH, TOKENIZER, WEIGHTS, Config, ModelFolder
from biosift.runtime.graph import build
from biosift.runtime.model import Model
from biosift.runtime.vocabulary import Vocabulary, Window
from biosift.training.batches import TorchRunner
from biosift.training.networks.encoded import Encoded, Head

_OPSET = 23  # the first with a fused Attention operator
_TOLERANCE = 1e-3  # of the largest output


def export_graphs(network: Encoded, sample: Window) -> dict[str, bytes]:
    """Return each graph by its file's name. The encoder's takes one window of any length."""
    window = {"ids": sample.ids, "types": sample.types}
    inputs = {name: torch.from_numpy(array)[None] for name, array in window.items()}
    graphs = {GRAPH: _export(network, inputs, [{1: Dim.DYNAMIC}] * 2)}
    for name, head in _heads(network).items():
        inputs, larger = head.sample(13), head.sample(14)
        shapes = [
            {n: Dim.DYNAMIC for n, size in enumerate(tensor.shape) if size != larger[key].shape[n]}
            for key, tensor in inputs.items()
        ]
        graphs[f"{name}.onnx"] = _export(head, inputs, shapes)
    return graphs


def _heads(network: Encoded) -> dict[str, Head]:
    return {name: child for name, child in network.named_children() if isinstance(child, Head)}


def _export(network: Encoded | Head, inputs: dict[str, Tensor], shapes: list[Any]) -> bytes:
    """Return a graph that has each weight as an input."""
    for name in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            program = torch.onnx.export(
                network.eval(),
                tuple(inputs.values()),
                input_names=list(inputs),
                output_names=list(network.outputs),
                dynamic_shapes=tuple(shapes),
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
    _fix_known_sizes(graph)
    del graph.value_info[:]
    return bytes(model.SerializeToString())


def _fix_known_sizes(graph: onnx.GraphProto) -> None:
    """An exported LSTM asks its state for its width, which keeps its weights from being folded."""
    shapes = {each.name: each.type.tensor_type.shape.dim for each in graph.value_info}
    for node in graph.node:
        if node.op_type == "Shape" and node.input[0] in shapes:
            ends = {each.name: each.i for each in node.attribute}
            asked = shapes[node.input[0]][ends.get("start") : ends.get("end")]
            if asked and all(sizes := [size.dim_value for size in asked]):
                node.CopyFrom(onnx.helper.make_node("Constant", [], node.output, value_ints=sizes))


def write_folder(
    path: Path, config: Config, graphs: dict[str, bytes], network: Encoded, vocabulary: Vocabulary
) -> None:
    """Write a model folder. The config comes last, so a folder that has one is whole."""
    tensors = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    (path / CONFIG).unlink(missing_ok=True)
    for name, content in (
        *graphs.items(),
        (WEIGHTS, save(tensors)),
        (TOKENIZER, vocabulary.json.encode()),
        (CONFIG, config.to_json().encode()),
    ):
        with atomic_file(path / name) as file:
            file.write(content)


def check_folder(path: Path, runner: TorchRunner, samples: Sequence[Window]) -> None:
    """Raise ModelError unless the folder, loaded without torch, computes what torch does."""
    with scratch_folder() as scratch:
        build(ModelFolder.open(path), "fp32", scratch)
        model = Model(scratch, threads=1)
        found = [array for window in samples for array in model.outputs(window).values()]
        wanted = [array for outputs in runner.outputs(samples) for array in outputs.values()]
        for name, head in _heads(runner.network).items():
            inputs = {key: tensor.numpy() for key, tensor in head.sample(5).items()}
            found += model.head(name, inputs)
            wanted += runner.head(name, inputs)
    for got, expected in zip(found, wanted, strict=True):
        gap = np.abs(got - expected).max()
        if not gap <= _TOLERANCE * max(np.abs(expected).max(), 1):
            raise ModelError(
                f"The exported network differs from the trained one by {gap:.3g}, so this "
                "encoder is not supported. Choose another."
            )
