from dataclasses import replace

import pytest

from biosift import Extractor
from biosift.errors import BiosiftWarning
from biosift.library.store import reannotating
from biosift.library.store.annotator import unannotated
from biosift.library.store.schema import LibraryError
from biosift.runtime.folder import ModelFolder
from biosift.text.document import Document
from biosift.text.provenance import Provenance

NEW = Document("new", "TNF inhibits apoptosis.")


@pytest.fixture(scope="module")
def detector():
    return Extractor.load("cg", events=ModelFolder.open("cg").task == "events", threads=1)


@pytest.fixture
def older(empty, papers, tagged):
    """A library from a release with another `cg`, and with one document that was never tagged."""
    model = Provenance("cg", "0123456789abcdef")
    empty.add([replace(d, provenance=model) for d in map(tagged, papers)])
    empty.add([Document("plain", "VEGF binds heparin.")], triggers=False)
    return empty


@pytest.mark.parametrize("asked", [None, "cg"])
def test_indexing_brings_the_triggers_up_to_the_bundled_model(older, papers, detector, asked):
    before = [each.text for each in older.search("VEGF")]
    with pytest.warns(BiosiftWarning, match="its 5 documents are detected again"):
        older.add([NEW], model=asked)
    for paper in (*papers, NEW):
        found = older.get(paper.id)
        assert found.triggers == detector(paper).triggers
        assert found.meta == {**paper.meta, "model": detector.provenance.to_json()}
    assert older.get("plain").triggers == ()
    assert older.summary().model.identity == detector.identity
    assert [each.text for each in older.search("VEGF")] == before
    assert [each.text for each in older.search("angiogenesis")] == ["VEGF induces angiogenesis."]


def test_an_interrupted_upgrade_changes_nothing(older, papers):
    def interrupt(_):
        raise KeyboardInterrupt

    before = older.summary(), [older.get(each.id) for each in papers]
    with pytest.warns(BiosiftWarning), pytest.raises(KeyboardInterrupt):
        older.add([NEW], advance=interrupt)
    assert (older.summary(), [older.get(each.id) for each in papers]) == before


def test_plain_indexing_and_another_model_leave_the_triggers(older):
    before = older.get("101")
    older.add([NEW], triggers=False)
    with pytest.raises(LibraryError, match="cannot be mixed"):
        older.add([NEW], model="genia")
    assert older.get("101") == before


def test_a_stopped_change_of_model_shows_nothing_and_is_continued(library, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    def counting(self, documents, pipe=Extractor.pipe):
        return pipe(self, (read.append(each.id) or each for each in documents))

    monkeypatch.setattr(reannotating, "_BATCH", 2)
    before, read, steps = (library.summary(), list(library)), [], []
    with pytest.raises(KeyboardInterrupt):
        library.annotate("general", advance=interrupt)
    assert (library.summary(), list(library)) == before

    monkeypatch.setattr(Extractor, "pipe", counting)
    library.annotate(advance=steps.append)
    assert read == ["103", "104", "105"] and sum(steps) == 5
    assert (library.summary().model.name, library.summary().unannotated) == ("general", 0)
    expected = list(Extractor.load("general", threads=1).pipe(map(unannotated, before[1])))
    assert [list(each.annotations()) for each in library] == [
        list(each.annotations()) for each in expected
    ]
    assert library.annotate("general") == 0


def test_the_command_annotates_texts_that_were_stored_alone(empty, cli):
    empty.add([NEW], triggers=False)
    result = cli("index", "--annotate", "--library", empty.path, "--threads", 1)
    assert result.status == 0 and "1 annotated; 1 in all" in result.err
    assert [sentence.id for sentence in empty.search(entity="TNF")] == ["new"]


@pytest.mark.parametrize("more", [["--text", "Words."], ["--no-triggers"]])
def test_annotating_takes_no_input_and_needs_a_model(library, cli, more):
    assert cli("index", "--annotate", *more, "--library", library.path).status == 2


def test_a_vocabulary_is_kept_and_applies_to_papers_old_and_new(empty, tmp_path):
    (table := tmp_path / "names.csv").write_text("name,synonyms,type\nZorbimab,ZB-17,chemical\n")
    empty.add([Document("old", "ZB-17 inhibits TNF.")])
    with pytest.warns(BiosiftWarning, match="its 1 documents are annotated again"):
        empty.add([], vocabulary=table)
    table.unlink()
    empty.add([Document("new", "Zorbimab binds TNF.")])
    assert [sentence.id for sentence in empty.search(entity="zb17")] == ["old", "new"]
    assert empty.annotate() == 0
