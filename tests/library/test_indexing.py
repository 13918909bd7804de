import json
import sqlite3
from contextlib import closing
from dataclasses import astuple, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.errors import BiosiftWarning, InputError
from biosift.events.detector import TriggerDetector
from biosift.events.extractor import Extractor
from biosift.formats.parsing.article import Section
from biosift.formats.readers import read
from biosift.library.indexing import Changes
from biosift.library.library import Library
from biosift.library.store.schema import LibraryError
from biosift.text.document import Document, Entity

UPDATE = """<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID>101</PMID><Article><ArticleTitle>VEGF in burns</ArticleTitle>
<Abstract><AbstractText>Healing took ten days.</AbstractText></Abstract></Article></MedlineCitation>
</PubmedArticle><DeleteCitation><PMID>102</PMID><PMID>999</PMID></DeleteCitation>
</PubmedArticleSet>"""


def add(library, *documents):
    return library.add(documents, triggers=False)


def stored(library):
    return {document.id: document.text for document in library.search(documents=True)}


def test_a_document_comes_back_as_it_went_in(empty, papers, tagged):
    entities = (
        Entity(10, 14, "IL-2", "Gene", "3558", id="T1", equivalents=("T2",)),
        Entity(10, 14, "IL-2", "Gene", id="T2", fragments=((10, 12), (13, 14))),
    )
    paper = replace(tagged(papers[2]), entities=entities)
    empty.add([paper])
    assert empty.get("103") == paper and empty.get("nothing") is None


def test_an_update_file_revises_and_deletes(library, cli, tmp_path):
    (tmp_path / "update.xml").write_text(UPDATE)
    result = cli("index", tmp_path / "update.xml", "--library", library.path, "--no-triggers")
    assert result.status == 0 and "0 added, 1 updated, 0 unchanged, 1 deleted; 4 in" in result.err
    assert [s.text for s in library.search("healing")] == ["Healing took ten days."]
    assert not list(library.search("zorbimab")) and not library.get("101").triggers


def test_indexing_again_changes_nothing_and_keeps_the_triggers(library, papers):
    before = list(library.search(documents=True))
    assert add(library, *papers) == Changes(unchanged=5)
    assert library.add(papers) == Changes(unchanged=5)  # the model "words" could not be loaded
    assert list(library.search(documents=True)) == before


def test_exports_merge_by_pmid_or_doi(empty, article):
    add(empty, article("T", "From Scopus.", doi="10.1000/ABC", journal="Gut"))
    add(empty, article("T", "From a list.", pmid="7"))
    assert len(stored(empty)) == 2
    add(empty, article("T", "From PubMed.", pmid="7", doi="https://doi.org/10.1000/abc"))
    assert stored(empty) == {"7": "T\nFrom PubMed."} and empty.get("7").meta["journal"] == "Gut"


def test_a_paper_known_by_its_doi_takes_its_pmid_as_id(empty, article):
    add(empty, article("T", "A.", doi="10.1000/a"), article("T", "A.", doi="10.1000/a", pmid="7"))
    assert list(stored(empty)) == ["7"]
    assert add(empty, Document("7", "", deleted=True)).deleted == 1


def test_two_pmids_with_one_doi_both_stay(empty, article):
    add(empty, *(article("T", "A.", doi="10.1000/a", pmid=pmid) for pmid in "12"))
    assert list(stored(empty)) == ["1", "2"]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_the_fullest_text_and_a_retraction_stay_in_any_order(empty, article, order):
    exports = [
        article("T", pmid="7", journal="Gut"),
        article("T", "An abstract.", pmid="7", retracted=True),
        article("T", "An abstract.", pmid="7", body=[Section("Results", "It grew. " * 900)]),
    ]
    add(empty, *(exports[n] for n in order))
    paper = empty.get("7")
    assert (paper.text, paper.meta["sections"]) == (exports[2].text, exports[2].meta["sections"])
    assert paper.meta["retracted"] and paper.meta["journal"] == "Gut"


def test_a_title_alone_does_not_replace_an_abstract(empty, article):
    add(empty, article("T", "An abstract.", pmid="7"), article("T", pmid="7"))
    assert stored(empty) == {"7": "T\nAn abstract."}


def test_files_of_one_name_both_stay_and_each_can_be_revised(empty, tmp_path, monkeypatch):
    def save(folder, text):
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / folder)
        (tmp_path / folder / "paper.txt").write_text(text)
        return add(empty, *read("paper.txt"))

    assert [save("a", "Ants."), save("b", "Bees.")] == [Changes(added=1)] * 2
    assert save("b", "Wasps.") == Changes(updated=1)
    assert save("moved", "Ants.") == Changes(unchanged=1)
    assert stored(empty) == {"paper": "Ants.", "paper~2": "Wasps."}


def test_a_pdf_replaces_its_abstract_but_not_its_supplement(empty, article):
    pdf = {"doi": "10.1000/a", "pages": 2}
    files = [Document("paper", "Body. " * 9, meta=pdf), Document("extra", "Tables.", meta=pdf)]
    add(empty, article("T", "A.", doi="10.1000/a"), *files)
    assert add(empty, *files) == Changes(unchanged=2)
    assert list(stored(empty).values()) == ["Body. " * 9, "Tables."]


