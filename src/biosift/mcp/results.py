"""What the tools return: short records in words, each with its paper and its sentence."""

from collections.abc import Iterable, Sequence
from typing import Any

from biosift.formats.record import rounded_score
from biosift.formats.relation_groups import RelationGroup
from biosift.formats.relation_rows import RelationRow
from biosift.library.reply import Citation
from biosift.text.annotations import Mark
from biosift.text.citation import excerpt_span, fact, link, section_at, sections
from biosift.text.document import Document
from biosift.text.event_words import event_in_words
from biosift.text.years import year_of

Json = dict[str, Any]
QUOTED = 3  # sentences on each side of a group


def page(results: Iterable[Json], offset: int, *, total: int | None, more: bool = False) -> Json:
    """Return a page of results.

    `total` is None where counting would take long, and `more` then says if there is more.
    """
    listed = list(results)
    following = offset + len(listed)
    is_last = not more if total is None else following >= total
    return {"total": total, "next_offset": None if is_last else following, "results": listed}


def paper(document: Document) -> Json:
    return _given(
        id=document.id,
        title=fact(document, "title"),
        year=year_of(document),
        journal=fact(document, "journal"),
        link=link(document),
        retracted=document.meta.get("retracted") is True or None,
    )


def sentence(excerpt: Document, start: int, section: str) -> Json:
    """Describe one sentence, which begins at `start` in its paper. Events stand for triggers."""
    index = excerpt.by_id()
    events = [
        _given(event=event_in_words(event, index), type=event.type, score=rounded_score(event))
        | {"negated": event.negated, "speculated": event.speculated}
        for event in excerpt.events
    ]
    return _given(
        sentence=excerpt.text,
        section=section,
        start=start,
        end=start + len(excerpt.text),
        entities=[_mark(each) for each in excerpt.entities],
        triggers=[] if events else [_mark(each) for each in excerpt.triggers],
        events=events,
    )


def hit(excerpt: Document) -> Json:
    start, _ = excerpt_span(excerpt) or (0, 0)
    return paper(excerpt) | sentence(excerpt, start, section_at(sections(excerpt), 0))


def relation(row: RelationRow) -> Json:
    """Leave out the offsets, which mean nothing without the paper, and the path of its file."""
    unwanted = ("_start", "_end", "source")
    return _given(**{k: v for k, v in row._asdict().items() if not k.endswith(unwanted)})


def group(each: RelationGroup) -> Json:
    """Give the counts of papers, and the best sentences on each side in place of all their ids."""
    sides: dict[str, list[Json]] = {}
    for row in each.evidence:
        if len(quoted := sides.setdefault(each.stance(row), [])) < QUOTED:
            quoted.append(_given(id=row.id, title=row.title, link=row.link, sentence=row.sentence))
    columns = {name: value for name, value in each.columns().items() if not name.startswith("ids_")}
    return _given(**columns, evidence=sides)


def citations(cited: Iterable[Citation]) -> list[Json]:
    return [
        paper(each.sentence) | _given(sentence=each.sentence.text, supports=each.supports)
        for each in cited
    ]


def _mark(mark: Mark) -> Json:
    linked = _given(name=mark.name, identifier=mark.identifier, score=rounded_score(mark))
    return {"text": mark.text, "type": mark.type} | linked


def _given(**values: Any) -> Json:
    """Drop what is absent or empty, since an assistant pays for every word."""
    return {name: value for name, value in values.items() if not _is_empty(value)}


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, Sequence) and not value)
