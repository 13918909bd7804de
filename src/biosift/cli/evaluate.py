"""`biosift evaluate`: score triggers or answers against gold annotations."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from biosift.cli.options import AsJson

command = typer.Typer(help="Score triggers or answers against gold data.", no_args_is_help=True)

_RESAMPLES = 2000

Against = Annotated[
    Path | None,
    typer.Option(metavar="OTHER", help="A second system's output, for a paired test."),
]
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        "-m",
        metavar="MODEL",
        help="A model behind the output, to warn if it was trained on the gold data. Repeatable.",
    ),
]
Html = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write a page for error analysis.")
]
Resamples = Annotated[
    int, typer.Option(min=100, max=100_000, help="Draws for the intervals and the paired test.")
]
Seed = Annotated[int, typer.Option(min=0, help="Of those draws.")]


@command.command()
def triggers(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="A BioNLP or brat folder, or JSON Lines.")
    ],
    predicted: Annotated[
        Path, typer.Argument(metavar="PREDICTED", help="A standoff folder, or JSON Lines.")
    ],
    types: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Score only these types. mlee19 is the 19 that papers on MLEE report.",
            show_default="all",
        ),
    ] = None,
    against: Against = None,
    models: Models = None,
    as_json: AsJson = False,
    html: Html = None,
    resamples: Resamples = _RESAMPLES,
    seed: Seed = 0,
    encoding: Annotated[str, typer.Option(help="Of the gold standoff files.")] = "utf-8-sig",
) -> None:
    """Precision, recall and F1 of triggers, overall and by type."""
    from biosift.evaluation import score_tables
    from biosift.evaluation.trained_on import warn_of_documents
    from biosift.evaluation.triggers import evaluate_triggers

    _check_page(html, gold, predicted, against)
    result = evaluate_triggers(
        gold,
        predicted,
        against=against,
        types=types or (),
        resamples=resamples,
        seed=seed,
        encoding=encoding,
    )
    documents = [each.document for each in result.scores.comparisons]
    cautions = warn_of_documents(documents, result.predicted, models or ())
    tables = score_tables.of_triggers(result)
    if html:
        from biosift.evaluation.score_pages import write_trigger_page

        write_trigger_page(html, f"{predicted} against {gold}", result, tables, cautions)
    _print(result.to_json() if as_json else score_tables.as_text(tables, result.signature))


@command.command()
def answers(
    gold: Annotated[
        list[Path], typer.Argument(metavar="GOLD.json", help="Golden files, or their folder.")
    ],
    submission: Annotated[
        Path, typer.Argument(metavar="SUBMISSION.json", help="A BioASQ Phase B submission.")
    ],
    against: Against = None,
    models: Models = None,
    as_json: AsJson = False,
    html: Html = None,
    resamples: Resamples = _RESAMPLES,
    seed: Seed = 0,
    encoding: Annotated[str, typer.Option(help="Of all the files.")] = "utf-8-sig",
) -> None:
    """BioASQ's measures for exact and ideal answers, as the official evaluator gives them."""
    from biosift.evaluation import score_tables
    from biosift.evaluation.answers import evaluate_answers
    from biosift.evaluation.trained_on import warn_of_questions

    _check_page(html, *gold, submission, against)
    result = evaluate_answers(
        gold, submission, against=against, resamples=resamples, seed=seed, encoding=encoding
    )
    scored = [question for question, response in result.pairs if response]
    cautions = warn_of_questions(scored, models or ())
    tables = score_tables.of_answers(result)
    if html:
        from biosift.evaluation.score_pages import write_answer_page

        write_answer_page(html, f"{submission} against {result.gold}", result, tables, cautions)
    _print(result.to_json() if as_json else score_tables.as_text(tables, result.signature))


def _check_page(page: Path | None, *inputs: Path | None) -> None:
    if page:
        from biosift.files.atomic import check_output
        from biosift.files.folders import walk

        files = [
            file for path in inputs if path for file in (walk(path) if path.is_dir() else [path])
        ]
        # A page from an earlier run may lie among the inputs, and is not one.
        check_output(page, [file for file in files if file in inputs or file.suffix != ".html"])


def _print(result: str | dict[str, Any]) -> None:
    print(result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, indent=2))
