"""`biosift answer`: turn a BioASQ test set into a submission."""

import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from biosift.cli.console import note
from biosift.cli.inputs import SKIPPED_STATUS
from biosift.cli.options import Device, Threads
from biosift.files.atomic import atomic_file, check_output
from biosift.files.decoding import DEFAULT_ENCODING
from biosift.progress import progress

if TYPE_CHECKING:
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
    phase_a: Annotated[
        bool,
        typer.Option(
            "--phase-a", help="Write the library's documents and snippets as Phase A and A+ want."
        ),
    ] = False,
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
    ] = DEFAULT_ENCODING,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Answer BioASQ questions from their snippets, and write a submission."""
    from biosift.answers.answerer import Answerer, models_by_type
    from biosift.answers.bioasq.abstracts import with_abstracts
    from biosift.answers.bioasq.questions import read_test_set
    from biosift.formats.readers import read
    from biosift.library.asking import Asker
    from biosift.library.library import Library
    from biosift.library.submitting import answer_test_set

    length = _length(sentences)
    if phase_a and not library:
        raise typer.BadParameter("--phase-a lists what a library holds; add --library.")
    source = Library.open(library) if library else None
    if output:
        check_output(output, [questions, *(abstracts or ()), *([source.path] if source else [])])
    asked = read_test_set(questions, encoding=encoding)
    if abstracts:
        asked = with_abstracts(asked, read(*abstracts, encoding=encoding))
    answerer = Answerer.load(
        ideal_model=ideal_model,
        yesno_model=yesno_model,
        spans_model=models_by_type(spans_model or []),
        threads=threads,
        device=device,
    )
    with progress("Questions", len(asked)) as advance:
        submission = answer_test_set(
            asked,
            answerer,
            name=str(questions),
            find=partial(Asker(answerer, threads, device).find, source) if source else None,
            sentences=length,
            explain=explain,
            phase_a=phase_a,
            advance=advance,
        )
    with atomic_file(output, text=True) if output else nullcontext(sys.stdout) as file:
        file.write(submission.text)
    if output:
        note(f"Wrote {len(asked):,} answers to {output}.")
    if submission.skipped:
        raise typer.Exit(SKIPPED_STATUS)


def _length(text: str) -> "Length":
    if (text := text.strip().lower()) == "auto":
        return "auto"
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise typer.BadParameter(f"--sentences {text}: give auto, or a number from 1.")
    return int(text)
