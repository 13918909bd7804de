"""BioASQ submissions whose snippets come from a library."""

import json

import pytest

from biosift.text.document import Document

ADDRESS = "http://www.ncbi.nlm.nih.gov/pubmed/"


@pytest.fixture
def test_set(tmp_path):
    def write(*questions):
        (path := tmp_path / "questions.json").write_text(json.dumps({"questions": questions}))
        return path

    return write


def test_a_submission_takes_missing_snippets_from_the_library(library, cli, test_set):
    path = test_set(
        {"id": "found", "type": "summary", "body": "How does zorbimab affect VEGF?"},
        {"id": "given", "type": "summary", "body": "Is it?", "snippets": [{"text": "It is not."}]},
        {"id": "poor", "type": "summary", "body": "Which gene causes angiogenesis in Marfan?"},
        {"id": "none", "type": "yesno", "body": "Do otters hibernate?"},
    )
    result = cli("answer", path, "--library", library.path)
    found, given, poor, none = json.loads(result.out)["questions"]
    assert found["documents"] == ["102", "101"] and "Zorbimab" in found["ideal_answer"]
    assert given["ideal_answer"] == "It is not." and "documents" not in given
    assert poor["documents"] == ["101"] and poor["ideal_answer"]
    assert none["exact_answer"] == "yes" and "question none has no snippets" in result.err
    assert cli("answer", path, "--library", library.path, "-o", library.path).status == 1


def test_phase_a_has_addresses_and_offsets_in_each_section(library, cli, test_set, tmp_path):
    library.add([Document("notes", "Velotinib is an inhibitor of a kinase.")], triggers=False)
    path = test_set({"id": "q", "type": "summary", "body": "What is velotinib?"})
    output = tmp_path / "out.json"
    result = cli("answer", path, "--library", library.path, "--phase-a", "-o", output)
    [record] = json.loads(output.read_text())["questions"]
    assert record["documents"] == [f"{ADDRESS}104"] and "such as notes" in result.err
    sections = {
        "title": "Velotinib",
        "abstract": "Velotinib is a kinase inhibitor. Velotinib inhibits JAK2.",
    }
    assert {each["beginSection"] for each in record["snippets"]} == set(sections)
    for each in record["snippets"]:
        span = slice(each["offsetInBeginSection"], each["offsetInEndSection"])
        assert sections[each["endSection"]][span] == each["text"]
    assert cli("check", output, path).status == 0
    assert cli("answer", path, "--phase-a").status == 2


SNIPPET = {
    "document": f"{ADDRESS}7",
    "text": "It is.",
    "beginSection": "title",
    "endSection": "title",
    "offsetInBeginSection": 3,
    "offsetInEndSection": 9,
}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, None),
        ({"documents": ["7"]}, f"Write it as {ADDRESS}PMID"),
        ({"documents": [f"{ADDRESS}7"] * 2}, "document 2 is repeated"),
        ({"documents": [f"{ADDRESS}{n}" for n in range(1, 12)]}, "11 documents"),
        ({"snippets": [SNIPPET] * 11}, "11 snippets"),
        ({"snippets": ["It is."]}, 'snippet 1 has no "text"'),
        ({"snippets": [SNIPPET | {"endSection": "body"}]}, "title or abstract"),
        ({"snippets": [SNIPPET | {"offsetInEndSection": "9"}]}, "a whole number"),
        ({"snippets": [SNIPPET | {"offsetInEndSection": 2}]}, "ends before it begins"),
        ({"exact_answer": "maybe"}, 'Give "yes" or "no"'),
    ],
)
def test_check_knows_phase_a(cli, test_set, tmp_path, change, message):
    path = test_set({"id": "q", "type": "yesno", "body": "Is it?"})
    record = {"id": "q", "documents": [f"{ADDRESS}7"], "snippets": [SNIPPET]} | change
    (submission := tmp_path / "s.json").write_text(json.dumps({"questions": [record]}))
    result = cli("check", submission, path)
    assert result.status == bool(message)
    assert message in result.err if message else not result.err


def test_bare_ids_pass_unless_phase_a_is_asked_for(cli, test_set, tmp_path):
    path = test_set({"id": "q", "type": "summary", "body": "Why?"})
    record = {"id": "q", "ideal_answer": "So.", "documents": ["7"]}
    (submission := tmp_path / "s.json").write_text(json.dumps({"questions": [record]}))
    assert cli("check", submission, path).status == 0
    assert '"snippets" is missing' in cli("check", submission, path, "--phase-a").err
