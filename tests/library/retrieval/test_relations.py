import json

import pytest

import biosift
from biosift import BiosiftWarning, Document


def triples(rows):
    return [(row.agent, row.effect, row.target) for row in rows]


@pytest.mark.filterwarnings("ignore::biosift.BiosiftWarning")
@pytest.mark.parametrize("group", [False, True])
@pytest.mark.parametrize(
    "wanted",
    [
        {},
        {"target": "VEGF"},
        {"target": "VEGFA", "effect": "decreases"},
        {"agent": ["bevacizumab", "quaranol"], "asserted": True},
        {"agent": "heparin"},
        {"entity": "Zorbin"},
        {"years": "2020-"},
        {"min_score": 0.5},
    ],
    ids=str,
)
def test_a_library_gives_the_rows_that_its_papers_would(whole, facts, wanted, group):
    expected = list(biosift.relations(facts, group=group, **wanted))
    assert list(whole.relations(group=group, **wanted)) == expected != []


def test_a_name_finds_its_synonyms_and_a_binding_either_way_round(whole):
    assert triples(whole.relations(agent="Avastin")) == [
        ("Avastin", "decreases", "VEGF"),
        ("bevacizumab", "decreases", "VPF"),
    ]
    assert triples(whole.relations(target="VEGFA", effect="binds")) == [("heparin", "binds", "VPF")]


def test_what_a_query_cannot_see_is_said(whole):
    with pytest.warns(BiosiftWarning, match="hides 1 paper that has no year"):
        assert len(list(whole.relations(agent="Quaranol", years=2021))) == 1
    with pytest.warns(BiosiftWarning, match="nearest names are: Quaranol"):
        assert not list(whole.relations(agent="Quaronol"))
    whole.add([Document("plain", "Words.")], triggers=False)
    with pytest.warns(BiosiftWarning, match="1 of the 4 documents"):
        whole.relations()


def test_an_empty_library_has_no_relations_and_no_complaint(empty):
    assert list(empty.relations()) == []


def test_the_results_of_events_are_indexed_without_a_model(empty, facts, cli, tmp_path):
    (tmp_path / "job").mkdir()
    biosift.write(facts, tmp_path / "job" / "part.jsonl.gz")
    assert cli("index", tmp_path / "job", "--library", empty.path).status == 0
    out = cli("relations", "--target", "VEGFC", "--library", empty.path, "--to", "jsonl").out
    [row] = map(json.loads, out.splitlines())
    assert (row["id"], row["agent"], row["target_id"]) == ("b", "Quaranol", "ncbigene:7424")


def test_a_row_follows_what_is_learned_about_its_paper(whole, facts):
    whole.add([Document("c", facts[2].text, meta={"year": 2024, "retracted": True})])
    rows = whole.relations(agent="Quaranol", years="2024")
    assert [(row.id, row.year, row.retracted) for row in rows] == [("c", 2024, True)]


def test_rows_are_narrowed_by_species(empty, annotated):
    empty.add([annotated(id, f"In {id} Zorbin binds heparin.") for id in ("mice", "rats")])
    assert [row.id for row in empty.relations(species="mouse")] == ["mice"]
