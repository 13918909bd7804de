import pytest

from biosift.formats.parsing.article import Article, abstract_of
from biosift.library.library import Library
from biosift.text.document import Document, Trigger
from biosift.text.provenance import Provenance
from biosift.text.sentences import split_sentences

_TYPES = {
    "induces": "Positive_regulation",
    "inhibits": "Negative_regulation",
    "blocks": "Negative_regulation",
    "binds": "Binding",
}
# Invented papers: PMID, year, title, abstract.
_PAPERS = [
    ("101", "2015", "VEGF in wounds", "VEGF induces angiogenesis. Healing took nine days."),
    ("102", "2019", "An antibody", "Zorbimab inhibits VEGF and binds heparin. Mice tolerated it."),
    ("103", "2021", "Cytokines", "IL-2 (p<0.05) blocks NF-κB or its partners. IL-21 did not."),
    ("104", "2022", "Velotinib", "Velotinib is a kinase inhibitor. Velotinib inhibits JAK2."),
    ("105", "2023", "Retracted: Quaranol", "Quaranol is a treatment for gout."),
]


@pytest.fixture(scope="session")
def article():
    def make(title="A title", abstract="", **facts):
        return Article(title=title, abstract=abstract_of(abstract), **facts).document()

    return make


@pytest.fixture(scope="session")
def tagged():
    """Give a document triggers as `biosift triggers` would, from a word list and not a model."""

    def tag(document, identity="0123456789abcdef"):
        text = document.text
        return Document(
            document.id,
            text,
            meta={**document.meta, "model": {"name": "words", "identity": identity}},
            provenance=Provenance("words", identity),
            sentences=tuple(split_sentences(text)),
            triggers=tuple(
                Trigger(text.index(word), text.index(word) + len(word), word, _TYPES[word], 0.5)
                for word in sorted(filter(text.__contains__, _TYPES), key=text.index)
            ),
        )

    return tag


@pytest.fixture
def papers(article):
    return [article(title, text, pmid=pmid, date=year) for pmid, year, title, text in _PAPERS]


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "shelf").mkdir()
    return Library.open(tmp_path / "shelf" / "my #1 100% é.db", create=True)


@pytest.fixture
def library(empty, papers, tagged):
    empty.add(map(tagged, papers))
    return empty
