"""Warn when a model is scored on what it was trained on.

Each function also returns what it found, without the advice, for the page of errors.
"""

import glob
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from biosift.answers.question import Question
from biosift.errors import BiosiftWarning, ModelError, option
from biosift.evaluation.reading import System
from biosift.runtime.folder import BUNDLED, ModelFolder, ModelName, bundled_names
from biosift.text.document import Document
from biosift.text.fingerprint import fingerprints

_Caution = tuple[str, str]  # what was found, and what to do
_MODELS = option("models", of="evaluate")


def warn_of_documents(
    gold: Iterable[Document], systems: Sequence[System], named: Sequence[ModelName]
) -> list[str]:
    """Check the models that are `named`, and those that the predictions record.

    Of two systems, a warning names the one that it is about.
    """
    seen = _Gold({document.id: document.text for document in gold}, "documents")
    given = [ModelFolder.open(name, "triggers") for name in named]
    recorded = [
        {each.provenance.identity: each.provenance.name for each in documents if each.provenance}
        for documents in (system.documents for system in systems)
    ]
    unclaimed = [model for model in given if not any(model.identity in r for r in recorded if r)]
    cautions = list(seen.by(unclaimed))
    for system, models in zip(systems, recorded, strict=True):
        found = [] if models or unclaimed else list(seen.perhaps_by({"triggers", "events"}))
        for identity, name in models.items():
            candidates = chain(given, _namesakes(name))
            if model := next((each for each in candidates if each.identity == identity), None):
                found += seen.by([model])
            else:
                lost = (
                    f"The predictions came from the model {name} ({identity}), which was not "
                    "found, so its training data is not checked."
                )
                found.append((lost, f"Name its folder with {_MODELS}."))
        about = f"{system.name}: " if systems[1:] else ""
        cautions += [(about + fact, advice) for fact, advice in found]
    return _warn(cautions)


def warn_of_questions(gold: Iterable[Question], named: Sequence[ModelName]) -> list[str]:
    """Check the models that are `named`, or else the bundled: a submission records none."""
    seen = _Gold({question.id: question.body for question in gold}, "questions")
    if named:
        return _warn(seen.by(map(ModelFolder.open, named)))
    return _warn(seen.perhaps_by({"ideal", "yesno", "spans"}))


def _namesakes(name: str) -> Iterator[ModelFolder]:
    """Yield the models of this name that are bundled, or at most two levels below here.

    The name comes from a data file, so it must not start a download or reach another host.
    """
    name = Path(name).name or "."
    for path in chain([BUNDLED / name, Path(name), Path()], Path().glob(f"*/{glob.escape(name)}")):
        with suppress(ModelError, OSError):
            if path.is_dir():
                yield ModelFolder.open(path)


class _Gold:
    def __init__(self, texts: Mapping[str, str], items: str) -> None:
        self._prints = {id: fingerprints(id, text) for id, text in texts.items()}
        self._all = f"the {len(texts):,} {items}"

    def by(self, models: Iterable[ModelFolder]) -> Iterator[_Caution]:
        for model in models:
            if ids := self._seen(model):
                yield (
                    f"The model {model.name} was trained on {len(ids):,} of {self._all}, such as "
                    f"{ids[0]}, so its scores may be too high.",
                    "Score it on unseen data.",
                )

    def perhaps_by(self, tasks: set[str]) -> Iterator[_Caution]:
        """Check the bundled models of these tasks, for output of unknown origin."""
        models = (each for each in map(ModelFolder.open, bundled_names()) if each.task in tasks)
        if seen := {model.name: ids for model in models if (ids := self._seen(model))}:
            yield (
                f"If this output came from a bundled model ({', '.join(seen)}), the scores may be "
                f"too high: training included {len(set(chain(*seen.values()))):,} of {self._all}.",
                f"Name the model that was used with {_MODELS}.",
            )

    def _seen(self, model: ModelFolder) -> list[str]:
        return [id for id, keys in self._prints.items() if not keys.isdisjoint(model.trained_on)]


def _warn(cautions: Iterable[_Caution]) -> list[str]:
    given = dict(cautions)
    for fact, advice in given.items():
        warnings.warn(f"{fact} {advice}", BiosiftWarning, stacklevel=3)
    return list(given)
