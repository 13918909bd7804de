"""`biosift check`: validate a BioASQ submission."""

import json
from pathlib import Path
from typing import Annotated

import typer

from biosift.cli.console import note
from biosift.cli.options import AsJson
from biosift.files.decoding import DEFAULT_ENCODING
from biosift.text.spans import printable

_IDS_SHOWN = 3


def command(
    submission: Annotated[
        Path, typer.Argument(metavar="SUBMISSION.json", help="Anyone's submission.")
    ],
    questions: Annotated[
        Path, typer.Argument(metavar="QUESTIONS.json", help="The test set that it answers.")
    ],
    phase_a: Annotated[
        bool,
        typer.Option("--phase-a", help="Check its documents and snippets, for Phase A or A+."),
    ] = False,
    as_json: AsJson = False,
    encoding: Annotated[
        str, typer.Option(help="Of both files.", show_default="UTF-8")
    ] = DEFAULT_ENCODING,
) -> None:
    """Check that a BioASQ submission is valid. The status is 1 if it is not."""
    from biosift.answers.bioasq.checking import check_submission
    from biosift.answers.bioasq.questions import read_test_set

    asked = read_test_set(questions, encoding=encoding)
    found = check_submission(submission, asked, encoding=encoding, phase_a=phase_a)
    if as_json:
        warnings = [{"message": text, "questions": ids} for text, ids in found.warnings.items()]
        report = {"valid": not found.errors, "questions": len(asked), "errors": found.errors}
        print(json.dumps(report | {"warnings": warnings}, ensure_ascii=False, indent=2))
    else:
        for text, ids in found.warnings.items():
            more = f" and {len(ids) - _IDS_SHOWN:,} more" if len(ids) > _IDS_SHOWN else ""
            note(f"warning: {submission}, question {', '.join(ids[:_IDS_SHOWN])}{more}: {text}")
        for error in found.errors:
            note(f"error: {error}")
        verdict = "is not valid" if found.errors else "is valid"
        counts = f"questions: {len(asked):,}, errors: {len(found.errors):,}"
        print(printable(f"{submission} {verdict} ({counts}, warnings: {len(found.warnings)})."))
    if found.errors:
        raise typer.Exit(1)
