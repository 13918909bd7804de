"""What speed.py compares biosift with, each in a process of its own.

    python benchmarks/speed_peers.py {pipeline,paper,limit} MODEL CORPUS

It prints the seconds, without any loading, and the F1, as JSON.
"""

import json
import sys
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from reference import torch_runner

from biosift import Trigger
from biosift.evaluation.trigger_scores import score_triggers
from biosift.events.tagger import Tagger
from biosift.events.tags import tag_names
from biosift.events.windows import Packer
from biosift.formats.readers.standoff import read_corpus
from biosift.runtime.folder import ModelFolder
from biosift.runtime.hardware import thread_count
from biosift.runtime.model import Model, prepare
from biosift.runtime.weights import own_tensor
from biosift.text.sentences import split_sentences

_TRIED = 24  # documents on which the pipeline's settings are chosen


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def pipeline(folder, documents):
    """It gets the model's encoder and first head, so it finds about as much."""
    import transformers

    network = torch_runner(folder).network
    config = network.encoder.config
    config.id2label = dict(enumerate(tag_names(folder.labels)))
    model = transformers.AutoModelForTokenClassification.from_config(config)
    model.base_model.load_state_dict(network.encoder.state_dict())
    model.classifier = network.ffnn1
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder.config.encoder)
    tag = transformers.pipeline(
        "token-classification",
        model=model.eval(),
        tokenizer=tokenizer,
        aggregation_strategy="first",
        device="cpu",
    )

    def run(documents, unit, batch_size):
        spans = [
            split_sentences(each.text) if unit == "sentence" else [(0, len(each.text))]
            for each in documents
        ]
        texts = [d.text[a:b] for d, own in zip(documents, spans, strict=True) for a, b in own]
        results = iter(tag(texts, batch_size=batch_size, stride=32))
        predicted = []
        for document, own in zip(documents, spans, strict=True):
            triggers = (
                Trigger(start + each["start"], start + each["end"], each["word"], type)
                for start, _ in own
                for each in next(results)
                for type in each["entity_group"].split()
            )
            predicted.append(replace(document, triggers=tuple(triggers)))
        return predicted

    run(documents[:2], "sentence", 4)
    settings = [("sentence", size) for size in (1, 4, 16)] + [("document", n) for n in (1, 4)]
    best = min(settings, key=lambda each: timed(run, documents[:_TRIED], *each)[0])
    return *timed(run, documents, *best), f"by {best[0]}, in batches of {best[1]}"


def paper(folder, documents):
    """The model's weights, with the paper's label prefix before each sentence."""
    runner, config = torch_runner(folder, label_prefix=True), folder.config
    recipe = config.recipe | {"pack": False, "label_prefix": True, "window": 192}
    packer = Packer.of(runner.vocabulary, config.labels, recipe, config.splits)
    tagger = Tagger(config.labels, own_tensor(folder, "crf.transitions"), config.settings)

    def run():
        layouts = [packer.lay_out(each.text, split_sentences(each.text)) for each in documents]
        outputs = iter(runner.run([part.window for each in layouts for part in each.parts]))
        return [
            replace(d, triggers=tagger.triggers(d.text, each, [*islice(outputs, len(each.parts))]))
            for d, each in zip(documents, layouts, strict=True)
        ]

    return *timed(run), "batches sorted by length"


def limit(folder, documents):
    """The prepared network's int8 products and nothing else, on windows of the same lengths."""
    import onnx
    import onnxruntime
    from onnx.helper import make_graph, make_model, make_node, make_tensor_value_info

    built, config = prepare(folder), folder.config
    model, stored = Model(built), onnx.load(built / "model.onnx")
    tensors = {tensor.name: tensor for tensor in stored.graph.initializer}
    weights = [tensors[n.input[1]] for n in stored.graph.node if n.op_type == "MatMulInteger"]
    widths = sorted({weight.dims[0] for weight in weights})
    graph = make_graph(
        [make_node("MatMulInteger", [f"in{w.dims[0]}", w.name], [f"{w.name}:"]) for w in weights],
        "limit",
        [make_tensor_value_info(f"in{n}", onnx.TensorProto.UINT8, ["rows", n]) for n in widths],
        [make_tensor_value_info(f"{w.name}:", onnx.TensorProto.INT32, None) for w in weights],
        weights,
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    products = make_model(graph, opset_imports=stored.opset_import, ir_version=stored.ir_version)
    session = onnxruntime.InferenceSession(products.SerializeToString(), options)
    packer = Packer.of(model.vocabulary, config.labels, config.recipe, config.splits)
    layouts = (packer.lay_out(each.text, split_sentences(each.text)) for each in documents)
    lengths = [len(part.window.ids) for layout in layouts for part in layout.parts]
    inputs = {f"in{n}": np.ones((max(lengths), n), np.uint8) for n in widths}

    def multiply(length):
        session.run(None, {name: array[:length] for name, array in inputs.items()})

    seconds, _ = timed(lambda: list(model.map(multiply, lengths)))
    return seconds, None, f"{len(weights)} products on {sum(lengths):,} positions"


def main(peer, model, corpus):
    if peer != "limit":
        import torch

        torch.set_num_threads(thread_count())
    gold = read_corpus(Path(corpus))
    run = {"pipeline": pipeline, "paper": paper, "limit": limit}[peer]
    seconds, predicted, remark = run(ModelFolder.open(model), gold)
    types = {trigger.type for document in gold for trigger in document.triggers}
    f1 = predicted and score_triggers(gold, predicted, types=types).f1
    print(json.dumps({"seconds": seconds, "f1": f1, "remark": remark}))


if __name__ == "__main__":
    main(*sys.argv[1:])
