"""BioASQ Phase B submissions: the limits, writing one, and reading anyone's."""

import json
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

from biosift.answers.answer import Answer
from biosift.answers.bioasq.records import (
    DocumentId,
    Record,
    Texts,
    TypeName,
    load_records,
    name_record,
    validate,
)
from biosift.answers.question import Question, QuestionType
from biosift.errors import BiosiftWarning, InputError
from biosift.files.decoding import DEFAULT_ENCODING

MAX_ENTRIES = {"factoid": 5, "list": 100}
MAX_ENTRY_CHARACTERS = 100
MAX_IDEAL_WORDS = 200

_FORMS = {
    "id": "the question's id",
    "type": "yesno, factoid, list or summary",
    "exact_answer": '"yes", "no", or entries such as [["a"], ["b"]]',
    "ideal_answer": "one text",
    "documents": "a list of PubMed URLs or ids",
}


@dataclass(frozen=True, slots=True)
class Response:
    """What a submission says about one question.

    `exact` is a text for a yes/no question, entries (best first) for a factoid or list question,
    and None where there is none. `type` is None where a submission does not state it.
    """

    id: str
    type: QuestionType | None
    exact: str | tuple[str, ...] | None = None
    ideal: str = ""
    documents: tuple[str, ...] = ()

    @classmethod
    def from_answer(
        cls, question: Question, answer: Answer, *, documents: Iterable[str] = ()
    ) -> Self:
        """Cut an answer to the submission limits. `documents` are retrieved ids, best first."""
        exact: str | tuple[str, ...] | None = None
        if question.type == "yesno":
            # The field is compulsory, and three in four BioASQ answers are yes.
            exact = answer.exact[0].text.lower() if answer.exact else "yes"
        elif question.type != "summary":
            entries: dict[str, str] = {}
            for entry in answer.exact:
                if 0 < len(text := entry.text.strip()) <= MAX_ENTRY_CHARACTERS:
                    entries.setdefault(text.lower(), text)
            exact = tuple(entries.values())[: MAX_ENTRIES[question.type]]
        words = list(islice(re.finditer(r"\S+", answer.ideal), MAX_IDEAL_WORDS))
        ideal = answer.ideal[words[0].start() : words[-1].end()] if words else ""
        return cls(question.id, question.type, exact, ideal, tuple(documents))


class _Response(Record):
    id: str
    type: TypeName | None = None
    exact_answer: list[Texts] | str | None = None
    ideal_answer: Texts | None = None
    documents: list[DocumentId] | None = None


def parse_response(record: Any, where: str) -> Response:
    """Keep what the official evaluator reads: each entry's first synonym, and one ideal answer."""
    parsed = validate(_Response, record, where, _FORMS)
    exact = parsed.exact_answer
    return Response(
        parsed.id,
        parsed.type,
        tuple(entry[0] for entry in exact if entry) if isinstance(exact, list) else exact,
        parsed.ideal_answer[0] if parsed.ideal_answer else "",
        tuple(parsed.documents or ()),
    )


def read_submission(path: str | Path, *, encoding: str = DEFAULT_ENCODING) -> list[Response]:
    """Read a submission as it is, also one that breaks the limits."""
    responses: dict[str, Response] = {}
    for number, record in enumerate(load_records(Path(path), encoding), 1):
        where = f"{path}, {name_record(record, number)}"
        response = parse_response(record, where)
        if responses.setdefault(response.id, response) != response:
            warnings.warn(
                f"{where}: answered more than once; the first answer is used.",
                BiosiftWarning,
                stacklevel=2,
            )
    if not responses:
        raise InputError(f'{path}: the "questions" list is empty. Name a submission with answers.')
    return list(responses.values())


def to_json(responses: Iterable[Response]) -> str:
    """The text of a submission file, ending in a newline."""
    return submission_text(map(submission_record, responses))


def submission_text(records: Iterable[dict[str, Any]]) -> str:
    return json.dumps({"questions": list(records)}, ensure_ascii=False, indent=2) + "\n"


def submission_record(response: Response) -> dict[str, Any]:
    record: dict[str, Any] = {"id": response.id}
    if response.type:
        record["type"] = response.type
    if isinstance(response.exact, tuple):
        record["exact_answer"] = [[entry] for entry in response.exact]
    elif response.exact is not None:
        record["exact_answer"] = response.exact
    record["ideal_answer"] = response.ideal
    if response.documents:
        record["documents"] = list(response.documents)
    return record
