"""From a BioASQ test set to a submission, with a library for the questions that lack snippets."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from biosift.answers.answerer import Answerer
from biosift.answers.bioasq.phase_a import MAX_RETRIEVED, pubmed_address, snippet_record
from biosift.answers.bioasq.submission import Response, submission_record, submission_text
from biosift.answers.models.ideal import Length
from biosift.answers.question import Question
from biosift.errors import BiosiftWarning, InputError
from biosift.library.asking import Found

_EXPLAINED = ("confidence", "exact", "evidence", "stated")


@dataclass(frozen=True, slots=True)
class Submission:
    """`text` is the file. `skipped` counts the questions that were past a limit."""

    text: str
    skipped: int


def answer_test_set(
    questions: Sequence[Question],
    answerer: Answerer,
    *,
    name: str,
    find: Callable[[Question], Found] | None = None,
    sentences: Length = "auto",
    explain: bool = False,
    phase_a: bool = False,
    advance: Callable[[int], object] = lambda _: None,
) -> Submission:
    """Answer every question. `name` is the test set's, for warnings.

    `find` retrieves for a question that has no snippets. With `phase_a` it does so for all, and
    its documents and snippets are written in BioASQ's official form.
    """
    records, skipped, without_pmid = [], 0, set[str]()
    for question in questions:
        where = f"{name}, question {question.id}"
        found = find(question) if find and (phase_a or not question.snippets) else None
        asked = found.asked if found else question
        try:
            answer = answerer.answer(
                asked.body, asked.snippets, type=asked.type, sentences=sentences, ordered=not found
            )
        except InputError as error:
            _warn(f"{where} has only a placeholder for an answer. {error}")
            answer, skipped = answerer.answer("?", [], type=question.type), skipped + 1
        if not asked.snippets:
            _warn(f"{where} has no snippets, so its answer is only a placeholder.")
        papers = found.papers if found else {}
        record = submission_record(Response.from_answer(question, answer, documents=papers))
        if found and phase_a:
            record |= {"body": question.body, **_official(found)}
            without_pmid |= {id for id, paper in papers.items() if not pubmed_address(paper)}
        if explain:
            fields = asdict(answer)
            record["explanation"] = {key: fields[key] for key in _EXPLAINED}
        records.append(record)
        advance(1)
    if without_pmid:
        _warn(
            f"BioASQ takes only papers with a PMID, so {len(without_pmid):,} that were found are "
            f"not listed, such as {min(without_pmid)}."
        )
    return Submission(submission_text(records), skipped)


def _official(found: Found) -> dict[str, Any]:
    addresses = dict.fromkeys(map(pubmed_address, found.papers.values()))
    snippets = (
        snippet_record(found.papers[snippet.document], *span)
        for snippet, span in zip(found.asked.snippets, found.spans, strict=True)
    )
    return {
        "documents": [address for address in addresses if address][:MAX_RETRIEVED],
        "snippets": [snippet for snippet in snippets if snippet["document"]][:MAX_RETRIEVED],
    }


def _warn(message: str) -> None:
    warnings.warn(message, BiosiftWarning, stacklevel=3)
