"""One HTML file with highlighted text, counts by type and filters. It loads nothing else."""

import base64
import hashlib
import tempfile
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Protocol, TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from biosift.errors import BiosiftWarning
from biosift.formats.record import rounded_score
from biosift.formats.writers.event_types import definition, family
from biosift.text.citation import fact, link, model_name, sections
from biosift.text.document import Document, Entity, Trigger
from biosift.text.spans import Group, cut, groups, sentences_of, without_controls

OUTCOMES = ("correct", "spurious", "missed")
_COMFORTABLE = 100_000  # triggers; beyond them a browser needs many seconds to open the page


class Comparison(Protocol):
    """A gold document, with its gold and predicted triggers sorted by outcome."""

    @property
    def document(self) -> Document: ...
    @property
    def correct(self) -> Sequence[Trigger]: ...
    @property
    def spurious(self) -> Sequence[Trigger]: ...
    @property
    def missed(self) -> Sequence[Trigger]: ...


@dataclass(frozen=True, slots=True)
class _Label:
    start: int
    end: int
    text: str
    type: str
    score: float | None
    outcome: str  # one of OUTCOMES, or empty where there is no gold


@dataclass(frozen=True, slots=True)
class _Stretch:
    """Text that is either plain or marked. Each run is (text, the entities that cover it)."""

    text: str
    runs: list[tuple[str, str]]
    labels: tuple[_Label, ...] = ()


def write(documents: Iterable[Document], file: TextIO) -> None:
    labelled = ((document, _labels(document.triggers, "")) for document in documents)
    _render(labelled, file, "Event triggers", (), ())


def write_comparison(
    comparisons: Iterable[Comparison],
    file: TextIO,
    *,
    title: str = "Predicted triggers against gold",
    notes: Sequence[str] = (),
) -> None:
    """Write the report with gold laid over the predictions. `notes` go under the title."""
    labelled = (
        (each.document, [x for name in OUTCOMES for x in _labels(getattr(each, name), name)])
        for each in comparisons
    )
    _render(labelled, file, title, notes, OUTCOMES)


def _render(
    labelled: Iterable[tuple[Document, list[_Label]]],
    file: TextIO,
    title: str,
    notes: Sequence[str],
    outcomes: Sequence[str],
) -> None:
    article = templates().get_template("document.html")
    types, by_outcome, models = Counter[str](), Counter[tuple[str, str]](), set[str]()
    documents, scored = 0, False
    # The counts come first on the page, so the documents wait on disk and not in memory.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as body:
        for document, labels in labelled:
            body.write(article.render(document=document, sentences=_sentences(document, labels)))
            documents += 1
            types.update(label.type for label in labels)
            by_outcome.update((label.type, label.outcome) for label in labels)
            scored = scored or any(label.score is not None for label in labels)
            models.add(model_name(document))
        body.seek(0)
        script = asset("report.js")
        for chunk in (
            templates()
            .get_template("report.html")
            .generate(
                title=title,
                notes=notes,
                models=sorted(models - {""}),
                documents=documents,
                types=types,
                outcomes=outcomes,
                by_outcome=by_outcome,
                scored=scored,
                body=map(Markup, iter(lambda: body.read(65_536), "")),
                style=asset("report.css"),
                script=script,
                script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            )
        ):
            file.write(chunk)
    if types.total() > _COMFORTABLE:
        warnings.warn(
            f"The report holds {types.total():,} triggers, and will be slow in a browser. "
            "Narrow it with --type or --match, or write .xlsx.",
            BiosiftWarning,
            stacklevel=2,
        )


@cache
def templates() -> Environment:
    """Return the pages' templates, in which a user's text stays text."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: without_controls(value) if type(value) is str else value,
    )
    environment.globals.update(family=family, definition=definition, fact=fact, link=link)
    return environment


def asset(name: str) -> Markup:
    return Markup((resources.files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _labels(triggers: Iterable[Trigger], outcome: str) -> list[_Label]:
    return [_Label(t.start, t.end, t.text, t.type, rounded_score(t), outcome) for t in triggers]


def _sentences(document: Document, labels: list[_Label]) -> Iterator[tuple[str, list[_Stretch]]]:
    """Cut the whole text into sentences, each with the heading of a section that it opens."""
    text, marks, entities = document.text, groups(labels), groups(document.entities)
    headings = {start: title for start, _, title in sections(document) if start}
    starts = [start for start, _ in sentences_of(document)]
    waiting = marks[::-1]
    for start, end in cut(len(text), [*starts[1:], *headings], marks):
        stretches, done = [], start
        while waiting and (waiting[-1].start < end or end == len(text)):
            mark = waiting.pop()
            stretches.append(_stretch(text, done, mark.start, entities))
            stretches.append(_stretch(text, mark.start, mark.end, entities, mark.members))
            done = mark.end
        stretches.append(_stretch(text, done, end, entities))
        heading = headings.get(start, "")
        is_in_text = text[start : start + len(heading)].casefold() == heading.casefold()
        yield "" if is_in_text else heading, stretches


def _stretch(
    text: str, start: int, end: int, entities: list[Group[Entity]], labels: tuple[_Label, ...] = ()
) -> _Stretch:
    runs, done = [], start
    index = bisect_right(entities, start, key=lambda group: group.end)
    while index < len(entities) and (group := entities[index]).start < end:
        first, last = max(group.start, start), min(group.end, end)
        names = (" ".join(filter(None, (e.type, e.identifier))) for e in group.members)
        runs += [(text[done:first], ""), (text[first:last], "; ".join(dict.fromkeys(names)))]
        done, index = last, index + 1
    return _Stretch(text[start:end], [*runs, (text[done:end], "")], labels)
