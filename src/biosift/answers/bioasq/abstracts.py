"""Whole abstracts as further candidates, after a question's own snippets."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace

from biosift.answers.question import Question, Snippet
from biosift.errors import BiosiftWarning
from biosift.text.document import Document


def with_abstracts(questions: Sequence[Question], documents: Iterable[Document]) -> list[Question]:
    """Append the text of each document that a question or one of its snippets names by id."""
    named = [
        dict.fromkeys([*question.documents, *(snippet.document for snippet in question.snippets)])
        for question in questions
    ]
    wanted = {id for ids in named for id in ids}
    texts = {document.id: document.text for document in documents if document.id in wanted}
    if not texts:
        warnings.warn(
            "No abstract has the id of a document that a question names, so none is used.",
            BiosiftWarning,
            stacklevel=2,
        )
    return [
        replace(
            each, snippets=(*each.snippets, *(Snippet(texts[id], id) for id in ids if id in texts))
        )
        for each, ids in zip(questions, named, strict=True)
    ]
