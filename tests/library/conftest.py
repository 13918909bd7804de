import re

import pytest

from biosift.formats.parsing.article import Article, abstract_of
from biosift.library.library import Library
from biosift.text.annotations import Argument, Entity, Event, Relation, Trigger
from biosift.text.document import Document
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


_LINKS = {
    "VEGF": ("fplx:VEGF", "VEGF"),
    "VPF": ("ncbigene:7422", "VEGFA"),
    "VEGF-C": ("ncbigene:7424", "VEGFC"),
    "heparin": ("mesh:D006493", "Heparin"),
    "Avastin": ("mesh:D000068258", "Bevacizumab"),
    "bevacizumab": ("mesh:D000068258", "Bevacizumab"),
}
_EFFECTS = {"induces": "increases", "inhibits": "decreases", "binds": "binds"}


@pytest.fixture(scope="session")
def annotated():
    """Annotate sentences of the form "A inhibits B." as `biosift events` would, with no model."""

    def annotate(id, text, score=0.9, **meta):
        entities, triggers, events, relations = [], [], [], []
        for n, found in enumerate(re.finditer(r"(\S+) (never )?(\w+) (\S+)\.", text)):
            if found[3] not in _EFFECTS:
                continue
            agent, verb, target = (f"T{3 * n + each}" for each in (1, 2, 3))
            for part, name in ((1, agent), (4, target)):
                link = _LINKS.get(found[part], (None, None))
                entities.append(Entity(*found.span(part), found[part], "Thing", *link, score, name))
            type, effect, negated = _TYPES[found[3]], _EFFECTS[found[3]], bool(found[2])
            triggers.append(Trigger(*found.span(3), found[3], type, score, verb))
            arguments = (Argument("Cause", agent), Argument("Theme", target))
            events.append(Event(f"E{n + 1}", type, verb, arguments, negated, score=score))
            relations.append(
                Relation(
                    agent, effect, target, None, effect, None, negated, False, score, f"E{n + 1}"
                )
            )
        provenance = Provenance("words", "0123456789abcdef", events=True)
        return Document(
            id,
            text,
            meta={**meta, "model": provenance.to_json()},
            sentences=tuple(split_sentences(text)),
            entities=tuple(entities),
            triggers=tuple(triggers),
            events=tuple(events),
            relations=tuple(relations),
            provenance=provenance,
        )

    return annotate


@pytest.fixture
def facts(annotated):
    return [
        annotated(
            "a", "Avastin inhibits VEGF. Nothing else was seen. Zorbin binds heparin.", year=2019
        ),
        annotated("b", "Then bevacizumab never inhibits VPF. Quaranol induces VEGF-C.", year=2021),
        annotated("c", "VPF binds heparin. Quaranol induces VPF.", score=0.412345678),
    ]


@pytest.fixture
def whole(empty, facts):
    """A library with entities, events and relations."""
    empty.add(facts)
    return empty
