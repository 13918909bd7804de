import sys
from pathlib import Path

import pytest

from biosift.events.relations import with_relations
from biosift.events.relations.phrasing import Phrasing
from biosift.names.linker import Linker

from .built import built, chemical, told

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "benchmarks"))

import phrasing_fit


def phrasing(text, *names):
    document = built(text, *names)
    named = {each.text: each for each in document.entities}
    return Phrasing(text, (0, len(text)), document.entities), named


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Quxol inhibited ZRB1 activity.", {"Quxol decreases ZRB1"}),
        ("ZRB1 expression was increased by Quxol.", {"Quxol increases ZRB1"}),
        ("Quxol is a substrate of ZRB1.", set()),
        ("Levels of Quxol and ZRB1 were measured.", set()),
    ],
)
def test_the_phrasing_alone_gives_a_relation_only_beside_a_pair_head(text, expected):
    document = built(text, chemical("Quxol"), "ZRB1")
    assert told(with_relations(document, Linker.load())) == expected
    assert not with_relations(document, Linker.load(), paired=False).relations


def test_the_names_of_a_list_are_described_as_one_name_is():
    one, first = phrasing("Quxol inhibited ZRB1 here.", chemical("Quxol"), "ZRB1")
    names = chemical("Quxol"), chemical("QX"), "ZRB3", "ZRB2", "ZRB1"
    many, second = phrasing("Quxol (QX) inhibited ZRB3, ZRB2 and ZRB1 here.", *names)
    assert one.features(first["Quxol"], first["ZRB1"]) == many.features(
        second["Quxol"], second["ZRB1"]
    )
    assert len(list(many.pairs())) == 6


def test_names_that_are_far_apart_are_not_judged():
    far, names = phrasing(f"Quxol inhibited {'very ' * 60}ZRB1.", chemical("Quxol"), "ZRB1")
    assert far.chances(names["Quxol"], names["ZRB1"]) == {}


def test_fitting_finds_the_features_that_tell_the_signs_apart():
    pairs = [({"x", "up"}, "increases"), ({"x", "down"}, "decreases"), ({"x", "and"}, None)]
    weights = phrasing_fit.fit([pairs] * 20 + [[({"x", "rare"}, "increases")]])
    assert weights["up"][0] > 0 > weights["up"][1]
    assert weights["down"][1] > 0 > weights["down"][0]
    assert max(weights["and"]) < 0
    assert "rare" not in weights
