from dataclasses import replace

import pytest

from biosift import TriggerDetector
from biosift.errors import BiosiftWarning
from biosift.library.indexing import index
from biosift.library.retrieval.search import search
from biosift.library.store.schema import LibraryError
from biosift.text.document import Document

NEW = Document("new", "TNF inhibits apoptosis.")


@pytest.fixture(scope="module")
def detector():
    return TriggerDetector.load("cg")


@pytest.fixture
def older(empty, papers, tagged):
    """A library from a release with another `cg`, and with one document that was never tagged."""
    model = {"name": "cg", "identity": "0123456789abcdef"}
    index(empty, [replace(d, meta={**d.meta, "model": model}) for d in map(tagged, papers)])
    index(empty, [Document("plain", "VEGF binds heparin.")], triggers=False)
    return empty


@pytest.mark.parametrize("asked", [None, "cg", "loaded"])
def test_indexing_brings_the_triggers_up_to_the_bundled_model(older, papers, detector, asked):
    before = [each.text for each in search(older, "VEGF")]
    with pytest.warns(BiosiftWarning, match="its 5 documents are detected again"):
        index(older, [NEW], model=detector if asked == "loaded" else asked)
    for paper in (*papers, NEW):
        found = older.get(paper.id)
        assert found.triggers == detector(paper).triggers
        assert found.meta == {**paper.meta, "model": {"name": "cg", "identity": detector.identity}}
    assert older.get("plain").triggers == ()
    assert older.summary().model.identity == detector.identity
    assert [each.text for each in search(older, "VEGF")] == before
    assert [each.text for each in search(older, "angiogenesis")] == ["VEGF induces angiogenesis."]


def test_an_interrupted_upgrade_changes_nothing(older, papers):
    def interrupt(_):
        raise KeyboardInterrupt

    before = older.summary(), [older.get(each.id) for each in papers]
    with pytest.warns(BiosiftWarning), pytest.raises(KeyboardInterrupt):
        index(older, [NEW], advance=interrupt)
    assert (older.summary(), [older.get(each.id) for each in papers]) == before


def test_plain_indexing_and_another_model_leave_the_triggers(older):
    before = older.get("101")
    index(older, [NEW], triggers=False)
    with pytest.raises(LibraryError, match="cannot be mixed"):
        index(older, [NEW], model="genia")
    assert older.get("101") == before
