from dataclasses import replace

import pytest

from biosift.errors import InputError
from biosift.text.document import Document, Trigger
from biosift.text.selection import Selection, asked_for

KNOWN = ["Cell_death", "Growth", "Negative_regulation", "Positive_regulation"]


@pytest.mark.parametrize(
    ("types", "words", "kept"),
    [
        (["cell death"], [], ["apoptosis"]),
        (["Growth,Cell_death"], [], ["apoptosis", "growth"]),
        ([], ["il-10"], ["blocks", "growth"]),
        ([], ["IL\u201310"], ["blocks", "growth"]),
        ([], ["IL-1"], []),
        ([], ["induc*"], ["induces", "apoptosis"]),
        ([], ["TGF-β  induces", "nothing"], ["induces", "apoptosis"]),
        ([], ["(.+"], []),
        (["Growth"], ["TGF"], []),
    ],
)
def test_types_and_words_narrow_the_triggers(types, words, kept):
    triggers = (
        Trigger(6, 13, "induces", "Positive_regulation", 0.98),
        Trigger(14, 23, "apoptosis", "Cell_death", 0.9),
        Trigger(31, 37, "blocks", "Negative_regulation", 0.6),
        Trigger(38, 44, "growth", "Growth", 0.4),
    )
    text = "TGF-β induces apoptosis.\nIL-10 blocks growth. IL-1 does not."
    article = Document("d", text, triggers=triggers)
    narrowed = Selection.parse(types, words, known=KNOWN)(article)
    assert [trigger.text for trigger in narrowed.triggers] == kept


def test_a_misspelt_type_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean Growth"):
        Selection.parse(["grwoth"], [], known=KNOWN)


def named(*names):
    return Selection().naming(names, lambda mark: mark.text in names)


@pytest.mark.parametrize(
    ("selection", "kept", "listed", "effects"),
    [
        (Selection(("Negative_regulation",)), "T1 T2 T3 T4 E1 E2", "E1", ["decreases"]),
        (Selection(("Gene_expression",)), "T2 T4 E2", "E2", []),
        (Selection(("Binding",)), "T5 T6 T7 E3", "E3", ["binds"]),
        (Selection(words=("mdm2",)), "T5 T6 T7 E3", "E3", ["binds"]),
        (named("VEGFA"), "T1 T2 T3 T4 E1 E2", "E1 E2", ["decreases"]),
        (replace(named("VEGFA"), types=("Binding",)), "", "", []),
        (Selection(entities=("tp53",)), "T5 T6 T7 E3", "E3", ["binds"]),
    ],
)
def test_events_and_relations_keep_what_they_are_built_on(denial, selection, kept, listed, effects):
    narrowed = selection(denial)
    assert list(narrowed.by_id()) == kept.split()
    assert [event.id for event in asked_for(narrowed)] == listed.split()
    assert [relation.effect for relation in narrowed.relations] == effects


def test_the_inputs_entities_stay_and_the_filters_are_recorded(denial):
    given = tuple(replace(entity, score=None) for entity in denial.entities)
    selection = replace(named("MDM2"), words=("bind",))
    narrowed = selection(replace(denial, entities=given))
    assert narrowed.entities == given
    assert narrowed.provenance.narrowed == {"match": ["bind"], "entity": ["MDM2"]}


def test_matches_are_whole_words():
    assert Selection(words=("EGF", "inhibit*")).matches("VEGF, egf inhibits") == [(6, 9), (10, 17)]
