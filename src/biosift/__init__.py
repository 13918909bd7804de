"""Find event triggers in biomedical literature, and answer questions from it.

The names in `__all__` are the public API. Each is imported on first use.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from biosift.answers.answer import Answer as Answer
    from biosift.answers.answerer import Answerer as Answerer
    from biosift.errors import BiosiftError as BiosiftError
    from biosift.errors import BiosiftWarning as BiosiftWarning
    from biosift.evaluation.evaluate import evaluate as evaluate
    from biosift.events.detector import TriggerDetector as TriggerDetector
    from biosift.events.extractor import Extractor as Extractor
    from biosift.events.relations.finding import relations as relations
    from biosift.formats.readers import read as read
    from biosift.formats.writers.results import write as write
    from biosift.library.library import Library as Library
    from biosift.library.reply import Reply as Reply
    from biosift.text.annotations import Entity as Entity
    from biosift.text.annotations import Event as Event
    from biosift.text.annotations import Relation as Relation
    from biosift.text.document import Document as Document
    from biosift.text.document import Trigger as Trigger
    from biosift.training.api import train as train

    __version__: str

# ONNX Runtime reads this on its first import. Without it, it stores a device id and reports to its
# maker. Every path, a worker's too, passes through here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_HOMES = {
    "Answer": "answers.answer",
    "Answerer": "answers.answerer",
    "BiosiftError": "errors",
    "BiosiftWarning": "errors",
    "Document": "text.document",
    "Entity": "text.annotations",
    "Event": "text.annotations",
    "Extractor": "events.extractor",
    "Library": "library.library",
    "Relation": "text.annotations",
    "Reply": "library.reply",
    "Trigger": "text.document",
    "TriggerDetector": "events.detector",
    "train": "training.api",
    "evaluate": "evaluation.evaluate",
    "read": "formats.readers",
    "relations": "events.relations.finding",
    "write": "formats.writers.results",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib.metadata import version

        return version("biosift")
    if name not in _HOMES:
        raise AttributeError(f"module 'biosift' has no attribute {name!r}")
    return getattr(importlib.import_module(f"biosift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
