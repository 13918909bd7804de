import pytest

from biosift.errors import InputError
from biosift.formats.record import from_record, to_record

GENE = {"start": 0, "end": 3, "type": "Gene", "score": 0.5}


def test_a_record_has_the_documented_shape(denial):
    record = to_record(denial)
    assert record["meta"] == {"model": {"name": "general", "identity": "0", "events": True}}
    assert record["events"][0] == {
        "id": "E1", "type": "Negative_regulation", "trigger": "T3", "negated": True,
        "speculated": False, "score": 0.93,
        "arguments": [{"role": "Cause", "to": "T1"}, {"role": "Theme", "to": "E2"}],
    }  # fmt: skip


@pytest.mark.parametrize("key", ["events", "relations", "links"])
@pytest.mark.parametrize(
    "value",
    [[], None, "two", ["a"], [{"head": 0}], [{"id": "E", "type": "X", "trigger": "grew"}]],
)
def test_another_tools_key_passes_to_meta_and_its_entities_are_no_predictions(key, value):
    document = from_record({"text": "p53", "entities": [GENE], key: value})
    assert document.meta == {key: value}
    assert len(document.without_predictions().entities) == 1


def test_our_own_events_or_provenance_make_an_entitys_score_count(denial):
    assert from_record(to_record(denial) | {"meta": {}}).entities == denial.entities
    record = {"text": "p53", "entities": [GENE], "meta": to_record(denial)["meta"]}
    assert from_record(record).entities[0].score == 0.5


def test_an_id_that_stands_on_each_mention_of_a_concept_is_no_id():
    document = from_record({"text": "p53", "entities": [GENE | {"id": "7157"}] * 2})
    assert [entity.id for entity in document.entities] == ["", ""]


def test_a_missing_id_in_our_own_record_is_named(denial):
    record = to_record(denial)
    del record["entities"][1]
    with pytest.raises(InputError, match="E2 refers to T2, which is missing"):
        from_record(record)
