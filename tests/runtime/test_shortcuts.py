import copy
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest

from biosift.runtime import graph
from biosift.runtime.folder import GRAPH, ModelFolder
from biosift.runtime.model import Model
from biosift.runtime.shortcuts import shorten
from biosift.runtime.weights import merged_tensors

TEXT = "Bevacizumab did not inhibit the phosphorylation of VEGFR2 in HUVECs."
POSITIONS = np.array([2, 7, 8, 11])


@pytest.fixture(scope="module")
def folder():
    return ModelFolder.open("general")


@pytest.fixture(scope="module")
def plain(folder):
    return graph._folded(graph._fill(folder, GRAPH, merged_tensors(folder)))


@pytest.fixture(scope="module")
def model(folder):
    return Model.load(folder, threads=1, device="cpu")


@pytest.fixture(scope="module")
def window(model):
    return model.vocabulary.pair([], model.vocabulary.pieces(TEXT).ids)


def run(network, window, **more):
    session = onnxruntime.InferenceSession(network.SerializeToString())
    return session.run(None, {"ids": window.ids[None], "types": window.types[None], **more})


def test_the_shortened_graph_gives_the_same_at_the_positions_asked_for(folder, plain, window):
    shorten(short := copy.deepcopy(plain), folder.config)
    assert len(short.graph.node) < 0.7 * len(plain.graph.node)
    found = run(short, window, positions=POSITIONS)
    for got, wanted in zip(found, run(plain, window), strict=True):
        np.testing.assert_allclose(got, wanted[:, POSITIONS], atol=0.05)


def test_another_kind_of_encoder_is_left_alone(folder, plain):
    other = replace(folder.config, encoder_config={"model_type": "modernbert"})
    shorten(same := copy.deepcopy(plain), other)
    assert same == plain


def test_a_prepared_model_gives_every_position_unless_some_are_named(model, window):
    whole, some = model.outputs(window)["words"], model.outputs(window, POSITIONS)["words"]
    assert len(whole) == len(window.ids)
    np.testing.assert_allclose(some, whole[POSITIONS], atol=0.3)
