"""Check a submission against BioASQ's rules, and for slips that cost points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biosift.answers.bioasq.phase_a import retrieval_faults
from biosift.answers.bioasq.records import load_records, name_record
from biosift.answers.bioasq.submission import (
    MAX_ENTRIES,
    MAX_ENTRY_CHARACTERS,
    MAX_IDEAL_WORDS,
    Response,
    parse_response,
)
from biosift.answers.question import Question
from biosift.errors import InputError
from biosift.files.decoding import DEFAULT_ENCODING


@dataclass(frozen=True, slots=True)
class Checked:
    """An error makes a submission invalid. A warning lists the ids of the questions it is about."""

    errors: tuple[str, ...]
    warnings: dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class _Fault:
    message: str
    fatal: bool = True


def check_submission(
    path: str | Path,
    questions: Sequence[Question],
    *,
    encoding: str = DEFAULT_ENCODING,
    phase_a: bool = False,
) -> Checked:
    """Find every fault, not only the first. A file that is not BioASQ JSON raises InputError.

    A submission is one for Phase A or A+ if `phase_a` says so, or if it has snippets and the
    questions have none. It then needs documents and snippets, and may have no answers.
    """
    asked = {question.id: question for question in questions}
    records = load_records(Path(path), encoding)
    keys = {key for record in records if isinstance(record, dict) for key in record}
    has_answers = not keys.isdisjoint(("exact_answer", "ideal_answer"))
    phase_a |= "snippets" in keys and not any(question.snippets for question in questions)
    # BioASQ lets a system enter with exact answers alone, or with ideal answers alone.
    has_exact = any(isinstance(record, dict) and record.get("exact_answer") for record in records)
    errors: list[str] = []
    warnings: dict[str, list[str]] = {}
    answered = set()
    for number, record in enumerate(records, 1):
        where = f"{path}, {name_record(record, number)}"
        try:
            response = parse_response(record, where)
        except InputError as error:
            errors.append(str(error))
            if isinstance(record, dict) and "id" in record:
                answered.add(str(record["id"]))
            continue
        if response.id not in asked:
            faults = [_Fault("no question has this id. Correct the id, or remove the answer.")]
        elif response.id in answered:
            faults = [_Fault("answered more than once. Keep one answer.")]
        else:
            faults = list(map(_Fault, retrieval_faults(record))) if phase_a else []
            if has_answers or not phase_a:
                faults += _ideal(record, response)
                faults += _exact(record, response, asked[response.id], has_exact)
        answered.add(response.id)
        for fault in dict.fromkeys(faults):
            if fault.fatal:
                errors.append(f"{where}: {fault.message}")
            else:
                warnings.setdefault(fault.message, []).append(response.id)

    if answered and answered.isdisjoint(asked):
        cause = "none of its ids is in the question file. Name the test set that it answers."
        return Checked((f"{path}: {cause}",), {})
    errors += [
        f"{path}: question {id} is missing. Add an answer: a submission holds every question."
        for id in asked
        if id not in answered
    ]
    # Well-formed but empty answers are valid; a file with no answer fields is a test set.
    if records and not (has_answers or phase_a):
        errors.append(
            f'{path}: no question has an "exact_answer" or an "ideal_answer". '
            "Name the submission first, and then the questions."
        )
    return Checked(tuple(errors), warnings)


def _ideal(record: dict[str, Any], response: Response) -> Iterator[_Fault]:
    given = record.get("ideal_answer")
    texts = given if isinstance(given, list) else [response.ideal]
    if (words := max((len(str(text).split()) for text in texts), default=0)) > MAX_IDEAL_WORDS:
        yield _Fault(f"the ideal answer has {words} words. Cut it to {MAX_IDEAL_WORDS}.")
    if not words:
        yield _Fault("no ideal answer, so none can score.", fatal=False)
    elif isinstance(given, list):
        yield _Fault("the ideal answer is a list. Give one text.", fatal=False)


def _exact(
    record: dict[str, Any], response: Response, question: Question, expected: bool
) -> Iterator[_Fault]:
    exact = record.get("exact_answer")
    if response.type not in (None, question.type):
        yield _Fault(
            f'"type" is {response.type}, but the question\'s is {question.type}. Use that.'
        )
    if question.type == "summary":
        if exact:
            yield _Fault("an exact answer to a summary question is ignored.", fatal=False)
    elif exact is None and expected:
        form = '"yes" or "no"' if question.type == "yesno" else '[["a"], ["b"]], or [] for none'
        yield _Fault(f'"exact_answer" is missing. Give {form}.')
    elif exact is None or (exact == [] and question.type != "yesno"):
        yield _Fault("no exact answer, so none can score.", fatal=False)
    elif question.type == "yesno":
        if not isinstance(exact, str) or exact.lower() not in ("yes", "no"):
            yield _Fault(f'the exact answer is {repr(exact)[:60]}. Give "yes" or "no".')
        elif not exact.islower():
            yield _Fault('write "yes" and "no" in lower case.', fatal=False)
    else:
        yield from _entries(exact, question.type)


def _entries(entries: Any, type: str) -> Iterator[_Fault]:
    if not isinstance(entries, list) or not all(isinstance(entry, list) for entry in entries):
        yield _Fault('the entries are not nested. Write them as [["a"], ["b"]].')
        return
    if len(entries) > MAX_ENTRIES[type]:
        yield _Fault(f"{len(entries)} {type} entries. Keep the best {MAX_ENTRIES[type]}.")
    seen = set()
    for number, entry in enumerate(entries, 1):
        if not entry or not all(isinstance(name, str) and name.strip() for name in entry):
            yield _Fault(f"entry {number} is empty or not in quotes. Give a text, or remove it.")
            continue
        longest = max(map(len, entry))
        if longest > MAX_ENTRY_CHARACTERS and type == "list":
            yield _Fault(
                f"entry {number} has {longest} characters. Cut it to {MAX_ENTRY_CHARACTERS}."
            )
        elif longest > MAX_ENTRY_CHARACTERS:
            yield _Fault(
                f"a factoid entry has over {MAX_ENTRY_CHARACTERS} characters. Shorten it.",
                fatal=False,
            )
        if len(entry) > 1:
            yield _Fault("an entry has synonyms, and only its first is read.", fatal=False)
        if entry[0] != entry[0].strip():
            yield _Fault("an entry starts or ends with a space, which is not trimmed.", fatal=False)
        if entry[0].lower() in seen:
            yield _Fault("an entry is repeated, and the repeat counts as wrong.", fatal=False)
        seen.add(entry[0].lower())
