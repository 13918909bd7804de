"""Documents whose events are written out in the test, as nested calls."""

import re
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from biosift.text.annotations import Argument, Entity, Event, Trigger
from biosift.text.document import Document
from biosift.text.sentences import split_sentences


@dataclass
class Part:
    type: str
    words: str
    roles: dict | None = None
    flags: dict = field(default_factory=dict)


def event(type, words, theme=None, *, negated=False, speculated=False, score=None, **roles):
    roles = {role.title(): to for role, to in ({"theme": theme} | roles).items() if to}
    return Part(type, words, roles, {"negated": negated, "speculated": speculated, "score": score})


gene, chemical = partial(Part, "Gene_or_gene_product"), partial(Part, "Simple_chemical")
cell = partial(Part, "Cell")
up, down = partial(event, "Positive_regulation"), partial(event, "Negative_regulation")
regulation, planned = partial(event, "Regulation"), partial(event, "Planned_process")
expression = partial(event, "Gene_expression", "expression")


def built(text, *parts, id="1", meta=None):
    """Return a document. A capital letter among a part's arguments is a gene of that name."""
    marks, events, numbers = {}, [], count(1)

    def add(part):
        part = gene(part) if isinstance(part, str) else part
        start, end = re.search(rf"(?<!\w){re.escape(part.words)}(?!\w)", text).span()
        kind = Entity if part.roles is None else Trigger
        new = kind(start, end, part.words, part.type, id=f"T{len(marks) + 1}")
        mark = marks.setdefault((start, end, part.type), new)
        if part.roles is None:
            return mark.id
        arguments = tuple(Argument(role, add(to)) for role, to in part.roles.items())
        events.append(Event(f"E{next(numbers)}", part.type, mark.id, arguments, **part.flags))
        return events[-1].id

    for part in parts:
        add(part)
    return Document(
        id,
        text,
        meta=meta or {},
        sentences=tuple(split_sentences(text)),
        entities=tuple(each for each in marks.values() if isinstance(each, Entity)),
        triggers=tuple(each for each in marks.values() if isinstance(each, Trigger)),
        events=tuple(events),
    )


def told(document, relations=None):
    """Return each relation in words: "A increases B (Gene_expression, loss, negated)"."""
    index, found = document.by_id(), set()
    for each in document.relations if relations is None else relations:
        flags = [each.negated and "negated", each.speculated and "speculated"]
        notes = ", ".join(filter(None, [each.aspect, each.perturbation, *flags]))
        words = f"{index[each.agent].text} {each.effect} {index[each.target].text}"
        found.add(f"{words} ({notes})" if notes else words)
    return found
