"""Rewrites of a BERT graph that tags words, which spare about a tenth of its time on a CPU.

They move its results by less than quantisation does. A graph of another shape is left as it is.
"""

from collections.abc import Iterator, Mapping
from itertools import islice

import onnx
from onnx.helper import make_attribute, make_node, make_opsetid, make_tensor_value_info

from biosift.runtime.folder import Config
from biosift.runtime.vocabulary import POSITIONS

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_SPLIT = ["Transpose", "Reshape", "Add", "MatMul"]  # back from each of attention's three inputs
_JOIN = ["Reshape", "Transpose", "Reshape", "MatMul"]  # onward from its output


def shorten(model: onnx.ModelProto, config: Config) -> None:
    graph = model.graph
    makers = {name: node for node in graph.node for name in node.output}
    users = {name: node for node in graph.node for name in node.input}
    layers = [
        (
            node,
            [list(islice(_back(name, makers), len(_SPLIT))) for name in node.input[:3]],
            list(islice(_onward(node, users), len(_JOIN))),
        )
        for node in graph.node
        if node.op_type == "Attention"
    ]
    shapes = [[[n.op_type for n in way] for way in (*splits, join)] for _, splits, join in layers]
    is_plain = all(shape == [_SPLIT] * 3 + [_JOIN] for shape in shapes)
    if not (layers and is_plain and config.encoder_config["model_type"] == "bert"):
        return

    # Attention can split its own heads, and a window with no padding needs no mask.
    heads = config.encoder_config["num_attention_heads"]
    for node, splits, join in layers:
        node.input[:] = [way[1].input[0] for way in splits]
        node.attribute.extend(make_attribute(f"{side}_num_heads", heads) for side in ("q", "kv"))
        join[-1].input[0] = node.output[0]
    for node in graph.node:
        if node.op_type == "Gelu":
            node.op_type, node.domain = "FastGelu", _RUNTIME
            del node.attribute[:]
    if all(each.domain != _RUNTIME for each in model.opset_import):
        model.opset_import.append(make_opsetid(_RUNTIME, 1))
    if not config.recipe["label_prefix"]:
        _ask_only_for_positions(graph, query=layers[-1][1][0][-1])
    _drop_unused(graph)


def _back(name: str, makers: Mapping[str, onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    while node := makers.get(name):
        yield node
        name = node.input[0]


def _onward(node: onnx.NodeProto, users: Mapping[str, onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    while node.output[0] in users:
        yield (node := users[node.output[0]])


def _ask_only_for_positions(graph: onnx.GraphProto, query: onnx.NodeProto) -> None:
    """Of the last layer, compute only the rows that are read. The others still serve as keys."""
    states, wanted = query.input[0], f"{query.input[0]}:wanted"
    first = next(n for n, node in enumerate(graph.node) if states in node.input)
    for node in graph.node:
        if node.output == query.output or node.op_type == "Add":  # the Add is the residual
            node.input[:] = [wanted if name == states else name for name in node.input]
    graph.node.insert(first, make_node("Gather", [states, POSITIONS], [wanted], axis=1))
    graph.input.append(make_tensor_value_info(POSITIONS, onnx.TensorProto.INT64, ["words"]))
    for output in graph.output:
        output.type.tensor_type.shape.dim[1].dim_param = "words"


def _drop_unused(graph: onnx.GraphProto) -> None:
    needed = {output.name for output in graph.output}
    for place, node in reversed(list(enumerate(graph.node))):
        if needed.isdisjoint(node.output):
            del graph.node[place]
        else:
            needed.update(node.input)
    del graph.value_info[:]  # the shapes have changed
