import pytest

from biosift import Document
from biosift.names.linker import Linker
from biosift.text.annotations import Entity


@pytest.fixture(scope="session")
def linker():
    return Linker.load()


@pytest.fixture(scope="session")
def marked():
    """Make a document from text such as "[VEGF|Gene] rose"."""

    def make(source):
        text, entities = "", []
        for number, part in enumerate(source.replace("]", "[").split("[")):
            words, _, type = part.partition("|")
            if number % 2:
                entities.append(Entity(len(text), len(text) + len(words), words, type, score=0.9))
            text += words
        return Document("1", text, entities=tuple(entities))

    return make
