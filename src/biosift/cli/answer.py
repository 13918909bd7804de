"""`biosift answer`: turn a BioASQ Phase B test set into a submission."""

import json
import sys
import warnings
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from biosift.cli.console import note
from biosift.cli.inputs import SKIPPED_STATUS
from biosift.cli.options import Device, Threads
from biosift.errors import BiosiftWarning, InputError
from biosift.files.atomic import atomic_file, check_output
from biosift.progress import progress

if TYPE_CHECKING:
    from biosift.answers.answer import Answer
    from biosift.answers.models.ideal import Length


def command(
    questions: Annotated[
        Path, typer.Argument(metavar="QUESTIONS.json", help="A BioASQ Phase B test set.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout."),
    ] = None,
    sentences: Annotated[
        str, typer.Option(metavar="N|auto", help="The length of an ideal answer.")
    ] = "auto",
    explain: Annotated[
        bool, typer.Option("--explain", help="Add each answer's confidence and evidence.")
    ] = False,
    abstracts: Annotated[
        list[str] | None,
        typer.Option(
            metavar="INPUT", help="Full abstracts of the questions' documents, to use too."
        ),
    ] = None,
    library: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Find snippets here for questions that have none."),
    ] = None,
    ideal_model: Annotated[str, typer.Option(metavar="MODEL", help="For ideal answers.")] = "ideal",
    yesno_model: Annotated[str, typer.Option(metavar="MODEL", help="For yes and no.")] = "yesno",
    spans_model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[TYPE=]MODEL",
            help="For the question types that it was trained on, or for factoid= or list= alone.",
            show_default="spans",
        ),
    ] = None,
    encoding: Annotated[
        str, typer.Option(help="Of the input files.", show_default="UTF-8")
    ] = "utf-8-sig",
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Answer BioASQ questions from their snippets, and write a submission."""
    from biosift.answers.answerer import Answerer
    from biosift.answers.bioasq.abstracts import with_abstracts
    from biosift.answers.bioasq.questions import read_question_files
    from biosift.answers.bioasq.submission import Response, to_json
    from biosift.formats.readers import read
    from biosift.library.asking import Asker
    from biosift.library.library import Library

    length = _length(sentences)
    source = Library.open(library) if library else None
    if output:
        check_output(output, [questions, *(abstracts or ()), *([source.path] if source else [])])
    asked = read_question_files([questions], encoding=encoding)
    if not asked:
        raise InputError(f'{questions}: the "questions" list is empty. Name a test set.')
    if abstracts:
        asked = with_abstracts(asked, read(*abstracts, encoding=encoding))
    answerer = Answerer.load(
        ideal_model=ideal_model,
        yesno_model=yesno_model,
        spans_model=_by_type(spans_model or []),
        threads=threads,
        device=device,
    )
    asker = Asker(answerer, threads, device)
    responses, answers, skipped = [], [], 0
    with progress("Questions", len(asked)) as advance:
        for question in asked:
            where, body, type = f"{questions}, question {question.id}", question.body, question.type
            found = asker.find(source, body) if source and not question.snippets else None
            snippets, documents = (
                (found.snippets, found.documents) if found else (question.snippets, ())
            )
            try:
                answer = answerer.answer(
                    body, snippets, type=type, sentences=length, ordered=not found
                )
            except InputError as error:
                _warn(f"{where} has only a placeholder for an answer. {error}")
                answer, skipped = answerer.answer("?", [], type=type), skipped + 1
            if not snippets:
                _warn(f"{where} has no snippets, so its answer is only a placeholder.")
            responses.append(Response.from_answer(question, answer, documents=documents))
            answers.append(answer)
            advance(1)
    text = _explained(to_json(responses), answers) if explain else to_json(responses)
    with atomic_file(output, text=True) if output else nullcontext(sys.stdout) as file:
        file.write(text)
    if output:
        note(f"Wrote {len(responses):,} answers to {output}.")
    if skipped:
        raise typer.Exit(SKIPPED_STATUS)


def _warn(message: str) -> None:
    warnings.warn(message, BiosiftWarning, stacklevel=2)


def _length(text: str) -> "Length":
    if (text := text.strip().lower()) == "auto":
        return "auto"
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise typer.BadParameter(f"--sentences {text}: give auto, or a number from 1.")
    return int(text)


def _by_type(given: list[str]) -> dict[str, str]:
    from biosift.runtime.folder import ModelFolder

    models: dict[str, str] = {}
    for each in given:
        type, _, name = each.partition("=")
        if name and type.lower() in ("factoid", "list"):
            models[type.lower()] = name
        else:
            models |= dict.fromkeys(ModelFolder.open(each, "spans").config.recipe["types"], each)
    return models


def _explained(submission: str, answers: "list[Answer]") -> str:
    records = json.loads(submission)["questions"]
    for record, answer in zip(records, answers, strict=True):
        fields = asdict(answer)
        record["explanation"] = {key: fields[key] for key in ("confidence", "exact", "evidence")}
    return json.dumps({"questions": records}, ensure_ascii=False, indent=2) + "\n"
