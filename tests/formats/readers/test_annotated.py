"""Formats that bring annotations: PubTator, BioC, brat and JSON Lines."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.errors import InputError
from biosift.formats.readers.standoff import read_corpus
from biosift.formats.writers import write
from biosift.text.document import Document, Entity, Trigger

AWKWARD = st.text('ab \u200b\u0301\U0001d6fcé\u2009<&"|', min_size=1, max_size=12)


def test_pubtator_keeps_annotations_and_names_the_line_that_it_cannot(load):
    result = load(
        "7|t|On p53\n7|a|It binds DNA.\n7\t3\t6\tp53\tGene\t7157\n7\t16\t19\tDNA\tChemical\n"
        "7\t0\t2\tXX\tGene\n7\tBind\t7157\tD004247\n"
    )
    [document] = result.documents
    assert document.entities == (
        Entity(3, 6, "p53", "Gene", "7157"),
        Entity(16, 19, "DNA", "Chemical"),
    )
    assert document.meta["relations"] == [["Bind", "7157", "D004247"]]
    assert "line 5" in result.said


@pytest.mark.parametrize("offset", [102, 105], ids=["characters", "bytes"])
def test_bioc_offsets_are_moved_to_the_joined_text(load, offset):
    mark = {
        "infons": {"type": "Gene"},
        "text": "p53",
        "locations": [{"offset": offset, "length": 3}],
    }
    passages = [
        {"offset": 0, "infons": {"type": "title"}, "text": "Title"},
        {"offset": 100, "text": "\U0001d6fc p53", "annotations": [mark]},
    ]
    [document] = load(json.dumps({"PubTator3": [{"id": 7, "passages": passages}]})).documents
    assert (document.id, document.entities) == ("7", (Entity(8, 11, "p53", "Gene"),))


def test_a_bad_bioc_document_is_named(load):
    good = {"id": "b", "passages": [{"offset": 0, "text": "Fine."}]}
    result = load(json.dumps([{"documents": [{"id": "a", "passages": [{"text": 5}]}, good]}]))
    assert result.ids == ["b"]
    assert "record 1 (a)" in result.said


@pytest.mark.parametrize("format", ["pubtator", "bioc-xml", "bioc-json", "jsonl"])
@given(title=AWKWARD, before=AWKWARD, after=AWKWARD)
def test_what_is_written_reads_back_with_exact_offsets(
    read_all, tmp_path_factory, format, title, before, after
):
    text = f"{title}\n{before}p53{after}"
    start = text.index("p53")
    document = Document("d", text, entities=(Entity(start, start + 3, "p53", "Gene"),))
    write([document], file := tmp_path_factory.getbasetemp() / "written", format)
    [again] = read_all(file).documents
    assert (again.id, again.text, again.entities) == ("d", text, document.entities)


def test_brat_offsets_count_crlf_and_astral_characters(read_all, tmp_path):
    (tmp_path / "a.txt").write_bytes("\U0001d6fc\r\np53 binds".encode())
    (tmp_path / "a.ann").write_text("T1\tGene 3 6\tp53\nT2\tBinding 7 12\tbinds\nE1\tBinding:T2\n")
    (tmp_path / "annotation.conf").write_text("[entities]\nGene\n")
    for documents in (read_all(tmp_path).documents, read_corpus(tmp_path)):
        assert [(d.id, d.entities, d.triggers) for d in documents] == [
            ("a", (Entity(3, 6, "p53", "Gene"),), (Trigger(7, 12, "binds", "Binding"),))
        ]
    assert read_all(tmp_path / "a.ann", tmp_path / "a.txt").ids == ["a"]


def test_brat_offsets_follow_a_text_that_git_turned_into_crlf(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"p53\r\n\r\nbinds\r\n")
    (tmp_path / "a.ann").write_text("T1\tGene 0 3\tp53\nT2\tWord 5 10\tbinds\n")
    [document] = read_corpus(tmp_path)
    assert document.entities == (Entity(0, 3, "p53", "Gene"), Entity(7, 12, "binds", "Word"))


def test_numbers_that_json_cannot_hold_become_null(load):
    [document] = load('{"text": "a", "n": [NaN, 1e999, -Infinity, 0.5]}').documents
    assert document.meta["n"] == [None, None, None, 0.5]


@pytest.mark.parametrize("content", ['[\n{"text": "a"},\n{"text": "b"}\n]', '{\n "text": "a"\n}'])
def test_one_json_value_named_jsonl_gets_one_message(load, content):
    with pytest.raises(InputError, match="not JSON Lines"):
        load(content, "a.jsonl")


def test_a_corpus_with_wrong_offsets_is_refused_by_line(tmp_path):
    (tmp_path / "a.txt").write_text("p53 binds")
    (tmp_path / "a.a2").write_text("T1\tBinding 0 5\tbinds\n")
    with pytest.raises(InputError, match=r"a\.a2, line 1: the text at 0 5 is 'p53 b'"):
        read_corpus(tmp_path)


def test_json_lines_pass_other_keys_through_and_name_bad_lines(load):
    deep = '{"text": "x", "k": ' + "[" * 100_000 + "]" * 100_000 + "}"
    result = load(
        '{"id": 12345.0, "text": "A\\r\\nb", "year": 2020, "source": "lab", "passages": []}\n'
        f'{{"id": "cut", "te\n{{"id": "bare"}}\n{deep}\n{{"text": "C"}}\n'
    )
    assert (result.ids, result.texts) == (["12345", "export-5"], ["A\r\nb", "C"])
    assert result.documents[0].meta == {"year": 2020, "source": "lab", "passages": []}
    for cause in ("line 2: it is not JSON", 'line 3: record bare has no "text"', "4: it is nested"):
        assert cause in result.said


def test_pubtator_3_keeps_its_journal_and_makes_no_link_of_a_relation_between_concepts(load):
    mark = {"id": "0", "infons": {"type": "Gene"}, "locations": [{"offset": 0, "length": 4}]}
    infons = {"type": "title", "journal": "J. Invented Cells. 2021 Mar;23(3):268. doi: 10.5555/x"}
    relation = {"infons": {"role1": {"name": "TRV4"}}, "nodes": [{"refid": "0", "role": "0,0"}]}
    passage = {"offset": 0, "infons": infons, "text": "TRV4 binds.", "annotations": [mark]}
    cited = {"id": "99000001", "pmid": 99000001, "passages": [passage], "relations": [relation]}
    keyed = cited | {"journal": "Invented Cells", "date": "2020-02-01T00:00:00Z"}
    first, second = load(json.dumps({"PubTator3": [cited, keyed]})).documents
    assert (first.meta["journal"], first.links) == ("J. Invented Cells", ())
    assert (second.meta["journal"], second.meta["year"]) == ("Invented Cells", 2020)
    assert (first.meta["pmid"], first.meta.get("pmid_guessed")) == ("99000001", None)


def test_a_bioc_relation_is_a_link_between_standoff_ids(load):
    marks = [
        {"id": "LF", "locations": [{"offset": 0, "length": 1}, {"offset": 6, "length": 1}]},
        {"id": "SF", "locations": [{"offset": 9, "length": 2}]},
    ]
    nodes = [{"refid": "LF", "role": "Long"}, {"refid": "SF", "role": "Short"}]
    relations = [{"infons": {"type": "ABBR"}, "nodes": nodes}, {"nodes": [{"refid": "gone"}]}]
    passage = {"offset": 0, "text": "A and B (AB)", "annotations": marks, "relations": relations}
    [document] = load(json.dumps({"id": "a", "passages": [passage]})).documents
    assert [(e.id, e.fragments) for e in document.entities] == [
        ("T1", ((0, 1), (6, 7))),
        ("T2", ()),
    ]
    assert [(link.type, link.needs) for link in document.links] == [("ABBR", ("T1", "T2"))]


@pytest.mark.parametrize(
    "content", ["ID|t|Title.\nID|a|Text.\n", '{"id": "ID", "passages": [{"text": "Text."}]}']
)
def test_a_documents_id_is_at_most_a_guess_at_its_pmid(load, content):
    [numbered] = load(content.replace("ID", "2")).documents
    assert (numbered.id, "pmid" in numbered.meta) == ("2", False)
    [likely] = load(content.replace("ID", "227508")).documents
    assert (likely.meta["pmid"], likely.meta["pmid_guessed"]) == ("227508", True)
