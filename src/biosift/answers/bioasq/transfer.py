"""The data of sequential transfer, as questions: NLI pairs and SQuAD, beside BioASQ's files."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, ValidationError

from biosift.answers.bioasq.questions import read_question_files
from biosift.answers.bioasq.records import Record, read_text, validate
from biosift.answers.question import Question, Snippet
from biosift.errors import InputError

# Numbers as in MultiNLI's and SNLI's usual release. "-" and -1 mark pairs with no agreed label.
# Each label gives the answer, and whether the premise settles it.
_LABELS: dict[str, tuple[bool | None, bool | None]] = {
    **dict.fromkeys(("entailment", "0"), (True, True)),
    **dict.fromkeys(("neutral", "1"), (False, False)),
    **dict.fromkeys(("contradiction", "2"), (False, True)),
    **dict.fromkeys(("-", "-1"), (None, None)),
    "not_entailment": (False, None),
}
_NLI_FORMS = {
    "premise": "a text",
    "hypothesis": "a text",
    "label": "entailment, neutral or contradiction (or 0, 1 or 2)",
}


def _label(value: object) -> str:
    if (name := str(value).strip().lower()) not in _LABELS:
        raise ValueError(name)
    return name


class _Pair(Record):
    premise: str
    hypothesis: str
    label: Annotated[str, BeforeValidator(_label)]


class _Answer(Record):
    text: str


class _Asked(Record):
    question: str
    answers: list[_Answer]


class _Paragraph(Record):
    context: str
    qas: list[_Asked]


class _Article(Record):
    paragraphs: list[_Paragraph]


class _Squad(Record):
    data: list[_Article]


def read_training_questions(paths: Iterable[Path], encoding: str) -> list[Question]:
    """Each file is recognised by its keys. A folder holds BioASQ files."""
    bioasq, others = [], list[Question]()
    for path in paths:
        text = "" if path.is_dir() else read_text(path, encoding)
        key = re.search(r'(?<!\\)"(questions|paragraphs|premise)"\s*:', text)
        if not key or key[1] == "questions":
            bioasq.append(path)
        else:
            others += (_squad if key[1] == "paragraphs" else _nli)(path, text)
    return read_question_files(bioasq, encoding=encoding) + others


def _nli(path: Path, text: str) -> Iterator[Question]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            pair = validate(_Pair, json.loads(line), where, _NLI_FORMS)
        except (ValueError, RecursionError):
            raise InputError(f"{where}: not JSON. Write one NLI pair on each line.") from None
        snippets, (yes, stated) = (Snippet(pair.premise),), _LABELS[pair.label]
        yield Question(where, pair.hypothesis, "yesno", snippets, yes=yes, stated=stated)


def _squad(path: Path, text: str) -> Iterator[Question]:
    try:
        articles = _Squad.model_validate_json(text).data
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the file"
        raise InputError(f"{path} is not SQuAD JSON ({where}: {fault['msg']}). Mend it.") from None
    asked = ((p, each) for article in articles for p in article.paragraphs for each in p.qas)
    for number, (paragraph, each) in enumerate(asked, 1):
        names = tuple(dict.fromkeys(answer.text for answer in each.answers if answer.text.strip()))
        snippets, entries = (Snippet(paragraph.context),), (names,) if names else ()
        yield Question(f"{path} {number}", each.question, "factoid", snippets, entries=entries)
