"""BioASQ's golden, training and test-set files."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import StringConstraints

from biosift.answers.bioasq.records import (
    DocumentId,
    Record,
    Texts,
    TypeName,
    load_records,
    name_record,
    validate,
)
from biosift.answers.question import Question, Snippet
from biosift.errors import InputError
from biosift.files.decoding import DEFAULT_ENCODING

T = TypeVar("T")
_Filled = Annotated[str, StringConstraints(pattern=r"\S")]

_FORMS = {
    "id": "a text that identifies the question",
    "body": "the question's text",
    "type": "yesno, factoid, list or summary",
    "snippets": 'a list such as [{"text": "...", "document": "..."}]',
    "documents": "a list of PubMed URLs or ids",
    "exact_answer": '"yes", "no", or entries such as [["name", "synonym"], ["other"]]',
    "ideal_answer": "a text or a list of texts",
}


class _Snippet(Record):
    text: str | None
    document: DocumentId | None = None


class _Question(Record):
    id: _Filled
    body: _Filled
    type: TypeName
    snippets: list[_Snippet] | None = None
    documents: list[DocumentId] | None = None
    exact_answer: list[Texts] | str | None = None
    ideal_answer: Texts | None = None


def read_questions(path: str | Path, *, encoding: str = DEFAULT_ENCODING) -> list[Question]:
    """Read questions in file order. Texts are unaltered; blank or repeated snippets are dropped.

    Records that repeat a question under one id become one question, with the snippets and the
    ideal answers of all.
    """
    questions: dict[str, Question] = {}
    for number, record in enumerate(load_records(Path(path), encoding), 1):
        where = f"{path}, {name_record(record, number)}"
        _add(questions, _convert(validate(_Question, record, where, _FORMS), where), where)
    return list(questions.values())


def read_question_files(
    paths: Iterable[Path], *, encoding: str = DEFAULT_ENCODING
) -> list[Question]:
    """Read several files as one. A folder stands for the `.json` files directly in it."""
    questions: dict[str, Question] = {}
    for path in paths:
        files = [path]
        if path.is_dir():
            files = [file for file in sorted(path.glob("[!.]*")) if file.suffix.lower() == ".json"]
            if not files:
                raise InputError(f"{path}: no .json file in this folder. Name BioASQ files.")
        for file in files:
            for question in read_questions(file, encoding=encoding):
                _add(questions, question, f"{file}, question {question.id}")
    return list(questions.values())


def read_test_set(path: Path, *, encoding: str = DEFAULT_ENCODING) -> list[Question]:
    """Read a file or a folder that must hold a question."""
    if not (questions := read_question_files([path], encoding=encoding)):
        raise InputError(f'{path}: the "questions" list is empty. Name a test set.')
    return questions


def _convert(record: _Question, where: str) -> Question:
    exact = record.exact_answer or []
    entries = [[exact]] if isinstance(exact, str) else exact
    names = [name for entry in entries for name in entry if name.strip()]
    yes = None
    if record.type == "yesno" and names:
        word = " ".join(names).strip().rstrip(".").lower()
        if word not in ("yes", "no"):
            raise InputError(f'{where}: "exact_answer" cannot be {word[:60]!r}. Give yes or no.')
        yes = word == "yes"
    if record.type != "list":
        entries = [names] if record.type == "factoid" else []  # flat or nested, all are synonyms
    synonyms = (tuple(name for name in entry if name.strip()) for entry in entries)
    return Question(
        record.id,
        record.body,
        record.type,
        snippets=_distinct(
            Snippet(snippet.text, snippet.document or "")
            for snippet in record.snippets or ()
            if snippet.text and snippet.text.strip()
        ),
        documents=_distinct(record.documents or ()),
        yes=yes,
        entries=tuple(entry for entry in synonyms if entry),
        ideal_answers=tuple(text for text in record.ideal_answer or () if text.strip()),
    )


def _add(questions: dict[str, Question], new: Question, where: str) -> None:
    old = questions.setdefault(new.id, new)
    if old is new:
        return
    if (old.body, old.type) != (new.body, new.type):
        raise InputError(f"{where}: another question has the same id. Give each its own id.")
    if {old.yes, new.yes} == {True, False}:
        raise InputError(f"{where}: given twice, once with yes and once with no. Remove one.")
    unseen = tuple(text for text in new.ideal_answers if text not in old.ideal_answers)
    questions[new.id] = replace(
        old,
        snippets=_distinct(old.snippets + new.snippets),
        documents=_distinct(old.documents + new.documents),
        yes=new.yes if old.yes is None else old.yes,
        entries=old.entries or new.entries,
        ideal_answers=old.ideal_answers + unseen,
    )


def _distinct(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
