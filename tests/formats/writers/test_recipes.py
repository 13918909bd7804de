"""The recipes in docs/outputs.md, run as they stand there."""

import sys

import pytest

from biosift.formats.writers import write
from biosift.text.document import Document


@pytest.fixture(autouse=True)
def outputs(tmp_path, monkeypatch, article, marked):
    monkeypatch.chdir(tmp_path)
    documents = [article, marked("🧬 NA overgrows.", "NA", "grows", id="007"), Document("e", "")]
    write(documents, "triggers.csv")
    write([*documents, Document("9", "", deleted=True)], "triggers.jsonl")


@pytest.mark.parametrize(("name", "column"), [("pandas", "text"), ("pandas-csv", "trigger")])
def test_pandas_gets_a_row_for_each_trigger(recipe, name, column):
    table = recipe("outputs.md", name)["triggers"]
    assert list(table["id"]) == ["12345678"] * 4 + ["007"] * 2
    assert list(table[column])[3:] == ["growth", "NA", "grows"]
    assert table["score"].max() == 0.98


def test_spacy_gets_a_span_for_each_trigger(recipe, monkeypatch):
    if "torch" not in sys.modules:
        monkeypatch.setitem(sys.modules, "torch", None)  # spaCy would spend seconds importing it
    docs = recipe("outputs.md", "spacy")["docs"]
    first, second, *_ = (doc.spans["triggers"] for doc in docs)
    assert (first[1].text, first[1].label_, len(first)) == ("apoptosis", "Cell_death", 4)
    assert [span.text for span in second] == ["NA", "overgrows"]
