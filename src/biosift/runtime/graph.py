"""Turn a model folder into a network that ONNX Runtime can load: fill, fold and quantise."""

import logging
from pathlib import Path
from typing import Literal

import numpy as np
import onnx
import onnxruntime
from google.protobuf.message import DecodeError
from onnx import numpy_helper

from biosift.errors import ModelError
from biosift.files.scratch import scratch_folder
from biosift.runtime.folder import GRAPH, TOKENIZER, ModelFolder
from biosift.runtime.shortcuts import shorten
from biosift.runtime.tasks import TASKS
from biosift.runtime.weights import Floats, merged_tensors, own_tensors, tokenizer_json

Precision = Literal["int8", "fp16", "fp32"]

_SMALLEST_QUANTISED = 128  # rows and columns; the heads are smaller, and gain nothing
_BLOCK = 128  # values that share a scale


def build(folder: ModelFolder, precision: Precision, target: Path) -> None:
    """Write model.onnx, its data and the tokeniser into `target`."""
    for name, file in folder.heads.items():  # these always run on the CPU
        head = _folded(_fill(folder, file, own_tensors(folder, f"{name}.")))
        onnx.save(head if precision == "fp32" else _quantise(head), target / file)
    model = _folded(_fill(folder, GRAPH, merged_tensors(folder)))
    (target / TOKENIZER).write_text(tokenizer_json(folder), encoding="utf-8")
    if precision == "int8":
        if TASKS[folder.task].shortened:
            shorten(model, folder.config)
        model = _quantise_in_blocks(model) if TASKS[folder.task].in_blocks else _quantise(model)
    elif precision == "fp16":
        from onnxruntime.transformers.float16 import convert_float_to_float16

        model = convert_float_to_float16(model, keep_io_types=True)
    # External data is mapped into memory, so embeddings that are never looked up cost nothing.
    onnx.save(model, target / "model.onnx", save_as_external_data=True, location="model.data")


def _fill(folder: ModelFolder, file: str, tensors: dict[str, Floats]) -> onnx.ModelProto:
    """Put the weights into the stored graph, which has an input for each."""
    try:
        model = onnx.load(folder.path / file, load_external_data=False)
    except DecodeError:
        model = onnx.ModelProto()
    for entry in list(model.graph.input):
        if entry.name in tensors:
            tensor = numpy_helper.from_array(tensors.pop(entry.name), entry.name)
            model.graph.initializer.append(tensor)
            model.graph.input.remove(entry)
    left = [entry.name for entry in model.graph.input]
    if not left or any("." in name for name in left):  # only a weight's name has a dot
        raise ModelError(
            f"{folder.path}: the graph is damaged, or belongs to other weights. "
            "Copy the model folder again."
        )
    return model


def _folded(model: onnx.ModelProto) -> onnx.ModelProto:
    """Fold the constants. The quantiser does not see a weight behind its transposition."""
    with scratch_folder() as scratch:
        filled = Path(scratch, "filled.onnx")  # on disk, it is one copy fewer in memory
        onnx.save(model, filled)
        del model
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(scratch, "folded.onnx"))
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        onnxruntime.InferenceSession(
            filled,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["MatMulAddFusion"],  # a Gemm would not be quantised
        )
        return onnx.load(options.optimized_model_filepath)


def _large_matrices(model: onnx.ModelProto) -> list[onnx.TensorProto]:
    return [
        tensor
        for tensor in model.graph.initializer
        if len(tensor.dims) == 2 and min(tensor.dims) >= _SMALLEST_QUANTISED
    ]


def _quantise(model: onnx.ModelProto) -> onnx.ModelProto:
    from onnxruntime.quantization import quantize_dynamic

    large = {tensor.name for tensor in _large_matrices(model)}
    others = [
        node.name
        for node in model.graph.node
        if node.op_type == "MatMul" and node.input[1] not in large
    ]
    # The quantiser gives advice through the root logger, and installs a handler to do so.
    quiet = logging.NullHandler()
    logging.root.addHandler(quiet)
    try:
        with scratch_folder() as scratch:
            quantize_dynamic(
                model,
                Path(scratch, "int8.onnx"),
                op_types_to_quantize=["MatMul", "LSTM"],
                nodes_to_exclude=others,
                per_channel=True,
                reduce_range=True,  # needed without VNNI; used everywhere so that a cache can move
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )
            return onnx.load(Path(scratch, "int8.onnx"))
    finally:
        logging.root.removeHandler(quiet)


def _quantise_in_blocks(model: onnx.ModelProto) -> onnx.ModelProto:
    """Slower than `_quantise`, whose one scale for a whole activation flips close yes/no calls."""
    weights = {each.name: each for each in _large_matrices(model) if each.dims[0] % _BLOCK == 0}
    for node in model.graph.node:
        if node.op_type != "MatMul" or not (weight := weights.get(node.input[1])):
            continue
        rows, columns = weight.dims
        blocks = numpy_helper.to_array(weight).T.reshape(columns, -1, _BLOCK)
        scales = np.abs(blocks).max(axis=2).clip(min=1e-20) / 127  # [columns, blocks]
        stored = ((blocks / scales[..., None]).round() + 128).astype(np.uint8)
        weight.CopyFrom(numpy_helper.from_array(stored, weight.name))
        model.graph.initializer.append(numpy_helper.from_array(scales, f"{weight.name}:scale"))
        node.op_type, node.domain = "MatMulNBits", "com.microsoft"
        node.input.append(f"{weight.name}:scale")
        # Accuracy level 4 quantises the activations too, block by block.
        settings = {"K": rows, "N": columns, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        node.attribute.extend(onnx.helper.make_attribute(*each) for each in settings.items())
    return model
