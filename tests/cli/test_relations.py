import csv
import json

import pytest

from biosift import Extractor

PAPERS = {
    "1": "Curcumin inhibited VEGF expression in mice.",
    "2": "Curcumin suppressed the expression of vascular endothelial growth factor.",
    "3": "Curcumin induced VEGF expression.",
    "4": "Dexamethasone inhibited IL-6 expression.",
}


@pytest.fixture
def papers(tmp_path):
    path = tmp_path / "papers.jsonl"
    path.write_text("".join(json.dumps({"id": i, "text": t}) + "\n" for i, t in PAPERS.items()))
    return path


def records(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_a_typed_sentence_gives_its_row(cli):
    result = cli("relations", "--text", "Aspirin did not inhibit VEGFA expression.", "--threads", 1)
    [row] = records(result)
    assert (row["agent_id"], row["target_id"]) == ("mesh:D001241", "ncbigene:7422")
    assert (row["effect"], row["aspect"], row["negated"]) == ("decreases", "Gene_expression", True)
    assert result.err.startswith("1 relation found.\n1 record read")


def test_files_and_their_library_give_the_same_rows_and_groups(cli, papers, tmp_path):
    library, wanted = tmp_path / "my.db", ("--target", "VEGF", "--effect", "decreases")
    assert cli("index", papers, "--library", library, "--threads", 1).status == 0
    rows = records(cli("relations", papers, *wanted, "--threads", 1))
    assert [row["id"] for row in rows] == ["1", "2"]
    stored = records(cli("relations", "--library", library, *wanted))
    assert sorted(stored, key=lambda row: row["id"]) == rows

    cli("relations", "--library", library, *wanted, "--group", "-o", tmp_path / "out.csv")
    [group] = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (group["papers_for"], group["ids_against"], group["disputed"]) == ("2", "3", "yes")


def test_the_results_of_events_are_not_read_again(cli, papers, tmp_path, monkeypatch):
    cli("events", papers, "-o", tmp_path / "whole.jsonl", "--threads", 1)
    cli("events", papers, "-o", tmp_path / "part.jsonl", "--match", "IL-6", "--threads", 1)
    again = records(cli("relations", tmp_path / "part.jsonl", "--threads", 1))
    monkeypatch.delattr(Extractor, "pipe")
    assert records(cli("relations", tmp_path / "whole.jsonl", "--threads", 1)) == again
    assert [row["id"] for row in again] == list(PAPERS)


def test_a_labs_own_name_is_found_under_its_synonym(cli, tmp_path):
    (tmp_path / "names.csv").write_text("name,synonyms,type\nZorvanib,ZQ-17,chemical\n")
    text = ("--text", "ZQ-17 inhibited VEGF expression.", "--threads", 1)
    result = cli("relations", *text, "--vocabulary", tmp_path / "names.csv", "--agent", "zorvanib")
    assert [(row["agent"], row["agent_name"]) for row in records(result)] == [("ZQ-17", "Zorvanib")]


def test_a_library_without_relations_prints_the_command_that_finds_them(cli, papers, tmp_path):
    cli("index", papers, "--library", tmp_path / "my.db", "--no-triggers")
    result = cli("relations", "--library", tmp_path / "my.db", "-o", tmp_path / "out.csv")
    assert result.status == 1
    assert "biosift index --annotate --library FILE -m general" in result.err
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--text", "x", "--effect", "inhibits"], "--effect inhibits"),
        (["--text", "x", "--year", "soon"], "not a year"),
        (["--text", "x", "--to", "brat"], "graphml"),
        (["--text", "x", "--library", "my.db"], "not both"),
        (["--library", "my.db", "-m", "cg"], "already found"),
    ],
)
def test_a_mistake_in_the_options_ends_with_status_2(cli, arguments, message):
    result = cli("relations", *arguments)
    assert result.status == 2
    assert message in " ".join(result.err.replace("│", " ").split())


def test_the_output_never_replaces_an_input(cli, papers):
    before = papers.read_bytes()
    assert cli("relations", papers, "-o", papers).status == 1
    assert papers.read_bytes() == before
