"""What decides a run's results, and the steps that carry it out: extract, then narrow."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from biosift.errors import InputError, ModelError, option
from biosift.events.extractor import Extractor
from biosift.runtime.folder import BUNDLED, ModelFolder
from biosift.runtime.hardware import Device
from biosift.text.document import Document
from biosift.text.selection import Selection


@dataclass(frozen=True, slots=True)
class Plan:
    """The model and options of a run, as plain values that a worker can be sent."""

    model: str  # a bundled name, which every install finds by itself, or an absolute path
    name: str
    identity: str
    min_score: float = 0.0
    selection: Selection = field(default_factory=Selection)
    read_options: Mapping[str, Any] = field(default_factory=dict)
    events: bool = False
    given_entities: bool = False
    vocabulary: str | None = None  # an absolute path
    vocabulary_digest: str = ""

    @classmethod
    def of(cls, folder: ModelFolder, *, vocabulary: str | None = None, **options: Any) -> Self:
        model = folder.name if folder.path.parent == BUNDLED else str(folder.path.resolve())
        if vocabulary is not None:
            from biosift.names.own import OwnNames

            options["vocabulary_digest"] = OwnNames.read(vocabulary).digest
            options["vocabulary"] = str(Path(vocabulary).expanduser().resolve())
        return cls(model, folder.name, folder.identity, **options)

    def to_json(self) -> dict[str, Any]:
        """Return the `model` and `options` of a manifest."""
        reading = {"from" if key == "format" else key: v for key, v in self.read_options.items()}
        options = {
            "min_score": self.min_score,
            "type": list(self.selection.types),
            "match": list(self.selection.words),
            **reading,
            "events": self.events,
        }
        if self.events:
            options["entity"] = list(self.selection.entities)
            options["given_entities"] = self.given_entities
            options["vocabulary"] = self.vocabulary_digest or None
        return {"model": {"name": self.name, "identity": self.identity}, "options": options}

    def difference(self, stored: Mapping[str, Any]) -> str:
        """Say how the run that stored its `to_json` differed from this one, if it did."""
        model, ours = stored["model"], self.to_json()
        theirs = {"events": False, **stored["options"]}
        if theirs["events"] != self.events:
            return "triggers alone, not events" if self.events else "events, not triggers alone"
        if model != ours["model"]:
            return (
                f"the model {model['name']} ({model['identity']}), "
                f"not {self.name} ({self.identity})"
            )
        return "; ".join(
            f"{option(key)} {_shown(theirs.get(key))}, not {_shown(value)}"
            for key, value in ours["options"].items()
            if theirs.get(key) != value
        )


class Pipeline:
    """A plan with its model loaded."""

    def __init__(self, plan: Plan, threads: int | None, device: Device) -> None:
        self.plan = plan
        self.extractor = Extractor.load(
            plan.model,
            min_score=plan.min_score,
            given_entities=plan.given_entities,
            vocabulary=plan.vocabulary,
            events=plan.events,
            threads=threads,
            device=device,
        )
        if self.extractor.identity != plan.identity:
            raise ModelError(
                f"A worker's model {plan.model} is not the one that the job started with. "
                "Install the same biosift and model on every node."
            )
        if self.extractor.provenance.vocabulary != plan.vocabulary_digest:
            raise InputError(
                f"{plan.vocabulary} has changed since the job started. "
                "Put it back, or start a job in another folder."
            )
        self._selection = plan.selection
        if names := plan.selection.entities:
            from biosift.names.linker import Linker

            queries = list(map(Linker.load(plan.vocabulary).query, names))
            self._selection = plan.selection.naming(names, lambda m: any(q(m) for q in queries))

    def __call__(self, documents: Iterable[Document]) -> Iterator[Document]:
        return map(self._selection, self.extractor.pipe(documents))


def _shown(value: object) -> str:
    return "unset" if value in (None, []) else json.dumps(value, ensure_ascii=False)