def test_row_numbers_and_repeated_ids_lose_nothing(empty, tmp_path, cli):
    for name, texts in (("a.jsonl", ["Ants.", "Bees."]), ("b.jsonl", ["Cats."])):
        (tmp_path / name).write_text("".join(f'{{"id": 1, "text": "{t}"}}\n' for t in texts))
    for row in ("Dogs,They bark.", "Eels,They swim."):  # a new export under the old name
        (tmp_path / "export.csv").write_text(f"Title,Abstract\n{row}\n")
        cli("index", tmp_path, "--library", empty.path, "--no-triggers")
    for text in ("Fleas.", "Gnats.", "Gnats."):
        cli("index", "--text", text, "--library", empty.path, "--no-triggers")
    assert sorted(text[0] for text in stored(empty).values()) == list("ABCDEFG")


def test_a_found_sentence_does_not_replace_its_paper(library, papers):
    add(library, *list(library.search("healing")))
    assert library.get("101").text == papers[0].text


def test_what_was_read_before_a_fault_is_kept(empty, papers):
    with pytest.raises(InputError, match="not valid Unicode"):
        add(empty, *papers, Document("bad", "\udc80"))
    assert len(stored(empty)) == 5


def test_a_skipped_record_gives_status_3(empty, cli):
    lines = '{"id": "a", "text": "Ants."}\n{"id": "b"}\n'
    assert cli("index", "-", "--library", empty.path, "--no-triggers", stdin=lines).status == 3
    assert stored(empty) == {"a": "Ants."}


@given(st.lists(st.tuples(st.sampled_from("123"), st.none() | st.text(max_size=30)), max_size=6))
def test_deleting_leaves_no_words_behind(changes):
    with Library.temporary() as library:
        add(
            library, *(Document(id, t or "", meta={"pmid": id}, deleted=not t) for id, t in changes)
        )
        add(library, *(Document(id, "", deleted=True) for id in "123"))
        with closing(sqlite3.connect(library.path)) as raw:
            for table in ("sentence_words", "document_words"):
                raw.execute(
                    f"CREATE VIRTUAL TABLE temp.{table}_ USING fts5vocab(main, {table}, row)"
                )
                assert not raw.execute(f"SELECT * FROM {table}_").fetchall()
            assert not raw.execute("SELECT * FROM sentences").fetchall()


def test_triggers_are_added_to_a_text_that_had_none(empty, cli):
    command = ["index", "--text", "VEGF induces angiogenesis.", "--library", empty.path]
    cli(*command, "--no-triggers")
    assert (empty.summary().tagged, empty.summary().model) == (0, None)
    assert "1 updated" in cli(*command).err
    [found] = empty.search(types=["Positive_regulation"])
    assert [trigger.text for trigger in found.triggers] == ["induces"]
    assert empty.summary().model.name == "general"


def test_the_output_of_triggers_is_indexed_without_a_model(empty, cli, monkeypatch):
    line = cli("triggers", "--text", "VEGF induces angiogenesis.").out
    monkeypatch.delattr(Extractor, "load")
    assert cli("index", "-", "--library", empty.path, stdin=line).status == 0
    assert len(empty.get("text").triggers) == len(json.loads(line)["triggers"]) > 0


def test_foreign_narrowed_and_edited_triggers_are_detected_again(empty, tagged):
    detector = TriggerDetector.load("cg", threads=1)
    text = "VEGF induces angiogenesis."
    ours = tagged(Document("a", text), detector.identity)
    narrowed = ours.provenance.narrowed_by(type=["Binding"])
    given = {
        "another model": tagged(Document("b", text)),
        "narrowed": replace(ours, id="c", provenance=narrowed),
        "do not fit": replace(ours, id="d", text=f"{text} It also inhibits apoptosis."),
        "which model": replace(ours, id="e", meta={"model": "mouse"}, provenance=None),
    }
    for cause, document in given.items():
        with pytest.warns(BiosiftWarning, match=cause):
            empty.add([document], model="cg")
        found, wanted = empty[document.id].triggers, detector(document.text).triggers
        assert [astuple(each)[:5] for each in found] == [astuple(each)[:5] for each in wanted]
    assert empty.get("e").meta["input_model"] == "mouse"


def test_a_second_model_is_refused_with_a_way_out(library, cli, tmp_path):
    with pytest.raises(LibraryError, match="cannot be mixed"):
        library.add([Document("new", "VEGF induces angiogenesis.")], model="cg")
    result = cli("index", "--text", "Words.", "--library", library.path)
    assert result.status == 1 and "come from the model words" in result.err
    everything = cli("search", "--documents", "--library", library.path).out
    cli("index", "-", "--library", tmp_path / "new.db", "-m", "cg", stdin=everything)
    moved = Library.open(tmp_path / "new.db")
    assert stored(moved) == stored(library) and moved.summary().model.name == "cg"
