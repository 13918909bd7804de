"""Warn when a model is scored on what it was trained on. Each function returns its warnings."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from biosift.answers.question import Question
from biosift.errors import BiosiftWarning, ModelError
from biosift.runtime.folder import BUNDLED, ModelFolder, bundled_names
from biosift.text.document import Document
from biosift.text.fingerprint import fingerprints


def warn_of_documents(
    gold: Iterable[Document], predicted: Iterable[Document], named: Sequence[str]
) -> list[str]:
    """The models are those `named`, and those that the predictions record under `meta.model`."""
    models = [ModelFolder.open(name, "triggers") for name in named]
    recorded = {
        str(model.get("identity")): str(model.get("name"))
        for document in predicted
        if isinstance(model := document.meta.get("model"), dict) and "identity" in model
    }
    messages = []
    for identity, name in recorded.items():
        if any(model.identity == identity for model in models):
            continue
        if found := _find(name, identity):
            models.append(found)
        else:
            messages.append(
                f"The predictions came from the model {name} ({identity}), which was not found, "
                "so its training data is not checked. Name its folder with --model."
            )
    texts = {document.id: document.text for document in gold}
    if models or recorded:
        return _warn([*messages, *_overlaps(models, texts, "documents", guessed=False)])
    return _warn(_overlaps(_bundled({"triggers"}), texts, "documents", guessed=True))


def warn_of_questions(gold: Iterable[Question], named: Sequence[str]) -> list[str]:
    """A submission has no place to record its models, so without `named` the bundled are tried."""
    models = [ModelFolder.open(name) for name in named] or _bundled({"ideal", "yesno", "spans"})
    texts = {question.id: question.body for question in gold}
    return _warn(_overlaps(models, texts, "questions", guessed=not named))


def _bundled(tasks: set[str]) -> list[ModelFolder]:
    return [model for model in map(ModelFolder.open, bundled_names()) if model.task in tasks]


def _find(name: str, identity: str) -> ModelFolder | None:
    """Look among the bundled models and near the working folder.

    The name comes from a data file, so it must not start a download or reach another host.
    """
    name = Path(name).name or "."
    nearby = (folder / name for folder in Path().glob("*/"))
    for path in chain(BUNDLED.glob("*/"), [Path(name), Path()], nearby):
        try:
            if path.is_dir() and (model := ModelFolder.open(path)).identity == identity:
                return model
        except (ModelError, OSError):
            continue
    return None


def _overlaps(
    models: Iterable[ModelFolder], texts: Mapping[str, str], items: str, *, guessed: bool
) -> Iterator[str]:
    prints = {id: fingerprints(id, text) for id, text in texts.items()}
    seen = {
        model.name: ids
        for model in models
        if (ids := [id for id, keys in prints.items() if not keys.isdisjoint(model.trained_on)])
    }
    if guessed and seen:
        yield (
            f"If this output came from a bundled model ({', '.join(seen)}), the scores may be too "
            f"high: training included {len(set(chain(*seen.values()))):,} of the {len(texts):,} "
            f"{items}. Name the model that was used with --model."
        )
    elif not guessed:
        for name, ids in seen.items():
            yield (
                f"The model {name} was trained on {len(ids):,} of the {len(texts):,} {items}, such "
                f"as {ids[0]}, so its scores may be too high. Score it on unseen data."
            )


def _warn(messages: Iterable[str]) -> list[str]:
    given = list(messages)
    for message in given:
        warnings.warn(message, BiosiftWarning, stacklevel=3)
    return given
