"""Each change to a document is compared with a slow, plain statement of what it should keep."""

import random
from dataclasses import replace

import pytest

from biosift.formats.references import check_references
from biosift.text.annotations import Entity, Mark, Relation, Trigger
from biosift.text.document import Document
from biosift.text.provenance import Provenance


@pytest.fixture(scope="module")
def cases(random_document):
    return [(random_document(seed), random.Random(seed)) for seed in range(150)]


def name(annotation):
    return annotation.id or "relation"


def names(document):
    """Return what a document holds, once every reference in it has been checked."""
    check_references(document)
    held = {name(each) for each in document.annotations()}
    assert all(set(entity.equivalents) <= held for entity in document.entities)
    assert all(relation.event in {None, *held} for relation in document.relations)
    return held


def standing(document, chosen):
    while (
        broken := {name(each) for each in document.annotations() if not set(each.needs) <= chosen}
        & chosen
    ):
        chosen = chosen - broken
    return chosen


def test_filtering_drops_just_what_is_rejected_or_built_on_it(cases):
    for document, dice in cases:
        chosen = {each for each in sorted(names(document)) if dice.random() < 0.8}
        kept = document.filtered(lambda each, chosen=chosen: name(each) in chosen)
        assert names(kept) == standing(document, chosen)
        assert document.filtered(lambda _: True) == document


def test_focusing_keeps_just_what_is_wanted_and_its_foundations(cases):
    for document, dice in cases:
        wanted = {each for each in sorted(names(document)) if dice.random() < 0.2}
        expected = set(wanted)
        for _ in document.events * 2:
            expected |= {
                id for e in document.annotations() if name(e) in expected for id in e.needs
            }
        assert names(document.focused(lambda each, w=wanted: name(each) in w)) == expected


def test_dropping_predictions_leaves_the_input_that_stands_without_them(cases):
    for document, _ in cases:
        model = Provenance("cg", "0")
        plain = replace(document, provenance=model, meta={"model": model.to_json(), "year": 1})
        plain = plain.without_predictions()
        gold = {name(each) for each in document.annotations() if each.score is None}
        assert names(plain) == standing(document, gold)
        assert (plain.meta, plain.sentences, plain.provenance) == ({"year": 1}, (), None)
        assert plain.without_predictions() == plain


def test_a_users_own_model_key_is_no_prediction():
    assert Document("d", "", meta={"model": "rat"}).without_predictions().meta == {"model": "rat"}


def test_a_slice_keeps_what_lies_within_it_at_the_right_offsets(cases):
    for document, dice in cases:
        spans = [tuple(sorted(dice.choices(range(len(document.text) + 1), k=2))) for _ in range(3)]
        spans.append((0, len(document.text)))
        parts = list(document.slices(spans))
        assert parts[-1] == document
        for (start, end), part in zip(spans, parts, strict=True):
            inside = {
                name(each)
                for each in document.annotations()
                if not isinstance(each, Mark) or start <= each.start < each.end <= end
            }
            assert names(part) == standing(document, inside)
            assert (part.text, part) == (document.text[start:end], document.sliced(start, end))
            for mark in (*part.entities, *part.triggers):
                assert part.text[mark.start : mark.end] == mark.text
                whole = document.by_id()[mark.id].fragments
                assert [part.text[a:b] for a, b in mark.fragments] == [
                    document.text[a:b] for a, b in whole
                ]
            covered = [at for a, b in document.sentences for at in range(a, b) if start <= at < end]
            assert [at + start for a, b in part.sentences for at in range(a, b)] == covered
            assert all(a < b for a, b in part.sentences)


def test_numbering_gives_new_ids_and_changes_no_other(cases):
    for document, _ in cases:
        mixed = replace(
            document,
            entities=(Entity(0, 1, document.text[0], "New"), *document.entities),
            triggers=(*document.triggers, Trigger(0, 1, document.text[0], "New")),
            links=(replace(document.links[0], id=""), *document.links),
        )
        numbered = mixed.numbered()
        assert numbered == mixed
        assert names(numbered) - names(document) == {"T11", "T12", "R2"}
        assert document.by_id().items() <= numbered.by_id().items()
        assert all(each.id or isinstance(each, Relation) for each in numbered.annotations())
