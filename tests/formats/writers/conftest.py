import pytest

from biosift.text.document import Document, Entity, Trigger
from biosift.text.sentences import split_sentences


@pytest.fixture(scope="session")
def marked():
    """Make a document whose triggers are `words`, each at its first place in the text."""

    def make(text, *words, id="d", type="Growth", entities=(), **meta):
        def span(word):
            return text.index(word), text.index(word) + len(word), word

        return Document(
            id,
            text,
            meta=meta,
            sentences=tuple(split_sentences(text)),
            triggers=tuple(Trigger(*span(word), type, 0.75) for word in words),
            entities=tuple(Entity(*span(word), *rest) for word, *rest in entities),
        )

    return make


@pytest.fixture(scope="session")
def article():
    text = "TGF-β induces apoptosis.\nIL-10 blocks growth. IL-1 does not."
    return Document(
        "12345678",
        text,
        meta={
            "title": "TGF-β induces apoptosis.",
            "year": 2020,
            "journal": "Cell Notes",
            "retracted": True,
            "sections": [{"title": "RESULTS", "start": 25, "end": 60}],
        },
        sentences=((0, 24), (25, 45), (46, 60)),
        triggers=(
            Trigger(6, 13, "induces", "Positive_regulation", 0.98),
            Trigger(14, 23, "apoptosis", "Cell_death", 0.9),
            Trigger(31, 37, "blocks", "Negative_regulation", 0.6),
            Trigger(38, 44, "growth", "Growth", 0.4),
        ),
        entities=(Entity(0, 5, "TGF-β", "Gene", "NCBI:7040"),),
    )
