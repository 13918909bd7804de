"""One HTML file with highlighted text, counts by type and filters. It loads nothing else."""

import base64
import hashlib
import io
import re
import warnings
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib import resources
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from biosift.errors import BiosiftWarning, option
from biosift.files.scratch import scratch_file
from biosift.formats.record import rounded_score
from biosift.formats.writers.event_types import definition, family
from biosift.formats.writers.reading import entities_by_type, events_by_sentence
from biosift.text.annotations import Annotation, Entity, Event, Trigger
from biosift.text.citation import fact, link, sections
from biosift.text.document import Document
from biosift.text.event_words import certainty, event_in_words, has_whole_events
from biosift.text.provenance import Provenance
from biosift.text.selection import asked_for
from biosift.text.spans import Group, cut, groups, sentences_of, without_controls

_COMFORTABLE = 100_000  # results; beyond them a browser needs many seconds to open the page
_MOST_OUTLINED = 100  # ids behind one event
_REGISTERED = re.compile(r"(?:fplx|mesh|ncbigene|ncbitaxon):[\w.-]+", re.ASCII)
_FILTERS = {
    "type": "the type {}",
    "match": "sentences with {}",
    "entity": "what involves {}",
    "min_score": "scores of at least {}",
}


@dataclass(frozen=True, slots=True)
class _Stretch:
    """Text that is either plain or a trigger's. Each run is (text, the entities that cover it)."""

    text: str
    runs: list[tuple[str, tuple[Entity, ...]]]
    triggers: tuple[Trigger, ...] = ()


@dataclass(frozen=True, slots=True)
class _ShownSentence:
    heading: str  # of the section that it opens, unless the text has it
    stretches: list[_Stretch]
    events: list[Event]


class _Overview:
    """What the top of the page says about all its documents."""

    def __init__(self) -> None:
        self.documents, self.noun, self.is_scored = 0, "trigger", False
        self.types, self.flags = Counter[str](), Counter[str]()
        self.models, self.narrowings = set[str](), set[str]()

    def add(self, document: Document) -> None:
        self.documents += 1
        results: Iterable[Event | Trigger] = document.triggers
        if has_whole_events(document):
            self.noun, results = "event", (events := asked_for(document))
            self.flags["negated"] += sum(event.negated for event in events)
            self.flags["speculated"] += sum(event.speculated for event in events)
        self.types.update(each.type for each in results)
        self.is_scored = self.is_scored or any(each.score is not None for each in results)
        if provenance := document.provenance or Provenance.from_json(document.meta.get("model")):
            self.models |= {provenance.name} - {""}
            self.narrowings |= {_narrowing(provenance)} - {""}


def write(documents: Iterable[Document], file: TextIO) -> None:
    overview, script = _Overview(), asset("matching.js", "report.js")
    # The counts come first on the page, so the documents wait on disk and not in memory.
    with io.TextIOWrapper(scratch_file(), "utf-8", newline="") as body:
        for document in documents:
            body.write(_article(document))
            overview.add(document)
        body.seek(0)
        page = templates().get_template("report.html")
        chunks = page.generate(
            overview=overview,
            body=map(Markup, iter(lambda: body.read(65_536), "")),
            style=asset("hues.css", "report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        file.writelines(chunks)
    if (total := overview.types.total()) > _COMFORTABLE:
        warnings.warn(
            f"The report holds {total:,} {overview.noun}s, and will be slow in a browser. "
            f"Narrow it with {option('types')} or {option('match')}, or write .xlsx.",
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
        finalize=_displayable,
    )
    environment.globals.update(family=family, definition=definition, fact=fact, link=link)
    return environment


def asset(*names: str) -> Markup:
    """Return scripts or style sheets as one, to put inside a page."""
    folder = resources.files(__package__) / "templates"
    return Markup("".join((folder / name).read_text(encoding="utf-8") for name in names))


def _displayable(value: object) -> object:
    return without_controls(value) if type(value) is str else value


def _narrowing(provenance: Provenance) -> str:
    parts = []
    for key, value in provenance.narrowed.items():
        values = " or ".join(map(str, value)) if isinstance(value, list) else value
        parts.append(_FILTERS[key].format(values) if key in _FILTERS else f"{key} {values}")
    return "; ".join(parts)


def _article(document: Document) -> str:
    is_whole, index = has_whole_events(document), document.by_id()
    template = templates().get_template("document.html")
    return template.render(
        document=document,
        whole=is_whole,
        sentences=_sentences(document),
        entities=entities_by_type(document.entities) if is_whole else {},
        flags=_flags(document),
        in_words=partial(event_in_words, index=index),
        marks_of=partial(_marks_of, index=index),
        score=rounded_score,
        described=_described,
        registered=_REGISTERED.fullmatch,
    )


def _flags(document: Document) -> dict[str, str]:
    """Return the certainty of each trigger whose events all have the same."""
    found = defaultdict(set)
    for event in document.events:
        found[event.trigger].add(certainty(event))
    return {id: flags.pop() for id, flags in found.items() if len(flags) == 1}


def _marks_of(event: Event, index: Mapping[str, Annotation]) -> list[str]:
    """Return the ids of the triggers and entities that an event is built on, at any depth."""
    ids = list(event.needs)
    for id in ids:  # which grows meanwhile
        if id in index and len(ids) < _MOST_OUTLINED:
            ids += index[id].needs
    return [id for id in dict.fromkeys(ids) if not isinstance(index.get(id), Event)]


def _described(entities: Iterable[Entity]) -> str:
    names = (" ".join(filter(None, (e.type, e.name, e.identifier))) for e in entities)
    return "; ".join(dict.fromkeys(names))


def _sentences(document: Document) -> Iterator[_ShownSentence]:
    """Cut the whole text into sentences."""
    text, marks, entities = document.text, groups(document.triggers), groups(document.entities)
    headings = {start: title for start, _, title in sections(document) if start}
    starts = [start for start, _ in sentences_of(document)]
    spans, waiting = cut(len(text), [*starts[1:], *headings], marks), marks[::-1]
    for (start, end), events in zip(spans, events_by_sentence(document, spans), strict=True):
        stretches, done = [], start
        while waiting and (waiting[-1].start < end or end == len(text)):
            mark = waiting.pop()
            stretches.append(_stretch(text, done, mark.start, entities))
            stretches.append(_stretch(text, mark.start, mark.end, entities, mark.members))
            done = mark.end
        stretches.append(_stretch(text, done, end, entities))
        heading = headings.get(start, "")
        is_in_text = text[start : start + len(heading)].casefold() == heading.casefold()
        yield _ShownSentence("" if is_in_text else heading, stretches, events)


def _stretch(
    text: str,
    start: int,
    end: int,
    entities: list[Group[Entity]],
    triggers: tuple[Trigger, ...] = (),
) -> _Stretch:
    runs: list[tuple[str, tuple[Entity, ...]]] = []
    done, index = start, bisect_right(entities, start, key=lambda group: group.end)
    while index < len(entities) and (group := entities[index]).start < end:
        first, last = max(group.start, start), min(group.end, end)
        runs += [(text[done:first], ()), (text[first:last], group.members)]
        done, index = last, index + 1
    return _Stretch(text[start:end], [*runs, (text[done:end], ())], triggers)
