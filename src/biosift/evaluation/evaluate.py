"""`biosift.evaluate`: the one way in to every score."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, overload

from biosift.errors import InputError, option
from biosift.evaluation.annotations import AnnotationEvaluation, evaluate_annotations
from biosift.evaluation.answers import AnswerEvaluation, evaluate_answers
from biosift.evaluation.layers import LAYERS
from biosift.evaluation.reading import Annotated
from biosift.evaluation.result import Draws
from biosift.files.atomic import StrPath, check_output
from biosift.files.decoding import DEFAULT_ENCODING, check_encoding
from biosift.files.folders import walk
from biosift.runtime.folder import ModelName

TASKS = (*LAYERS, "answers")
_FEWEST, _MOST = 100, 100_000  # resamples


@overload
def evaluate(
    task: Literal["answers"],
    gold: StrPath | Iterable[StrPath],
    predicted: StrPath,
    *,
    against: StrPath | None = ...,
    models: ModelName | Iterable[ModelName] = ...,
    html: StrPath | None = ...,
    resamples: int = ...,
    seed: int = ...,
    encoding: str = ...,
) -> AnswerEvaluation: ...
@overload
def evaluate(
    task: Literal["triggers", "entities", "events", "relations"],
    gold: Annotated,
    predicted: Annotated,
    *,
    against: Annotated | None = ...,
    types: str | Iterable[str] = ...,
    roles: str | Iterable[str] = ...,
    modifiers: bool = ...,
    models: ModelName | Iterable[ModelName] = ...,
    html: StrPath | None = ...,
    resamples: int = ...,
    seed: int = ...,
    encoding: str = ...,
) -> AnnotationEvaluation: ...
def evaluate(
    task: str,
    gold: Any,
    predicted: Any,
    *,
    against: Any = None,
    types: str | Iterable[str] = (),
    roles: str | Iterable[str] = (),
    modifiers: bool = True,
    models: ModelName | Iterable[ModelName] = (),
    html: StrPath | None = None,
    resamples: int = 2000,
    seed: int = 0,
    encoding: str = DEFAULT_ENCODING,
) -> AnnotationEvaluation | AnswerEvaluation:
    """Score "triggers", "entities", "events", "relations" or "answers" against gold data.

    `gold` and `predicted` are paths or Documents. Predicted relations may be rows, and answers
    are BioASQ files. `against` is a second system's output, for a paired test. `types` limits both
    sides. For events, `roles` limits the arguments that count, and `modifiers` says whether
    negations and speculations do. `models` are checked for having been trained on the gold data.
    `html` is a file to write a page of the errors to.
    """
    if task not in TASKS:
        raise InputError(f"{task!r} cannot be evaluated. Choose from {', '.join(TASKS)}.")
    types, roles, models = _listed(types), _listed(roles), _listed(models)
    if types and task == "answers":
        raise InputError(f"Answers are always scored by type. Leave out {_option('types')}.")
    if (roles or not modifiers) and task != "events":
        raise InputError(f"Only events have {_option('roles')} and {_option('modifiers')}.")
    if not _FEWEST <= resamples <= _MOST:
        raise InputError(f"Give {_option('resamples')} from {_FEWEST} to {_MOST:,}.")
    if seed < 0:
        raise InputError(f"Give {_option('seed')} of 0 or more.")
    check_encoding(encoding)
    outputs = [predicted] if against is None else [predicted, against]
    golden = _listed(gold) if task == "answers" else [gold]
    paths = [Path(each) for each in (*golden, *outputs) if isinstance(each, str | os.PathLike)]
    if html is not None:
        _check_page(html, paths)

    draws = Draws(resamples, seed)
    result: AnnotationEvaluation | AnswerEvaluation
    if task != "answers":
        result = evaluate_annotations(
            LAYERS[task],
            gold,
            outputs,
            draws,
            types=types,
            roles=roles,
            modifiers=modifiers,
            models=models,
            encoding=encoding,
        )
    elif golden and len(paths) == len(golden) + len(outputs):
        files, submissions = paths[: len(golden)], paths[len(golden) :]
        result = evaluate_answers(files, submissions, draws, models=models, encoding=encoding)
    else:
        raise InputError("Answers are scored from files. Give the paths of BioASQ's JSON.")
    if html is not None:
        from biosift.evaluation.score_pages import write_page

        write_page(Path(html), result)
    return result


def _option(name: str) -> str:
    return option(name, of="evaluate")


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | os.PathLike) else list(given or ())


def _check_page(page: StrPath, inputs: Sequence[Path]) -> None:
    files = [file for path in inputs for file in (walk(path) if path.is_dir() else [path])]
    # A page from an earlier run may lie among the inputs, and is not one.
    check_output(page, [file for file in files if file in inputs or file.suffix != ".html"])
