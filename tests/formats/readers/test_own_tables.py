"""A row of a spreadsheet that biosift wrote is a sentence of a paper, and never the paper."""

from dataclasses import replace

import pytest

import biosift
from biosift.formats.relation_groups import grouped
from biosift.formats.relation_rows import RelationRow

FIRST, SECOND = "Aspirin did not inhibit VEGFA expression.", "TP53 may bind MDM2."
CITATION = {"title": "On aspirin", "year": 2020, "doi": "10.1000/x", "pmid": "5"}
every_kind = pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])


def relation_row():
    return RelationRow(
        **dict.fromkeys(RelationRow._fields)
        | {"id": "notes", "sentence": FIRST, "title": "On aspirin", "doi": "10.1000/x"}
        | {"agent": "Aspirin", "agent_type": "Simple_chemical", "agent_start": 0, "agent_end": 7}
        | {"target": "VEGFA", "target_type": "Gene", "target_start": 24, "target_end": 29}
        | {"effect": "decreases", "stated": "decreases", "score": 0.9}
        | dict.fromkeys(("negated", "speculated", "retracted"), False)
    )


@every_kind
@pytest.mark.parametrize("rows", ["events", "triggers", "relations", "groups"])
def test_each_row_reads_back_as_an_excerpt_of_its_paper(tmp_path, read_all, denial, rows, suffix):
    paper = replace(denial, meta=CITATION)
    items = {
        "events": [paper],
        "triggers": [replace(paper, events=(), relations=(), entities=(), provenance=None)],
        "relations": [relation_row()],
        "groups": grouped([relation_row()]),
    }
    biosift.write(items[rows], file := tmp_path / f"found.{suffix}")
    result = read_all(file)
    assert (set(result.ids), result.said) == ({"notes"}, "")
    assert set(result.texts) == ({FIRST, SECOND} if rows in ("events", "triggers") else {FIRST})
    assert all("excerpt" in document.meta for document in result.documents)


@every_kind
def test_a_found_sentence_keeps_its_place_and_its_first_sign(tmp_path, read_all, suffix):
    meta = CITATION | {"excerpt": {"start": 40, "end": 57}, "retracted": True}
    biosift.write([biosift.Document("5", "+/- <i>a</i> grew", meta=meta)], tmp_path / f"a.{suffix}")
    [document] = read_all(tmp_path / f"a.{suffix}").documents
    assert (document.id, document.text) == ("5", "+/- <i>a</i> grew")
    assert {key: document.meta[key] for key in meta} == meta


def test_a_sheet_stays_marked_after_columns_are_deleted_but_not_with_abstracts_added(load):
    [row] = load("id,trigger,sentence,title,Keep?\n5,grew,It grew.,T,yes\n").documents
    [paper] = load("id,trigger,sentence,title,Abstract\n5,grew,It grew.,T,All of it.\n").documents
    assert (row.text, "excerpt" in row.meta) == ("It grew.", True)
    assert (paper.text, "excerpt" in paper.meta) == ("T\nAll of it.", False)


@pytest.mark.parametrize("name", ["events.txt", "bare.txt", "relations.txt", "relations.sif"])
def test_output_that_cannot_be_marked_is_not_read_as_a_paper(tmp_path, read_all, denial, name):
    items = {"events.txt": denial, "bare.txt": biosift.Document("5", FIRST)}
    biosift.write([items.get(name) or relation_row()], tmp_path / name)
    (tmp_path / "notes.txt").write_text("Monday (2 events)\nCells grew.")
    result = read_all(tmp_path)
    assert result.ids == ["notes"]
    assert f"{name}: it is biosift's output" in result.said


def test_relations_in_json_lines_get_one_message_and_not_one_a_row(load):
    row = '{"id": "7", "agent": "A", "effect": "binds", "target": "B", "sentence": "A binds B."}\n'
    with pytest.raises(biosift.BiosiftError, match=r"rows\.jsonl: it is a table of relations"):
        load(row * 3, "rows.jsonl")
