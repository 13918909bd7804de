from dataclasses import replace

import pytest

from biosift import Extractor
from biosift.errors import BiosiftWarning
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
