"""What decides a run's results, and documents through the detector as every run records them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from biosift.runtime.folder import BUNDLED, ModelFolder
from biosift.runtime.hardware import Device
from biosift.text.document import Document
from biosift.text.selection import Selection


@dataclass(frozen=True, slots=True)
class Settings:
    """The model and options of a run, as plain values that a worker can be sent."""

    model: str  # a bundled name, which every install finds by itself, or an absolute path
    name: str
    identity: str
    min_score: float = 0.0
    selection: Selection = field(default_factory=Selection)
    read_options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, folder: ModelFolder, **options: Any) -> Self:
        model = folder.name if folder.path.parent == BUNDLED else str(folder.path.resolve())
        return cls(model, folder.name, folder.identity, **options)

    @property
    def narrowing(self) -> dict[str, Any]:
        types, words = list(self.selection.types), list(self.selection.words)
        return {"min_score": self.min_score, "type": types, "match": words}

    def to_json(self) -> dict[str, Any]:
        """Options go by their names on the command line."""
        reading = {"from" if key == "format" else key: v for key, v in self.read_options.items()}
        model = {"name": self.name, "identity": self.identity}
        return {"model": model, "options": self.narrowing | reading}

    def difference(self, stored: Mapping[str, Any]) -> str:
        """Say how the run that stored its `to_json` differed from this one, if it did."""
        model, ours = stored["model"], self.to_json()
        if model != ours["model"]:
            return (
                f"the model {model['name']} ({model['identity']}), "
                f"not {self.name} ({self.identity})"
            )
        return "; ".join(
            f"--{key.replace('_', '-')} {_shown(stored['options'].get(key))}, not {_shown(value)}"
            for key, value in ours["options"].items()
            if stored["options"].get(key) != value
        )


class Tagging:
    """The loaded model of some settings."""

    def __init__(self, settings: Settings, threads: int | None, device: Device) -> None:
        from biosift.events.extractor import Extractor

        self.settings = settings
        self.detector = Extractor.load(
            settings.model,
            min_score=settings.min_score,
            events=False,
            threads=threads,
            device=device,
        )
        self.detector.provenance = self.detector.provenance.narrowed_by(**settings.narrowing)
        self.prepared = self.detector.prepared

    def __call__(self, documents: Iterable[Document]) -> Iterator[Document]:
        return map(self.settings.selection, self.detector.pipe(documents))


def _shown(value: object) -> str:
    return "unset" if value in (None, []) else json.dumps(value, ensure_ascii=False)
